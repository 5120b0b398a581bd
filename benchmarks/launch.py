"""From starting the process to the first picture of a CSV file, beside a script that prints two areas.

python benchmarks/launch.py [--release FOLDER] [--rows N] [--repeats N]

Run it on a screen, or under `xvfb-run`.
"""

import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import pyarrow as pa
import pyarrow.csv
from common import PEER, ROWS, SHARES, TODAY, Environment, command_line, describe, predictions, race, versions

SCRIPT = """
import sys, pandas
from sklearn.metrics import average_precision_score, roc_auc_score
frame = pandas.read_csv(sys.argv[1])
auc, ap = roc_auc_score(frame.label, frame.score), average_precision_score(frame.label, frame.score)
print(f"{auc:.4f} {ap:.4f}", flush=True)
"""

# The application's own entry point. It is watched from where its event loop starts, so that
# nothing is imported earlier than it would be.
OURS = """
import os, sys
from evalgui.__main__ import main

def watch(event, arguments):
    if event == "import" and arguments[0].endswith(".main_window"):
        from PySide6.QtCore import QTimer
        from PySide6.QtWidgets import QApplication, QWidget
        run = QApplication.exec

        def look():
            window = next(w for w in QApplication.topLevelWidgets() if w.inherits("QMainWindow"))
            if window.session.analysis and getattr(window.findChild(QWidget, "pr_plot"), "_picture", None):
                names = ("roc_auc_readout", "average_precision_readout")
                print(*(window.findChild(QWidget, name).text() for name in names), flush=True)
                os._exit(0)
            QTimer.singleShot(10, look)

        QApplication.exec = lambda: (QTimer.singleShot(0, look), run())

sys.addaudithook(watch)
main()
"""


def first_line(script: str, path: Path, environment: Environment) -> tuple[float, str]:
    start = time.perf_counter()
    command = [sys.executable, "-c", script, path]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=environment) as process:
        line = process.stdout.readline()
        return time.perf_counter() - start, line


def main() -> None:
    parser = command_line(__doc__)
    parser.add_argument("--rows", type=int, default=ROWS)
    parser.add_argument("--repeats", type=int, default=5)
    flags = parser.parse_args()
    describe("pyarrow", "pandas", "scikit-learn")
    with tempfile.TemporaryDirectory() as folder, versions(flags.release) as environments:
        path = Path(folder, "predictions.csv")
        works = {name: partial(first_line, OURS, path, environments[name]) for name in environments}
        works[PEER] = partial(first_line, SCRIPT, path, environments[TODAY])
        for share in SHARES:
            labels, scores = predictions(flags.rows, share)
            pyarrow.csv.write_csv(pa.table({"label": labels.astype("int8"), "score": scores}), path)
            race(f"{share:.0%} positives, {path.stat().st_size / 1e6:.3g} MB", flags.repeats, works)


if __name__ == "__main__":
    main()
