"""The one table of the numbers that are reported. Tables, readouts and plots take their names from it."""

from functools import partial

from evalgui.core.metrics import METRICS
from evalgui.core.quantity import Quantity
from evalgui.glossary import capitalised
from evalgui.messages import N_, _

_index = partial(Quantity, kind="index")
_money = partial(Quantity, kind="money")
_PROFIT = N_("The gains minus the costs.")
_WITH_REVIEWS = N_("It includes the cost of the reviews, and assumes that each review decides correctly.")
_ratio = partial(Quantity, kind="ratio")
_TO_REFERENCE = N_("A segment's rate divided by that of the reference group; 1 means that they are equal.")
_MACRO = N_("The mean over the classes, in which a rare class counts as much as a common one.")

# Each is an attribute of `core.areas.Areas`, and is shown for every model, segment and second file.
_AREAS = (
    _index(
        "roc_auc",
        N_("ROC AUC"),
        N_("The chance that a positive row ranks above a negative one; 0.5 is no better than guessing."),
        short_name=N_("AUC"),
    ),
    _index(
        "average_precision",
        N_("Average precision"),
        N_("Average precision. It rises and falls with the share of positives."),
        short_name=N_("AP"),
    ),
)
# These are attributes of `Areas` too, which only the tables of sets and segments have room for.
_SEPARATION = (
    _index(
        "ks",
        N_("KS"),
        N_("Kolmogorov–Smirnov: the largest gap between the flagged shares of the two classes."),
    ),
    _index("gini", N_("Gini"), N_("2 × AUC − 1: 1 is perfect, and 0 is no better than guessing.")),
)
_OTHERS = (
    *_SEPARATION,
    _index(
        "cross_validated_roc_auc",
        N_("Cross-validated AUC"),
        N_("The AUC on rows that were left out of the fit, which is nearer to what new rows will give."),
    ),
    Quantity(
        "equal_error_rate",
        N_("Equal error rate"),
        N_("The error rate at the point of the ROC curve where both classes have the same one."),
        short_name=N_("EER"),
    ),
    _index("partial_auc", N_("Partial AUC"), N_("The area under one part of the ROC curve.")),
    _index(
        "partial_auc_standardised",
        N_("Partial AUC, standardised"),
        N_("The partial AUC on a scale where 0.5 is chance and 1 is perfect."),
    ),
    _index("mean_roc_auc", N_("Mean AUC"), N_("The mean of the AUCs of the folds.")),
    # Figures of segments.
    Quantity("prevalence", N_("Prevalence"), N_("The share of the rows that are positive.")),
    Quantity(
        "fixed_precision",
        N_("Precision at {share}"),
        N_("Precision as if {share} of the rows were positive, so the class mix does not change it."),
    ),
    _index(
        "fixed_average_precision",
        N_("AP at {share}"),
        N_("AP as if {share} of the rows were positive, so the class mix does not change it."),
    ),
    _index(
        "psi",
        N_("Shift (PSI)"),
        N_(
            "How far the scores have shifted. It shows a shift only above the PSI by chance; then under 0.1 "
            "is a small one, and over 0.25 a large one."
        ),
    ),
    _index(
        "psi_floor",
        N_("PSI by chance"),
        N_("With this many cases and no shift at all, PSI stays at or under this value 95% of the time."),
    ),
    _ratio("approval_ratio", N_("Ratio of shares passed"), _TO_REFERENCE),
    _ratio("fpr_ratio", N_("Ratio of false positive rates"), _TO_REFERENCE),
    _ratio("fnr_ratio", N_("Ratio of false negative rates"), _TO_REFERENCE),
    # Figures of all classes together.
    Quantity("macro_precision", N_("Macro precision"), _MACRO),
    Quantity("macro_recall", N_("Macro recall"), _MACRO),
    _index("macro_f1", N_("Macro F1"), _MACRO),
    _index("macro_roc_auc", N_("Macro AUC"), _MACRO),
    _index("macro_average_precision", N_("Macro AP"), _MACRO),
    _index("micro_f1", N_("Micro F1"), N_("F1 of the counts of all classes together.")),
    Quantity("exact_match", N_("Exact match"), N_("The share of the rows that have no wrong label.")),
    Quantity("hamming_loss", N_("Hamming loss"), N_("The share of all label decisions that are wrong.")),
    _index(
        "roc_auc_hand_till",
        N_("Hand–Till AUC"),
        N_("The mean AUC over all pairs of classes. The class mix does not change it."),
    ),
    Quantity(
        "confused_share", N_("Share of actual"), N_("The share of a class's rows that got this prediction.")
    ),
    # Figures of probabilities.
    _index(
        "brier",
        N_("Brier score"),
        N_(
            "The mean squared difference between probability and outcome; lower is better. Giving every row "
            "the share of positives would score {plain}."
        ),
    ),
    _index(
        "log_loss",
        N_("Log loss"),
        N_(
            "Confident mistakes count the most; lower is better. Giving every row the share of positives "
            "would score {plain}."
        ),
    ),
    _index(
        "slope",
        N_("Calibration slope"),
        N_("1 is ideal. Under 1 the probabilities are too extreme; over 1 they are too cautious."),
        short_name=N_("Slope"),
    ),
    _index(
        "intercept",
        N_("Calibration intercept"),
        N_("0 is ideal. Under 0 the probabilities are too high on average; over 0 they are too low."),
        short_name=N_("Intercept"),
    ),
    _index(
        "observed_expected",
        N_("Observed / expected"),
        N_(
            "The positives divided by the sum of the probabilities. 1 is ideal. Under 1 the probabilities "
            "are too high on average; over 1 they are too low."
        ),
        short_name=N_("O/E"),
    ),
    Quantity("mean_predicted", N_("Predicted"), N_("The mean of the rows' probabilities.")),
    Quantity("observed", N_("Observed"), N_("The share of the rows that are positive.")),
    _index(
        "net_benefit",
        N_("Net benefit"),
        N_(
            "Net benefit is the share of cases that are rightly treated, minus a penalty for those wrongly "
            "treated; the penalty grows with the threshold. The model is worth using where it is better than "
            "both treating all and treating none."
        ),
    ),
    # Figures of a decision.
    Quantity(
        "lift",
        N_("Lift"),
        N_("Lift is the share of the positives caught, divided by the share of the cases flagged."),
        kind="ratio",
    ),
    Quantity(
        "likelihood_ratio",
        N_("Likelihood ratio"),
        N_("A band's likelihood ratio is its share of the positives divided by its share of the negatives."),
        kind="ratio",
        short_name=N_("LR"),
    ),
    Quantity("band_share", N_("Share"), N_("The share of all rows that are in this band.")),
    _money("cost_per_case", N_("Cost per case"), N_("The mean cost of a case.")),
    _money("cost_per_day", N_("Cost a day"), N_("The cost of one day's cases.")),
    _money("review_cost", N_("Cost of reviews"), N_("What it costs to review the rows in the review band.")),
    _money("cost_with_reviews", N_("Total cost with reviews"), _WITH_REVIEWS),
    _money("profit", N_("Profit"), _PROFIT),
    _money("profit_per_case", N_("Profit per case"), _PROFIT),
    _money("profit_per_day", N_("Profit a day"), _PROFIT),
    _money("profit_with_reviews", N_("Profit with reviews"), _WITH_REVIEWS),
    _money(
        "saving_against_all",
        N_("Saving vs flagging all"),
        N_("How much more it would cost to flag every row."),
    ),
    _money(
        "saving_against_none",
        N_("Saving vs flagging none"),
        N_("How much more it would cost to flag nothing."),
    ),
    Quantity("fp", N_("False positives"), N_("Negative rows that are flagged."), kind="count"),
    Quantity("fn", N_("False negatives"), N_("Positive rows that are not flagged."), kind="count"),
    Quantity("caught_per_day", N_("Catches a day"), N_("True positives in one day's cases."), kind="count"),
    Quantity("missed_per_day", N_("Misses a day"), N_("False negatives in one day's cases."), kind="count"),
)

QUANTITIES: dict[str, Quantity] = {one.key: one for one in (*METRICS.values(), *_AREAS, *_OTHERS)}
AREAS = tuple(area.key for area in _AREAS)
SEPARATION = tuple(one.key for one in _SEPARATION)


def name_of(key: str, **blanks: str) -> str:
    """The full name in the user's language. `blanks` fill a text such as "AP at {share}"."""
    return capitalised(_(QUANTITIES[key].name).format(**blanks))


def short_name_of(key: str, **blanks: str) -> str:
    return _(QUANTITIES[key].short_name).format(**blanks) or name_of(key, **blanks)


def paper_name_of(key: str) -> str:
    return _(QUANTITIES[key].paper_name) or short_name_of(key)


def meaning_of(key: str, **blanks: str) -> str:
    return _(QUANTITIES[key].meaning).format(**blanks)
