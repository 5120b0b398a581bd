"""The panel that docs/architecture.md shows works as it is written there."""

import pytest
from PySide6.QtWidgets import QLabel

from evalgui.gui.window import tabs
from tests.test_docs import blocks


@pytest.fixture
def added_panel(monkeypatch):
    names = {}
    exec(blocks("architecture", "python")[-1], names)
    monkeypatch.setitem(tabs.TABS[1].pages, names["WorkloadPanel"], "guide")
    return names["WorkloadPanel"]


def test_a_panel_needs_only_its_file_and_its_place_among_the_tabs(added_panel, user, write):
    user.open(write("label,score\n" + "0,0.1\n0,0.4\n1,0.35\n1,0.8\n" * 25))
    user.tab("Workload")
    (panel,) = user.shown(added_panel)
    assert panel.findChild(QLabel).text() == "0.2500 (0.1755–0.3430)"  # Wilson's limits for 25 of 100
    user.type("threshold_edit", "0.4")
    assert panel.findChild(QLabel).text() == "0.5000 (0.4038–0.5962)"
