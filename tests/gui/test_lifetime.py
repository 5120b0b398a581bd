"""Nothing outlives its file, and no work outlives the window."""

import gc
import sys
import threading
import weakref

import numpy as np
import pandas as pd
import psutil
import pytest
from PySide6.QtCore import QEvent, QObject
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QApplication, QTabWidget

from evalgui.analysis.options import Options
from evalgui.gui.jobs import Jobs
from evalgui.predictions.conditions import parse_condition
from evalgui.tables.table import FileSource
from tests.gui.wandering.files import ROLES, write_synthetic_files

ROWS = 100_000


def visit_tab(user, turn):
    tabs = user.window.findChild(QTabWidget, "tabs")
    tabs.show_page(tabs.page_names[turn % len(tabs.page_names)])
    user.wait()


def test_memory_stays_level_over_fifty_files(user, tmp_path):
    random, opened, sizes = np.random.default_rng(0), [], []
    for turn in range(50):
        truth = random.random(ROWS) < 0.02
        scores = {name: 1 / (1 + np.exp(2 - 2 * truth - random.normal(size=ROWS))) for name in "ab"}
        path = tmp_path / f"{turn}.parquet"
        pd.DataFrame({"label": truth, **scores, "month": random.integers(1, 7, ROWS)}).to_parquet(path)
        user.open(path, label="label", score=["a", "b"], by="month", maximize="f1")
        visit_tab(user, turn)
        opened.append(weakref.ref(user.window.session.analysis.predictions))
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        if turn in (24, 49):  # by then every tab has been built
            gc.collect()
            sizes.append((psutil.Process().memory_info().rss, len(user.window.findChildren(QObject))))
    assert [turn for turn, alive in enumerate(opened) if alive()] == [49]
    (bytes_before, objects_before), (bytes_after, objects_after) = sizes
    assert objects_after <= objects_before * 1.05
    # Keeping the scores and their orders of those 25 files would take over 100 MB.
    assert bytes_after - bytes_before < 40e6, sizes


def test_no_page_keeps_the_scores_from_before_a_filter(user, tmp_path):
    """At 100M rows each copy takes gigabytes, so it must go at once, and not with the next collection."""
    random, path, session = np.random.default_rng(0), tmp_path / "in.parquet", user.window.session
    columns = {"a": random.random(2000), "b": random.random(2000), "amount": random.integers(1, 900, 2000)}
    columns |= {"label": random.random(2000) < columns["a"], "shop": random.choice(["x", "y"], 2000)}
    pd.DataFrame(columns | {"part": random.choice(["test", "later"], 2000)}).to_parquet(path)
    sets = {"sets": "part", "choose_on": "test"}
    user.open(path, label="label", score=["a", "b"], by="shop", amount="amount", **sets)
    user.click("cell_fp")
    keeping = []
    gc.disable()
    try:
        for turn, page in enumerate(user["tabs"].page_names):
            user.tab(page)
            scores = weakref.ref(session.analysis.target.ranking.positives.scores)
            user.tab("Curves")
            session.commit(session.choices.with_filter([parse_condition(f"amount>{turn}")]), "filter")
            user.wait()
            keeping += [page] if scores() is not None else []
    finally:
        gc.enable()
    assert keeping == []


@pytest.fixture
def held_jobs(monkeypatch):
    """Once armed, each job waits at its start until the window begins to close."""
    armed, closing, held = threading.Event(), threading.Event(), []
    run, shut_down = Jobs.run, Jobs.shut_down

    def run_late(jobs, channel, work, *handlers, **named):
        def late(progress):
            closing.wait()
            return work(progress)

        if armed.is_set():
            held.append(channel)
        run(jobs, channel, late if armed.is_set() else work, *handlers, **named)

    def release(jobs, finish):
        closing.set()
        shut_down(jobs, finish)

    monkeypatch.setattr(Jobs, "run", run_late)
    monkeypatch.setattr(Jobs, "shut_down", release)
    yield armed, held
    closing.set()


def change(**options):
    return lambda user: (session := user.window.session).commit(Options(**options).over(session.choices), "x")


def tab(name):
    return lambda user: user.window.view.tab_asked.emit(name)


def command(text, file=None):
    def trigger(user):
        if file:
            user.save_as(file)
        actions = user.window.findChildren(QAction)
        next(action for action in actions if action.text().replace("&", "").startswith(text)).trigger()

    return trigger


def save_report(file):
    def save(user):
        command("Save a report…", file)(user)
        user.button("Save…").click()

    return save


def open_another(user):
    user.window.opener.open_source(FileSource(user.folder / "classes.csv"))


WORK = {
    "reading": ("models.csv", open_another, None),
    "goal": ("models.csv", change(maximize="mcc"), None),
    "rows": ("models.csv", lambda user: user["cell_tn"].click(), None),
    "trade-offs": ("models.csv", tab("Trade-offs"), None),
    "bootstrap": ("models.csv", change(seed=3), None),
    "models": ("models.csv", tab("Models"), None),
    "segments": ("models.csv", change(by="region"), None),
    "calibration": ("models.csv", tab("Calibration"), None),
    "class curves": ("classes.csv", tab("ROC"), None),
    "coverage": ("classes.csv", tab("Confidence"), None),
    "columns dialog": ("models.csv", command("Columns"), None),
    "rule dialog": ("models.csv", command("The rule as code"), None),
    "tally dialog": ("models.csv", command("Make a tally"), None),
    "project": ("models.csv", command("Save the project", "out.evalgui"), "out.evalgui"),
    "page": ("models.csv", save_report("out.html"), "out.html"),
    "pdf": ("models.csv", save_report("out.pdf"), "out.pdf"),
    "word": ("models.csv", save_report("out.docx"), "out.docx"),
    "report preview": ("models.csv", command("Save a report…"), None),
    "decisions": ("models.csv", command("Save the data with decisions", "out.csv"), "out.csv"),
}


@pytest.mark.parametrize("kind", WORK)
def test_the_window_closes_during_any_work_and_finishes_what_it_is_saving(user, held_jobs, monkeypatch, kind):
    (armed, held), (name, begin, saved) = held_jobs, WORK[kind]
    errors = []
    monkeypatch.setattr(sys, "excepthook", lambda *error: errors.append(error))
    write_synthetic_files(user.folder)
    user.open(user.folder / name, **ROLES[name], maximize="f1", bootstrap=200)
    if kind == "segments":
        tab("Segments")(user)
        user.wait()
    armed.set()
    begin(user)
    user.qtbot.waitUntil(lambda: bool(held))
    user.window.close_without_asking()
    user.qtbot.waitUntil(lambda: not user.is_open)
    assert not errors
    written = {path.name for path in user.folder.iterdir() if path.is_file() and path.stat().st_size}
    assert written - set(ROLES) == ({saved} if saved else set())
