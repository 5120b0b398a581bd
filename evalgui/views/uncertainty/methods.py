"""How the intervals were made, in sentences that a paper's methods section can take over."""

from collections.abc import Iterator

from evalgui.analysis.analysis import Analysis
from evalgui.analysis.comparison.pairs import first_target
from evalgui.analysis.number_text import percent_text
from evalgui.analysis.outcome import OperatingPoint
from evalgui.analysis.uncertainty import intervals
from evalgui.analysis.uncertainty.tuning import curve_goal, repeatable_tuning
from evalgui.core.uncertainty.auc_interval import ENOUGH_MISRANKED
from evalgui.core.uncertainty.interval import UNSEEN_ROWS
from evalgui.messages import _, paragraph


def methods_text(analysis: Analysis) -> str:
    return paragraph([*_intervals(analysis), *_thresholds(analysis)])


def all_points(analysis: Analysis) -> list[OperatingPoint]:
    """List the main and the review threshold of every target that has a decision."""
    return [point for name in analysis.decided for point in analysis.nearest_outcome(name).points]


def rate_method_text(analysis: Analysis) -> str:
    design = first_target(analysis).subject.design
    if not analysis.choices.uncertainty.exact_binomial:
        return _("Rates have Wilson intervals (Wilson 1927).")
    if design.is_weighted or design.clusters is not None:
        return _(
            "Rates have Clopper–Pearson intervals at the effective sample size (Korn and Graubard 1998),"
            " which are approximate."
        )
    return _("Rates have exact binomial intervals (Clopper and Pearson 1934).")


def _intervals(analysis: Analysis) -> Iterator[str]:
    choices, settings = analysis.choices, analysis.choices.uncertainty
    design = first_target(analysis).subject.design
    yield _("Intervals are two-sided at {confidence} confidence.").format(
        confidence=percent_text(settings.confidence)
    )
    yield rate_method_text(analysis)
    yield _(
        "Likelihood ratios and the diagnostic odds ratio have those of the log method (Simel et al. 1991)."
        " Balanced accuracy and Youden's J combine the limits of their rates (MOVER; Zou and Donner 2008)."
    )
    if analysis.predictions.scores:
        yield _(
            "The ROC AUC's standard error and its two-sided test against 0.5 are those of DeLong et al."
            " (1988). So is its interval where the size of the smaller class times the share of wrongly"
            " ranked pairs is at least {enough}; otherwise it takes the outer limits of DeLong's interval on"
            " the logit scale and of Newcombe's score interval (2006). An AUC of exactly 0 or 1 has an exact"
            " binomial bound."
        ).format(enough=ENOUGH_MISRANKED)
    if design.is_weighted:
        yield _(
            "Weights are handled with linearised variances and effective sample sizes (Kish 1965), which "
            "never exceed the number of rows."
        )
    if design.is_weighted and any(_has_unseen_rows(analysis, name) for name in analysis.targets):
        yield _(
            "The weights depend on the score, so the limits also allow for z² unseen rows of one class, each"
            " as heavy as the rows sampled at such scores."
        )
    if design.clusters is not None:
        yield _(
            "Rows that share a value of {column} form a cluster. Variances are calculated between clusters "
            "(Obuchowski 1997; Korn and Graubard 1998), and the bootstrap draws whole clusters."
        ).format(column=choices.roles.cluster)
    if choices.prevalence:
        yield _(
            "The stated prevalence is assumed to be known; figures that depend on it combine the limits of "
            "recall and the false positive rate."
        )
    if settings.partial:
        yield _("The partial AUC is given raw and standardised as by McClish (1989).")
    if settings.bootstrap:
        yield _(
            "The other intervals come from a Poisson bootstrap (Hanley and MacGibbon 2006) of {samples:,}"
            " samples with seed {seed}: percentiles for metrics at a threshold, and the standard error on the"
            " logit scale for areas and averages."
        ).format(samples=settings.bootstrap, seed=settings.seed)
        if intervals.has_cost_column(first_target(analysis)):
            yield _("A total cost from a column has a bootstrap-t interval (Efron and Tibshirani 1993).")
        if design.is_weighted or choices.prevalence:
            yield _(
                "Where a negative outweighs a positive, the lower limit of average precision allows for"
                " negatives at the top that the file is too small to show."
            )


def _has_unseen_rows(analysis: Analysis, name: str) -> bool:
    target, parameters = analysis.targets[name], analysis.choices.parameters
    found = intervals.auc_intervals(target.subject, parameters.confidence)
    if name in analysis.decided and (outcome := analysis.outcome_of(name)):
        found |= intervals.rate_intervals(target, outcome.threshold, parameters)
    return any(one.method is UNSEEN_ROWS for one in found.values())


def _thresholds(analysis: Analysis) -> Iterator[str]:
    if any(point.guarantee and point.guarantee.method for point in all_points(analysis)):
        yield _(
            "A guarantee on one class's rate follows the exact order-statistic rule (Wilks 1941; Tong et al."
            " 2018); others follow Learn-then-Test (Angelopoulos et al. 2025), and several requirements share"
            " the risk equally."
        )
    if analysis.choices.uncertainty.bootstrap and any(
        repeatable_tuning(analysis, name) for name in analysis.decided
    ):
        yield _(
            "What to expect on new data comes from choosing the threshold again on each bootstrap sample and"
            " judging it on the rows left out (Efron 1983)."
        )
        if any(curve_goal(analysis, name) for name in analysis.decided):
            yield _(
                "The best value under a requirement has a percentile interval, with the threshold chosen"
                " afresh in each sample. Under a floor on precision or NPV, its expected value is the mean of"
                " the one seen and the one on the rows left out."
            )
