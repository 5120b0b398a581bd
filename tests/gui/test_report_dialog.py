import docx
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from evalgui.analysis.choice_parts.report_choices import ReportChoices


def tick(user, name, text):
    (item,) = user[name].findItems(text, Qt.MatchFlag.MatchExactly)
    user[name].scrollToItem(item)
    user.click(user[name].viewport(), user[name].visualItemRect(item).center())


def previewed(user):
    user.qtbot.waitUntil(lambda: not user.text("report_status").startswith("Preparing"), timeout=60_000)
    return user["report_pages"].pages


def test_the_preview_follows_the_choices(at_payments):
    user = at_payments
    user.click("Report…")
    assert len(previewed(user)) > 2
    user.choose("report_ready", "One page")
    (before,) = previewed(user)
    assert user.text("report_status") == "Pages as a PDF: 1"
    QTest.keyClicks(user["report_title"], "For the board")
    (after,) = previewed(user)
    assert after != before


def test_what_is_ticked_is_saved_and_is_one_undo_step(at_payments):
    user, path = at_payments, at_payments.save_as("out")
    user.click("Report…")
    assert "Segments" not in user["report_sections"].checked
    QTest.keyClicks(user["report_title"], "For the board")
    user.choose("report_ready", "One page")
    tick(user, "report_sections", "Curves")
    tick(user, "report_splits", "amount")
    assert user["report_sections"].checked == ("Main results", "Segments")
    assert user["report_ready"].currentText() == "As ticked below"
    user.choose("report_format", "Word")
    user.click("Save…")
    lines = docx.Document(path.with_suffix(".docx")).paragraphs
    headings = [line.text for line in lines if line.style.name in ("Title", "Heading 1")]
    assert headings == ["For the board", "Results for score", "score by amount", "Record"]
    kept = user.window.session.choices.report
    assert (kept.title, kept.splits) == ("For the board", ("amount",))
    user.undo()
    assert user.window.session.choices.report == ReportChoices()


def test_looking_changes_nothing(at_payments):
    steps = at_payments.window.session.history.count()
    at_payments.click("Report…")
    at_payments.click("Close")
    assert at_payments.window.session.history.count() == steps


def test_a_paper_is_for_word_and_keeps_its_form_when_a_section_is_ticked(at_payments):
    user, path = at_payments, at_payments.save_as("out")
    user.click("Report…")
    user.choose("report_ready", "A paper")
    assert user["report_format"].currentText() == "Word"
    assert "Main results" not in user["report_sections"].checked
    tick(user, "report_sections", "Main results")
    user.click("Save…")
    lines = docx.Document(path.with_suffix(".docx")).paragraphs
    headings = [line.text for line in lines if line.style.name == "Heading 1"]
    assert headings[0] == "Results in words" and "Results for score" in headings


def test_a_chosen_format_stays_for_a_paper(at_payments):
    at_payments.click("Report…")
    at_payments.choose("report_format", "Web page")
    at_payments.choose("report_ready", "A paper")
    assert at_payments["report_format"].currentText() == "Web page"
    at_payments.click("Close")
