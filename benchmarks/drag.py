"""One step of a slider drag with its repaint, in the real window, with the list of rows following.

Run it on a screen, or under `xvfb-run`. Steps come at 60 a second, as from a mouse.
"""

# ruff: noqa: E402
import tempfile
import time

from evalgui.__main__ import prepare_process

prepare_process()  # as the application does, before numpy starts its threads

import numpy as np
import pyarrow as pa
from common import ROWS, SHARES, class_scores, describe, predictions
from PySide6.QtCore import QPoint, QSettings, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QWidget

from evalgui.analysis.options import Options
from evalgui.gui.window.main_window import MainWindow
from evalgui.tables.table import MemoryTable

STEPS = 300
FRAME = 1 / 60


def settle(window: MainWindow) -> None:
    while True:
        QApplication.processEvents()
        if window.session.is_idle:
            return
        time.sleep(0.005)


def drag(
    name: str,
    columns: dict[str, np.ndarray],
    target: str | None = None,
    tab: str = "Curves",
    **options: object,
) -> None:
    window = MainWindow()
    window.resize(1280, 720)
    window.show()
    window.session.open(Options(**options).choices(MemoryTable(name, pa.table(columns))))
    settle(window)
    if target:
        window.view.show_target(target)
        settle(window)
    window.view.tab_asked.emit(tab)
    QTest.mouseClick(window.findChild(QWidget, "cell_fp"), Qt.MouseButton.LeftButton)
    settle(window)
    slider, times, thresholds = window.findChild(QWidget, "threshold_slider"), [], set()
    QTest.mousePress(slider, Qt.MouseButton.LeftButton)
    for share in np.linspace(0.1, 0.9, STEPS):
        start = time.perf_counter()
        QTest.mouseMove(slider, QPoint(round(slider.x_of(share)), 10))
        QApplication.processEvents()
        QApplication.processEvents()  # a repaint that a layout asked for
        times.append(time.perf_counter() - start)
        thresholds.add(window.session.analysis.outcome.threshold)
        time.sleep(max(FRAME - times[-1], 0))
    QTest.mouseRelease(slider, Qt.MouseButton.LeftButton)
    assert len(thresholds) > STEPS / 2
    median, slow = np.percentile(times, [50, 95]) * 1000
    print(f"{name:46} median {median:4.1f} ms   95th percentile {slow:4.1f} ms")
    window.close_without_asking()


def main() -> None:
    describe("PySide6-Essentials", "pyqtgraph")
    application = QApplication([])
    application.setStyle("Fusion")
    for share in SHARES:
        for rows in (10_000, ROWS):
            labels, scores = predictions(rows, share)
            drag(f"{rows:,} rows, {share:.0%} positives", {"label": labels, "score": scores})
        random = np.random.default_rng(1)
        columns = {
            "label": labels,
            "score": scores,
            "amount": random.lognormal(3, 1, ROWS),
            "w": random.random(ROWS),
        }
        drag(
            "  with weights, a cost column and a goal",
            columns,
            weight="w",
            cost="fp=5,fn=amount",
            minimize="cost",
        )
        drag("  with an amount", columns, amount="amount", score="score")
        drag("  and the score bands in view", columns, tab="Score bands", amount="amount", score="score")
    for rows, classes in ((1_000_000, 20), (50_000, 1000)):
        labels, scores = class_scores(rows, classes)
        named = {f"c{k}_score": scores[k] for k in range(classes)}
        drag(
            f"{rows:,} × {classes:,} classes", {"label": np.char.add("c", labels.astype(str)), **named}, "c3"
        )
        truth = {f"c{k}": labels == k for k in range(classes)}
        drag("  as labels, with the averages following", truth | named, "c3", "All classes")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as settings:
        QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, settings)
        main()
