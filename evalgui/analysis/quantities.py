"""The one table of the numbers that are reported. Tables, readouts and plots take their names from it."""

from evalgui.core.metrics import METRICS
from evalgui.core.quantity import Quantity
from evalgui.messages import N_, _

# Each is an attribute of `core.areas.Areas`, and is shown for every model, segment and second file.
_AREAS = (
    Quantity(
        "roc_auc",
        N_("ROC AUC"),
        N_("The chance that a positive row ranks above a negative one; 0.5 is chance."),
        kind="index",
        short_name=N_("AUC"),
    ),
    Quantity(
        "average_precision",
        N_("Average precision"),
        N_("Average precision. It rises and falls with the share of positives."),
        kind="index",
        short_name=N_("AP"),
    ),
)
_OTHER_AREAS = (
    Quantity(
        "roc_auc_logit",
        N_("ROC AUC, cautious interval"),
        N_("The same AUC, with an interval that holds better with few cases or errors."),
        kind="index",
    ),
    Quantity("partial_auc", N_("Partial AUC"), N_("The area under one part of the ROC curve."), kind="index"),
    Quantity(
        "partial_auc_standardised",
        N_("Partial AUC, standardised"),
        N_("The partial AUC on a scale where 0.5 is chance and 1 is perfect."),
        kind="index",
    ),
)
_OF_SEGMENTS = (
    Quantity("prevalence", N_("Prevalence"), N_("The share of the rows that are positive.")),
    Quantity(
        "fixed_precision",
        N_("Precision at {share}"),
        N_("Precision as if {share} of the rows were positive, so the class mix does not move it."),
    ),
    Quantity(
        "fixed_average_precision",
        N_("AP at {share}"),
        N_("AP as if {share} of the rows were positive, so the class mix does not move it."),
        kind="index",
    ),
    Quantity(
        "psi",
        N_("Shift (PSI)"),
        N_("How far the scores have shifted: under 0.1 is little, and over 0.25 is much."),
        kind="index",
    ),
)
_MACRO = N_("The mean over the classes, in which a rare class counts as much as a common one.")
_OF_ALL_CLASSES = (
    Quantity("macro_precision", N_("Macro precision"), _MACRO),
    Quantity("macro_recall", N_("Macro recall"), _MACRO),
    Quantity("macro_f1", N_("Macro F1"), _MACRO, kind="index"),
    Quantity("macro_roc_auc", N_("Macro AUC"), _MACRO, kind="index"),
    Quantity("macro_average_precision", N_("Macro AP"), _MACRO, kind="index"),
    Quantity("micro_f1", N_("Micro F1"), N_("F1 of the counts of all classes together."), kind="index"),
    Quantity("exact_match", N_("Exact match"), N_("The share of the rows that have no wrong label.")),
    Quantity("hamming_loss", N_("Hamming loss"), N_("The share of all label decisions that are wrong.")),
    Quantity(
        "roc_auc_hand_till",
        N_("Hand–Till AUC"),
        N_("The mean AUC over all pairs of classes. The class mix does not move it."),
        kind="index",
    ),
    Quantity("confused_share", N_("Share of actual"), N_("Of a class's rows, the share given this answer.")),
)
_OF_PROBABILITIES = (
    Quantity(
        "brier",
        N_("Brier score"),
        N_(
            "The mean squared gap between probability and outcome; lower is better."
            " Giving every row the share of positives would score {plain}."
        ),
        kind="index",
    ),
    Quantity(
        "log_loss",
        N_("Log loss"),
        N_(
            "It punishes confident mistakes hardest; lower is better."
            " Giving every row the share of positives would score {plain}."
        ),
        kind="index",
    ),
    Quantity(
        "slope",
        N_("Calibration slope"),
        N_("1 is ideal. Under 1 the probabilities are too extreme; over 1 they are too cautious."),
        kind="index",
        short_name=N_("Slope"),
    ),
    Quantity(
        "intercept",
        N_("Calibration intercept"),
        N_("0 is ideal. Under 0 the probabilities are too high on the whole; over 0, too low."),
        kind="index",
        short_name=N_("Intercept"),
    ),
    Quantity("mean_predicted", N_("Predicted"), N_("The mean of the rows' probabilities.")),
    Quantity("observed", N_("Observed"), N_("The share of the rows that are positive.")),
    Quantity(
        "net_benefit",
        N_("Net benefit"),
        N_(
            "Net benefit is the share of cases that are rightly treated, less a charge for those wrongly"
            " treated that grows with the threshold."
            " The model is worth using where it beats both treating all and treating none."
        ),
        kind="index",
    ),
)
_OF_A_DECISION = (
    Quantity(
        "lift",
        N_("Lift"),
        N_("Lift is the share of the positives caught, divided by the share of the cases flagged."),
        kind="ratio",
    ),
    Quantity("band_share", N_("Share"), N_("The share of all rows that are in this band.")),
    Quantity("cost_per_case", N_("Cost per case"), N_("The mean cost of a case."), kind="money"),
    Quantity("cost_per_day", N_("Cost a day"), N_("The cost of one day's cases."), kind="money"),
    Quantity(
        "saving_against_all",
        N_("Saving vs flagging all"),
        N_("How much more it would cost to flag every row."),
        kind="money",
    ),
    Quantity(
        "saving_against_none",
        N_("Saving vs flagging none"),
        N_("How much more it would cost to flag nothing."),
        kind="money",
    ),
    Quantity("caught_per_day", N_("Catches a day"), N_("True positives in one day's cases."), kind="count"),
    Quantity("missed_per_day", N_("Misses a day"), N_("False negatives in one day's cases."), kind="count"),
)

_PARTS = (_AREAS, _OTHER_AREAS, _OF_SEGMENTS, _OF_ALL_CLASSES, _OF_PROBABILITIES, _OF_A_DECISION)
QUANTITIES: dict[str, Quantity] = {one.key: one for part in (METRICS.values(), *_PARTS) for one in part}
AREAS = tuple(area.key for area in _AREAS)


def name_of(key: str, **blanks: str) -> str:
    """The full name in the user's language. `blanks` fill a text such as "AP at {share}"."""
    return _(QUANTITIES[key].name).format(**blanks)


def short_name_of(key: str, **blanks: str) -> str:
    return _(QUANTITIES[key].short_name).format(**blanks) or name_of(key, **blanks)


def paper_name_of(key: str) -> str:
    return _(QUANTITIES[key].paper_name) or short_name_of(key)


def meaning_of(key: str, **blanks: str) -> str:
    return _(QUANTITIES[key].meaning).format(**blanks)
