"""What was done, in sentences that a paper's methods section can take over."""

from collections.abc import Iterator

from evalgui import __version__
from evalgui.analysis.analysis import Analysis
from evalgui.analysis.comparison.joint_rules import joint_rules
from evalgui.analysis.comparison.pairs import first_target, rescaled_to
from evalgui.analysis.comparison.paper_groups import reference_of, segment_groups, set_groups
from evalgui.analysis.number_text import percent_text
from evalgui.analysis.outcome import OperatingPoint
from evalgui.analysis.subsets.partition import shown_name
from evalgui.analysis.target import DEFAULT_GOAL
from evalgui.analysis.uncertainty import intervals
from evalgui.analysis.uncertainty.tuning import curve_goal, repeatable_tuning, tuned_by
from evalgui.core.metrics import METRICS
from evalgui.core.uncertainty.auc_interval import ENOUGH_MISRANKED
from evalgui.core.uncertainty.interval import UNSEEN_ROWS
from evalgui.messages import N_, _, listed, paragraph, quoted
from evalgui.predictions.conditions import conditions_text
from evalgui.views import wording
from evalgui.views.combining.equation_texts import method_text
from evalgui.views.comparison import verdict
from evalgui.views.errors.corrections import changed_message
from evalgui.views.own_rows import rows_differ

_BY_HAND = N_("set by the investigators")
_TIES = N_("A row is flagged when its score reaches the threshold, so tied scores move together.")
_AREAS = N_(
    "ROC AUC is the Mann–Whitney probability, with ties counting half, and average precision is the "
    "step sum over all thresholds, without interpolation."
)


def methods_text(analysis: Analysis) -> str:
    return paragraph(interval_methods(analysis))


def interval_methods(analysis: Analysis) -> list[str]:
    return [*_intervals(analysis), *_thresholds(analysis)]


def paper_methods(analysis: Analysis) -> Iterator[str]:
    """The methods behind the table for a paper and its results in words, and no others."""
    choices, chosen = analysis.choices, analysis.chosen
    columns = choices.report.columns
    yield from _rows_in_paper(analysis)
    yield from _weighting(analysis)
    if choices.combining.is_on:
        markers = _(", ").join(map(analysis.title_of, choices.combining.markers))
        yield _("The combined model used {names}.").format(names=markers)
        yield method_text(analysis)
        if joint_rules(chosen, choices.combining.markers):
            yield _("Two further rules required all markers, or any, to be positive at their own thresholds.")
    yield _("Discrimination was measured by the area under the ROC curve (AUC).")
    yield from threshold_sentences(analysis)
    if any(tuned_by(chosen, name) for name in chosen.targets) and not choices.has_sets:
        yield _("Thresholds were chosen and evaluated in the same rows, which may overstate performance.")
    if splits := [split.title for split in segment_groups(analysis)]:
        text = _("Segments by {names} used the same thresholds, with no adjustment for their number.")
        if choices.threshold_by.column:
            text = _("Segments by {names} followed that rule, with no adjustment for their number.")
        yield text.format(names=_(", ").join(splits))
    yield _level(analysis)
    groups = [*set_groups(analysis), *(one for split in segment_groups(analysis) for one in split.groups)]
    areas = {target.areas.roc_auc for one in groups for target in one.analysis.targets.values()}
    yield from _auc_methods("p" in columns, bool(areas & {0, 1}))
    yield rate_method_text(analysis)
    if {"lr_positive", "lr_negative"} & set(columns):
        yield _("Likelihood ratios have intervals by the log method (Simel et al. 1991).")
    if (prevalence := rescaled_to(analysis.whole)) and {"precision", "npv"} & set(columns):
        yield _("PPV and NPV are for a prevalence of {share}.").format(share=percent_text(prevalence))
    yield from _design_methods(analysis)
    if choices.uncertainty.bootstrap and any(curve_goal(chosen, name) for name in chosen.targets):
        yield _(
            "The best value under a requirement has a percentile interval from {samples:,} bootstrap samples"
            " (seed {seed}), with the threshold chosen afresh in each."
        ).format(samples=choices.uncertainty.bootstrap, seed=choices.uncertainty.seed)
    yield from _guarantees(analysis)
    yield from reference_sentences(analysis)
    if "p" in columns or reference_of(analysis):
        text = _("Tests were two-sided, and P<{risk:g} was considered statistically significant.")
        yield text.format(risk=round(1 - choices.uncertainty.confidence, 12))
    yield _("All analyses were performed with evalgui {version}.").format(version=__version__)


def _rows_in_paper(analysis: Analysis) -> Iterator[str]:
    rows = analysis.first_file.predictions
    yield _("The truth was {name}: {positive} defined the positives, and {negative} the negatives.").format(
        name=_(", ").join(map(quoted, rows.roles.labels)) or _("the source of each score"),
        positive=quoted(rows.classes[1]),
        negative=_(", ").join(map(quoted, rows.negative_classes or rows.classes[:1])),
    )
    yield str(changed_message(analysis) or "")
    if rows.filtered.conditions:
        yield _("The inclusion criteria were {filter}.").format(
            filter=conditions_text(rows.filtered.conditions)
        )
    if rows.rows_left_out:
        reasons = _(", or ").join(str(one.why) for one in rows.left_out) or _("missing or unusable data")
        yield _("Rows were excluded if they had {why}; nothing was imputed.").format(why=reasons)
    for name in rows.scores:
        if (terms := rows.terms_of(name)) and terms.has_ranges:
            text = _("Values of {name} given only as a limit ({values}) counted as just beyond that limit.")
            yield text.format(
                name=analysis.title_of(name),
                values=listed(sorted(terms.numbers, key=terms.numbers.__getitem__)),
            )
    yield str(rows_differ(analysis.whole) or "")


def threshold_sentences(analysis: Analysis) -> Iterator[str]:
    """Say how and on which rows each model's threshold was chosen, and which side of it is positive."""
    chosen = analysis.chosen
    ways: dict[str, list[str]] = {}
    for name in chosen.targets:
        ways.setdefault(_way(chosen, name), []).append(analysis.title_of(name))
    for way, names in ways.items():
        text = _("The threshold for {names} was {way}.") if len(ways) > 1 else _("Thresholds were {way}.")
        yield text.format(names=_(", ").join(names), way=way)
    if _(_BY_HAND) in ways:
        yield _("A threshold set by the investigators may overstate performance, unless it was prespecified.")
    yield from _own_thresholds(analysis)
    if analysis.choices.has_sets and any(tuned_by(chosen, name) for name in chosen.targets):
        text = _("Thresholds were determined in {name} only, and applied unchanged to the other sets.")
        yield text.format(name=quoted(shown_name(analysis.sets.chosen)))
    lower = [analysis.title_of(name) for name, one in chosen.targets.items() if one.subject.lower_is_positive]
    if lower:
        yield _("For {names}, lower scores indicated a positive result.").format(names=_(", ").join(lower))


def _own_thresholds(analysis: Analysis) -> Iterator[str]:
    if (column := analysis.choices.threshold_by.column) is None:
        return
    outcomes = [one for one in map(analysis.nearest_outcome, analysis.targets) if one.segment_rule]
    if outcomes:
        text = _("Values of {column} had thresholds of their own, and all other rows had a common one.")
        yield text.format(column=quoted(column))
    if any(one.main.own and one.main.own.is_shared for one in outcomes):
        yield _(
            "They were chosen together, so that the requirement held for all rows and not for each value."
        )


def _way(analysis: Analysis, name: str) -> str:
    """A threshold that was set by hand is not called prespecified, which only its author can know."""
    point, earlier = analysis.nearest_outcome(name).main, analysis.choices.rule_chosen_on
    if earlier and point.origin == "hand":
        return _("taken from the analysis of {name}").format(name=quoted(earlier))
    goal = DEFAULT_GOAL if point.origin == "youden" else point.rule.goal
    if point.origin == "half":
        return _("fixed at 0.5")
    if point.origin == "middle":
        return _("set at the median")
    if goal is None or point.origin == "hand":
        return _(_BY_HAND)
    text = _("chosen to maximise {metric}") if goal.maximize else _("chosen to minimise {metric}")
    way = text.format(metric=_(METRICS[goal.metric].phrase))
    if not goal.requirements:
        return way
    wanted = _(" and ").join(map(wording.requirement_text, goal.requirements))
    return _("{way}, subject to {requirements}").format(way=way, requirements=wanted)


def reference_sentences(analysis: Analysis) -> Iterator[str]:
    if (reference := reference_of(analysis)) is None or not analysis.predictions.has_pairs:
        return
    yield verdict.auc_method(analysis.chosen)
    if analysis.predictions.has_own_rows:
        yield _(verdict.ON_SHARED_ROWS)
    if len(analysis.targets) > 2:
        text = _("P values of the comparisons with {name} were adjusted by Holm's method.")
        yield text.format(name=analysis.title_of(reference))


def general_methods(analysis: Analysis, is_paper: bool = False) -> Iterator[str]:
    """How the rows were used. Beside the methods of a paper, only what those do not say."""
    predictions = analysis.predictions
    if is_paper:
        yield _(_TIES)
        yield _(_AREAS)
        yield from _rescaling(analysis)
        return
    yield _("The predictions were evaluated with evalgui {version}.").format(version=__version__)
    if filtered := wording.filter_sentence(analysis.file_in_view.predictions):
        yield filtered
    if changed := changed_message(analysis):
        yield str(changed)
    if not predictions.has_labels:
        yield _(_TIES)
        return
    if analysis.whole.predictions.rows_left_out:
        yield _("Rows that could not be used were left out, and nothing was imputed.")
    if analysis.whole.predictions.weightless:
        yield _("Rows with a count or weight of zero were left out of every figure.")
    if differ := rows_differ(analysis):
        yield str(differ)
    if predictions.scores:
        if predictions.task == "multiclass":
            yield _("Each row is given the class whose score wins; a tie goes to the first class.")
        if analysis.decided:
            yield _(_TIES)
        yield _(_AREAS)
    is_tuned = any(point.is_tuned or point.origin == "capacity" for point in all_points(analysis))
    if is_tuned and not analysis.is_held_out:
        yield _(
            "Thresholds were chosen among the observed scores of these same rows, so the numbers at a "
            "threshold may be better than those on new data."
        )
    if analysis.basis.classes:
        yield _(
            "Each class is judged against the rest. The micro average pools all classes' counts, the macro "
            "average is the mean of their values, and the weighted average weighs them by support; "
            "undefined values are left out of both."
        )
    yield from _weighting(analysis)
    yield from _rescaling(analysis)


def _weighting(analysis: Analysis) -> Iterator[str]:
    predictions, choices = analysis.predictions, analysis.choices
    if count := choices.roles.count:
        yield _("Each row counts as many times as column {name} says.").format(name=quoted(count))
    if weight := choices.roles.weight:
        yield _("Rows are weighted by column {name}.").format(name=quoted(weight))
    if predictions.correction is not None:
        yield _(
            "Verification bias was corrected by the method of Begg and Greenes: each labelled row is "
            "weighted by the inverse of the share of rows with a similar score that have a label. The "
            "intervals treat these as sampling weights."
        )
    if choices.is_prevalence_confirmed and not choices.prevalence:
        yield _("The share of positives in the data was confirmed as the real prevalence.")


def _rescaling(analysis: Analysis) -> Iterator[str]:
    choices = analysis.choices
    if choices.prevalence and any(target.is_rescaled for target in analysis.whole.targets.values()):
        yield _("Counts at a threshold are rescaled to {share} positives, keeping their total.").format(
            share=percent_text(choices.prevalence)
        )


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
    yield _level(analysis)
    yield rate_method_text(analysis)
    yield _(
        "Likelihood ratios and the diagnostic odds ratio have those of the log method (Simel et al. 1991)."
        " Balanced accuracy and Youden's J combine the limits of their rates (MOVER; Zou and Donner 2008)."
    )
    if analysis.predictions.scores:
        yield from _auc_methods()
    yield from _design_methods(analysis)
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
        if choices.amount:
            yield _(
                "A share of the money has the outer limits of a bootstrap-t interval and of Wilson's, with "
                "Kish's effective sample size."
            )
        if design.is_weighted or choices.prevalence:
            yield _(
                "Where a negative outweighs a positive, the lower limit of average precision allows for"
                " negatives at the top that the file is too small to show."
            )
    elif choices.amount and analysis.predictions.has_rows:
        yield _(
            "A share of the money has the outer limits of an interval corrected for skew (Hall 1992) and of "
            "Wilson's, with Kish's effective sample size."
        )


def _level(analysis: Analysis) -> str:
    return _("Intervals are two-sided at {confidence} confidence.").format(
        confidence=percent_text(analysis.choices.uncertainty.confidence)
    )


def _auc_methods(has_test: bool = True, has_extreme: bool = True) -> Iterator[str]:
    yield _(
        "The interval of an AUC is that of DeLong et al. (1988) where the size of the smaller class times the"
        " share of wrongly ranked pairs is at least {enough}; otherwise it takes the outer limits of DeLong's"
        " interval on the logit scale and of Newcombe's interval (2006)."
    ).format(enough=ENOUGH_MISRANKED)
    if has_extreme:
        yield _("An AUC of exactly 0 or 1 has an exact binomial bound.")
    if has_test:
        yield _("Each AUC was tested against 0.5 with DeLong's standard error.")


def _design_methods(analysis: Analysis) -> Iterator[str]:
    choices, design = analysis.choices, first_target(analysis).subject.design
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


def _guarantees(analysis: Analysis) -> Iterator[str]:
    if any(point.guarantee and point.guarantee.method for point in all_points(analysis)):
        yield _(
            "A guarantee on one class's rate follows the exact order-statistic rule (Wilks 1941; Tong et al."
            " 2018); others follow Learn-then-Test (Angelopoulos et al. 2025), and several requirements share"
            " the risk equally."
        )


def _has_unseen_rows(analysis: Analysis, name: str) -> bool:
    target, parameters = analysis.targets[name], analysis.choices.parameters
    found = intervals.auc_intervals(target.subject, parameters.confidence)
    if name in analysis.decided and (outcome := analysis.outcome_of(name)):
        found |= intervals.rate_intervals(*outcome.deciding, parameters)
    return any(one.method is UNSEEN_ROWS for one in found.values())


def _thresholds(analysis: Analysis) -> Iterator[str]:
    yield from _own_thresholds(analysis)
    yield from _guarantees(analysis)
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
