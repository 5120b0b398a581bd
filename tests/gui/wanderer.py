"""Someone who makes random choices in the window, for tests of the features together."""

from dataclasses import replace

import numpy as np
import pandas as pd
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QLabel, QTabWidget

from evalgui.analysis.options import Options
from evalgui.gui.widgets.grid_view import GridView
from evalgui.messages import InputError
from evalgui.tables.table import FileSource
from tests.gui.user import CONTROL

CLASSES = ["cat", "dog", "fox"]
ROLES = {
    "models.csv": {"label": "label", "score": ["old", "new", "marker"]},
    "classes.csv": {"label": "label", "score": [f"p_{name}" for name in CLASSES]},
    "labels.csv": {"label": ["spam", "rude"], "score": ["spam_score", "rude_score"]},
}
GOALS = [
    {"maximize": "f1"},
    {"maximize": "precision", "require": "recall>=0.8"},
    {"maximize": "recall", "require": "precision>=0.999"},
    {"maximize": "specificity", "require": "recall>=0.7", "guarantee": True},
    {"minimize": "cost", "cost": "fp=5,fn=amount"},
    {"maximize": "recall", "require": "flagged_per_day<=300", "volume": 1000},
    {"threshold": 0.6, "review_threshold": 0.3},
]


def write_synthetic_files(folder, rows=240):
    random = np.random.default_rng(0)

    def score(truth, gap):
        return (1 / (1 + np.exp(gap / 2 - gap * truth - random.normal(size=rows)))).round(2)

    truth, other, kind = random.random(rows) < 0.35, random.random(rows) < 0.2, random.choice(CLASSES, rows)
    extras = {
        "amount": random.integers(1, 200, rows),
        "w": random.choice([0.5, 1, 3], rows),
        "n": random.integers(1, 4, rows),
        "region": random.choice(["east", "west", "北", ""], rows),
        "day": np.datetime64("2026-01-01") + random.integers(0, 120, rows),
        "patient": random.integers(0, 80, rows),
    }
    tables = {
        "models.csv": {
            "label": truth * 1,
            "old": score(truth, 1),
            "new": score(truth, 2),
            "marker": 40 * score(truth, -1),
        },
        "classes.csv": {"label": kind, **{f"p_{name}": score(kind == name, 1.5) for name in CLASSES}},
        "labels.csv": {
            "spam": truth * 1,
            "rude": other * 1,
            "spam_score": score(truth, 2),
            "rude_score": score(other, 1),
        },
    }
    for name, columns in tables.items():
        pd.DataFrame(columns | extras).to_csv(folder / name, index=False)


def on_show(user):
    """Every named readout and table in sight."""
    labels = {label.objectName(): label.text() for label in user.shown(QLabel)}
    readouts = {name: text for name, text in labels.items() if name.endswith(("_readout", "_interval"))}
    tables = {table.accessibleName(): sorted(table.shown_grid.exported()) for table in user.shown(GridView)}
    return readouts | tables


class Wanderer:
    def __init__(self, user, random):
        self.user, self.random, self.session = user, random, user.window.session
        self.steps = [getattr(self, name) for name in vars(Wanderer) if name.startswith("step_")]

    def wander(self):
        """A few steps with no pause, so that later ones meet the work of earlier ones."""
        steps = self.random.choices(self.steps, k=self.random.choice([1, 1, 2, 3]))
        for step in steps:
            if not self.session.is_reading and not self.user.shown(QDialog):
                step()
        self.user.wait()
        for dialog in self.user.shown(QDialog):
            dialog.reject()
        self.user.wait()
        return [step.__name__ for step in steps]

    def _ask(self, *alternatives):
        try:
            choices = Options(**self.random.choice(alternatives)).over(self.session.choices)
        except InputError:
            return
        self.session.commit(choices, "a step")

    def step_file(self):
        name = self.random.choice(["models.csv", *ROLES])
        self.user.window.opener.start(Options(**ROLES[name]).choices(FileSource(self.user.folder / name)))

    def step_class_or_model(self):
        analysis = self.session.analysis
        overview = [None] if analysis.basis.classes else []
        self.user.window.view.show_target(self.random.choice([*analysis.targets, *overview]))

    def step_reading(self):
        is_binary = self.session.analysis.predictions.task == "binary"
        binary = [
            {"positive": 0},
            {"positive": 1},
            {"lower_is_positive_for": "marker"},
            {"score": ["new", "old"]},
        ]
        self._ask({"weight": "w"}, {"count": "n"}, {"cluster": "patient"}, *(binary if is_binary else []))

    def step_segments(self):
        self._ask(
            {"by": "region"},
            {"by": "day", "by_each": "month"},
            {"by": "amount"},
            {"by": "region", "segment": "east"},
        )

    def step_circumstances(self):
        self._ask(
            {"prevalence": 0.02}, {"prevalence": 0.5}, {"cost": "fp=1,fn=8"}, {"beta": 3}, {"confidence": 0.9}
        )

    def step_goal(self):
        self._ask(*GOALS)

    def step_threshold(self):
        if self.user.shown(name="threshold_slider"):
            self.user["threshold_slider"].setFocus()
            self.user.press(
                self.random.choice([Qt.Key.Key_PageUp, Qt.Key.Key_PageDown, Qt.Key.Key_Left, Qt.Key.Key_End])
            )

    def step_pin(self):
        if self.session.analysis.target:
            self.user.window.view.pin()

    def step_undo(self):
        self.session.history.undo()

    def step_redo(self):
        self.session.history.redo()

    def step_cancel(self):
        self.random.choice([self.step_file, self.step_reading, self.step_goal])()
        self.session.cancel()

    def step_tab(self):
        tabs = self.user.window.findChild(QTabWidget, "tabs")
        tabs.show_page(self.random.choice(tabs.page_names))

    def step_save_and_reopen(self):
        self.user.wait()
        if self.user.shown(QDialog):
            return
        choices, path = self.session.choices, self.user.save_as("work.evalgui")
        self.user.press(Qt.Key.Key_S, CONTROL)
        self.user.browse_to(path)
        self.user.press(Qt.Key.Key_O, CONTROL)
        assert self.session.choices == replace(choices, is_resolved=True)
