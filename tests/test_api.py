import gc
import io
import subprocess
import sys
import tracemalloc

import numpy as np
import pandas as pd
import pytest

import evalgui
from evalgui.analysis import target
from tests.examples import ANIMALS, PAYMENTS
from tests.running import cells

FRAME = pd.read_csv(io.StringIO(PAYMENTS))
LABELS, SCORES = (FRAME["label"] == "yes").to_numpy(), FRAME["score"].to_numpy()


@pytest.mark.parametrize(
    ("labels", "scores"),
    [
        (LABELS, SCORES),
        (LABELS.astype(int).tolist(), SCORES.tolist()),
        (np.where(LABELS, 1.0, -1.0), SCORES.astype(np.float32)),
        (FRAME["label"], FRAME["score"].set_axis(FRAME.index[::-1])),
        (FRAME["label"].astype("category"), FRAME["score"].astype("Float64")),
        (LABELS[::-1], SCORES[::-1]),
    ],
)
@pytest.mark.filterwarnings("ignore:.*same index in different orders")
def test_arrays_lists_and_series_are_matched_by_position(labels, scores):
    result = evalgui.evaluate(labels, scores)
    assert (result.roc_auc, result.threshold, cells(result.at(0.5))) == (20 / 24, 0.5, (3, 2, 1, 4))


def test_metrics_go_by_key_or_alias_and_are_none_where_undefined():
    result = evalgui.evaluate(LABELS, SCORES)
    assert result.at(0.5).recall == result.at(0.5).sensitivity == 0.75
    assert result.at(1).precision is evalgui.evaluate([0, 0], [0.1, 0.2]).roc_auc is None
    assert not hasattr(result.at(0.5), "profit")


def test_keywords_mirror_the_flags_and_take_arrays_for_columns():
    def evaluated(**options):
        return evalgui.evaluate(FRAME["label"], SCORES, **options)

    assert evaluated(positive="no", lower_is_positive=True).roc_auc == 20 / 24
    assert evaluated(maximize="precision", require="recall>=0.9").threshold == 0.35
    assert evaluated(require=["recall>=1", "precision>=1"]).threshold is None
    assert evaluated(minimize="cost", cost={"fp": 20, "fn": FRAME["amount"]}).threshold == 0.65
    assert cells(evaluated(weight=FRAME["amount"]).at(0.5)) == (530, 80, 4, 144)
    assert evaluated(prevalence=0.1).at(0.5).precision == pytest.approx(0.2)


def test_missing_values_are_left_out_and_counted():
    report = evalgui.evaluate([1, 0, None, 1, 0], [0.9, 0.1, 0.5, np.nan, None]).report()
    assert (report["rows"], report["rows_skipped"]) == (2, 3)


def test_several_results_are_chosen_by_name():
    animals = pd.read_csv(io.StringIO(ANIMALS))
    result = evalgui.evaluate(animals["label"], animals[["p_fox", "p_cat", "p_dog"]])
    assert result["cat"].roc_auc == pytest.approx(10 / 12)
    with pytest.raises(evalgui.InputError, match="“cat”"):
        result.at(0.5)
    with pytest.raises(KeyError):
        result["cow"]


@pytest.mark.parametrize(
    ("labels", "scores"),
    [([0, 1], [0.5]), ([], []), ([0, 1], ["low", "high"]), (["a", "b"], [0.1, 0.9]), ([0, 1], None)],
)
def test_bad_input_is_an_input_error(labels, scores):
    with pytest.raises(evalgui.InputError):
        evalgui.evaluate(labels, scores)


def test_the_callers_arrays_are_left_as_they_were():
    scores = SCORES.copy()
    evalgui.evaluate(LABELS, scores, lower_is_positive=True).report()
    assert (scores == SCORES).all() and scores.flags.writeable


def test_only_what_is_read_is_computed(monkeypatch):
    monkeypatch.setattr(target, "areas", lambda _ranking: pytest.fail("the areas were not asked for"))
    assert evalgui.evaluate(LABELS, SCORES).at(0.5).tp == 3


def test_using_the_library_changes_no_environment_and_loads_no_qt():
    script = """
import os, sys
before = dict(os.environ), sys.getswitchinterval()
import evalgui
assert "numpy" not in sys.modules
assert evalgui.evaluate([0, 1], [0.2, 0.7]).report()["models"]
assert (dict(os.environ), sys.getswitchinterval()) == before
assert not {"PySide6", "pyqtgraph"} & set(sys.modules)
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")


def test_a_result_s_own_point():
    labels = [1, 1, 0, 0]
    hard = evalgui.evaluate(labels, predicted=[1, 0, 1, 0])
    assert {repr(hard.at(value)) for value in (None, 0, 0.5, 2)} == {"Point(tp=1, fp=1, fn=1, tn=1)"}
    scores = [0.9, 0.4, 0.6, 0.1]
    assert evalgui.evaluate(labels, scores, threshold=0.4).at().tp == 2
    unmet = evalgui.evaluate(labels, scores, maximize="f1", require=["recall>=1", "precision>=1"])
    with pytest.raises(evalgui.InputError, match="No threshold meets"):
        unmet.at(unmet.threshold)


def test_a_misspelt_keyword_names_the_function_and_the_right_one():
    with pytest.raises(TypeError, match=r"evaluate\(\) got .* 'maximise'; did you mean 'maximize'"):
        evalgui.evaluate([1, 0], [0.9, 0.1], maximise="f1")


def test_a_float32_score_given_as_the_threshold_flags_its_own_row():
    labels, scores = [1, 0, 0], np.array([0.35, 0.1, 0.9], np.float32)
    assert evalgui.evaluate(labels, scores).at(scores[0]).tp == 1
    for threshold in (scores[0], scores[:1], {"score": scores[0]}):
        assert evalgui.evaluate(labels, scores, threshold=threshold).at().tp == 1


def test_the_default_column_name_of_a_frame_is_not_the_class_zero():
    assert evalgui.evaluate(pd.DataFrame(LABELS.astype(int)), pd.DataFrame(SCORES)).roc_auc == 20 / 24


@pytest.mark.parametrize(
    ("labels", "scores", "options", "says"),
    [([], [], {}, "no rows"), (1, 0.5, {}, "array"), (LABELS, SCORES, {"weight": "amount"}, "“weight” must")],
)
def test_what_is_no_array_of_rows_is_bad_input(labels, scores, options, says):
    with pytest.raises(evalgui.InputError, match=says):
        evalgui.evaluate(labels, scores, **options)


def test_a_column_s_name_is_no_keyword_of_evaluate():
    with pytest.raises(TypeError, match="takes the arrays"):
        evalgui.evaluate(LABELS, SCORES, label="y")


def test_a_result_lists_its_models():
    assert list(evalgui.evaluate(LABELS, {"old": SCORES, "new": -SCORES})) == ["old", "new"]


def test_a_dropped_result_frees_its_rows_without_the_garbage_collector():
    labels, scores = np.tile(LABELS, 20_000), np.tile(SCORES, 20_000)
    assert evalgui.evaluate(LABELS, SCORES).roc_auc == 20 / 24  # so that nothing is imported later
    gc.disable()
    tracemalloc.start()
    try:
        assert evalgui.evaluate(labels, scores).roc_auc == 20 / 24
        assert tracemalloc.get_traced_memory()[0] < scores.nbytes / 10
    finally:
        tracemalloc.stop()
        gc.enable()
