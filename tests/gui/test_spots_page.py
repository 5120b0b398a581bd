"""The Weak spots page, as a user meets it."""

import pytest

from tests.analysis.test_weak_spots import cases, scores


@pytest.fixture
def frame():
    frame = cases()[["channel", "goods", "note", "label"]]
    return frame.assign(score=scores(frame, frame.eval("goods == 'gifts' and channel == 'web'")))


@pytest.fixture
def opened(user, frame, write):
    user.open(write(frame.to_csv(index=False), "cases.csv"), label="label", score="score")
    user.tab("Weak spots")
    return user


def test_a_spot_is_found_unasked_lists_its_rows_and_follows_the_threshold(opened, frame):
    user, inside = opened, frame.query("goods == 'gifts' and channel == 'web' and label == 1")
    assert user.text("spot_1") == "channel = web and goods = gifts"
    assert f"({sum(inside.score < 0.5)} of {len(inside)})" in user.text("spot_1_effect")
    user.type("threshold_edit", "0.3")
    assert f"({sum(inside.score < 0.3)} of {len(inside)})" in user.text("spot_1_effect")
    user.click("spot_1_rows")
    assert user["rows_table"].model().rowCount() == sum(inside.score < 0.3)


def test_a_spot_becomes_a_filter_a_segment_or_part_of_reports_in_one_step_each(opened, frame):
    user, size = opened, len(frame.query("goods == 'gifts' and channel == 'web'"))
    user.click("spots_in_reports")
    assert user.window.session.choices.report.finds_failures
    user.click("spot_1_filter")
    assert user.text("rows_in_use") == f"{size} of 6,000 rows"
    assert user.text("spots_heading") == "No weak spot was found."
    assert user.text("spots_searched").startswith("Searched “note”")
    user.undo()
    user.click("spot_1_segment")
    assert user["split_column"].currentText() == "channel = web; goods = gifts"
    assert user["segments_table"].model().rowCount() >= 2
    user.choose("split_column", "goods")
    assert not user.window.session.choices.split.where


def test_the_filter_editor_looks_for_words(opened, frame):
    user = opened
    user.click("add_filter")
    user.choose("filter_column", "note")
    user.choose("filter_how", "contains")
    user.type("filter_words", "REFUND | late")
    size = frame.note.str.contains(r"\b(?:refund|late)\b").sum()
    assert user.text("rows_in_use") == f"{size:,} of 6,000 rows"


def test_a_file_with_no_other_column_has_no_such_page(user, frame, write):
    user.open(write(frame[["label", "score"]].to_csv(index=False), "two.csv"))
    assert "Weak spots" not in user["tabs"].page_names
