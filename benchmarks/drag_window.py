"""The window that `drag.py` drags in. It reads calls from its input, and prints their results.

It also runs on release 3ba1563, whose modules, tabs and options differ.
"""

import json
import os
import sys
import time

import evalgui.__main__

if IS_RELEASE := not hasattr(evalgui.__main__, "prepare_process"):
    os.environ.update(OPENBLAS_NUM_THREADS="1", NPY_DISABLE_CPU_FEATURES="X86_V4 AVX512_ICL AVX512_SPR")
    sys.setswitchinterval(0.0005)  # all as its application does
    from evalgui.files.table import MemoryTable
    from evalgui.gui.main_window import MainWindow
    from evalgui.model.options import Options
else:
    evalgui.__main__.prepare_process()
    from evalgui.analysis.options import Options
    from evalgui.gui.window.main_window import MainWindow
    from evalgui.tables.table import MemoryTable

import numpy as np
import pyarrow as pa
from common import class_scores, predictions
from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QComboBox, QPushButton, QTabWidget, QWidget

STEPS = 48
FRAME = 1 / 60
LEFT = Qt.MouseButton.LeftButton


def two_columns(rows: int, share: float = 0.2) -> dict[str, object]:
    return dict(zip(("label", "score"), predictions(rows, share), strict=True))


def payments(rows: int) -> dict[str, object]:
    random, (labels, scores) = np.random.default_rng(1), predictions(rows, 0.2)

    def one_of(*names: str) -> pa.Array:
        return pa.array(names).take(random.integers(0, len(names), rows))

    return {
        "label": labels,
        "score": scores,
        "old": scores * random.uniform(0.5, 1, rows),
        "older": scores * random.random(rows),
        "amount": random.lognormal(3, 1, rows),
        "w": random.random(rows),
        "channel": one_of("web", "app", "shop", "phone"),
        "part": one_of("test", "recent"),
    }


def classes(rows: int, count: int, as_labels: bool) -> dict[str, object]:
    labels, scores = class_scores(rows, count)
    second = np.where(np.arange(rows) % 3, labels, labels // 2)  # with one label a row, they would be classes
    truth = {f"c{k}": (labels == k) | (second == k) for k in range(count)} if as_labels else {}
    named = {f"c{k}_score": scores[k] for k in range(count)}
    return (truth or {"label": np.char.add("c", labels.astype(str))}) | named


TABLES = {
    "two columns": two_columns,
    "payments": payments,
    "20 classes": lambda rows: classes(rows // 10, 20, False),
    "1,000 labels": lambda rows: classes(rows // 1000, 1000, True),
}


class User:
    def __init__(self) -> None:
        self.window: MainWindow | None = None

    def settle(self) -> None:
        while True:
            QApplication.processEvents()
            if getattr(self.window.session, "is_idle", self.window.session.jobs.is_idle):
                return
            time.sleep(0.005)

    def close(self) -> None:
        if self.window:
            self.window.close_without_asking()
            QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)

    def open(self, table: str, rows: int, options: dict[str, object]) -> None:
        self.close()
        self.window = window = MainWindow()
        window.resize(1366, 768)
        window.show()
        if IS_RELEASE:
            options = {key: value for key, value in options.items() if key in Options.__annotations__}
        window.session.open(Options(**options).choices(MemoryTable(table, pa.table(TABLES[table](rows)))))
        self.settle()
        if window.session.analysis.target is None:
            window.view.show_target("c3")
            self.settle()
        window.session.commit(window.session.choices.with_pin("Today", 0.5), "Pin")
        self.settle()
        QTest.mouseClick(window.findChild(QWidget, "cell_fp"), LEFT)
        self.settle()

    @property
    def tabs(self) -> QTabWidget:
        return self.window.findChild(QTabWidget, "tabs")

    def pages(self) -> list[str]:
        if IS_RELEASE:
            return [self.tabs.tabText(i) for i in range(self.tabs.count()) if self.tabs.isTabVisible(i)]
        return self.tabs.page_names

    def tab_name(self) -> str:
        return self.tabs.tabText(self.tabs.currentIndex())

    def _forms(self) -> dict[str, QPushButton | QComboBox]:
        """The controls that turn the open page to its other forms, by the names of those."""
        forms = {}
        for button in self.tabs.findChildren(QPushButton):
            if button.isVisible() and button.group():
                forms[button.text()] = button
        for box in self.tabs.findChildren(QComboBox):
            if box.isVisible() and box.accessibleName() == "Show as":
                forms |= dict.fromkeys(map(box.itemText, range(box.count())), box)
        return forms

    def show(self, page: str, form: str = "") -> list[str]:
        """Open a page, or the curves if there is no such page, and return the names of its forms."""
        self.window.view.tab_asked.emit(page if page in self.pages() else "Curves")
        self.settle()
        forms = self._forms()
        if isinstance(control := forms.get(form), QComboBox):
            control.setCurrentText(form)
            control.activated.emit(control.currentIndex())
        elif control:
            control.click()
        self.settle()
        return list(forms)

    def drag(self) -> list[float]:
        """Drag across the slider, and return the seconds that each step took.

        No event is handled between steps, so a timer or a result that comes then is part of the next.
        """
        self.window.raise_()
        slider, times, thresholds = self.window.findChild(QWidget, "threshold_slider"), [], set()
        places = [QPoint(round(slider.x_of(share)), 10) for share in np.linspace(0.1, 0.9, STEPS + 1)]
        QTest.mousePress(slider, LEFT, pos=places[0])
        QTest.qWait(30)  # for the window to be uncovered
        self.settle()
        for place in places[1:]:
            start = time.perf_counter()
            QTest.mouseMove(slider, place)
            QApplication.processEvents()
            QApplication.processEvents()  # a repaint that a layout asked for
            times.append(time.perf_counter() - start)
            thresholds.add(self.window.session.analysis.outcome.threshold)
            time.sleep(max(FRAME - times[-1], 0))
        QTest.mouseRelease(slider, LEFT, pos=places[-1])
        self.settle()
        assert len(thresholds) > STEPS / 2
        return times


if __name__ == "__main__":
    application, user = QApplication([]), User()
    application.setStyle("Fusion")
    for line in sys.stdin:
        method, *arguments = json.loads(line)
        print(json.dumps(getattr(user, method)(*arguments)), flush=True)
    user.close()
