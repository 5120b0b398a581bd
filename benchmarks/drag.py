"""One step of a slider drag with its repaint, on every page of the real window, with the rows following.

Run it on a screen, or under `xvfb-run -s "-screen 0 1366x768x24"`. Steps come at 60 a second, as from a
mouse. With `--release` the two windows take turns. The release shows its curves where it lacks a page, and
goes without an option that it lacks.
"""

import json
import re
import subprocess
import sys
from collections.abc import Iterator
from functools import partial
from itertools import chain
from operator import attrgetter
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from common import RELEASE, ROWS, TODAY, Environment, command_line, describe, in_turns, versions

ONE = {"label": "label", "score": "score"}
MODELS = {"label": "label", "score": ["score", "old", "older"], "by": "channel", "amount": "amount"}
# Each has a table, its options, and the pages to drag on. None stands for all pages.
CASES = {
    "Two columns": ("two columns", ONE, ["Curves", "Trade-offs", "Uncertainty"]),
    "Three models, segments, an amount": ("payments", MODELS, None),
    "Thresholds by channel": ("payments", ONE | {"threshold_by": "channel"}, ["Own thresholds"]),
    "Sets, folds, a review band": (
        "payments",
        ONE | {"sets": "part", "choose_on": "test", "folds": "channel", "review_threshold": 0.05},
        ["Review band", "Sets", "Folds"],
    ),
    "Weights, costs, a goal": (
        "payments",
        ONE | {"weight": "w", "cost": "fp=5,fn=amount", "minimize": "cost"},
        ["Curves"],
    ),
    "20 classes, 1/10 of the rows": ("20 classes", {}, ["Curves", "All classes"]),
    "1,000 labels, 1/1,000 of the rows": ("1,000 labels", {}, ["All classes"]),
}


class Window:
    """A `User` of `drag_window.py`, in a process of its own."""

    def __init__(self, environment: Environment) -> None:
        command, pipe = [sys.executable, Path(__file__).with_name("drag_window.py")], subprocess.PIPE
        self.process = subprocess.Popen(command, env=environment, stdin=pipe, stdout=pipe, text=True)

    def tell(self, *call: object) -> None:
        print(json.dumps(call), file=self.process.stdin, flush=True)

    def answer(self) -> Any:
        return json.loads(self.process.stdout.readline())

    def ask(self, *call: object) -> Any:
        self.tell(*call)
        return self.answer()


class Page(NamedTuple):
    name: str
    times: dict[str, np.ndarray]  # each version's median and 95th percentile, in ms

    @property
    def ratio(self) -> float:
        return self.times[RELEASE][1] / self.times[TODAY][1]

    def __str__(self) -> str:
        return f"{self.ratio:.2f}× ({self.times[TODAY][1]:.1f} against {self.times[RELEASE][1]:.1f} ms)"


def ask_all(windows: dict[str, Window], *call: object) -> Any:
    """Have the windows do untimed work side by side, and return the answer of today's."""
    for window in windows.values():
        window.tell(*call)
    return {name: window.answer() for name, window in windows.items()}[TODAY]


def shown_pages(windows: dict[str, Window], rows: int, cases: str, pages: str) -> Iterator[str]:
    """Bring each page that is asked for on show in all windows, and yield its name."""
    for case, (table, options, own_pages) in CASES.items():
        if not re.search(cases, case):
            continue
        print(f"| **{case}** |")
        ask_all(windows, "open", table, rows, options)
        for page in filter(partial(re.search, pages), own_pages or windows[TODAY].ask("pages")):
            assert page in windows[TODAY].ask("pages")
            for form in ask_all(windows, "show", page) or [""]:
                ask_all(windows, "show", page, form)
                yield f"{page}: {form}" if form else page


def summarise(tabs: dict[str, list[Page]]) -> None:
    """Of two pages in the middle, the one with the lower ratio stands for the median."""
    print("\n| At the 95th percentile | Pages | Lowest ratio | On | Median ratio |\n|---|---|---|---|---|")
    for tab, pages in (tabs | {"All tabs": [*chain(*tabs.values())]}).items():
        ranked = sorted(pages, key=attrgetter("ratio"))
        lowest, middle = ranked[0], ranked[(len(ranked) - 1) // 2]
        print(f"| {tab:11} | {len(pages):2} | {lowest} | {lowest.name:24} | {middle} |")


def main() -> None:
    parser = command_line(__doc__)
    parser.add_argument("--rows", type=int, default=ROWS)
    parser.add_argument("--drags", type=int, default=2, help="of 0.8 seconds each, on each page")
    parser.add_argument("--cases", default="", metavar="PATTERN", help=f"of: {'; '.join(CASES)}")
    parser.add_argument("--pages", default="", metavar="PATTERN", help="such as 'Curves|Models'")
    asked = parser.parse_args()
    describe("PySide6-Essentials", "pyqtgraph")
    print(f"| {asked.rows:,} rows | Median, 95th percentile | The release's | Quicker at the 95th |")
    print("|---|---|---|---|")
    tabs: dict[str, list[Page]] = {}
    with versions(asked.release) as environments:
        windows = {name: Window(environment) for name, environment in environments.items()}
        for page in shown_pages(windows, asked.rows, asked.cases, asked.pages):
            drags = in_turns(asked.drags, {name: partial(one.ask, "drag") for name, one in windows.items()})
            steps = {name: np.percentile(times, [50, 95]) * 1000 for name, times in drags.items()}
            cells = [f"{median:4.1f}, {slow:4.1f} ms" for median, slow in steps.values()]
            if asked.release:
                tabs.setdefault(windows[TODAY].ask("tab_name"), []).append(measured := Page(page, steps))
                cells.append(f"{measured.ratio:.2f}×")
            print(f"| {page:34} | {' | '.join(cells)} |", flush=True)
        for window in windows.values():
            window.process.communicate()
    if tabs:
        summarise(tabs)


if __name__ == "__main__":
    main()
