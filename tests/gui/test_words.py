"""The window in the words of a field, and the names of the classes."""

import pytest
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QAbstractButton, QApplication, QLabel, QTabBar, QWidget

from evalgui import messages
from evalgui.gui import preferences
from evalgui.gui.application import run_window
from evalgui.gui.dialogs.naming import name_classes, name_models
from tests.examples import PAYMENTS
from tests.field_words import GLOSSARIES, general_terms_in
from tests.test_model_names import markers


def words_of(window):
    widgets = window.findChildren(QWidget)
    texts = [one.text() for one in widgets if isinstance(one, QLabel | QAbstractButton)]
    texts += [text for one in widgets for text in (one.toolTip(), one.accessibleName())]
    return "\n".join([*texts, *(action.text() for action in window.findChildren(QAction))])


@pytest.mark.parametrize(("field", "language"), GLOSSARIES)
def test_no_tab_keeps_a_general_term(user, write, field, language):
    user.open(write(PAYMENTS), score=["score", "amount"], by="label", review_threshold=0.2)
    user.window.set_preference("language", language)
    user.wait()
    assert general_terms_in(words_of(user.window), field, language)
    user.window.set_preference("field", field)
    user.qtbot.wait(1)  # the old panels are deleted
    user.wait()
    for bar in user.shown(QTabBar):
        for index in range(bar.count()):
            bar.setCurrentIndex(index)
            user.wait()
            assert general_terms_in(bar.tabText(index) + "\n" + words_of(user.window), field, language) == []
    user.window.set_preference("language", "en")


def test_a_flag_wins_over_the_remembered_field_for_one_run(qapp):
    preferences.write("field", "credit")
    for flag, field in (("medicine", "medicine"), (None, "credit")):
        windows = []
        run_window(windows.append, field=flag)
        assert messages.field() == field
        windows[0].close_without_asking()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


def test_naming_the_classes_is_one_step_that_can_be_undone(user, write):
    user.open(write(PAYMENTS.replace("yes", "1").replace("no,", "0,")))
    assert "Predicted positive" in words_of(user.window)
    basis = user.window.session.analysis.basis
    name_classes(user.window, user.window.session)
    user["negative_name"].setText("Healthy")
    user["positive_name"].setText(" Cancer ")
    user.qtbot.keyClick(user["positive_name"], Qt.Key.Key_Return)
    user.wait()
    assert "3 of 4 “Cancer” rows" in user.text("effect_sentence")
    assert "Predicted Healthy" in words_of(user.window)
    assert user.window.session.analysis.basis is basis
    user.window.session.history.undo()
    assert "Predicted positive" in words_of(user.window)
    assert "Cancer" not in words_of(user.window)


def test_models_are_named_in_one_step_and_never_alike(user, write):
    user.open(write(markers()), score=["col_a", "col_b"])
    user.tab("Models")
    name_models(user.window, user.window.session)
    user["model_name_0"].setText("col_b")
    user.click("Apply")
    assert "Two models would be called" in user.text("names_problem")
    user["model_name_0"].setText("CA19-9")
    user.click("Apply")
    assert "“CA19-9” ranks better" in user.text("models_verdict")
    assert user["target_choice"].currentText() == "CA19-9"
    user.undo()
    assert "“col_a” ranks better" in user.text("models_verdict")
