import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QMessageBox
from sklearn.metrics import f1_score, recall_score, roc_auc_score

from evalgui.analysis.choice_parts.split import Sets
from evalgui.analysis.segments import results
from tests.gui.user import CONTROL
from tests.report.test_segments_report import payments

Key = Qt.Key


@pytest.fixture
def frame():
    return payments(1200).drop(columns=["other", "w", "n", "card"])


@pytest.fixture
def opened(user, tmp_path):
    def open_frame(frame, **options):
        frame.to_csv(tmp_path / "first.csv", index=False)
        user.open(tmp_path / "first.csv", label="label", score="score", **options)
        return user

    return open_frame


def figures(user, name, table="segments_table"):
    """A column of the table, by the name of each row."""
    user.wait()
    model = user[table].model()
    headers = [model.headerData(index, Qt.Orientation.Horizontal) for index in range(model.columnCount())]
    return {row[0]: row[headers.index(name)] for row in user.table(table)}


def recalls(frame, column, threshold):
    groups = frame.fillna({column: "(missing)"}).groupby(column)
    return {name: f"{recall_score(rows.label, rows.score >= threshold):.4f}" for name, rows in groups}


def click_segment(user, row):
    table = user["segments_table"]
    user.click(table.viewport(), table.visualRect(table.model().index(row, 1)).center())


def test_the_table_follows_the_threshold_and_undo(opened, frame):
    user = opened(frame)
    user.tab("Segments")
    user.click("By “shop”")
    assert figures(user, "Recall") == recalls(frame, "shop", 0.5)
    user.type("threshold_edit", "0.3")
    assert figures(user, "Recall") == recalls(frame, "shop", 0.3)
    user.undo()
    assert figures(user, "Recall") == recalls(frame, "shop", 0.5)
    user.undo()
    assert "Choose a column" in user.text("segments_message")


def test_no_work_is_done_while_the_tab_is_hidden(opened, frame, monkeypatch):
    user = opened(frame, by="shop")
    user.tab("Curves")
    with monkeypatch.context() as patch:
        patch.setattr(results, "count_segments", lambda *_: pytest.fail("counted while hidden"))
        user.type("threshold_edit", "0.3")
    user.press(Key.Key_G, CONTROL)
    assert figures(user, "Recall") == recalls(frame, "shop", 0.3)


def test_a_click_focuses_the_whole_window_and_there_is_a_way_back(opened, frame):
    user = opened(frame, by="shop", maximize="f1")
    cells, threshold, rows = user.cells, user.text("threshold_edit"), frame[frame.shop == "south"]
    click_segment(user, 1)
    assert (user.text("focused_segment"), user.text("threshold_edit")) == ("Only shop: south", threshold)
    user.tab("Curves")
    assert user.text("roc_auc_readout") == f"{roc_auc_score(rows.label, rows.score):.4f}"
    missed = rows[(rows.label == 1) & (rows.score < float(threshold))]
    user.click("cell_fn")
    assert sorted(map(float, user.column(4))) == sorted(missed.amount) and user.cells[2] == len(missed)
    user.click("all_rows_button")
    assert user.cells == cells and not user.shown(name="focused_segment")
    user.undo()
    assert sum(user.cells) == len(rows)
    user.tab("Segments")
    user.choose("split_column", "month")
    assert user.cells == cells


def test_a_period_is_picked_from_its_plot_by_mouse_or_keys(opened, frame):
    user = opened(frame, by="month")
    user.click("segments_plot_0", user.at("segments_plot_0", 2, 0.2))
    assert sum(user.cells) == (frame.month == "2025-03").sum()
    user.press(Key.Key_Up, Qt.KeyboardModifier.AltModifier)
    user["segments_plot_1"].setFocus(Qt.FocusReason.TabFocusReason)
    user.press(Key.Key_Right)
    rows = frame[frame.month == "2025-02"]
    assert (
        f"AUC: {roc_auc_score(rows.label, rows.score):.4f}" in user["segments_plot_1"].accessibleDescription()
    )
    user.press(Key.Key_Return)
    assert (sum(user.cells), user.text("threshold_edit")) == (len(rows), "0.5")


def test_the_plot_has_a_dot_and_an_interval_for_each_segment(opened, frame):
    frame.loc[:19, "shop"] = "kiosk"
    user = opened(frame, by="shop")
    expected = sorted(map(float, figures(user, "Recall").values()))
    user.choose("segments_form", "Plot")
    series = user["segments_plot_0"].plot.series
    dots = {one.name: one.x for one in series if one.style == "dots"}
    assert sorted([*dots["Recall"], *dots["Small segment"]]) == pytest.approx(expected, abs=5e-4)
    assert len(dots["Small segment"]) == 1
    ends = {one.name: np.isfinite(one.x).sum() for one in series if one.name == "Interval in doubt"}
    assert ends == {"Interval in doubt": 2}
    assert sum(np.isfinite(one.x).sum() for one in series if one.style == "thin") == 2 * len(expected) - 2


def test_ambiguous_dates_are_asked_about_and_the_answer_can_be_changed(opened, frame):
    user = opened(frame.assign(month="01/" + frame.month.str[5:] + "/2025"), by="month")
    assert "more than one date" in user.text("segments_message")
    user.click("Day first")
    user.choose("segments_form", "Table")
    assert figures(user, "Recall") == recalls(frame, "month", 0.5)
    user.choose("split_order", "Month first")
    assert list(figures(user, "Rows")) == [f"2025-01-0{day}" for day in range(1, 5)]


def test_a_fixed_prevalence_is_typed_and_a_bad_one_is_refused(opened, frame):
    user = opened(frame, by="shop")
    user.type("segments_fixed_prevalence", "50%")
    rows = frame[frame.shop == "north"]
    recall, alarms = ((rows.score[rows.label == label] >= 0.5).mean() for label in (1, 0))
    assert figures(user, "Precision at 50.0%")["north"] == f"{recall / (recall + alarms):.4f}"
    user.type("segments_fixed_prevalence", "lots")
    assert "“lots”" in user.text("segments_notes")
    assert user.window.session.choices.split.fixed_prevalence == 0.5


def test_ap_gets_its_interval_on_request(opened, frame):
    user = opened(frame, by="shop")
    user.click("AP intervals")
    value = figures(user, "AP")["north"]
    model = user["segments_table"].model()
    shown, low, high = model.index(0, 4).data(Qt.ItemDataRole.AccessibleTextRole).replace("–", " ").split()
    assert shown == value and low < value < high


def test_many_values_come_largest_first_and_can_be_searched_and_sorted(opened, frame):
    frame["shop"] = [f"shop {row}" if row < 300 else "the mall" for row in frame.index]
    user = opened(frame, by="shop")
    assert next(iter(figures(user, "Rows").items())) == ("the mall", "900")
    for _order in range(2):
        user.click_header("segments_table", 6)
        assert next(iter(figures(user, "Recall"))) == "the mall"  # noise never comes first
    QTest.keyClicks(user["segments_search"], "SHOP 299")
    assert figures(user, "Rows") == {"shop 299": "1"}
    user.choose("segments_form", "Plot")
    assert "the 100 largest of 301" in user.text("segments_notes")


def test_the_table_is_exported_with_limits_as_numbers(opened, frame):
    user = opened(frame, by="shop")
    path = user.save_as("segments.csv")
    user.click("segments_export")
    north, rows = pd.read_csv(path).set_index("shop").loc["north"], frame[frame.shop == "north"]
    assert north["AUC"] == pytest.approx(roc_auc_score(rows.label, rows.score))
    assert north["AUC, lower limit"] < north["AUC"] < north["AUC, upper limit"]


@pytest.mark.parametrize("label", [0, 1, None])
def test_every_tab_shows_a_segment_even_of_one_class(opened, frame, label):
    frame.loc[frame.index[:40] if label is None else frame.index[frame.label == label][:40], "shop"] = "kiosk"
    options = {"prevalence": 0.05, "cost": "fn=amount", "maximize": "recall", "require": "precision>=0.2"}
    user = opened(frame, by="shop", segment="kiosk", **options)
    tabs, cells = user["tabs"], user.cells
    for name in tabs.page_names:
        user.tab(name)
        assert user.cells == cells and not user.shown(QMessageBox), name
    assert user.text("data_summary").startswith("40 rows")


def test_a_doubtful_interval_is_marked_and_the_mark_is_explained(opened, frame, tmp_path):
    user = opened(frame.head(60), by="shop")
    user.tab("Segments")
    model = user["segments_table"].model()
    assert model.index(0, 3).data(Qt.ItemDataRole.AccessibleTextRole).endswith("*")
    assert user.text("segments_doubt") == "* may be too narrow"
    user.choose("segments_form", "Plot")
    assert not user.shown(name="segments_doubt")
    user.tab("Sets")
    user.browse_to(tmp_path / "first.csv")
    user.click("second_file_button")
    assert any(row[4].endswith("*") for row in user.table("sets_table"))
    assert user.shown(name="sets_doubt")


def test_the_table_gives_up_padding_and_long_names_before_it_scrolls(user, write):
    wards = [f"The northern territory of the {side}" for side in ("east", "west")]
    rows = "".join(f"{n % 2},{(n * 37 % 60 + n % 2 * 30) / 100},{wards[n // 100]}\n" for n in range(200))
    user.open(write(f"label,score,ward\n{rows}"), by="ward", cost=["fp=1", "fn=5"])
    user.tab("Segments")
    table = user["segments_table"]
    table.setFixedWidth(400)
    user.wait()
    table.setFixedWidth(table.verticalHeader().width() + table.horizontalHeader().length() - 100)
    user.wait()
    assert table.horizontalScrollBar().maximum() == 0


def test_own_edges_are_typed_refused_and_undone(opened, frame):
    user = opened(frame, by="amount")
    before = figures(user, "Rows")
    user.choose("split_bins", "edges…")
    user.type("edges_edit", "90, 30")
    assert "from low to high" in user.text("edges_problem")
    user.type("edges_edit", "30, 90")
    frame["bin"] = pd.cut(
        frame.amount, [0, 30, 90, np.inf], right=False, labels=["<30", "30 – <90", "≥90"]
    ).astype(str)
    assert figures(user, "Recall") == recalls(frame, "bin", 0.5)
    user.choose("split_bins", "2")
    assert len(figures(user, "Rows")) == 2
    user.undo()
    user.undo()
    assert figures(user, "Rows") == before


def test_values_are_merged_crossed_and_split_again(opened, frame):
    user = opened(frame, by="shop")
    user.pick(user["split_adjust"].menu(), "Merge values…")
    user.click_row("merge_values", 0)
    user.click_row("merge_values", 1)
    user.click("Merge")
    frame["merged"] = frame.shop.replace(["north", "south"], "north + south").fillna("(missing)")
    assert figures(user, "Recall") == recalls(frame, "merged", 0.5)
    user.pick(user["split_adjust"].menu(), "Cross with", "month")
    assert figures(user, "Recall") == recalls(
        frame.assign(pair=frame.merged + " × " + frame.month), "pair", 0.5
    )
    click_segment(user, 0)
    assert user.text("focused_segment") == "Only shop × month: north + south × 2025-01"
    user.pick(user["split_adjust"].menu(), "Split “north + south” again")
    assert len(figures(user, "Rows")) == 16


def test_a_column_that_is_blank_for_all_controls_offers_to_share_them(opened, frame):
    frame["stage"] = frame.shop.fillna("west").where(frame.label == 1)
    user = opened(frame, by="stage")
    assert figures(user, "False positives")["(missing)"] == f"{user.cells[1]:.0f}"
    user.click("Each against all negatives")
    rows = frame[frame.stage.isna() | (frame.stage == "west")]
    assert figures(user, "AUC")["west"] == f"{roc_auc_score(rows.label, rows.score):.4f}"
    assert "not independent" in user.text("segments_notes") and not user.shown(name="segments_against_all")


def test_a_segments_left_out_rows_are_a_click_away(opened, frame):
    frame.loc[(frame.index < 40) | (frame.shop == "north"), "score"] = np.nan
    user = opened(frame, by="shop")
    lost = frame[frame.score.isna()]
    assert figures(user, "Left out")["south"] == str((lost.shop == "south").sum())
    table = user["segments_table"]
    user.click(table.viewport(), table.visualRect(table.model().index(1, 2)).center())
    assert list(map(float, user.column(4))) == list(lost.amount[lost.shop == "south"])
    click_segment(user, 0)  # it has no other rows to show
    assert len(user.column(4)) == (frame.shop == "north").sum() and not user.shown(name="focused_segment")


def best_f1(rows):
    return max(sorted(set(rows.score)), key=lambda one: (f1_score(rows.label, rows.score >= one), one))


def test_a_segment_says_that_it_only_checks_and_one_click_makes_it_the_set_to_choose_on(opened, frame):
    frame.loc[frame.shop == "south", "score"] /= 2
    user = opened(frame, by="shop", maximize="f1")
    assert user.text("segments_checked") == "One threshold, chosen on all rows."
    assert not user.shown(name="choose_here")
    click_segment(user, 1)
    assert user.text("threshold_verdict") == "Chosen on all rows, and only checked here."
    user.click("choose_here")
    assert user.window.session.choices.sets == Sets("shop", "south")
    assert float(user.text("threshold_edit")) == best_f1(frame[frame.shop == "south"]) != best_f1(frame)
    assert user.text("threshold_verdict") == "The best threshold for this goal."
    user.undo()
    assert user.text("focused_segment") == "Only shop: south"
    assert float(user.text("threshold_edit")) == best_f1(frame)


@pytest.mark.parametrize(
    ("options", "query"),
    [
        ({"by": "amount", "edges": "50,90", "segment": "50 – <90"}, "50 <= amount < 90"),
        (
            {"by": "month", "cross": "shop", "segment": "2025-02 x north"},
            "month == '2025-02' & shop == 'north'",
        ),
        ({"by": "shop", "merge": "far=north|东", "segment": "far"}, "shop in ['north', '东']"),
        ({"by": "stage", "against_all": "negatives", "segment": "north"}, "label == 0 | shop == 'north'"),
    ],
)
def test_any_other_segment_is_chosen_on_through_a_filter(opened, frame, options, query):
    frame["stage"] = frame.shop.fillna("west").where(frame.label == 1)
    user, rows = opened(frame, maximize="f1", **options), frame.query(query)
    user.click("choose_here")
    assert (sum(user.cells), float(user.text("threshold_edit"))) == (len(rows), best_f1(rows))


def test_choosing_is_not_offered_in_a_set_that_is_held_back(opened, frame):
    sets = {"sets": "month", "choose_on": "2025-01", "show_set": "2025-02"}
    user = opened(frame, by="shop", segment="north", maximize="f1", **sets)
    assert user.text("threshold_verdict") == "Chosen on “2025-01”, and only checked here."
    assert not user.shown(name="choose_here")


def test_the_tests_between_segments_are_a_page_that_can_be_exported(opened, frame):
    user = opened(frame, by="shop")
    user.choose("segments_form", "Tests")
    first, second, difference, *_rest = user.table("segments_tests")[0]
    aucs = {
        name: roc_auc_score(rows.label, rows.score)
        for name, rows in frame.fillna("(missing)").groupby("shop")
    }
    path = user.save_as("tests.csv")
    user.click("segments_export")
    assert pd.read_csv(path)["AUC, A − B"][0] == pytest.approx(aucs[first] - aucs[second])
    assert difference.endswith(f"{abs(aucs[first] - aucs[second]):.4f}")
    assert "Cochran's Q" in user.text("segments_notes")


def test_lesser_figures_wait_behind_a_link_if_they_have_no_room(opened, frame):
    user = opened(frame, by="shop", maximize="recall", require="fpr<=0.1", amount="amount")
    user.window.resize(1366, 740)
    user.tab("Segments")
    bar = user["segments_table"].horizontalScrollBar()
    assert not bar.maximum() and user["segments_table"].horizontalHeader().hiddenSectionCount() > 1
    user.click("More figures")
    assert bar.maximum() and user["segments_table"].horizontalHeader().hiddenSectionCount() == 1  # the names
