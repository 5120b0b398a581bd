"""The filter in the window: chips, their editor, and the menus of rows and segments."""

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication

import evalgui
from tests.analysis.test_filters import BINARY, ROWS, written

USABLE = ROWS.dropna(subset=["label", "score"])


@pytest.fixture
def path(tmp_path):
    return written(ROWS, tmp_path / "rows.csv")


def chips(user):
    return [chip.text() for chip in user.shown(QAbstractButton, "filter_chip")]


def counted(query):
    return f"{len(USABLE.query(query))} of {len(ROWS)} rows"


def listed(user):
    values = user["filter_values"]
    items = (values.item(index) for index in range(values.count()))
    return {item.text(): item for item in items if not item.isHidden()}


def tick(user, text):
    values = user["filter_values"]
    user.click(values.viewport(), values.visualItemRect(listed(user)[text]).center())


def pick_from_menu(user, widget, place, text):
    event = QContextMenuEvent(QContextMenuEvent.Reason.Mouse, place, widget.mapToGlobal(place))
    QApplication.sendEvent(widget, event)
    user.pick(QApplication.activePopupWidget(), text)


def test_values_are_ticked_changed_removed_and_undone(user, path):
    user.open(path, threshold="0.4", **BINARY)
    user.click("add_filter")
    user.choose("filter_column", "site")
    user.click("filter_apply")
    assert user.text("filter_problem") == "Tick a value, or give one end of a range."
    QTest.keyClicks(user["filter_search"], "TH")
    assert list(listed(user)) == ["north", "south"]
    assert listed(user)["south"].data(Qt.ItemDataRole.UserRole + 1) == str((ROWS.site == "south").sum())
    tick(user, "south")
    user.click("filter_apply")
    assert (chips(user), user.text("rows_in_use")) == (["site = south"], counted("site == 'south'"))
    assert user.window.session.analysis.outcome.counts.tp == len(
        USABLE.query("site == 'south' and label == 'yes' and score >= 0.4")
    )

    user.click("filter_chip")
    tick(user, "(missing)")
    user.choose("filter_how", "is not one of")
    user.click("filter_apply")
    assert chips(user) == ["site ≠ south, (missing)"]
    assert user.text("rows_in_use") == counted("site in ('north', '东')")
    user.click("remove_filter")
    assert (chips(user), user.text("rows_in_use")) == ([], counted("score >= 0"))
    user.undo()
    user.undo()
    assert chips(user) == ["site = south"]


def test_a_range_of_dates_and_its_mistakes(user, path):
    user.open(path, **BINARY)
    user.click("add_filter")
    user.choose("filter_column", "seen")
    assert user["filter_from"].placeholderText() == str(ROWS.seen.min().date())
    user.type("filter_to", "the end")
    assert "but not with “the end”" in user.text("filter_problem")
    QTest.keyClicks(user["filter_from"], "2025-02")
    user.type("filter_to", "2025-03-15")
    expected = ["2025-02 ≤ seen ≤ 2025-03-15"], counted("'2025-02-01' <= seen < '2025-03-16'")
    assert (chips(user), user.text("rows_in_use")) == expected

    user.click("filter_chip")
    user.type("filter_to", "2024-12-31")
    assert user.problem().startswith("No row meets the filter (seen ≥ 2025-02; seen ≤ 2024-12-31)")
    assert (chips(user), user.text("rows_in_use")) == expected


def test_a_cell_of_the_rows_offers_its_value(user, path):
    user.open(path, **BINARY)
    user.click("cell_fp")
    table = user["rows_table"]
    cell = table.model().index(0, list(ROWS).index("kind"))
    table.setCurrentIndex(cell)
    kind = cell.data()
    pick_from_menu(user, table.viewport(), QPoint(5, 5), "Leave these out")
    assert (chips(user), user.text("rows_in_use")) == ([f"kind ≠ {kind}"], counted(f"kind != '{kind}'"))
    model = table.model()
    for row in range(model.rowCount()):
        number = int(model.headerData(row, Qt.Orientation.Vertical))
        assert (model.index(row, 0).data(), ROWS.kind[number - 1] != kind) == (ROWS.id[number - 1], True)


def test_a_segment_offers_its_rows(user, path):
    user.open(path, by="age", edges="40,60", **BINARY)
    user.tab("Segments")
    table = user["segments_table"]
    second = QPoint(5, table.rowViewportPosition(1) + 5)
    pick_from_menu(user, table.viewport(), second, "Only these")
    assert (chips(user), user.text("rows_in_use")) == (["40 ≤ age < 60"], counted("40 <= age < 60"))
    user.undo()
    pick_from_menu(user, table.verticalHeader().viewport(), second, "Leave these out")
    assert user.text("rows_in_use") == counted("not (40 <= age < 60)")


def test_many_chips_fold_and_never_widen_the_window(user, path):
    user.open(path, **BINARY)
    user.window.resize(960, 540)
    user.open(path, where=[f"id!=r{row}" for row in range(12)], **BINARY)
    assert (user.window.width(), chips(user), user.text("filter_list")) == (960, [], "12 filters")
    user.pick(user["filter_list"].menu(), "id ≠ r3", "Remove")
    assert user.text("filter_list") == "11 filters"
    user.pick(user["filter_list"].menu(), "Remove all")
    assert user.text("rows_in_use") == counted("score >= 0")


def test_a_tally_shows_its_own_filter_and_takes_more(user, path):
    tally = evalgui.tally(path, path.with_name("tally.parquet"), where="age>=40", by="kind", **BINARY)
    user.open(tally)
    assert chips(user) == ["age ≥ 40 (fixed in the tally)"]
    assert not user["remove_filter"].isEnabled()
    user.click("add_filter")
    rows = listed(user)["owl"].data(Qt.ItemDataRole.UserRole + 1)
    assert rows == str(len(ROWS.query("age >= 40 and kind == 'owl'")))
    tick(user, "owl")
    user.click("filter_apply")
    assert user.text("rows_in_use") == counted("age >= 40 and kind == 'owl'")


def test_a_chip_says_when_the_file_in_view_cannot_obey_it(user, path):
    second = written(ROWS.drop(columns="site"), path.with_name("second.csv"))
    user.window.resize(1366, 700)
    user.open(path, where="site=north", try_on=second, try_as="later", show_set="later", **BINARY)
    assert chips(user) == ["site = north (not applied to this file)"]
