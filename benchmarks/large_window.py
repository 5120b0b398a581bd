"""What `large.py` runs for each file: the application itself, driven step by step.

python benchmarks/large_window.py FILE plain|filter|weights|filter+weights ["AUC AP"]
"""

import os
import resource
import statistics
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

START = time.perf_counter()
DRAG_STEPS = 200


def peak_memory() -> float:
    """The most MiB that the process has held: on Linux since the last call, and elsewhere since its start."""
    if sys.platform != "linux":
        return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20
    peak = Path("/proc/self/status").read_text().partition("VmHWM:")[2].split()[0]
    Path("/proc/self/clear_refs").write_text("5")
    return int(peak) / 2**10


def print_step(name: str, seconds: float, cpu: float, pause: str) -> None:
    print(f"| {name} | {seconds:.1f} s | {cpu:.1f} s | {peak_memory():,.0f} MiB | {pause} |", flush=True)


class Driver:
    def __init__(self) -> None:
        from PySide6.QtWidgets import QApplication

        self.application = QApplication.instance()
        self.window = next(w for w in QApplication.topLevelWidgets() if w.inherits("QMainWindow"))
        self.window.resize(1280, 720)
        self.session = self.window.session
        self.session.jobs.failed.connect(self.fail)
        self.session.refused.connect(self.fail)

    def fail(self, error: object, _choices: object = None) -> None:
        print(repr(error), file=sys.stderr, flush=True)
        os._exit(1)

    def __getitem__(self, name: str) -> Any:
        from PySide6.QtWidgets import QWidget

        return self.window.findChild(QWidget, name)

    def settle(self) -> tuple[float, float]:
        """When the last work ended, and the longest wait for the window. Timers get time to start more."""
        ended = turn = time.perf_counter()
        longest = 0.0
        while turn < ended + 0.5:
            was_busy = not self.session.is_idle
            time.sleep(0.002)
            self.application.processEvents()
            previous, turn = turn, time.perf_counter()
            longest = max(longest, turn - previous)
            ended = turn if was_busy else ended
        return ended, longest

    @contextmanager
    def step(self, name: str) -> Iterator[None]:
        start, cpu = time.perf_counter(), time.process_time()
        yield
        acting = time.perf_counter() - start
        ended, pause = self.settle()
        print_step(name, ended - start, time.process_time() - cpu, f"{max(acting, pause) * 1000:.0f} ms")

    def show_tab(self, text: str) -> None:
        self["tabs"].show_page(text)

    def filter(self, name: str, text: str, in_editor: bool = False) -> None:
        """Apply a filter. The editor has read its column by then, to list the values or the range."""
        from evalgui.predictions.column_contents import read_contents
        from evalgui.predictions.conditions import parse_condition

        condition, session = parse_condition(text), self.session
        if in_editor:
            with self.step(f"The editor reads {condition.column}"):
                work = partial(read_contents, session.analysis.predictions, condition.column)
                session.jobs.run("editor", work, lambda _contents: None)
        with self.step(name):
            session.commit(session.choices.with_filter([condition]), "filter")
        assert session.analysis.predictions.filtered.removed

    def drag(self) -> None:
        from PySide6.QtCore import QPoint, Qt
        from PySide6.QtTest import QTest

        slider, times, thresholds, cpu = self["threshold_slider"], [], set(), time.thread_time()
        QTest.mousePress(slider, Qt.MouseButton.LeftButton)
        for step in range(DRAG_STEPS):
            start = time.perf_counter()
            QTest.mouseMove(slider, QPoint(round(slider.x_of(0.9 - 0.4 * step / DRAG_STEPS)), 10))
            self.application.processEvents()
            self.application.processEvents()  # a repaint that a layout asked for
            times.append(time.perf_counter() - start)
            thresholds.add(self.session.analysis.outcome.threshold)
            time.sleep(max(1 / 60 - times[-1], 0))
        QTest.mouseRelease(slider, Qt.MouseButton.LeftButton)
        assert len(thresholds) > DRAG_STEPS / 2
        median, longest = statistics.median(times) * 1000, max(times) * 1000
        cpu = (time.thread_time() - cpu) / DRAG_STEPS * 1000
        print(f"| A drag step (CPU time: the mean) | {median:.1f} ms | {cpu:.1f} ms | | {longest:.0f} ms |")
        self.settle()


def use(case: str, expected: list[str]) -> None:
    from PySide6.QtCore import Qt

    from evalgui.analysis.choice_parts.split import Split
    from evalgui.analysis.choices import Rule
    from evalgui.core.goals import Goal

    user = Driver()
    session = user.session
    ended, pause = user.settle()
    print_step("Start, until all is drawn", ended - START, time.process_time(), f"{pause * 1000:.0f} ms")
    shown = " ".join(user[name].text() for name in ("roc_auc_readout", "average_precision_readout"))
    assert expected in ([], [shown]), (expected, shown)
    user.drag()
    if "filter" in case:
        user.filter("Filter: 1 of 8 regions", "region=north", in_editor=True)
        user.filter("Filter: amounts, which have not been read yet", "amount>=10")
        user.filter("Filter: other amounts", "amount>=11")
        with user.step("No filter again"):
            session.commit(session.choices.with_filter([]), "filter")
        user.filter("Filter: 7 of 8 regions, for all that follows", "region!=abroad")
    with user.step("Goal: best F1"):
        session.commit(session.choices.with_rule(Rule(goal=Goal("f1"))), "goal")
    with user.step("Intervals"):
        user.show_tab("Uncertainty")
    with user.step("Rows of the false positives"):
        user.show_tab("Curves")
        user["cell_fp"].click()
    rows = user["rows_table"]
    assert rows.model().rowCount() > 0
    with user.step("Sort them by amount"):
        rows.horizontalHeader().setSortIndicator(4, Qt.SortOrder.DescendingOrder)
    with user.step("Search them"):
        user["rows_search"].setText("islands")
    assert rows.model().index(0, 3).data() == "islands"
    rows.horizontalHeader().setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
    user["rows_search"].clear()
    user.settle()
    with user.step("Segments by region"):
        session.commit(replace(session.choices, split=Split("region")), "segments")
        user.show_tab("Segments")
    with user.step("Rows of the true negatives, nearly all of the file"):
        user.show_tab("Curves")
        user["cell_tn"].click()
    with user.step("Sort them by amount"):
        rows.horizontalHeader().setSortIndicator(4, Qt.SortOrder.DescendingOrder)
    amounts = [float(rows.model().index(row, 4).data()) for row in range(100)]
    assert amounts == sorted(amounts, reverse=True)
    with user.step("Search them"):
        user["rows_search"].setText("islands")
    with user.step("Search them, unsorted, for a letter that most have"):
        user["rows_search"].setText("t")
        rows.horizontalHeader().setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
    assert "t" in rows.model().index(0, 3).data()
    user.window.close_without_asking()


def main() -> None:
    from evalgui.__main__ import main as application

    case, *expected = sys.argv[2:]
    sys.argv[2:] = ["--weight", "amount"] if "weights" in case else []

    def take_over(event: str, arguments: tuple) -> None:
        # From where the event loop would start, so that nothing is imported earlier than it would be.
        if event == "import" and arguments[0] == "evalgui.gui.window.main_window":
            from PySide6.QtWidgets import QApplication

            QApplication.exec = lambda: use(case, expected)

    sys.addaudithook(take_over)
    with tempfile.TemporaryDirectory() as settings:
        os.environ.update(XDG_CONFIG_HOME=settings, XDG_DATA_HOME=settings, XDG_STATE_HOME=settings)
        application()


if __name__ == "__main__":
    main()
