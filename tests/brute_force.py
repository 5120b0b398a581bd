"""The definitions, written out in exact fractions with no regard for speed, and seeded cases to try."""

import math
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from evalgui.core.ranking import Ranking

AWKWARD_SCORES = [-math.inf, -1.7e308, -1.0, -5e-324, -0.0, 0.0, 5e-324, 0.5, 0.5 + 2**-53, 1.7e308, math.inf]


@dataclass
class Case:
    actual: np.ndarray
    scores: np.ndarray
    weights: np.ndarray | None = None
    lower: bool = False
    prevalence: float | None = None
    costs: dict | None = None
    amounts: np.ndarray | None = None

    def ranking(self):
        ranking = Ranking.build(self.actual, self.scores, self.weights, self.lower)
        if self.amounts is not None:
            ranking = ranking.with_amounts(self.amounts)
        if self.costs:
            ranking = ranking.with_costs(self.costs)
        return ranking.with_prevalence(self.prevalence) if self.prevalence else ranking

    def row_weights(self):
        weights = [Fraction(w) for w in (np.ones(len(self.actual)) if self.weights is None else self.weights)]
        if not self.prevalence:
            return weights
        totals = {
            c: sum(w for w, a in zip(weights, self.actual, strict=True) if a == c) for c in (True, False)
        }
        shares = {True: Fraction(self.prevalence), False: 1 - Fraction(self.prevalence)}
        return [w * shares[a] * sum(weights) / totals[a] for w, a in zip(weights, self.actual, strict=True)]

    def candidates(self):
        """From flagging nothing to flagging all."""
        observed = sorted({float(score) + 0.0 for score in self.scores}, reverse=not self.lower)
        beyond = -math.inf if self.lower else math.inf
        return [math.nan if observed[0] == beyond else math.nextafter(observed[0], beyond) + 0.0, *observed]

    def cells(self, threshold):
        flagged = self.scores <= threshold if self.lower else self.scores >= threshold
        return np.where(flagged, np.where(self.actual, "tp", "fp"), np.where(self.actual, "fn", "tn"))

    def counts(self, threshold):
        totals = dict.fromkeys(["tp", "fp", "fn", "tn", "cost"], Fraction(0))
        totals |= {f"{cell} amount": Fraction(0) for cell in ("tp", "fp", "fn", "tn")}
        for row, (cell, weight) in enumerate(zip(self.cells(threshold), self.row_weights(), strict=True)):
            cost = (self.costs or {}).get(cell, 0)
            totals[cell] += weight
            totals["cost"] += weight * Fraction(cost[row] if isinstance(cost, np.ndarray) else cost)
            totals[f"{cell} amount"] += 0 if self.amounts is None else weight * Fraction(self.amounts[row])
        return totals

    def roc_auc(self):
        rows = list(
            zip(self.actual, -self.scores if self.lower else self.scores, self.row_weights(), strict=True)
        )
        pairs = [(p, n, wp * wn) for a, p, wp in rows if a for b, n, wn in rows if not b]
        total = sum(weight for _, _, weight in pairs)
        won = sum(weight * (1 if p > n else Fraction(1, 2) if p == n else 0) for p, n, weight in pairs)
        return float(won / total) if total else math.nan

    def average_precision(self):
        area, caught = Fraction(0), 0
        for threshold in self.candidates():
            c = self.counts(threshold)
            if c["tp"] > caught:
                area += (c["tp"] - caught) * c["tp"] / (c["tp"] + c["fp"])
            caught = c["tp"]
        return float(area / caught) if caught else math.nan


def _over(numerator, denominator):
    return numerator / denominator if denominator else math.nan


def metrics(c, beta=2, volume=1000):
    tp, fp, fn, tn = c["tp"], c["fp"], c["fn"], c["tn"]
    total = tp + fp + fn + tn
    recall, specificity = _over(tp, tp + fn), _over(tn, tn + fp)
    chance = ((tp + fp) * (tp + fn) + (fn + tn) * (fp + tn)) / total**2
    caught, alarmed, missed, cleared = (c.get(f"{cell} amount", 0) for cell in ("tp", "fp", "fn", "tn"))
    values = {
        "precision": _over(tp, tp + fp),
        "recall": recall,
        "specificity": specificity,
        "fpr": 1 - specificity,
        "fnr": 1 - recall,
        "npv": _over(tn, tn + fn),
        "accuracy": (tp + tn) / total,
        "balanced_accuracy": (recall + specificity) / 2,
        "f1": _over(2 * tp, 2 * tp + fp + fn),
        "f_beta": _over((1 + beta**2) * tp, (1 + beta**2) * tp + beta**2 * fn + fp),
        "mcc": _over(tp * tn - fp * fn, math.sqrt((tp + fp) * (tp + fn) * (tn + fp) * (tn + fn))),
        "kappa": _over((tp + tn) / total - chance, 1 - chance),
        "youden": recall + specificity - 1,
        "lr_positive": _over(recall, 1 - specificity),
        "lr_negative": _over(1 - recall, specificity),
        "diagnostic_odds_ratio": _over(tp * tn, fp * fn),
        "corner_distance": math.hypot(1 - recall, 1 - specificity),
        "larger_error_rate": np.maximum(float(1 - recall), float(1 - specificity)),
        "flagged": tp + fp,
        "approval_rate": (fn + tn) / total,
        "false_omission_rate": _over(fn, fn + tn),
        "flagged_share": (tp + fp) / total,
        "flagged_per_day": volume * (tp + fp) / total,
        "cost": c["cost"],
        "amount_recall": _over(caught, max(caught + missed, 0)),
        "amount_precision": _over(caught, max(caught + alarmed, 0)),
        "amount_flagged_share": _over(caught + alarmed, max(caught + alarmed + missed + cleared, 0)),
    }
    return {key: float(value) for key, value in values.items()}


def random_case(seed, largest=30):
    """Ties, awkward floats, one class, zero weights, either direction, a prevalence and costs, by chance."""
    random = np.random.default_rng(seed)
    size = int(random.integers(1, largest))
    actual = random.random(size) < random.choice([0, 0.1, 0.3, 0.5, 0.5, 0.8, 1])
    scores = [
        random.normal(size=size) + actual,
        (random.integers(0, 6, size) + actual) / 8,
        random.choice(AWKWARD_SCORES, size),
    ][random.integers(3)]
    weights = [None, None, random.integers(0, 4, size) * 1.0, random.random(size)][random.integers(4)]
    if weights is not None:
        weights[0] += 1
    amounts = random.integers(-20, 100, size) / 4
    costs = [{"fp": 1.0, "fn": 10.0}, {"fp": 5.0, "fn": amounts}, {"tp": -amounts, "tn": amounts, "fn": 2.0}]
    case = Case(actual, scores, weights, bool(random.random() < 0.3), None, costs[random.integers(3)])
    if case.ranking().has_both_classes and random.random() < 0.3:
        case.prevalence = float(random.choice([0.002, 0.25, 0.9]))
    case.amounts = amounts if random.random() < 0.3 else np.maximum(amounts, 0)
    return case
