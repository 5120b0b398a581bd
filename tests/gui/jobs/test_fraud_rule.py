"""Fraud at a false positive rate of 0.1% without test accounts: money, weak spot, channels and SQL."""

import sqlite3
from contextlib import closing

import pandas as pd
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from tests.gui.jobs import lending_files as right

ALL_ROWS = right.payments(seed=0)
ROWS = ALL_ROWS[~ALL_ROWS.is_test_account]


def run_sql(query, table):
    with closing(sqlite3.connect(":memory:")) as database:
        ROWS.to_sql(table, database, index=False)
        return pd.read_sql(query, database).set_index("payment_id").decision


def test_from_the_file_to_sql(worker, write):
    path = write(ALL_ROWS.to_csv(index=False))
    worker.open(path)
    worker.click("add_filter")
    worker.choose("filter_column", "is_test_account")
    values = worker["filter_values"]
    (real,) = values.findItems("False", Qt.MatchFlag.MatchExactly)
    worker.click(values.viewport(), values.visualItemRect(real).center())
    worker.click("filter_apply")

    worker.click("Show money")
    worker.goal("Catch the most money at a false positive rate")
    flags = ROWS.fraud_score >= right.rare_threshold(ROWS)
    assert worker.cells == right.cells_of(ROWS, flags)
    assert worker.text("amount_recall_readout") == f"{right.money_caught(ROWS, flags):.4f}"

    worker.tab("Weak spots")
    missed = ~flags[(ROWS.channel == "phone") & (ROWS.is_fraud == 1)]
    assert worker.text("spot_1") == "channel = phone"
    assert f"({missed.sum()} of {len(missed)})" in worker.text("spot_1_effect")

    worker.tab("Own thresholds")
    worker.click("By “channel”")
    thresholds = right.channel_thresholds(ROWS)
    flags, lines = right.flags_at(ROWS, thresholds), worker.table("segment_thresholds_table")
    assert {line[0]: float(line[1].removeprefix("≥ ")) for line in lines} == thresholds
    caught = [right.money_caught(own, flags[own.index]) for _name, own in ROWS.groupby("channel")]
    assert [float(line[4]) for line in lines] == pytest.approx(caught, abs=5e-5)
    assert worker.cells == right.cells_of(ROWS, flags)

    worker.command("File", "The rule as code")
    worker.click("rule_copy")
    worker.finish()
    assert (run_sql(QApplication.clipboard().text(), path.stem) == "flag").to_dict() == flags.to_dict()
