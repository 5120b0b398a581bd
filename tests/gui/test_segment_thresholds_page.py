"""The page of Groups that gives each segment its own threshold."""

from tests.analysis.test_segment_thresholds import ROLES, channels, counted


def test_a_split_leads_to_own_thresholds_a_shared_budget_and_one_by_hand(user, tmp_path):
    rows = channels()
    rows.to_csv(tmp_path / "in.csv", index=False)
    user.open(tmp_path / "in.csv", **ROLES, maximize="recall", require="fpr<=0.1")
    user.tab("Segments")
    user.click("By “channel”")
    at_first = user.cells

    def shown():
        user.wait()
        table = user.table("segment_thresholds_table")
        own = {line[0]: float(line[1].removeprefix("≥ ")) for line in table}
        assert user.cells == tuple(counted(rows, own, own["(missing)"]).values())
        return [line[2] for line in table]

    user.tab("Own thresholds")
    user.click(user.button("By “channel”"))
    assert shown() == ["its own goal", "common: too small", "its own goal", "its own goal", "common"]
    assert user.cells != at_first and user.text("threshold_verdict").startswith("The common threshold.")
    assert user.table("threshold_gains_table")[0][:2] == ["Cross-validated", "One common"]
    user.click("share_budget")
    assert shown().count("shared budget") == 3
    user.click_row("segment_thresholds_table", 3)
    user.type("segment_threshold", "9")
    assert shown()[2:4] == ["shared budget", "by hand"]
    before = user.cells
    user.click("lock_button")
    assert shown().count("by hand") == 3 and user.cells == before
    user.undo()
    user.type("threshold_edit", "2")
    assert shown() == ["common", "common", "common", "by hand", "common"]
    for _step in range(4):
        user.undo()
    assert user.cells == at_first
