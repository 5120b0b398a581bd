"""The trial's check of the manual notices what is missing."""

import shutil

import pytest
from PySide6.QtWidgets import QWidget
from smoke_manual import count_pictures

from evalgui.gui.dialogs import manual_pages


def test_a_missing_picture_or_page_stops_the_trial(qtbot, tmp_path, monkeypatch):
    folder = shutil.copytree(manual_pages.FOLDER, tmp_path.resolve() / "docs")
    monkeypatch.setattr(manual_pages, "FOLDER", folder)
    owner = QWidget()
    qtbot.addWidget(owner)
    assert count_pictures(owner, "segments") > 0
    (folder / "images/months.png").unlink()
    with pytest.raises(SystemExit, match=r"images/months\.png"):
        count_pictures(owner, "segments")
    (folder / "tally.md").unlink()
    with pytest.raises(FileNotFoundError):
        count_pictures(owner, "tally")
