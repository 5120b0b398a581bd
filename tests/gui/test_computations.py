"""Every panel's slow work goes through one runner: it can be stopped, and never shows an old result."""

import threading

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from evalgui.gui import computations
from tests.examples import POSTS
from tests.gui.wandering.files import ROLES, write_synthetic_files


class Gate:
    """While it is shut, finished work waits before it returns. It can still be cancelled."""

    def __init__(self, user, monkeypatch):
        self.is_shut, self.waiting, self._user = False, [], user
        work = computations._work

        def held(task, computation, progress):
            result, opened = work(task, computation, progress), threading.Event()
            if self.is_shut:
                self.waiting.append(opened)
                while self.is_shut and not opened.wait(0.005):
                    work(task, computations.Computation(lambda checked: checked(0.5), ()), progress)
            return result

        monkeypatch.setattr(computations, "_work", held)

    def holds(self, count=1):
        self._user.qtbot.waitUntil(lambda: len(self.waiting) >= count, timeout=30_000)

    def let_through_what_waits(self):
        """Until that work has come back, and the work that follows it waits in turn."""
        waiting, self.waiting = self.waiting, []
        for opened in waiting:
            opened.set()
        self.holds(len(waiting))


@pytest.fixture
def gate(user, monkeypatch):
    gate = Gate(user, monkeypatch)
    yield gate
    gate.is_shut = False


def open_synthetic(user, name, **options):
    write_synthetic_files(user.folder)
    user.open(user.folder / name, **ROLES[name], **options)


def escape(user):
    QTest.keyClick(QApplication.focusWidget() or user.window, Qt.Key.Key_Escape)
    user.wait()


def test_figures_for_a_threshold_that_has_since_moved_are_never_shown(user, write, gate):
    user.open(write(POSTS))
    session = user.window.session
    assert user.text("overall_accuracy") == "0.6667"
    gate.is_shut = True
    session.move_threshold(0.25)  # which gets half of the rows wholly right
    gate.holds()
    session.move_threshold(0.95)
    gate.let_through_what_waits()
    assert user.text("overall_accuracy") == "…"
    gate.is_shut = False
    user.wait()
    assert user.text("overall_accuracy") == "0.3333"


def test_an_interval_waits_for_its_own_threshold(at_payments, gate, monkeypatch):
    user, session = at_payments, at_payments.window.session
    user.type("threshold_edit", "0.9")
    expected = user.text("recall_interval")
    monkeypatch.setattr("evalgui.views.uncertainty.topics.is_quick", lambda _target: False)
    gate.is_shut = True
    for threshold in (0.3, 0.9):
        session.move_threshold(threshold)
        assert user.text("recall_interval") == "…"
        gate.holds()
    gate.is_shut = False
    user.wait()
    assert user.text("recall_interval") == expected


def test_segments_say_that_they_are_out_of_date_until_they_are_not(user, gate):
    open_synthetic(user, "models.csv", by="region", threshold=0.2)
    user.click("rows_few")
    user.tab("Segments")
    expected = user.table("segments_table")
    user.type("threshold_edit", "0.5")
    before = user.table("segments_table")
    gate.is_shut = True
    user.window.session.move_threshold(0.8)
    gate.holds(2)  # the segments and the rows
    user.window.session.move_threshold(0.2)
    gate.let_through_what_waits()
    assert user.table("segments_table") == before != expected
    assert user.text("segments_status") == user.text("rows_status") == "updating…"
    gate.is_shut = False
    user.wait()
    assert (user.table("segments_table"), user.text("segments_status")) == (expected, "")


SLOW_TABS = {
    "Trade-offs": ("models.csv", lambda user: user.text("near_best")),
    "Models": ("models.csv", lambda user: user.text("models_verdict")),
    "Segments": ("models.csv", lambda user: user.shown(name="segments_table")),
    "Calibration": ("models.csv", lambda user: user.text("brier_readout") != "…"),
    "ROC": ("classes.csv", lambda user: user["class_roc_plot"].figure()),
    "Confidence": ("classes.csv", lambda user: user.text("coverage_sentence")),
    "Uncertainty": ("classes.csv", lambda user: user.shown(name="interval_table")),
}


@pytest.mark.parametrize("tab", SLOW_TABS)
def test_escape_stops_the_work_of_any_tab_and_it_can_be_started_again(user, gate, tab):
    name, shows_result = SLOW_TABS[tab]
    open_synthetic(user, name, **({"by": "region"} if tab == "Segments" else {}))
    user.tab("Curves" if name == "models.csv" else "Most confused")
    user.window.session.computations.clear()
    gate.is_shut = True
    user.window.view.tab_asked.emit(tab)
    gate.holds()
    escape(user)
    assert not shows_result(user)
    assert user.text("status_text") == "The work was stopped."
    gate.is_shut = False
    user.click("Start again")
    assert shows_result(user)
    assert not user.shown(name="status_line")


def test_starting_again_brings_back_a_bootstrap_that_escape_turned_off(user, gate):
    open_synthetic(user, "models.csv")
    user.tab("Calibration")
    session, gate.is_shut = user.window.session, True
    session.computations.clear()
    session.change_uncertainty("Bootstrap", bootstrap=200)
    user.window.view.tab_asked.emit("Curves")
    gate.holds()
    escape(user)
    assert session.choices.uncertainty.bootstrap is None
    gate.is_shut = False
    user.click("Start again")
    assert session.choices.uncertainty.bootstrap == 200
    assert "–" in user.text("average_precision_interval")


def test_escape_takes_away_the_rows_of_another_threshold_and_a_click_lists_them_again(at_payments, gate):
    user = at_payments
    user.click("rows_few")
    assert user.column() == ["g"]
    gate.is_shut = True
    user.window.session.move_threshold(0.7)
    gate.holds()
    escape(user)
    assert (user.column(), user.text("rows_status")) == ([], "The work was stopped.")
    gate.is_shut = False
    user.click("cell_fn")
    assert user.column() == ["d", "g"]


def test_a_tab_that_is_left_stops_its_work(user, gate):
    open_synthetic(user, "models.csv")
    gate.is_shut = True
    user.window.view.tab_asked.emit("Calibration")
    gate.holds()
    user.tab("Curves")  # it waits until no job is left
    assert not user.shown(name="status_line")


def test_work_that_fails_is_reported_once_and_can_be_started_again(user, monkeypatch):
    work, errors = computations._work, [MemoryError()]

    def failing_once(*arguments):
        if errors:
            raise errors.pop()
        return work(*arguments)

    open_synthetic(user, "models.csv")
    monkeypatch.setattr(computations, "_work", failing_once)
    user.tab("Trade-offs")
    assert "not enough memory" in user.problem()
    user.type("threshold_edit", "0.3")
    assert not user.text("near_best")
    user.click("Start again")
    assert user.text("near_best")


def test_another_theme_keeps_the_results(user, write):
    user.open(write(POSTS))
    user.window.set_preference("theme", "dark")
    user.wait()
    assert user.text("overall_accuracy") == "0.6667"
