"""Results as plain sentences, shared by the window and the reports."""

import math

from evalgui.analysis import number_text
from evalgui.analysis.analysis import Analysis
from evalgui.analysis.choices import Choices
from evalgui.analysis.class_set import ClassSet
from evalgui.analysis.comparison.pairs import first_target
from evalgui.analysis.estimate import Estimate, metric_estimate
from evalgui.analysis.number_text import (
    NO_GRADE,
    comparison_parts,
    count_text,
    exact_text,
    percent_text,
    score_text,
    share_text,
    threshold_text,
    value_text,
)
from evalgui.analysis.outcome import OperatingPoint, Outcome
from evalgui.analysis.quantities import meaning_of
from evalgui.analysis.subsets.applied import AppliedOutcome
from evalgui.analysis.subsets.partition import shown_name
from evalgui.analysis.target import GOAL_NEEDS_LABELS, Target
from evalgui.core.counts import CELLS, Cell
from evalgui.core.goals import Goal, NearMiss, Requirement
from evalgui.core.metrics import METRICS
from evalgui.glossary import capitalised
from evalgui.messages import GENERAL, N_, Message, _, field, listed, ngettext, paragraph, quoted, using_field
from evalgui.predictions.conditions import conditions_text
from evalgui.predictions.predictions import Predictions
from evalgui.views.sides import sides_of

CELL_NAMES: dict[Cell, str] = {
    "tp": N_("True positives"),
    "fp": N_("False positives"),
    "fn": N_("False negatives"),
    "tn": N_("True negatives"),
}
WRONG_LABELS = {"fn": N_("Missed"), "fp": N_("Wrongly flagged")}  # of a row that has several
BAND_NAMES = {"flag": N_("Flag"), "review": N_("Review"), "pass": N_("Pass")}
TASK_NAMES = {"binary": N_("Two classes"), "multiclass": N_("Multiclass"), "multilabel": N_("Multilabel")}
TARGET_NAMES = {"binary": N_("Model"), "multiclass": N_("Class"), "multilabel": N_("Label")}
_ORIGINS = {
    "half": N_("The usual start for scores between 0 and 1."),
    "youden": N_("Starts at the best Youden's J, because the scores are not probabilities."),
    "middle": N_("Starts at the middle score, because the rows do not have two classes."),
    "hard": N_("The file holds only predicted classes, so there is no threshold to move."),
    "hand": N_("Set by hand."),
}


def explanation(estimate: Estimate, outcome: Outcome) -> str:
    """A metric's meaning, its formula in symbols, and the formula with today's counts."""
    metric = METRICS[estimate.key]
    counts, parameters = outcome.counts, outcome.parameters
    if metric.setting == "amount" and counts.amounts:
        counts = counts.amounts
    symbols = metric.formula.format(beta="β", volume=_("volume"), **{cell: cell.upper() for cell in CELLS})
    if not outcome.target.ranking.has_labels:
        return "\n".join([meaning_of(metric.key), "", f"{estimate.text} {estimate.note}"]).strip()
    filled = metric.formula.format(
        beta=exact_text(parameters.beta),
        volume=count_text(parameters.volume or 0),
        **{cell: count_text(counts[cell]) for cell in CELLS},
    )
    if metric.key == "approval_rate" and counts.unlabelled[1]:
        symbols = _("(FN + TN + unlabelled rows that pass) / (labelled rows + unlabelled rows)")
        terms = counts.fn, counts.tn, counts.unlabelled[0], counts.total, counts.unlabelled[1]
        filled = "({} + {} + {}) / ({} + {})".format(*map(count_text, terms))
    lines = [meaning_of(metric.key), "", symbols, f"= {filled}", f"= {estimate.text} {estimate.note}"]
    return "\n".join(lines).strip()


def comparison_text(target: Target, threshold: float) -> str:
    """Such as `≥ 0.5`."""
    return " ".join(comparison_parts(threshold_text(threshold, target.ranking), target.ranking))


def sign(target: Target) -> str:
    return "≤" if target.subject.lower_is_positive else "≥"


def sides_text(analysis: Analysis) -> str:
    """Name both sides of the target in view: "Bad against Good", "Positives (1) against negatives (0)"."""
    positive, negative = sides_of(analysis.outcome.target.subject, analysis.choices)
    return _("{positive} against {negative}").format(positive=positive.title, negative=negative.phrase)


def rule_lead_in(analysis: Analysis) -> str:
    """The words that stand before the sign and the threshold of the target in view."""
    name = sides_of(analysis.outcome.target.subject, analysis.choices)[0].name
    return _("Flag as {name} when score").format(name=name) if name else _("Flag as positive when score")


def rule_text(target: Target, threshold: float, choices: Choices, written: str = "") -> str:
    name = sides_of(target.subject, choices)[0].name
    if not target.has_scores:
        if name is None:
            return _("Flag as positive where the file predicts it.")
        return _("Flag as {positive} where the file predicts it.").format(positive=name)
    if math.isnan(threshold) or score_text(threshold, target.ranking) == NO_GRADE:
        return _("Flag nothing.")
    if target.ranking.terms and target.ranking.turn(threshold) == -math.inf:
        return _("Flag every row.")
    template = (
        _("Flag as {positive} when {score} {sign} {threshold}.")
        if name
        else _("Flag as positive when {score} {sign} {threshold}.")
    )
    # Fewer digits that give the same counts in one set may not in another.
    text = written or (score_text if choices.has_sets else threshold_text)(threshold, target.ranking)
    comparison, value = comparison_parts(text, target.ranking)
    return template.format(
        positive=name,
        score=choices.title_of(target.name)
        if target.subject.predictions.task == "binary"
        else _("its score"),
        sign=comparison,
        threshold=value,
    )


def whole_rule_text(outcome: Outcome, choices: Choices, written: str = "") -> str:
    """The rule with each segment's own threshold, if any has one."""
    target, rule = outcome.target, outcome.segment_rule
    common = rule_text(target, outcome.threshold, choices, written)
    if rule is None:
        return common
    own = _own_texts(outcome, choices.has_sets)
    return _("Each {column} has its own threshold: {own}. For any other row: {common}").format(
        column=quoted(rule.column), own=listed(own, str), common=common
    )


def all_thresholds_text(outcome: Outcome, is_exact: bool) -> str:
    """List every segment's own threshold, and then the common one."""
    texts = _own_texts(outcome, is_exact)
    common = own_threshold_text(outcome.target, outcome.threshold, is_exact)
    return _("{own}; otherwise {common}").format(own=_(", ").join(texts), common=common)


def _own_texts(outcome: Outcome, is_exact: bool) -> list[str]:
    target, own = outcome.target, outcome.main.fixed_rule.segments
    return [f"{quoted(one.segment)} {own_threshold_text(target, one.threshold, is_exact)}" for one in own]


def own_threshold_text(target: Target, threshold: float, is_exact: bool) -> str:
    """Such as `≥ 0.5`. Fewer digits give the same counts in these rows, but may not in another set."""
    text = (score_text if is_exact else threshold_text)(threshold, target.ranking)
    return text if math.isnan(threshold) else " ".join(comparison_parts(text, target.ranking))


def current_name(outcome: Outcome) -> str:
    """What to call the threshold beside pins, each of which is one threshold for all rows."""
    return _("common threshold") if outcome.segment_rule else _("now")


def about_common(text: str, outcome: Outcome) -> str:
    """Mark a text that cannot follow the segments' own thresholds."""
    return (
        _("With the common threshold for all rows: {text}").format(text=text)
        if outcome.segment_rule
        else text
    )


def effect_sentence(outcome: Outcome, choices: Choices) -> str:
    """Say how many rows the threshold catches, and how many false alarms it raises."""
    counts, name = outcome.counts, sides_of(outcome.target.subject, choices)[0].name
    words = {key: count_text(getattr(counts, key)) for key in (*CELLS, "positives", "flagged")}
    if not outcome.target.ranking.has_labels:
        words |= {"total": count_text(counts.total), "share": share_text(outcome.value("flagged_share"))}
        text = _(
            "Flags {flagged} of {total} rows ({share}). They have no labels, so errors cannot be counted."
        )
    elif name and counts.flagged:
        text = _(
            "Catches {tp} of {positives} “{positive}” rows; false alarms are {fp} of the {flagged} flagged."
        )
    elif name:
        text = _("Flags nothing, and so misses {fn} of {positives} “{positive}” rows.")
    elif counts.flagged:
        text = _("Catches {tp} of {positives} positives; false alarms are {fp} of the {flagged} flagged.")
    else:
        text = _("Flags nothing, and so misses {fn} of {positives} positives.")
    return text.format(positive=name, **words)


def money_sentence(outcome: Outcome, choices: Choices) -> str:
    """Put the share of the money that is caught beside that of the rows. It is empty where there is none."""
    if outcome.counts.amounts is None or math.isnan(money := outcome.value("amount_recall")):
        return ""
    name = sides_of(outcome.target.subject, choices)[0].name
    text = (
        _("Catches {recall} of the “{positive}” rows, and {money} of their money.")
        if name
        else _("Catches {recall} of the positives, and {money} of their money.")
    )
    return text.format(positive=name, recall=share_text(outcome.value("recall")), money=share_text(money))


def requirement_text(requirement: Requirement) -> str:
    metric = METRICS[requirement.metric]
    if metric.key == "cost" and requirement.value < 0:
        return f"{_('profit')} {'≤' if requirement.at_least else '≥'} {exact_text(-requirement.value)}"
    limit = number_text.limit_text(metric, requirement.value)
    return f"{_(metric.phrase)} {'≥' if requirement.at_least else '≤'} {limit}"


def objective_text(key: str, maximize: bool, is_profit: bool = False) -> str:
    if key == "cost" and is_profit:
        return _("Lowest {metric}").format(metric=_("profit")) if maximize else _("Highest profit")
    template = _("Highest {metric}") if maximize else _("Lowest {metric}")
    return template.format(metric=_(METRICS[key].phrase))


def goal_text(goal: Goal, is_profit: bool = False) -> str:
    objective = objective_text(goal.metric, goal.maximize, is_profit)
    if not goal.requirements:
        return objective
    wanted = _(" and ").join(map(requirement_text, goal.requirements))
    words = {"objective": objective, "requirements": wanted}
    if goal.guaranteed:
        return _("{objective} with {requirements}, guaranteed").format(**words)
    return _("{objective} with {requirements}").format(**words)


def origin_text(point: OperatingPoint) -> str:
    """How the threshold came about."""
    if point.origin == "capacity":
        return _("Set to give {capacity} reviews a day.").format(
            capacity=count_text(point.rule.capacity or 0)
        )
    if point.rule.goal and (point.origin == "goal" or not point.is_reached):
        return _("Goal: {goal}.").format(goal=goal_text(point.rule.goal, point.is_about_profit))
    if point.origin == "hand" and point.rule.threshold is None:
        return _("Until you set it, the band contains a tenth of the rows that would pass.")
    return _(_ORIGINS[point.origin])


def rows_chosen_on(analysis: Analysis) -> Message | str:
    """A phrase for where thresholds come from, whichever segment is in view."""
    if not analysis.choices.has_sets:
        return Message("all_rows", N_("all rows in use") if analysis.choices.roles.where else N_("all rows"))
    return quoted(shown_name(analysis.sets.chosen))


def of_chosen_rows(text: Message | str) -> str:
    return _("On the rows that thresholds are chosen on: {text}").format(text=text)


def shortfall_text(point: OperatingPoint, outcome: Outcome) -> str:
    """Why a goal is out of reach and how near one can get, or which requirements a threshold fails."""
    goal = point.rule.goal
    if goal is None:
        return _("A capacity needs the number of cases a day.")
    if isinstance(outcome, AppliedOutcome):
        chosen = outcome.chosen.points[outcome.points.index(point)]
        if not chosen.is_reached or (chosen.guarantee and chosen.unmet):
            return of_chosen_rows(shortfall_text(chosen, outcome.chosen))
    if goal.needs_labels and not (point.is_reached or outcome.target.ranking.has_labels):
        return str(GOAL_NEEDS_LABELS)
    if guarantee := point.guarantee:
        if point.is_reached and guarantee.is_about(outcome.target.ranking):
            return str(guarantee.verdict(point.threshold))
        # A goal that even these rows cannot meet is explained as any other.
        if not point.is_reached and not (point.solution and point.solution.misses):
            return str(guarantee.message)
    if point.is_reached:
        return paragraph(_unmet_text(requirement, point, outcome) for requirement in point.unmet)
    if point.solution and point.solution.misses:
        nearest = (_miss_text(miss, outcome.target) for miss in point.solution.misses)
        return paragraph([_("No threshold meets the goal."), *nearest])
    metrics = [METRICS[key] for key in (*(wanted.metric for wanted in goal.requirements), goal.metric)]
    if any(metric.setting == "costs" for metric in metrics) and not outcome.target.ranking.costs:
        return _("The goal needs costs.")
    if goal.needs_amounts and not outcome.target.ranking.amounts:
        return _("A goal on money needs the column of amounts.")
    if any(metric.setting == "volume" for metric in metrics) and not outcome.parameters.volume:
        return _("The goal needs the number of cases a day.")
    if not outcome.target.ranking.has_both_classes:
        return _("No threshold meets the goal: with one class only, its metrics are undefined.")
    return _("There is no threshold at which all the requirements are met and {metric} is defined.").format(
        metric=_(metrics[-1].phrase)
    )


def _unmet_text(requirement: Requirement, point: OperatingPoint, outcome: Outcome) -> str:
    found = metric_estimate(METRICS[requirement.metric], point.counts, outcome.parameters)
    wanted = capitalised(requirement_text(requirement))
    if math.isnan(found.value):
        return paragraph([_("{requirement} cannot be checked.").format(requirement=wanted), found.note])
    return _("{requirement} is not met: it is {value}.").format(requirement=wanted, value=found.text)


def _miss_text(miss: NearMiss, target: Target) -> str:
    template = (
        _("With the other requirements met, the closest value to {requirement} is {value}, at {threshold}.")
        if miss.others_met
        else _("The closest value to {requirement} is {value}, at {threshold}.")
    )
    return template.format(
        requirement=requirement_text(miss.requirement),
        value=value_text(miss.requirement.metric, miss.value),
        threshold=threshold_text(miss.threshold, target.ranking),
    )


def columns_used(predictions: Predictions) -> Message:
    roles = predictions.roles
    by_prediction = not predictions.scores or roles.confidence_of_predicted
    predicted = predictions.score_columns[predictions.model][0] if predictions.model else roles.predicted
    apart = roles.negative_scores
    negatives = apart and (apart.source.sheet or apart.source.path.name if apart.source else apart.column)
    used = [
        (N_("truth: {names}"), not roles.negative_scores and listed(roles.labels)),
        (N_("from {names}"), roles.truth and quoted(roles.truth.source.path.name)),
        (N_("model in view: {names}"), predictions.model and quoted(predictions.model)),
        (N_("score: {names}"), listed(predictions.own_scores)),
        (N_("negatives: {names}"), negatives and quoted(negatives)),
        (N_("prediction: {names}"), by_prediction and predicted and quoted(predicted)),
        (N_("models: {names}"), roles.models_in and quoted(roles.models_in.column)),
        (N_("count: {names}"), roles.count and quoted(roles.count)),
        (N_("weight: {names}"), roles.weight and quoted(roles.weight)),
        (N_("cluster: {names}"), roles.cluster and quoted(roles.cluster)),
    ]
    parts = [Message("column", template, names=names) for template, names in used if names]
    if roles.matches_by_position:
        parts.append(Message("by_position", "matched by position"))
    return Message.joined(parts, " · ")


def field_of_rows(predictions: Predictions) -> str:
    """Where a row stands for several patients, or a patient has several rows, the rows are only rows."""
    return GENERAL if predictions.roles.count or predictions.roles.cluster else field()


def filter_sentence(predictions: Predictions) -> str:
    """Say which rows the filter keeps. It is empty where there is no filter."""
    if not predictions.filtered.conditions:
        return ""
    return _("Only the rows where {filter} are used; the filter removes {removed:,} of {total:,}.").format(
        filter=conditions_text(predictions.filtered.conditions),
        removed=predictions.filtered.removed,
        total=predictions.rows_in_file,
    )


def data_summary(analysis: Analysis) -> str:
    predictions = analysis.predictions
    if predictions.unlabelled and not predictions.has_labels:
        count = predictions.unlabelled.size
        return ngettext("{count:,} row with no label", "{count:,} rows with no label", count).format(
            count=count
        )
    count = predictions.rows_used
    of_tally = ngettext("Tally of {count:,} row", "Tally of {count:,} rows", count)
    with using_field(field_of_rows(predictions)):
        template = ngettext("{count:,} row", "{count:,} rows", count) if predictions.has_rows else of_tally
    rows = template.format(count=count)
    if predictions.task == "binary":
        subject = first_target(analysis).subject
        side = sides_of(subject, analysis.choices)[0]
        positives = quoted(side.name) if side.name else side.phrase
        return f"{rows} · {share_text(analysis.basis.prevalence)} {positives}"
    template = _("{count:,} classes") if predictions.task == "multiclass" else _("{count:,} labels")
    return f"{rows} · {_(TASK_NAMES[predictions.task])} · {template.format(count=len(predictions.classes))}"


def review_text(outcome: Outcome) -> str:
    assert outcome.review is not None
    ranking = outcome.target.ranking
    comparison, value = comparison_parts(threshold_text(outcome.review.threshold, ranking), ranking)
    return _("Review the other rows with a score {sign} {threshold}.").format(
        sign=comparison, threshold=value
    )


def coverage_sentence(classes: ClassSet, min_confidence: float | None) -> str:
    figures = classes.coverage(min_confidence)
    return _("The model answers {coverage} of the rows, and is right on {accuracy} of those.").format(
        coverage=share_text(figures["coverage"]), accuracy=share_text(figures["accuracy"])
    )


def counts_caveat(analysis: Analysis) -> str:
    """Say how the counts differ from plain numbers of rows; empty where they do not."""
    choices, subject = analysis.choices, analysis.outcome.target.subject
    if (found := analysis.verification(subject.name)) and found.gap:
        return _("labelled rows only")
    if subject.predictions.correction is not None and not analysis.outcome.target.is_rescaled:
        return _("corrected for missing labels")
    if choices.prevalence and analysis.outcome.target.is_rescaled:
        return _("rescaled to {share} positives").format(share=percent_text(choices.prevalence))
    if choices.roles.weight:
        return _("weighted by {name}").format(name=choices.roles.weight)
    return _("counted by {name}").format(name=choices.roles.count) if choices.roles.count else ""
