"""The one table of the metrics at a threshold. Readouts, goals, plots, flags and reports all read it."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from evalgui.core.arrays import Numbers, ratio
from evalgui.core.counts import CELLS, Cell, Counts, UnlabelledCounts
from evalgui.core.quantity import Quantity
from evalgui.messages import N_, Message


@dataclass(frozen=True)
class Parameters:
    beta: float = 2.0
    volume: float | None = None  # cases a day
    confidence: float = 0.95  # of intervals and guarantees
    is_exact: bool = False  # whether rates get exact binomial limits, in place of Wilson's
    review_cost: float | None = None  # of one row in the review band

    def for_part_of_a_day(self, share: float) -> "Parameters":
        return replace(self, volume=self.volume and self.volume * share)


_USUAL = Parameters()


@dataclass(frozen=True)
class Need:
    """A metric is undefined, for this reason, when these cells are all empty."""

    cells: tuple[Cell, ...]
    reason: Message


POSITIVES = Need(("tp", "fn"), Message("no_positives", "There are no positive rows."))
NEGATIVES = Need(("fp", "tn"), Message("no_negatives", "There are no negative rows."))
FLAGS = Need(("tp", "fp"), Message("nothing_flagged", "Nothing is flagged."))
PASSES = Need(("fn", "tn"), Message("all_flagged", "Every row is flagged."))
ALARMS = Need(("fp",), Message("no_false_positives", "There are no false positives to divide by."))
MISSES = Need(("fn",), Message("no_false_negatives", "There are no false negatives to divide by."))
CLEARANCES = Need(("tn",), Message("no_true_negatives", "There are no true negatives to divide by."))
BOTH = (POSITIVES, NEGATIVES)
NO_LABELS = Message("no_labels", "These rows have no labels.")
NO_MONEY = Message("no_money", "The amounts of these rows do not add up to more than zero.")


@dataclass(frozen=True)
class Metric(Quantity):
    """`function` takes numbers and arrays alike, and gives NaN where the metric is undefined.

    Over a box of true and false positives it must reach its extremes at the corners, as every
    monotone function and every ratio of linear ones does: the goal solver prunes by that.
    """

    phrase: str  # within a sentence
    formula: str  # a template over the cells and the parameters
    function: Callable[[Counts, Parameters], Numbers]
    needs: tuple[Need, ...] = ()
    higher_is_better: bool = True
    limits: tuple[float, float] = (0, 1)
    aliases: tuple[str, ...] = ()
    setting: Literal["volume", "costs", "amount"] | None = None  # it exists only once this is given

    def __call__(self, counts: Counts, parameters: Parameters | None = None) -> Numbers:
        return self.function(counts, parameters or _USUAL)

    @property
    def cells(self) -> tuple[Cell, ...]:
        return tuple(cell for cell in CELLS if f"{{{cell}}}" in self.formula)

    @property
    def needs_labels(self) -> bool:
        return math.isnan(self(UnlabelledCounts.of(1.0, 1.0), Parameters(volume=1)))

    def why_undefined(self, counts: Counts) -> Message | None:
        if isinstance(counts, UnlabelledCounts) and self.needs_labels:
            return NO_LABELS
        unmet = (need.reason for need in self.needs if not any(counts[cell] for cell in need.cells))
        return next(unmet, NO_MONEY if self.setting == "amount" and math.isnan(self(counts)) else None)


def _f_score(c: Counts, beta: float) -> Numbers:
    caught = (1 + beta**2) * c.tp
    return ratio(caught, caught + beta**2 * c.fn + c.fp)


def _mcc(c: Counts) -> Numbers:
    # As shares of the total, so that the product of four margins cannot overflow.
    s = Counts(*(ratio(c[cell], c.total) for cell in CELLS))
    spread = np.sqrt((s.flagged * s.positives) * (s.unflagged * s.negatives))
    return np.clip(ratio(s.tp * s.tn - s.fp * s.fn, spread), -1, 1)


# For each share of the money, the cells above the line and those below it.
MONEY_SHARES: dict[str, tuple[tuple[Cell, ...], tuple[Cell, ...]]] = {
    "amount_recall": (("tp",), ("tp", "fn")),
    "amount_precision": (("tp",), ("tp", "fp")),
    "amount_flagged_share": (("tp", "fp"), CELLS),
}


def _money_share(c: Counts, key: str) -> Numbers:
    if (amounts := c.amounts) is None:
        return c.tp * math.nan
    part, whole = (sum(amounts[cell] for cell in cells) for cells in MONEY_SHARES[key])
    return ratio(part, whole * (whole > 0))


_TABLE = (
    Metric(
        "precision",
        N_("Precision (PPV)"),
        N_("Of the flagged rows, the share that really are positive."),
        N_("precision"),
        "{tp} / ({tp} + {fp})",
        lambda c, _: ratio(c.tp, c.flagged),
        (FLAGS,),
        aliases=("ppv",),
        short_name=N_("Precision"),
        paper_name=N_("PPV"),
    ),
    Metric(
        "recall",
        N_("Recall (sensitivity, TPR)"),
        N_("Of the positive rows, the share that are caught."),
        N_("recall"),
        "{tp} / ({tp} + {fn})",
        lambda c, _: c.rate("tp"),
        (POSITIVES,),
        aliases=("sensitivity", "tpr"),
        short_name=N_("Recall"),
        paper_name=N_("Sensitivity"),
    ),
    Metric(
        "specificity",
        N_("Specificity"),
        N_("Of the negative rows, the share that are not flagged."),
        N_("specificity"),
        "{tn} / ({tn} + {fp})",
        lambda c, _: c.rate("tn"),
        (NEGATIVES,),
        aliases=("tnr",),
    ),
    Metric(
        "fpr",
        N_("False positive rate"),
        N_("Of the negative rows, the share that raise a false alarm."),
        N_("false positive rate"),
        "{fp} / ({fp} + {tn})",
        lambda c, _: c.rate("fp"),
        (NEGATIVES,),
        higher_is_better=False,
    ),
    Metric(
        "fnr",
        N_("False negative rate"),
        N_("Of the positive rows, the share that are missed."),
        N_("false negative rate"),
        "{fn} / ({fn} + {tp})",
        lambda c, _: c.rate("fn"),
        (POSITIVES,),
        higher_is_better=False,
    ),
    Metric(
        "npv",
        N_("NPV"),
        N_("Negative predictive value: of the rows not flagged, the share that really are negative."),
        N_("NPV"),
        "{tn} / ({tn} + {fn})",
        lambda c, _: ratio(c.tn, c.unflagged),
        (PASSES,),
    ),
    Metric(
        "accuracy",
        N_("Accuracy"),
        N_(
            "The share of all rows that are decided correctly. It makes a model look too good when one class "
            "is rare."
        ),
        N_("accuracy"),
        "({tp} + {tn}) / ({tp} + {fp} + {fn} + {tn})",
        lambda c, _: ratio(c.tp + c.tn, c.total),
    ),
    Metric(
        "f1",
        N_("F1"),
        N_("Precision and recall in one number, their harmonic mean: high only when both are."),
        N_("F1"),
        "2 × {tp} / (2 × {tp} + {fp} + {fn})",
        lambda c, _: _f_score(c, 1),
        (POSITIVES,),
        kind="index",
    ),
    Metric(
        "flagged_share",
        N_("Share flagged"),
        N_("The share of all rows that are flagged: the workload."),
        N_("share flagged"),
        "({tp} + {fp}) / ({tp} + {fp} + {fn} + {tn})",
        lambda c, _: ratio(c.flagged, c.total),
        higher_is_better=False,
    ),
    Metric(
        "flagged_per_day",
        N_("Flags a day"),
        N_("The share flagged, multiplied by the cases that arrive in a day."),
        N_("flags a day"),
        "{volume} × ({tp} + {fp}) / ({tp} + {fp} + {fn} + {tn})",
        lambda c, p: ratio(c.flagged * (p.volume or math.nan), c.total),
        higher_is_better=False,
        kind="count",
        limits=(0, math.inf),
        setting="volume",
    ),
    Metric(
        "cost",
        N_("Total cost"),
        N_("The sum of every row's cost, which depends on its cell of the matrix."),
        N_("cost"),
        "cost({tp}) + cost({fp}) + cost({fn}) + cost({tn})",
        lambda c, _: c.cost,
        higher_is_better=False,
        kind="money",
        limits=(-math.inf, math.inf),
        setting="costs",
    ),
    Metric(
        "amount_recall",
        N_("Money caught"),
        N_("Of the money in the positive rows, the share that is caught."),
        N_("money caught"),
        "{tp} / ({tp} + {fn})",
        lambda c, _: _money_share(c, "amount_recall"),
        (POSITIVES,),
        setting="amount",
    ),
    Metric(
        "amount_precision",
        N_("Precision by money"),
        N_("Of the money in the flagged rows, the share that is in positive rows."),
        N_("precision by money"),
        "{tp} / ({tp} + {fp})",
        lambda c, _: _money_share(c, "amount_precision"),
        (FLAGS,),
        setting="amount",
    ),
    Metric(
        "amount_flagged_share",
        N_("Money flagged"),
        N_("The share of all the money that is in flagged rows."),
        N_("money flagged"),
        "({tp} + {fp}) / ({tp} + {fp} + {fn} + {tn})",
        lambda c, _: _money_share(c, "amount_flagged_share"),
        higher_is_better=False,
        setting="amount",
    ),
    Metric(
        "balanced_accuracy",
        N_("Balanced accuracy"),
        N_("The mean of recall and specificity: accuracy as if the classes were the same size."),
        N_("balanced accuracy"),
        "({tp} / ({tp} + {fn}) + {tn} / ({tn} + {fp})) / 2",
        lambda c, _: (c.rate("tp") + c.rate("tn")) / 2,
        BOTH,
    ),
    Metric(
        "f_beta",
        N_("F-beta"),
        N_("Like F1, but recall counts β times as much as precision."),
        N_("F-beta"),
        "(1 + {beta}²) × {tp} / ((1 + {beta}²) × {tp} + {beta}² × {fn} + {fp})",
        lambda c, p: _f_score(c, p.beta),
        (POSITIVES,),
        kind="index",
    ),
    Metric(
        "mcc",
        N_("MCC"),
        N_("Matthews correlation between decision and truth: 1 is perfect, and 0 is no better than chance."),
        N_("MCC"),
        "({tp} × {tn} − {fp} × {fn}) / √(({tp} + {fp}) × ({tp} + {fn}) × ({tn} + {fp}) × ({tn} + {fn}))",
        lambda c, _: _mcc(c),
        (*BOTH, FLAGS, PASSES),
        kind="index",
        limits=(-1, 1),
    ),
    Metric(
        "kappa",
        N_("Cohen's kappa"),
        N_("Agreement with the truth beyond what chance would give: 1 is perfect, and 0 is chance."),
        N_("kappa"),
        "2 × ({tp} × {tn} − {fp} × {fn}) / (({tp} + {fp}) × ({fp} + {tn}) + ({tp} + {fn}) × ({fn} + {tn}))",
        lambda c, _: ratio(
            2 * (c.tp * c.tn - c.fp * c.fn), c.flagged * c.negatives + c.positives * c.unflagged
        ),
        BOTH,
        kind="index",
        limits=(-1, 1),
    ),
    Metric(
        "youden",
        N_("Youden's J"),
        N_("Recall minus the false positive rate: the height of the ROC curve above chance."),
        N_("Youden's J"),
        "{tp} / ({tp} + {fn}) − {fp} / ({fp} + {tn})",
        lambda c, _: c.rate("tp") - c.rate("fp"),
        BOTH,
        kind="index",
        limits=(-1, 1),
    ),
    Metric(
        "lr_positive",
        N_("Likelihood ratio +"),
        N_("How many times a flag multiplies the odds that a row is positive."),
        N_("LR+"),
        "({tp} / ({tp} + {fn})) / ({fp} / ({fp} + {tn}))",
        lambda c, _: ratio(c.rate("tp"), c.rate("fp")),
        (*BOTH, ALARMS),
        kind="ratio",
        limits=(0, math.inf),
    ),
    Metric(
        "lr_negative",
        N_("Likelihood ratio −"),
        N_("How many times the lack of a flag multiplies the odds that a row is positive."),
        N_("LR−"),
        "({fn} / ({tp} + {fn})) / ({tn} / ({fp} + {tn}))",
        lambda c, _: ratio(c.rate("fn"), c.rate("tn")),
        (*BOTH, CLEARANCES),
        higher_is_better=False,
        kind="ratio",
        limits=(0, math.inf),
    ),
    Metric(
        "diagnostic_odds_ratio",
        N_("Diagnostic odds ratio"),
        N_("How many times higher the odds of a flag are for a positive row than for a negative one."),
        N_("diagnostic odds ratio"),
        "({tp} × {tn}) / ({fp} × {fn})",
        lambda c, _: ratio(c.tp, c.fn) * ratio(c.tn, c.fp),
        (*BOTH, ALARMS, MISSES),
        kind="ratio",
        limits=(0, math.inf),
        aliases=("dor",),
        short_name=N_("DOR"),
    ),
    Metric(
        "corner_distance",
        N_("Distance to corner"),
        N_("How far this point of the ROC curve lies from the perfect one, at the top left."),
        N_("distance to corner"),
        "√(({fn} / ({tp} + {fn}))² + ({fp} / ({fp} + {tn}))²)",
        lambda c, _: np.hypot(c.rate("fn"), c.rate("fp")),
        BOTH,
        higher_is_better=False,
        kind="index",
        limits=(0, math.sqrt(2)),
    ),
    Metric(
        "approval_rate",
        N_("Share passed"),
        N_("The share of all rows that are not flagged. Rows with no label count too."),
        N_("share passed"),
        "({fn} + {tn}) / ({tp} + {fp} + {fn} + {tn})",
        lambda c, _: ratio(c.unflagged + c.unlabelled[0], c.total + c.unlabelled[1]),
    ),
    Metric(
        "false_omission_rate",
        N_("Positives among the passed"),
        N_("Of the labelled rows that are not flagged, the share that are positive. It is 1 − NPV."),
        N_("share of positives among the passed"),
        "{fn} / ({fn} + {tn})",
        lambda c, _: ratio(c.fn, c.unflagged),
        (PASSES,),
        higher_is_better=False,
        aliases=("bad_rate",),
    ),
    Metric(
        "larger_error_rate",
        N_("Larger error rate"),
        N_("The larger of the two error rates. It is lowest where they meet, at the equal error rate."),
        N_("larger error rate"),
        "max({fn} / ({tp} + {fn}), {fp} / ({fp} + {tn}))",
        lambda c, _: np.maximum(c.rate("fn"), c.rate("fp")),
        BOTH,
        higher_is_better=False,
    ),
    Metric(
        "flagged",
        N_("Rows flagged"),
        N_("How many of the file's rows are flagged."),
        N_("rows flagged"),
        "{tp} + {fp}",
        lambda c, _: c.flagged,
        higher_is_better=False,
        kind="count",
        short_name=N_("Flags"),
        limits=(0, math.inf),
    ),
)

METRICS = {metric.key: metric for metric in _TABLE}
WITHOUT_INTERVAL = ("flagged", "approval_rate")  # only `passed_interval` gives one, to the second
METRICS_BY_ANY_NAME = {name: metric for metric in _TABLE for name in (metric.key, *metric.aliases)}
