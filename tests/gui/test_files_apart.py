"""The columns dialog for files with no ID, and for negatives that are given apart. The data is synthetic."""

import pytest
from PySide6.QtCore import Qt

from evalgui.predictions import proposal
from tests.gui.user import CONTROL


@pytest.fixture
def lines(tmp_path):
    def write(name, text):
        (tmp_path / name).write_text(text.replace("|", "\n") + "\n")
        return tmp_path / name

    return write


def area(user):
    (target,) = user.window.session.analysis.targets.values()
    return target.areas.roc_auc


@pytest.mark.parametrize("is_large", [False, True])
def test_one_click_matches_by_position(user, lines, monkeypatch, is_large):
    if is_large:  # the question then comes only when all rows are read
        monkeypatch.setattr(proposal, "_MOST_CELLS", -1)
    user.open(lines("p.txt", "0.9|0.2|0.4|0.6"), truth=lines("y.txt", "1|0|1|0"))
    assert "Both files have 4 rows" in user.text("columns_reason")
    user.click(user.button("Match by position"))
    assert area(user) == 0.75
    user.press(Qt.Key.Key_L, CONTROL)
    assert user["columns_dialog"].form.second.on.currentText() == "Position"
    user.click("columns_apply")
    assert area(user) == 0.75 and not user.shown(name="columns_dialog")


def test_one_click_says_which_column_has_the_negatives(user, lines):
    user.open(lines("a.csv", "Well,Sick|2,9|6,5.5|1,7|4,|3,"))
    user.click(user.button("Negatives: “Well”"))
    assert area(user) == pytest.approx(14 / 15)
    user.press(Qt.Key.Key_L, CONTROL)
    user.choose("negatives_in", "Sick")
    user.click("columns_apply")
    assert area(user) == pytest.approx(1 / 15)
    user.undo()
    assert area(user) == pytest.approx(14 / 15)


def test_a_file_of_negatives_is_chosen(user, lines):
    user.open(lines("p.csv", "score|9|5.5|7"))
    user.press(Qt.Key.Key_L, CONTROL)
    user.click(user.button("Predicted classes, counts, weights, or labels in a second file…"))
    user.browse_to(lines("n.txt", "2|6|1|4|3"))
    user.choose("negatives_in", "Another file…")
    user.click("columns_apply")
    assert area(user) == pytest.approx(14 / 15)
