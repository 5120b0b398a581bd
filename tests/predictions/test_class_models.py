"""Several models of many classes or labels are read from columns, files and stacked rows."""

import json

import numpy as np
import pandas as pd
import pytest

from evalgui.analysis.analysing import analyse
from evalgui.analysis.class_comparison.models import analysis_of
from evalgui.analysis.options import Options
from evalgui.analysis.overview import Overview
from evalgui.messages import InputError
from evalgui.tables.table import FileSource
from tests.class_models import CLASSES, MODELS, answers, columns_of, multiclass, multilabel


def shaped(frame, model, shape):
    """One model's columns, under names that do not tell the model."""
    scores = frame[columns_of(model)].to_numpy()
    if shape == "columns":
        return {f"p_{name}": scores[:, at] for at, name in enumerate(CLASSES)}
    if shape == "vectors":
        return {"probs": [json.dumps(dict(zip(CLASSES, row, strict=True))) for row in scores.tolist()]}
    if "label" in frame:
        return {"pred": answers(frame, model)}
    return {"pred": [json.dumps(np.array(CLASSES)[row >= 0.5].tolist()) for row in scores]}


def opened(tmp_path, frame, shape, layout, as_lists=False, **options):
    truth = frame[["id", "site", *(["label"] if "label" in frame else CLASSES)]]
    if as_lists:
        lists = [json.dumps(np.array(CLASSES)[row > 0].tolist()) for row in frame[list(CLASSES)].to_numpy()]
        truth = frame[["id", "site"]].assign(labels=lists)
    old, new = (shaped(frame, model, shape) for model in MODELS)
    if layout == "beside":
        both = {f"{m}_{name}": own[name] for m, own in zip(MODELS, (old, new), strict=True) for name in own}
        main = truth.assign(**both)
        is_hard = shape == "hard"
        options |= {"predicted": "old_pred", "also_predicted": "new_pred"} if is_hard else {"score": [*both]}
    elif layout == "joined":
        main = truth.assign(**old)
        truth[["id"]].assign(**new)[::-1].to_csv(tmp_path / "new.csv", index=False)
        options["join"] = str(tmp_path / "new.csv")
    else:
        main = pd.concat([truth.assign(model="old", **old), truth.assign(model="new", **new)[::-1]])
        options["models_in"] = "model"
    main.to_csv(tmp_path / "main.csv", index=False)
    return analyse(Options(**options).choices(FileSource(tmp_path / "main.csv")))


def flags_of(analysis):
    overview = Overview(analysis)
    return np.array([overview.flagged_rows(overview.names.index(name)) for name in CLASSES]).T


@pytest.mark.parametrize("layout", ["beside", "joined", "stacked"])
@pytest.mark.parametrize(
    ("kind", "shape"),
    [
        *((kind, shape) for kind in ("classes", "lists") for shape in ("columns", "vectors", "hard")),
        ("flags", "columns"),
        ("flags", "vectors"),
    ],
)
def test_each_model_has_its_own_answers_on_the_rows_of_a_filter(tmp_path, kind, shape, layout):
    frame = multiclass(120) if kind == "classes" else multilabel(120)
    labels = {"label": CLASSES} if kind == "flags" else {}
    analysis = opened(tmp_path, frame, shape, layout, kind == "lists", where="site=a", **labels)
    kept, models = frame[frame.site == "a"], analysis.predictions.class_models
    assert len(models) == 2
    for read in (analysis, analyse(analysis.choices)):  # the resolved roles read the same again
        for name, model in zip(models, MODELS, strict=True):
            wanted = kept[columns_of(model)].to_numpy() >= 0.5
            if kind == "classes":
                wanted = answers(kept, model)[:, None] == np.array(CLASSES)
            assert np.array_equal(flags_of(analysis_of(read, name)), wanted)


def analysis_from(tmp_path, frame, **options):
    frame.to_csv(tmp_path / "main.csv", index=False)
    options = {"score": columns_of(*MODELS)} | options
    return analyse(Options(**options).choices(FileSource(tmp_path / "main.csv")))


def test_a_row_that_one_model_lacks_is_left_out_for_both(tmp_path):
    frame = multiclass(60)
    frame.loc[3, "new_cow"] = None
    rows = analysis_from(tmp_path, frame).predictions
    assert (rows.class_models, rows.skipped.tolist()) == (["old", "new"], [3])
    assert np.allclose(rows.showing("new").scores["dog"], frame.new_dog.drop(3))


def test_labels_keep_their_own_rows_in_every_model(tmp_path):
    frame = multilabel(60)
    frame.loc[3, "new_cow"] = frame.loc[5, "cat"] = None
    rows = analysis_from(tmp_path, frame, own_rows=True).predictions.showing("new")
    assert [rows.of(name).size for name in CLASSES] == [59, 59, 60]
    assert np.allclose(rows.of("cat").scores["cat"], frame.new_cat.drop(5))


def test_one_model_may_give_logits_and_another_probabilities(tmp_path):
    frame = multiclass(60)
    wanted = frame.copy()
    frame[columns_of("old")] = np.log(frame[columns_of("old")]) + 1
    rows = analysis_from(tmp_path, frame).predictions
    for model in MODELS:
        assert np.allclose(rows.showing(model).scores["cat"], wanted[f"{model}_cat"])


def test_a_model_that_lacks_a_class_is_refused(tmp_path):
    frame = multiclass(60).assign(new_eel=0.0)
    with pytest.raises(InputError, match="“eel”"):
        analysis_from(tmp_path, frame, score=[*columns_of(*MODELS), "new_eel"])
    with pytest.raises(InputError, match="“new_cat”"):
        analysis_from(tmp_path, frame, score=columns_of(*MODELS)[:-1])


def test_thresholds_are_typed_for_all_for_a_model_or_for_one_of_its_labels(tmp_path):
    typed = ["0.4", "cat=0.45", "new=0.6", "new:dog=0.7"]
    analysis = analysis_from(tmp_path, multilabel(60), threshold=typed, view_model="new")
    found = [[analysis_of(analysis, m).nearest_outcome(name).threshold for name in CLASSES] for m in MODELS]
    assert (analysis.predictions.model, found) == ("new", [[0.45, 0.4, 0.4], [0.45, 0.6, 0.7]])
    for wrong in ({"threshold": "new:eel=0.2"}, {"view_model": "newer"}):
        with pytest.raises(InputError, match="no model or label"):
            analysis_from(tmp_path, multilabel(60), **wrong)


def test_two_classes_take_several_hard_predictions_too(tmp_path):
    frame = pd.DataFrame({"label": [*"110010"], "a": [*"110011"], "b": [*"100010"]})
    analysis = analysis_from(tmp_path, frame, score=None, label="label", predicted="a", also_predicted="b")
    assert [analysis.nearest_outcome(name).counts.tp for name in "ab"] == [3, 2]
