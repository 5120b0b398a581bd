"""Coverage of the AUC over shapes of scores, of limits under sampling weights, and of a skewed cost."""

from collections.abc import Callable
from functools import partial
from statistics import NormalDist, median

import numpy as np
from coverage_tables import Cells, print_table
from coverage_worlds import WORLDS, subject_of

from evalgui.analysis.choice_parts.uncertainty_settings import Settings
from evalgui.analysis.target import Target
from evalgui.analysis.uncertainty import intervals
from evalgui.core.metrics import METRICS, Parameters
from evalgui.core.uncertainty.interval import UNSEEN_ROWS, Interval

Random = np.random.Generator
Shape = Callable[[Random, np.ndarray, float], np.ndarray]  # scores from the classes and about that AUC
POPULATION = 1_000_000
SIZES = ((15, 15), (30, 120), (100, 400), (500, 500))  # positives and negatives
THRESHOLD = 1.5


def normal(random: Random, actual: np.ndarray, auc: float, spread: float = 1.0) -> np.ndarray:
    noise = random.standard_normal(len(actual))
    return np.where(actual, spread * noise + NormalDist().inv_cdf(auc) * np.hypot(1, spread), noise)


def mixture(random: Random, actual: np.ndarray, auc: float) -> np.ndarray:
    """Most positives are far off, and the rest score as negatives do."""
    return random.standard_normal(len(actual)) + 5 * (actual & (random.random(len(actual)) < 2 * auc - 1))


SHAPES: dict[str, Shape] = {
    "equal": normal,
    "wide positives": partial(normal, spread=3),
    "wide negatives": partial(normal, spread=1 / 3),
    "skewed": lambda random, actual, auc: random.exponential(np.where(actual, auc / (1 - auc), 1)),
    "mixture": mixture,
    "five grades": lambda random, actual, auc: normal(random, actual, auc).round().clip(-1, 3),
}


def held(found: list[Interval], truth: float) -> str:
    """The coverage, marked as in `coverage.py`."""
    given = [one for one in found if one.exists]
    misses = [one for one in given if not one.low <= truth <= one.high]
    share, unwarned = 1 - len(misses) / len(given), sum(not one.caveat for one in misses) / len(given)
    return f"{100 * share:.0f}" + ("" if round(share, 2) >= 0.93 else "*" if unwarned < 0.075 else "!")


def auc_cells(shape: Shape, sizes: tuple[int, int], runs: int) -> tuple[Cells, Cells, Cells]:
    """Coverage of the recommended interval and of DeLong's, and the former's width against the logit's."""
    cells: tuple[Cells, Cells, Cells] = {}, {}, {}
    random, actual, everyone = (
        np.random.default_rng(sizes),
        np.repeat([True, False], sizes),
        np.arange(POPULATION) % 2 == 0,
    )
    for auc in (0.7, 0.9, 0.98):
        truth = subject_of(everyone, shape(random, everyone, auc)).areas.roc_auc
        files = (subject_of(actual, shape(random, actual, auc)) for _ in range(runs))
        found = [intervals.auc_intervals(subject, 0.95) for subject in files]
        shown, delong, logit = (
            [one[f"roc_auc{kind}"] for one in found] for kind in ("", "_delong", "_logit")
        )
        widths = ((a.high - a.low) / (b.high - b.low) for a, b in zip(shown, logit, strict=True) if b.exists)
        texts = held(shown, truth), held(delong, truth), f"{median(widths):.2f}"
        for column, text in zip(cells, texts, strict=True):
            column[f"AUC near {auc}"] = text
    return cells


def verified(random: Random, rows: int, step: int, is_mirrored: bool = False) -> Target:
    """All flagged rows and 1 in `step` of the rest, of which 2% are positive. The mirror swaps all sides."""
    actual = random.random(rows) < 0.02
    scores = random.standard_normal(rows) + 3 * (actual & (random.random(rows) < 0.9))
    weights = np.where(scores >= THRESHOLD, 1.0, step)
    kept = random.random(rows) < 1 / weights
    if is_mirrored:
        actual, scores = ~actual, 2 * THRESHOLD - scores
    return Target(subject_of(actual[kept], scores[kept], weights[kept]), {}, None)


def sampled_cells(draw: Callable[[Random, int], Target], rows: int, runs: int) -> Cells:
    names = {"recall": "Recall", "specificity": "Specificity", "precision": "Precision", "npv": "NPV"}
    random = np.random.default_rng(rows)
    whole = draw(random, 3 * POPULATION)
    truths = {key: float(METRICS[key](whole.ranking.counts(THRESHOLD))) for key in names}
    truths["roc_auc"], found = whole.areas.roc_auc, []
    for target in (draw(random, rows) for _ in range(runs)):
        rates = intervals.rate_intervals(target, THRESHOLD, Parameters())
        found.append(rates | intervals.auc_intervals(target.subject, 0.95))
    cells = {
        name: held([one[key] for one in found], truths[key])
        for key, name in (names | {"roc_auc": "AUC"}).items()
    }
    widened = sum(any(limits.method is UNSEEN_ROWS for limits in one.values()) for one in found)
    return cells | {"Widened, % of files": f"{100 * widened / runs:.0f}"}


def by_class(random: Random, rows: int) -> Target:
    """Ordinary weights: they vary at random, and are larger for negatives."""
    return WORLDS["weights"].target(random, min(rows // 100, POPULATION // 5))


def cost_cells(spread: float, rows: int, runs: int) -> Cells:
    """A miss costs a log-normal amount, and a false alarm a tenth of the usual one. 5% are positive."""
    random, found = np.random.default_rng(rows), []
    for seed in range(runs):
        actual = random.random(rows) < 0.05
        subject = subject_of(actual, random.standard_normal(rows) + 2 * actual)
        target = Target(subject, {"fn": random.lognormal(0, spread, rows), "fp": 0.1}, None)
        settings = Settings(bootstrap=200, seed=seed)
        found.append(intervals.resampled_intervals(target, THRESHOLD, Parameters(), settings)["cost"])
    below = NormalDist().cdf
    truth = rows * (0.05 * below(THRESHOLD - 2) * np.exp(spread**2 / 2) + 0.95 * below(-THRESHOLD) * 0.1)
    marked = sum(one.caveat is not None for one in found)
    return {"Cost": held(found, truth), "Marked, % of files": f"{100 * marked / runs:.0f}"}


def areas_and_amounts(runs: int) -> None:
    print(f"\nFor {' / '.join(f'{a} + {b}' for a, b in SIZES)} positives and negatives.")
    found = {name: [auc_cells(shape, sizes, runs) for sizes in SIZES] for name, shape in SHAPES.items()}
    for index, title in enumerate(("Recommended, %", "DeLong, %", "Width against the logit")):
        print_table(title, {name: [size[index] for size in sizes] for name, sizes in found.items()})
    print("\nFor 3,000 / 20,000 rows before sampling; with ordinary weights, 30 / 200 positives.")
    designs: dict[str, Callable[[Random, int], Target]] = {
        "1 in 5": partial(verified, step=5),
        "1 in 50": partial(verified, step=50),
        "mirror, 1 in 50": partial(verified, step=50, is_mirrored=True),
        "ordinary weights": by_class,
    }
    columns = {
        name: [sampled_cells(draw, rows, runs) for rows in (3000, 20_000)] for name, draw in designs.items()
    }
    print_table("Holds the truth, %", columns)
    print("\nFor about 15 / 150 misses.")
    columns = {
        f"σ = {spread}": [cost_cells(spread, rows, runs) for rows in (1000, 10_000)]
        for spread in (0.5, 1, 1.5, 2)
    }
    print_table("Holds the truth, %", columns)
