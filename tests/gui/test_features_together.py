import os
import random

import pytest

from evalgui.analysis.analysing import analyse
from evalgui.gui.window.main_window import MainWindow
from evalgui.report.json_report import json_report
from tests.gui.user import User
from tests.gui.wanderer import ROLES, Wanderer, on_show, write_synthetic_files

RESAMPLES_UNASKED = True
SEEDS = range(*map(int, os.environ.get("EVALGUI_TEST_SEEDS", "0:4").split(":")))


def four_places(value):
    return "—" if value is None else f"{value:.4f}"


def agrees_with_a_fresh_report(user):
    choices = user.window.session.choices
    report = json_report(analyse(choices))
    if choices.target is None:
        shown = {row[0]: row for row in user["class_table"].shown_grid.exported()}
        column = user["class_table"].headers.index("F1")
        for name, entry in report["per_class"].items():
            expected = entry["metrics"] and entry["metrics"]["f1"]
            assert (float(shown[name][column]) if shown[name][column] else None) == pytest.approx(expected)
        return
    entry = report.get("models", report.get("per_class"))[choices.target]
    if user.shown(name="roc_auc_readout"):
        assert user.text("roc_auc_readout") == four_places(entry["roc_auc"])
    entry = entry.get("one_vs_rest") if report["task"] == "multiclass" else entry
    if entry and entry["counts"]:
        expected = [entry["counts"][cell] for cell in ("tp", "fp", "fn", "tn")]
        assert user.cells == pytest.approx(expected, abs=0.051, rel=0.005)
        for key in ("precision", "recall"):
            assert user.text(f"{key}_readout") == four_places(entry["metrics"][key])


def agrees_with_a_fresh_window(user):
    window = MainWindow()
    window.resize(user.window.size())
    window.show()
    try:
        newcomer = User(user.qtbot, window, user.folder, None)
        window.session.open(user.window.session.choices)
        newcomer.wait()
        window.view.tab_asked.emit(user.page)
        newcomer.wait()
        user.wait()
        ours, theirs = on_show(user), on_show(newcomer)
        shared = ours.keys() & theirs.keys()  # a view may have been left on another of its pages
        assert shared
        assert {key: ours[key] for key in shared} == {key: theirs[key] for key in shared}
    finally:
        window.close_without_asking()


@pytest.mark.parametrize("seed", SEEDS)
def test_after_any_choices_the_window_agrees_with_a_fresh_start(user, tmp_path, seed):
    write_synthetic_files(tmp_path)
    first = list(ROLES)[seed % len(ROLES)]
    user.open(tmp_path / first, **ROLES[first])
    wanderer = Wanderer(user, random.Random(seed))
    for turn in range(1, 31):
        print(turn, wanderer.wander())  # shown on a failure
        agrees_with_a_fresh_report(user)
        if turn % 6 == 0:
            agrees_with_a_fresh_window(user)
