"""Stacked models and folds in the window."""

import numpy as np
from sklearn.metrics import recall_score, roc_auc_score

from tests.gui.test_segments_tab import figures
from tests.stacked_examples import cases, in_folds, two_models


def test_the_folds_page_follows_the_column_the_threshold_and_undo(user, write):
    rows = in_folds()
    user.open(write(rows.to_csv(index=False)))
    user.tab("Folds")
    user.click("By “fold”")
    folds = list(rows.groupby("fold"))
    mean = np.mean([roc_auc_score(part.label, part.score) for _name, part in folds])
    assert user.text("folds_mean").startswith(f"Mean AUC: {mean:.4f} (95% interval")
    user.type("threshold_edit", "0.3")
    recalls = {name: f"{recall_score(part.label, part.score >= 0.3):.4f}" for name, part in folds}
    assert figures(user, "Recall", "folds_table") == recalls
    user.undo()
    user.undo()
    assert "Choose the column of folds" in user.text("folds_message")


def test_a_file_without_folds_has_no_such_page(user, write):
    user.open(write(cases().to_csv(index=False)))
    assert "Folds" not in user["tabs"].page_names


def test_the_notice_and_the_dialog_set_and_unset_the_models(user, write):
    user.open(write(two_models().to_csv(index=False)))
    session = user.window.session
    user.click("Compare as models")
    assert list(session.analysis.targets) == ["forest", "net"]
    for choice, wanted in (("None", ["score"]), ("model", ["forest", "net"])):
        user.click("Columns…")
        if choice != "None":
            user.click("Predicted classes, counts, weights, or labels in a second file…")
        user.choose("models_in", choice)
        user.click("Show the result")
        assert list(session.analysis.targets) == wanted
