"""From starting the process to the first picture of a 10M-row CSV, beside a script that prints two areas.

Run it on a screen, or under `xvfb-run`.
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pyarrow as pa
import pyarrow.csv
from common import ROWS, SHARES, describe, predictions

PEER = """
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
    if event == "import" and arguments[0] == "evalgui.gui.window.main_window":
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


def first_line(script: str, path: Path, repeats: int) -> tuple[float, str]:
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        environment = os.environ | {"XDG_CONFIG_HOME": str(path.parent)}
        with subprocess.Popen(
            [sys.executable, "-c", script, path], stdout=subprocess.PIPE, text=True, env=environment
        ) as process:
            line = process.stdout.readline()
            times.append(time.perf_counter() - start)
    return min(times), line


def main() -> None:
    describe("pyarrow", "pandas", "scikit-learn")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "predictions.csv")
        for share in SHARES:
            labels, scores = predictions(ROWS, share)
            pyarrow.csv.write_csv(pa.table({"label": labels.astype("int8"), "score": scores}), path)
            (peer, expected), (seconds, shown) = first_line(PEER, path, 2), first_line(OURS, path, 5)
            assert shown == expected, (shown, expected)
            size = f"{path.stat().st_size / 1e6:.0f} MB"
            print(
                f"{share:.0%} positives, {size}: {seconds:.2f} s against {peer:.2f} s, {peer / seconds:.1f}×"
            )


if __name__ == "__main__":
    main()
