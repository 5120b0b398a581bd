"""The columns dialog asks everything at once, and follows each pick."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from evalgui.predictions import proposal
from tests.examples import ANIMALS, marker_sheet
from tests.gui.user import CONTROL, Keyboard

Key = Qt.Key
MARKERS = tuple(f"marker_{number}" for number in range(1, 11))


def tick(user, name, text):
    names = user[name]
    (item,) = names.findItems(text, Qt.MatchFlag.MatchExactly)
    names.scrollToItem(item)
    user.click(names.viewport(), names.visualItemRect(item).center())


def glimpse(user, name, line):
    item = user[name].item(line)
    return item.text(), item.data(Qt.ItemDataRole.AccessibleDescriptionRole)


@pytest.fixture
def at_sheet(user, write):
    sheet = marker_sheet()
    sheet.insert(0, "ward", ["east", "west"] * 20)
    sheet.insert(0, "patient", [1000 + row * row for row in range(40)])
    user.open(write(sheet.to_csv(index=False)))
    return user


def test_the_scores_and_the_cases_are_asked_for_together(at_sheet):
    user = at_sheet
    assert "score" in user.text("columns_reason") and "the cases" in user.text("columns_reason")
    assert glimpse(user, "label_columns", 0) == ("diagnosis", "Cancer, Cirrhosis, Healthy, Hepatitis")
    assert user["score_columns"].in_view[:10] == list(MARKERS)
    user.click("tick_numeric")
    assert user["score_columns"].checked == MARKERS and "patient" in user.text("scores_ticked")
    user.click("columns_apply")
    assert user["columns_dialog"].focusWidget() is user["positive_classes"]
    tick(user, "positive_classes", "Cancer")
    assert user["negative_classes"].checked == ("Healthy", "Hepatitis", "Cirrhosis")
    tick(user, "positive_classes", "Cirrhosis")
    tick(user, "negative_classes", "Hepatitis")
    assert user.text("classes_left_out") == "Rows left out: 10 (“Hepatitis”)"
    user.click("columns_apply")
    predictions = user.window.session.analysis.predictions
    assert (predictions.classes, predictions.size) == (("Healthy", "Cirrhosis + Cancer"), 30)

    user.press(Key.Key_L, CONTROL)
    assert user["negative_classes"].checked == ("Healthy",)
    assert user["columns_dialog"].form.answers() == (predictions.roles, None)


def test_the_keyboard_searches_ticks_and_goes_to_what_is_open(at_sheet):
    user, keys = at_sheet, Keyboard(at_sheet)
    keys.tab_to("column_search", Key.Key_Backtab)
    QTest.keyClicks(keys.focus, "ER_1")
    keys.tab_to("tick_numeric")
    keys.press(Key.Key_Space, Key.Key_Tab, Key.Key_Tab, Key.Key_Return, Key.Key_Space, Key.Key_Return)
    roles = user.window.session.analysis.choices.roles
    assert (roles.scores, roles.positives) == (("marker_1", "marker_10"), ("Healthy",))


@pytest.mark.parametrize("most_cells", [0, 10**6])
def test_another_truth_brings_its_own_classes(user, write, monkeypatch, most_cells):
    monkeypatch.setattr(proposal, "_MOST_CELLS", most_cells)
    user.open(write("died,kind,score\n1,a,.9\n0,b,.2\n0,a,.6\n1,b,.7\n"))
    user.press(Key.Key_L, CONTROL)
    assert user["positive_classes"].checked == ("1",)
    tick(user, "label_columns", "kind")
    assert (user["label_columns"].checked, user["positive_classes"].checked) == (("kind",), ())
    tick(user, "negative_classes", "a")
    user.click("columns_apply")
    assert user.cells == (1, 2, 1, 0)


def test_ticking_a_case_judges_it_against_the_rest(user, write):
    user.open(write(ANIMALS))
    user.press(Key.Key_L, CONTROL)
    assert "judged together" in user.text("columns_reason")
    tick(user, "positive_classes", "cat")
    user.click("columns_apply")
    assert user.window.session.analysis.predictions.task == "binary"


def test_a_file_with_no_labels_can_be_given_a_file_of_them(user, write):
    user.open(write("id,score\na,0.9\nb,0.8\nc,0.2\nd,0.1\n"))
    user.click("Columns…")
    user.click("Predicted classes, counts, weights, or labels in a second file…")
    user.browse_to(write("id,label\na,fraud\nb,fraud\nc,ok\nd,ok\n", "labels.csv"))
    user.click("Choose…")
    assert user.text("columns_reason").startswith("Ready") and user["label_columns"].checked == ("label",)
    needed = user["columns_dialog"].minimumSizeHint()
    assert needed.width() <= 940 and needed.height() <= 500
    assert not user["no_labels"].isChecked()
    user.click("columns_apply")
    assert user.cells == (2, 0, 0, 2)


def test_one_answer_says_what_two_predictions_mean(user, write):
    user.open(write("label,pred\n1,cat\n1,dog\n0,dog\n0,dog\n"))
    assert "which class" in user.text("columns_reason") and user["prediction_value"].currentText() == "cat"
    assert user["columns_dialog"].focusWidget() is user["prediction_meaning"]
    user.choose("prediction_meaning", "1")
    user.click("columns_apply")
    assert user.window.session.analysis.predictions.predicted.tolist() == [True, False, False, False]

    user.press(Key.Key_L, CONTROL)
    user.choose("prediction_meaning", "0")
    user.click("columns_apply")
    assert user.window.session.analysis.predictions.predicted.tolist() == [False, True, True, True]


def test_each_of_many_predictions_is_asked_about_in_turn(user, write):
    user.open(write("label,pred\ncat,0\ndog,2\nfox,1\n"))
    for prediction, meaning in (("0", "cat"), ("1", "dog"), ("2", "fox")):
        assert user["prediction_value"].currentText() == prediction
        user.choose("prediction_meaning", meaning)
    user.click("columns_apply")
    assert user.window.session.analysis.predictions.predicted.tolist() == [0, 2, 1]
