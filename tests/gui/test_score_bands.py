import pytest

ROWS = "id,label,score\na,1,0.9\nb,0,0.8\nc,1,0.6\nd,,0.6\ne,1,0.5\nf,0,0.5\ng,0,0.3\nh,,0.2\ni,0,0.1\n"


@pytest.fixture
def at_bands(user, write):
    user.open(write(ROWS))
    user.tab("Score bands")
    user.type("bands_edges", "0.5, 0.8")
    return user


def click_cell(user, row, header):
    table = user["score_bands"]
    index = table.model().index(row, table.headers.index(header))
    user.click(table.viewport(), table.visualRect(index).center())


def test_a_band_lists_exactly_its_rows_and_its_edge_sets_the_threshold(at_bands):
    assert [row[:5] for row in at_bands.table("score_bands")] == [
        ["≥ 0.8", "0.8", "2", "0", "1"],
        ["≥ 0.5, < 0.8", "0.5", "3", "1", "2"],
        ["< 0.5", "—", "2", "1", "0"],
    ]
    assert "▲" in at_bands.table("score_bands")[1]
    for row, header, ids in ((1, "Rows", "cef"), (2, "Score", "gi"), (2, "No label", "h")):
        click_cell(at_bands, row, header)
        assert sorted(at_bands.column()) == list(ids)
    click_cell(at_bands, 0, "Threshold")
    assert at_bands.cells == (1, 1, 2, 3)


def test_bad_edges_leave_the_bands_and_a_change_can_be_undone(at_bands):
    at_bands.type("bands_edges", "0.8, 0.5")
    assert "from low to high" in at_bands.text("bands_hint")
    assert len(at_bands.table("score_bands")) == 3
    at_bands.type("bands_count", "2")
    assert [row[0] for row in at_bands.table("score_bands")] == ["≥ 0.6", "< 0.6"]
    at_bands["score_bands"].setFocus()
    at_bands.undo()
    assert at_bands.text("bands_edges") == "0.5,0.8"


def test_the_ks_page_offers_the_threshold_of_the_widest_gap(at_bands):
    click_cell(at_bands, 0, "Threshold")
    at_bands.tab("KS")
    assert at_bands.text("ks_text").startswith("KS is 0.5000, and Gini is 0.5833.")
    at_bands.click("ks_use")
    assert at_bands.cells == (3, 2, 0, 2)


def test_the_amounts_take_the_place_of_the_further_rates(user, write):
    user.open(
        write("label,score,loan\n1,0.9,5\n0,0.2,7\n,0.1,30\n,0.8,400\n"), amount="loan", band_edges="0.5"
    )
    user.tab("Score bands")
    assert "Amount" not in user["score_bands"].headers
    user.click("bands_amounts")
    assert [row[-4:] for row in user.table("score_bands")] == [["5", "5", "400", "37"], ["7", "0", "30", "0"]]
    click_cell(user, 1, "Amount with no label")
    assert user.column(2) == ["30"]
