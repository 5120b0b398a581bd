"""Old against new with many classes or labels, in the window."""

from PySide6.QtWidgets import QApplication

from tests.analysis.projects.weeks import saved
from tests.class_models import MODELS, answers, columns_of, multiclass, multilabel


def click_cell(user, name, row, column):
    table = user[name]
    table.scrollTo(table.model().index(row, column))
    user.click(table.viewport(), table.visualRect(table.model().index(row, column)).center())


def test_a_second_model_is_added_and_its_broken_rows_are_read(user, write):
    frame = multiclass()
    user.open(write(frame.to_csv(index=False)), score=columns_of("old"))
    user.tab("Models")
    user.click(user.button("Add “new”"))
    assert user.text("models_verdict").startswith("“new” is better than “old”")
    user.click("models_changes")
    click_cell(user, "models_classes", 0, 2)
    count = ((answers(frame, "old") == frame.label) & (answers(frame, "new") != frame.label)).sum()
    assert user.text("rows_title") == f"Broken, from “old” to “new”: {count} rows"
    user.choose("models_in_view", "new")
    assert user.text("overall_accuracy") == f"{(answers(frame, 'new') == frame.label).mean():.4f}"


def test_each_model_keeps_its_thresholds_until_they_are_handed_over(user, write):
    user.open(write(multilabel().to_csv(index=False)), score=columns_of(*MODELS))
    user.tab("Models")
    user.type("all_thresholds_edit", "0.3")

    def thresholds_of(model):
        user.choose("models_in_view", model)
        return {float(row[1]) for row in user.table("class_table")}

    assert (thresholds_of("new"), thresholds_of("old")) == ({0.5}, {0.3})
    user.pick(user["models_edit"].menu(), "Give all the thresholds and goals of “old”")
    assert thresholds_of("new") == {0.3}
    user.undo()
    user.undo()
    assert thresholds_of("new") == {0.5}
    user.pick(user["models_edit"].menu(), "Remove", "new")
    assert {float(row[1]) for row in user.table("class_table")} == {0.3}
    assert user.button("Add “new”")


def test_the_overview_leads_to_the_rows_of_its_errors(user, write):
    frame = multilabel()
    user.open(write(frame.to_csv(index=False)), score=columns_of("old"))
    flagged = (frame[columns_of("old")] >= 0.5).any(axis=1).sum()
    user.click(user.button(f"Flagged by any label: {flagged}"))
    assert user.text("rows_title") == f"Flagged by any label: {flagged} rows"
    click_cell(user, "class_table", 1, len(user["class_table"].headers) - 2)
    missed = ((frame.cow == 1) & (frame.old_cow < 0.5)).sum()
    assert user.text("rows_title").endswith(f"for “cow”: {missed} rows")


def test_a_model_from_a_file_starts_without_the_first_ones_thresholds(user, write, tmp_path):
    frame = multilabel()
    frame[["id", *columns_of("new")]].to_csv(tmp_path / "new.csv", index=False)
    user.open(write(frame.drop(columns=columns_of("new")).to_csv(index=False)), threshold="cat=0.3")
    user.tab("Models")
    user.browse_to(tmp_path / "new.csv")
    user.click(user.button("Add from a file…"))
    assert float(user.table("class_table")[0][1]) == 0.3
    user.choose("models_in_view", "new")
    assert float(user.table("class_table")[0][1]) == 0.5


def test_rows_change_from_the_old_model_to_the_new_in_either_order(user, write):
    frame = multiclass()
    user.open(write(frame.to_csv(index=False)), score=columns_of("new", "old"))
    user.tab("Models")
    user.click("models_changes")
    click_cell(user, "models_classes", 0, 1)
    count = ((answers(frame, "old") != frame.label) & (answers(frame, "new") == frame.label)).sum()
    assert user.text("rows_title") == f"Mended, from “old” to “new”: {count} rows"


def test_the_worst_errors_of_all_classes_are_the_surest_wrong_answers(user, write):
    frame = multiclass()
    user.open(write(frame.to_csv(index=False)), score=columns_of("old"))
    user.tab("Worst errors")
    sureness = frame[columns_of("old")].max(axis=1)[answers(frame, "old") != frame.label]
    (table,) = user.shown(name="worst_fp_table") + user.shown(name="worst_fn_table")
    ids = [row[0] for row in user.table(table.objectName())]
    assert ids == list(frame.id[sureness.sort_values(ascending=False).index])


def test_a_blind_sample_starts_from_the_overview_of_labels(user, write):
    user.open(write(multilabel().to_csv(index=False)), score=columns_of("old"))
    user.tab("Check labels")
    user.click("blind_sample")
    user.pick(QApplication.activePopupWidget(), "cow")
    assert user["target_choice"].currentText() == "cow" and user.text("rows_title").startswith("Blind")


def test_a_threshold_that_moved_in_the_model_out_of_view_is_announced(user, write):
    data = write(multilabel().to_csv(index=False))
    scores = [word for name in columns_of(*MODELS) for word in ("--score", name)]
    project = saved(data, *scores, "--maximize", "f1")
    frame = multilabel()
    frame["new_dog"] /= 2
    frame.to_csv(data, index=False)
    user.window.opener.open_project(project)
    user.wait()
    assert user["models_in_view"].currentText() == "old" and "“dog” (new) 0." in user.notices
    user.click("keep_threshold")
    assert "have moved" not in user.notices


def test_a_label_whose_goal_is_out_of_reach_does_not_hide_the_other_errors(user, write):
    frame = multilabel()
    frame["new_dog"] = 0.5
    options = {"score": columns_of("new"), "maximize": "recall", "require": "precision>=0.9"}
    user.open(write(frame.to_csv(index=False)), **options)
    user.tab("Worst errors")
    assert user.text("worst_fn_title").startswith("With misses, apart from “dog”: ")
    assert {row[-2] for row in user.table("worst_fn_table")} == {"cat", "cow", "cat, cow"}
