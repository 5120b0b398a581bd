"""AUC and AP of 10M rows through `evalgui.evaluate`, beside scikit-learn, rapidstats and scors.

Each runs in a process of its own, and they take turns.
"""

import json
from functools import partial
from importlib import import_module

import numpy as np
from common import (
    ROWS,
    SHARES,
    TODAY,
    Environment,
    best_of,
    command_line,
    describe,
    in_turns,
    predictions,
    python_output,
    versions,
)

PEERS = {
    "scikit-learn": ("sklearn.metrics", "roc_auc_score", "average_precision_score"),
    "rapidstats": ("rapidstats.metrics", "roc_auc", "average_precision"),
    "scors": ("scors", "roc_auc", "average_precision"),
}
ROUNDS, TRIES = 2, 4


def areas(name: str, labels: np.ndarray, scores: np.ndarray) -> list[float]:
    if name in PEERS:
        module, *functions = PEERS[name]
        return [getattr(import_module(module), function)(labels, scores) for function in functions]
    result = import_module("evalgui").evaluate(labels, scores)
    return [result.roc_auc, result.average_precision]


def measure(name: str, share: float) -> None:
    work = partial(areas, name, *predictions(ROWS, share))
    print(json.dumps(best_of(TRIES, work)))


def measured(name: str, share: float, environment: Environment) -> tuple[float, list[float]]:
    return json.loads(python_output(environment, "-c", f"import areas; areas.measure({name!r}, {share})"))


def main() -> None:
    flags = command_line(__doc__).parse_args()
    describe(*PEERS)
    with versions(flags.release) as environments:
        environments |= dict.fromkeys(PEERS, environments[TODAY])
        for share in SHARES:
            works = {name: partial(measured, name, share, one) for name, one in environments.items()}
            best = {name: min(runs) for name, runs in in_turns(ROUNDS, works).items()}
            seconds, expected = best.pop(TODAY)
            print(f"{share:.0%} positives: evalgui {seconds:.3f} s")
            for name, (other_seconds, found) in best.items():
                np.testing.assert_allclose(found, expected, rtol=1e-7)
                print(f"  {name:13} {other_seconds:6.3f} s  {other_seconds / seconds:5.1f}×")


if __name__ == "__main__":
    main()
