"""What must hold after any steps in the window."""

import json
from contextlib import suppress
from dataclasses import replace
from functools import partial

import pandas as pd
import pyarrow as pa
import pytest
from PySide6.QtWidgets import QLabel

from evalgui.analysis.analysing import analyse
from evalgui.analysis.command import command_words
from evalgui.analysis.projects.project_opening import analyse_project, read_project
from evalgui.cli import BAD_INPUT, run
from evalgui.gui.plots.renderer import windowless_renderer
from evalgui.gui.widgets.grid_view import GridView
from evalgui.gui.window.main_window import MainWindow
from evalgui.messages import InputError
from evalgui.report.exports.dialects import DIALECTS
from evalgui.report.exports.project_file import save_project
from evalgui.report.exports.rule_code import rule_code
from evalgui.report.formats import CODE, DECIDED, REPORTS, save_decisions, save_report
from evalgui.report.json_report import json_report
from evalgui.views.rows.listing import Query, RowFinder
from evalgui.views.rows.selections import CellRows
from tests.gui.user import User
from tests.gui.wandering import by_hand
from tests.report import engines

OUTPUTS = (*REPORTS, *DECIDED, *CODE)
_READERS = {
    ".csv": pd.read_csv,
    ".parquet": pd.read_parquet,
    ".xlsx": partial(pd.read_excel, engine="calamine"),
}
_NOTHING_TO_EXPORT = ("no_decision", "no_scores", "no_rule_code", "tally_no_rows")


def _four_places(value):
    return "—" if value is None else f"{value:.4f}"


def _results(report):
    return report["models" if report["task"] == "binary" else "per_class"]


def _at_threshold(report, target):
    result = _results(report)[target]
    return result.get("one_vs_rest") if report["task"] == "multiclass" else result


def _numbers(report):
    """The counts and areas of each target, which do not depend on how its threshold was asked for."""
    results = {name: (one, _at_threshold(report, name) or {}) for name, one in _results(report).items()}
    return {name: (one["roc_auc"], one["counts"], at.get("counts")) for name, (one, at) in results.items()}


def _on_show(user):
    """Every named readout and table in sight."""
    labels = {label.objectName(): label.text() for label in user.shown(QLabel)}
    readouts = {name: text for name, text in labels.items() if name.endswith(("_readout", "_interval"))}
    tables = {table.accessibleName(): sorted(table.shown_grid.exported()) for table in user.shown(GridView)}
    return readouts | tables


class Checks:
    """Of the window as it is now."""

    def __init__(self, user, random):
        self.user, self.random, self.session = user, random, user.window.session
        self.analysis, self.choices = self.session.analysis, self.session.choices
        self.report = json_report(analyse(self.choices))
        target = self.choices.target
        self.result = target and _at_threshold(self.report, target)
        self.rows = None  # by hand, where there is a threshold and there are labels
        if self.result and self.result["threshold"] is not None and self.analysis.rows_in_view.has_labels:
            with suppress(by_hand.TooHard):
                self.rows = by_hand.rows_in_use(self.choices, self.report, self.result)

    def window_agrees_with_a_fresh_report(self):
        user = self.user
        for table in user.shown(name="class_table") if self.choices.target is None else ():
            shown, column = {row[0]: row for row in table.shown_grid.exported()}, table.headers.index("F1")
            for name, entry in self.report["per_class"].items():
                expected = entry["metrics"] and entry["metrics"]["f1"]
                assert (float(shown[name][column]) if shown[name][column] else None) == pytest.approx(
                    expected
                )
        if user.shown(name="roc_auc_readout") and self.choices.target:
            area = _results(self.report)[self.choices.target]["roc_auc"]
            assert user.text("roc_auc_readout") == _four_places(area)
        if self.result and self.result["counts"] and user.shown(name="cell_tp"):
            expected = [self.result["counts"][cell] for cell in by_hand.CELLS]
            assert user.cells == pytest.approx(expected, abs=0.051, rel=0.005)
            for key in ("precision", "recall"):
                for readout in user.shown(name=f"{key}_readout"):
                    assert readout.text() == _four_places(self.result["metrics"][key])

    def cells_hold_the_right_rows(self):
        if self.rows is None:
            return
        for cell in by_hand.CELLS:
            rows = by_hand.in_cell(self.rows, cell)
            if not self.choices.roles.correct_verification:  # which has weights of its own
                assert self.result["counts"][cell] == pytest.approx(rows["weight"].sum()), cell
                if amounts := self.result.get("amounts"):
                    assert amounts[cell] == pytest.approx(rows["weight"] @ rows[self.choices.amount]), cell
            if self.analysis.predictions.has_rows:
                listed = RowFinder(self.analysis.predictions.table).find(self.analysis, Query(CellRows(cell)))
                ids = [texts[listed.names.index("id")] for texts in listed.texts()]
                assert sorted(ids) == sorted(rows["id"]), cell

    def undo_and_redo_restore(self):
        history, before = self.session.history, _on_show(self.user)
        if history.canUndo():
            for move in (history.undo, history.redo):
                move()
                self.user.wait()
            assert replace(self.session.choices, is_resolved=self.choices.is_resolved) == self.choices
            after = _on_show(self.user)
            assert all(before[key] == after[key] for key in before.keys() & after.keys())

    def project_gives_the_same_numbers(self):
        save_project(self.analysis, path := self.user.folder / "copy.evalgui")
        report = json_report(analyse_project(read_project(path)))
        for key in self.report.keys() - {"notices", "then_and_now"}:
            assert report[key] == self.report[key], key

    def command_gives_the_same_numbers(self):
        if self.choices.corrections:  # they need a file of their own
            return
        try:
            self.analysis.check_goals()
        except InputError:  # the window waits for what the goal lacks, and the command refuses
            return
        words, path = command_words(self.analysis, full_paths=True), self.user.folder / "command.json"
        assert run([*words, "-o", str(path)]) != BAD_INPUT, words
        assert _numbers(json.loads(path.read_text(encoding="utf-8"))) == _numbers(self.report), words

    def report_is_written(self):
        path = self.user.folder / f"report{self.random.choice(REPORTS)}"
        save_report(
            self.analysis, path, include_rows=self.random.choice([0, 2]), renderer=windowless_renderer()
        )
        assert path.stat().st_size

    def exports_flag_the_same_rows(self):
        path = self.user.folder / f"decided{self.random.choice(DECIDED)}"
        try:
            save_decisions(self.analysis, path)
            decided = _READERS[path.suffix](path)
            self._decides_as_by_hand(decided)
            rule = rule_code(self.analysis.of_whole_file())
            for dialect in DIALECTS:  # tests/report runs those that need a server
                assert rule.code(dialect)
        except InputError as error:
            assert error.code in _NOTHING_TO_EXPORT
            return
        if self.choices.roles.truth:  # the rule is for the joined table
            data = decided.drop(columns=rule.columns)
        else:
            data = pd.read_csv(self.analysis.file_in_view.table.path)
            data = data.set_index("id").loc[decided["id"]].reset_index()
        for engine in (engines.in_pandas, engines.in_duckdb, engines.in_sqlite):
            (found,) = engine([(pa.Table.from_pandas(data, preserve_index=False), rule)])
            for column, words in found.items():
                is_decided = decided[column].notna()
                assert list(pd.Series(words)[is_decided]) == list(decided[column][is_decided]), engine

    def _decides_as_by_hand(self, decided):
        if self.rows is not None:
            target = self.choices.target
            decided = decided[decided["model"] == target] if "model" in decided else decided
            words = decided.set_index("id").get(f"decision_{target}", decided.set_index("id").get("decision"))
            assert list(words[self.rows["id"]] == "flag") == list(self.rows["is_flagged"])

    def window_agrees_with_a_fresh_window(self):
        user, window = self.user, MainWindow()
        window.resize(user.window.size())
        window.show()
        try:
            newcomer = User(user.qtbot, window, user.folder, None)
            window.session.open(self.choices)
            newcomer.wait()
            window.view.tab_asked.emit(user.page)
            newcomer.wait()
            user.wait()
            ours, theirs = _on_show(user), _on_show(newcomer)
            shared = ours.keys() & theirs.keys()  # a view may have been left on another of its pages
            assert {key: ours[key] for key in shared} == {key: theirs[key] for key in shared}
        finally:
            window.close_without_asking()
