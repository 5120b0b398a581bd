"""False findings and power of the tests between models and between segments."""

from collections.abc import Callable
from statistics import NormalDist

import numpy as np
from coverage_tables import Cells, print_table

from evalgui.analysis.analysing import analyse
from evalgui.analysis.analysis import Analysis
from evalgui.analysis.comparison import choosing
from evalgui.analysis.comparison.at_thresholds import rate_tests
from evalgui.analysis.comparison.pairs import auc_tests, threshold_tests
from evalgui.analysis.options import Options
from evalgui.analysis.segments.group_tests import homogeneity, pair_tests
from evalgui.analysis.segments.results import segment_results
from evalgui.tables.arrays_table import table_of_arrays
from evalgui.views.comparison.verdict import reversed_models
from evalgui.views.segments.findings import findings

Random = np.random.Generator
Found = dict[str, bool]  # by the name of a line: whether one file gave that finding
AT_RECALL = {"require": ["recall>=0.8"], "maximize": "specificity"}


def gap(auc: float) -> float:
    """How far apart two unit normals are that have this AUC."""
    return 2**0.5 * NormalDist().inv_cdf(auc)


def opened(columns: dict[str, object], **options: object) -> Analysis:
    table, names = table_of_arrays(columns)
    roles = {role: names[role][0] for role in ("cluster", "by") if role in names}
    return analyse(Options(label=names["label"], score=names["score"], **roles, **options).choices(table))


def at_thresholds(
    random: Random, positives: int, auc: float = 0.85, is_matched: bool = False, **goal: object
) -> Found:
    """Model a has an AUC of 0.85, and b has `auc`. Their errors correlate by 0.5."""
    actual = np.arange(5 * positives) < positives
    a, b = (random.standard_normal(len(actual)) + random.standard_normal((2, len(actual)))) / 2**0.5
    scores = {"a": a + gap(0.85) * actual, "b": b + gap(auc) * actual}
    analysis = opened(
        {"label": actual, "score": scores}, bootstrap=100, seed=int(random.integers(1e6)), **goal
    )
    if is_matched:
        analysis = analyse(choosing.with_others_matched(analysis, choosing.same_recall(analysis)), analysis)
    rates = rate_tests(analysis)
    return {
        "Specificity, McNemar": threshold_tests(analysis)["negatives"]["a", "b"].test.p < 0.05,
        "Specificity, bootstrap": rates["negatives"]["a", "b"].test.p < 0.05,
        "Recall, bootstrap": rates["positives"]["a", "b"].test.p < 0.05,
    }


def near_one(random: Random, positives: int, auc: float, other: float | None = None) -> Found:
    """Model a is perfect but for a few positives that it knows nothing of; b has normal scores."""
    actual = np.arange(5 * positives) < positives
    a, b = random.standard_normal((2, len(actual)))
    is_known = random.random(len(actual)) > 2 * (1 - auc)
    scores = {"a": a + 10 * actual * is_known, "b": b + gap(other or auc) * actual}
    test = auc_tests(opened({"label": actual, "score": scores}))["a", "b"]
    return {"By DeLong's p": test.p < 0.05, "With no warning": test.p < 0.05 and not test.doubt}


def useless(random: Random, positives: int, auc: float) -> Found:
    actual = np.arange(5 * positives) < positives
    scores = {"a": random.standard_normal(len(actual)) + gap(auc) * actual}
    return {"Reversal urged": bool(reversed_models(opened({"label": actual, "score": scores})))}


def segments(random: Random, positives: int, aucs: list[float], tie: str = "") -> Found:
    """With a `tie`, every patient is in all segments, or all segments have the same negatives."""
    count, size = len(aucs), 3 * positives
    actual, site = np.tile(np.arange(size) < positives, count), np.arange(count).repeat(size)
    noise = random.standard_normal(count * size)
    columns: dict[str, object] = {"label": actual, "by": np.char.add("s", site.astype(str))}
    if tie == "clusters":
        noise = (noise + np.tile(random.standard_normal(size), count)) / 2**0.5
        columns["cluster"] = np.tile(np.arange(size), count)
    columns["score"] = {"a": noise + np.array([gap(auc) for auc in aucs])[site] * actual}
    options = {"against_all": "negatives"} if tie == "negatives" else {}
    results = segment_results(opened(columns, **options), "a")
    codes = {finding.code for finding in findings(results)}
    return {
        "Cochran's Q": homogeneity(results.groups)[0] < 0.05,
        "Any pair, with no warning": any(
            t.p_holm < 0.05 and not t.doubt for t in pair_tests(results.groups).values()
        ),
        "Said to differ": bool(codes & {"ranks_worse", "ranks_better", "ranks_differ"}),
    }


# For each table: how a file is made and judged, the numbers of positives, and what varies by column.
TABLES: dict[str, tuple[Callable[..., Found], tuple[int, ...], dict[str, dict[str, object]]]] = {
    "Better at tuned thresholds, %": (
        at_thresholds,
        (30, 100),
        {
            "equal, recall ≥ 80%": AT_RECALL,
            "equal, Youden": {},
            "equal, matched to Youden": {"is_matched": True},
            "0.85 and 0.75, recall ≥ 80%": {"auc": 0.75, **AT_RECALL},
        },
    ),
    "Better near AUC 1, %": (
        near_one,
        (30, 100, 300),
        {
            "both 0.97": {"auc": 0.97},
            "both 0.99": {"auc": 0.99},
            "0.99 and 0.95": {"auc": 0.99, "other": 0.95},
        },
    ),
    "A marker's direction, %": (useless, (30, 100), {"0.5": {"auc": 0.5}, "0.3": {"auc": 0.3}}),
    "Segments differ, %": (
        segments,
        (12, 30, 100),
        {
            "4 equal": {"aucs": [0.8] * 4},
            "4 at 0.98": {"aucs": [0.98] * 4},
            "30 equal": {"aucs": [0.85] * 30},
            "4 equal, same patients": {"aucs": [0.8] * 4, "tie": "clusters"},
            "4 equal, same negatives": {"aucs": [0.8] * 4, "tie": "negatives"},
            "0.87, 0.87, 0.7, 0.7": {"aucs": [0.87, 0.87, 0.7, 0.7]},
        },
    ),
}


def shares(trial: Callable[..., Found], positives: int, world: dict[str, object], runs: int) -> Cells:
    found = [trial(np.random.default_rng(seed), positives, **world) for seed in range(runs)]
    return {line: f"{100 * np.mean([one[line] for one in found]):.0f}" for line in found[0]}


def comparisons_study(runs: int) -> None:
    for title, (trial, sizes, worlds) in TABLES.items():
        print(f"\nFor {' / '.join(map(str, sizes))} positives:")
        columns = {
            name: [shares(trial, size, world, runs) for size in sizes] for name, world in worlds.items()
        }
        print_table(title, columns)
