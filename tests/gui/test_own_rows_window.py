"""Models and labels on their own rows, by mouse and keys."""

import pytest
from PySide6.QtWidgets import QPushButton, QTabWidget

from tests.analysis.test_own_rows import MODELS, ROWS, TAGS


def opened(user, rows, **options):
    rows.reset_index(names="number").to_csv(user.folder / "in.csv", index=False)
    user.open(user.folder / "in.csv", **options)


def column(user, name, header):
    return [row[user[name].headers.index(header)] for row in user.table(name)]


def test_the_notice_the_menu_and_undo_switch_it(user):
    opened(user, ROWS, score=MODELS)
    shared = f"{len(ROWS.dropna())} of 300 rows"
    assert user.text("rows_in_use") == shared
    user.click_in_notices("Judge each on its own rows")
    user.tab("Models")
    assert f"n = {ROWS.b.count()}" in user["models_legend"].item(1).toolTip()
    user.click("models_table_button")
    assert column(user, "models_table", "n") == [str(ROWS[name].count()) for name in MODELS]
    user.click_row("models_table", 1)
    assert user.text("rows_in_use") == f"{ROWS.b.count()} of 300 rows"
    user.pick(user["models_edit"].menu(), "Judge each on its own rows")
    assert user.text("rows_in_use") == shared
    assert "n" not in user["models_table"].headers
    user.undo()
    assert sum(user.cells) == ROWS.b.count()


def test_a_cell_lists_the_rows_of_the_model_in_view(user):
    opened(user, ROWS, score=MODELS, own_rows=True)
    user.window.view.show_target("c")
    user.click("cell_fp")
    model = user["rows_table"].rows_model
    listed = sorted(model.number(row) for row in range(model.rowCount()))
    assert listed == list(ROWS.index[(ROWS.label == 0) & (ROWS.c >= 0.5)])


def test_the_columns_dialog_switches_it_for_labels(user):
    opened(user, TAGS)
    user.window.view.columns_asked.emit()
    user.wait()
    user.click(user.button("Predicted classes, counts, weights, or labels in a second file…"))
    user.click("own_rows_tick")
    user.click(next(one for one in user.shown(QPushButton) if one.isDefault()))
    sizes = [str(len(TAGS[[name, f"{name}_score"]].dropna())) for name in "xy"]
    assert column(user, "class_table", "n") == sizes


@pytest.mark.parametrize("target", ["c", "x", None])
def test_every_page_opens_on_a_segment_in_which_one_has_no_rows(user, target):
    rows, columns = (ROWS, {"score": MODELS}) if target == "c" else (TAGS.assign(x_score=ROWS.c), {})
    opened(user, rows, own_rows=True, by="site", segment="north", bootstrap=100, **columns)
    user.window.view.show_target(target)
    user.wait()
    tabs = user.window.findChild(QTabWidget, "tabs")
    for pages in (tabs.widget(outer) for outer in range(tabs.count()) if tabs.isTabVisible(outer)):
        for inner in filter(pages.isTabVisible, range(pages.count())):
            user.tab(pages.tabText(inner))
            for button in user.shown(QPushButton):
                if button.isCheckable() and button.isVisible() and tabs.isAncestorOf(button):
                    user.click(button)
            user.window.grab()
    if target:
        assert user.cells == (0, 0, 0, 0)
        user.tab("Curves")
        assert user.text("roc_auc_readout") == "—"
