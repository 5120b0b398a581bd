from dataclasses import replace

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QLabel, QTableView

from evalgui.analysis.choice_parts.split import Split
from evalgui.predictions.conditions import parse_condition
from evalgui.tables import memory


@pytest.fixture
def cramped(user, write, monkeypatch):
    user.open(write("label,score,shop\n" + "1,0.9,a\n0,0.8,b\n1,0.3,b\n0,0.1,a\n" * 1000))
    monkeypatch.setattr(memory, "_ALWAYS_TRIED", 0)
    monkeypatch.setattr(memory, "available", lambda: 25_000)
    return user


def test_a_filter_that_cannot_fit_leaves_the_result_and_offers_a_tally(cramped):
    session = cramped.window.session
    session.commit(session.choices.with_filter([parse_condition("shop=a")]), "filter")
    cramped.wait()
    assert "GB is free" in cramped.text("tally_reason")
    cramped.click("Cancel")
    assert (cramped.cells, session.choices.roles.where) == ((1000,) * 4, ())


def test_segments_that_cannot_fit_are_refused_and_the_result_stays(cramped):
    session = cramped.window.session
    session.commit(replace(session.choices, split=Split("shop")), "split")
    cramped.tab("Segments")
    assert any("Splitting these rows needs" in label.text() for label in cramped.shown(QLabel))
    assert cramped.cells == (1000,) * 4


def test_a_sort_that_cannot_fit_leaves_the_list_as_it_was(cramped):
    errors = []
    cramped.window.session.jobs.failed.disconnect()
    cramped.window.session.jobs.failed.connect(errors.append)
    cramped.click("cell_fp")
    table = cramped.window.findChild(QTableView, "rows_table")
    table.step(3)
    place = table.place
    table.horizontalHeader().setSortIndicator(2, Qt.SortOrder.AscendingOrder)
    cramped.wait()
    assert [error.code for error in errors] == ["too_many_to_sort"]
    assert (table.model().rowCount(), table.place) == (1000, place)
    assert (table.horizontalHeader().sortIndicatorSection(), cramped.text("rows_status")) == (-1, "")
    assert "sorted" not in cramped.window.findChild(QComboBox, "rows_order").currentText()
