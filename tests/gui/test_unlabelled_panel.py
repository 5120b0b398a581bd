"""Rows with no label in the window."""

import pandas as pd
import pytest
from PySide6.QtWidgets import QTabWidget, QWidget

from evalgui.cli import run
from tests.notice_cases import PLAIN, reviewed

SOME = "id,label,score\n1,1,0.9\n2,0,0.2\n3,,0.7\n4,,0.3\n5,,0.1\n6,,0.6\n7,1,0.4\n8,0,0.5\n"
NONE = "id,score\n3,0.7\n4,0.3\n5,0.1\n6,0.6\n"


def file_menu(user, text):
    user.pick(user.window.menuBar().actions()[0].menu(), text)


def test_the_card_is_there_only_with_such_rows(user, write):
    user.open(write("label,score\n1,0.9\n0,0.2\n"))
    assert not user.shown(QWidget, "unlabelled_flagged")


@pytest.mark.parametrize("text", [SOME, NONE])
def test_the_card_and_its_list_follow_the_threshold(user, write, text):
    user.open(write(text), volume=100)
    assert user.text("unlabelled_flagged") == "2 of 4 flagged (50.0%)"
    user.pick(user["unlabelled_list"].menu(), "Flag: 2 rows")
    assert user.column(0) == ["6", "3"]
    user.type("threshold_edit", "0.25")
    assert user.text("unlabelled_workload").startswith("75 flags a day")
    assert user.column(0) == ["4", "6", "3"]


def test_the_export_offers_to_decide_them(user, write):
    user.open(write(SOME))
    for answer, blanks in (("Decide them too", 0), ("Leave them blank", 4)):
        path = user.save_as(f"{blanks}.csv")
        file_menu(user, "Save the data with")
        user.click(answer)
        user.qtbot.waitUntil(path.exists)
        assert pd.read_csv(path)["decision"].isna().sum() == blanks


@pytest.mark.parametrize("rows", [{"where": "site=b"}, {"sets": "site", "choose_on": "a", "show_set": "b"}])
def test_every_page_on_offer_draws_without_labels(user, write, rows):
    path = write("site,label,score\na,1,0.9\na,0,0.2\nb,,0.5\nb,,0.1\n")
    user.open(path, label="label", bootstrap=100, review_threshold=0.1, cost="fn=2", **rows)
    user.click("pin_button")
    for page in user.window.findChild(QTabWidget, "tabs").page_names:
        user.tab(page)
    assert not user.shown(QWidget, "cell_tn")
    assert user.text("recall_readout") == "—"
    assert "These rows have no labels." in user["recall_row"].toolTip()


def test_the_columns_dialog_takes_no_label_for_an_answer(user, write):
    user.open(write("a,b,score\nx,u,0.9\ny,v,0.2\nx,v,0.4\ny,u,0.3\n"))
    user.click("no_labels", user["no_labels"].rect().adjusted(8, 0, 0, 0).center())
    user.click("columns_apply")
    assert user.text("unlabelled_flagged") == "1 of 4 flagged (25.0%)"


def test_a_file_with_no_labels_takes_a_projects_rule(user, write, tmp_path):
    project = tmp_path / "a.evalgui"
    assert run(["report", str(write(SOME, "own.csv")), "--maximize", "f1", "-o", str(project)]) == 0
    user.open(write(NONE))
    user.browse_to(project)
    file_menu(user, "Ta&ke a project")
    assert user.text("threshold_edit") == "0.4"
    assert "a project on own.csv" in user.notices


def test_the_correction_keeps_the_threshold_and_can_be_undone(user, write):
    user.open(write(reviewed(PLAIN, every=5).to_csv(index=False)), threshold=0.6)
    as_read = user.cells
    user.click_in_notices("Correct for it")
    assert (sum(user.cells), user.cells[:2]) == (pytest.approx(200, abs=0.2), as_read[:2])
    assert user.text("matrix_caveat") == "corrected for missing labels"
    user.undo()
    assert user.cells == as_read


def test_the_slider_reaches_scores_below_every_label(user, write):
    user.open(write(reviewed(PLAIN).to_csv(index=False)))
    slider = user["threshold_slider"]
    user.drag(slider, slider.rect().center(), slider.rect().bottomLeft())
    assert user.text("unlabelled_flagged") == "100 of 100 flagged (100.0%)"
    assert user.text("matrix_caveat") == "labelled rows only"


def test_a_set_of_many_classes_with_no_labels_draws(user, write):
    rows = "x,a,.8,.1,.1\nx,b,.1,.8,.1\nx,c,.1,.2,.7\nz,,.3,.6,.1\nz,,.1,.2,.7\n"
    user.open(write(f"site,label,p_a,p_b,p_c\n{rows}"), sets="site", choose_on="x", show_set="z")
    for target in (None, "b"):
        user.window.view.show_target(target)
        user.wait()
        for page in user.window.findChild(QTabWidget, "tabs").page_names:
            user.tab(page)
    assert user.text("unlabelled_flagged") == "1 of 2 flagged (50.0%)"


def test_the_export_offers_to_decide_those_of_a_set_that_is_not_shown(user, write):
    path = write("site,label,score\na,1,0.9\na,0,0.2\nb,,0.6\nb,,0.1\n")
    user.open(path, label="label", sets="site", choose_on="a")
    saved = user.save_as("decided.csv")
    file_menu(user, "Save the data with")
    user.click("Decide them too")
    user.qtbot.waitUntil(saved.exists)
    assert list(pd.read_csv(saved)["decision"]) == ["flag", "pass", "flag", "pass"]
