"""Then against now: the thresholds that a project approved, on the data as it is today."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

from evalgui.analysis.analysis import Analysis
from evalgui.analysis.approval import Approval, Approved, Figures
from evalgui.analysis.choice_parts.threshold_by import ThresholdBy
from evalgui.analysis.choices import Choices, Decision, Rule
from evalgui.analysis.class_comparison.models import analysis_of
from evalgui.analysis.outcome import Outcome
from evalgui.analysis.quantities import AREAS
from evalgui.analysis.subsets.own_thresholds import outcome_for
from evalgui.core.counts import CELLS
from evalgui.messages import InputError, quoted
from evalgui.progress import Progress, in_stages, unwatched
from evalgui.tables.values import class_key

_METRICS = ("recall", "amount_recall", "precision", "specificity", "f1", "flagged_share", "cost")


class Move(NamedTuple):
    """A threshold that nobody set by hand, and that is no longer the approved one."""

    name: str
    is_review: bool
    then: float | None  # None where the goal is out of reach
    now: float | None
    segment: str | None = None
    rival: str | None = None  # its model of many classes or labels, if that is not the one in view


class ThenAndNow(NamedTuple):
    then: Approved
    kept: Approved | None  # the approved thresholds on today's rows
    by_goal: Approved | None  # where the goals put them on today's rows


def with_thresholds(analysis: Analysis) -> list[str]:
    """The targets that are judged at a threshold on their scores."""
    return [name for name in analysis.decided if analysis.targets[name].has_scores]


def rows_of(analysis: Analysis) -> Approval:
    """Name the rows that thresholds are chosen on."""
    choices, where = analysis.choices, analysis.chosen.predictions.filtered.conditions
    file = analysis.first_file.table.name
    return Approval(file, choices.sets.chosen, tuple(map(str, where)), choices.prevalence)


def approval_of(analysis: Analysis) -> Approval:
    """Record the thresholds, and their figures on the rows that they are chosen on."""

    def targets(model: Analysis) -> dict[str, Approved]:
        chosen = model.chosen
        found = {name: _approved(chosen, chosen.nearest_outcome(name)) for name in with_thresholds(chosen)}
        by = chosen.choices.threshold_by.column
        return {name: _with_other_sets(chosen, name, one, by) for name, one in found.items()}

    equation = analysis.chosen.predictions.equation
    return replace(
        rows_of(analysis),
        targets=targets(analysis),
        rivals={name: targets(analysis_of(analysis, name)) for name in analysis.predictions.rivals},
        equation=equation.numbers if equation else (),
        threshold_by=analysis.choices.threshold_by.column,
    )


def _figures(analysis: Analysis, outcome: Outcome, areas: Iterable[str] = ()) -> Figures:
    target = outcome.target
    figures: dict[str, float] = {"rows": target.subject.predictions.rows_used}
    figures |= {key: getattr(target.areas, key) for key in areas}
    if outcome.main.is_reached:
        offered = {metric.key for metric in analysis.choices.metrics}
        figures |= {cell: outcome.counts[cell] for cell in CELLS if target.ranking.has_labels}
        in_goal = outcome.main.rule.goal.metrics if outcome.main.rule.goal else ()
        figures |= {key: outcome.value(key) for key in (*_METRICS, *in_goal) if key in offered}
        if outcome.counts.unlabelled[1] or not target.ranking.has_labels:
            figures["decided"] = outcome.counts.total + outcome.counts.unlabelled[1]
            figures["approval_rate"] = outcome.value("approval_rate")
    return {key: float(value) if math.isfinite(value) else None for key, value in figures.items()}


def _approved(analysis: Analysis, outcome: Outcome) -> Approved:
    main, review = (
        float(point.threshold) if point and point.is_reached else None
        for point in (outcome.main, outcome.review)
    )
    segments = outcome.segment_rule.thresholds if outcome.segment_rule else ()
    return Approved(main, review, _figures(analysis, outcome, AREAS), segments)


def _with_other_sets(
    chosen: Analysis, name: str, one: Approved, by: str | None, progress: Progress = unwatched
) -> Approved:
    """Add what these thresholds come to in the file's other sets. `by` is the column of their segments."""
    choices, found = chosen.choices, {}
    if one.threshold is None or choices.sets.column is None:
        return one
    decision, sets = _kept(_freed(choices.decision_for(name)), one, over_typed=True), chosen.sets
    others = [each for each in sets.names if each not in (sets.chosen, sets.second)]
    for other, step in in_stages(others, progress):
        if target := sets.basis_of(other, step).targets.get(name):
            found[other] = _figures(
                chosen, outcome_for(target, decision, choices.parameters, ThresholdBy(by))
            )
    return replace(one, other_sets=found)


def _approved_targets(analysis: Analysis) -> dict[str, Approved]:
    approval, present = analysis.choices.approval, set(with_thresholds(analysis.chosen))
    return {name: one for name, one in approval.targets.items() if name in present} if approval else {}


def is_kept(analysis: Analysis, name: str) -> bool:
    """Whether a target is held at the thresholds that were approved on earlier data."""
    approval, rule = analysis.choices.approval, analysis.choices.decision_for(name).rule
    if approval is None:
        return False
    then = (approval.targets if approval.is_of_earlier_data else approval.lent).get(name)
    if then is None or rule.threshold is None:
        return False
    own, approved = ({class_key(one.segment): one.threshold for one in at.segments} for at in (rule, then))
    return rule.threshold == then.threshold and own == approved


def moves(analysis: Analysis) -> list[Move]:
    return [*_moves(analysis), *_rivals_moves(analysis)] if analysis.choices.approval else []


def _rivals_moves(analysis: Analysis) -> list[Move]:
    """The first call is slow. It is kept with the basis, since a drag moves no other model's threshold."""

    def find() -> list[Move]:
        rivals = analysis.predictions.rivals
        return [one._replace(rival=name) for name in rivals for one in _moves(analysis_of(analysis, name))]

    choices = analysis.choices
    if not (choices.approval and choices.approval.rivals):
        return []
    return analysis.basis.memo(repr((choices.rival_rules, choices.approval.rivals)), find)


def _moves(analysis: Analysis) -> Iterator[Move]:
    for name, approved in _approved_targets(analysis).items():
        outcome = analysis.chosen.nearest_outcome(name)
        for point, then in zip(outcome.points, (approved.threshold, approved.review), strict=False):
            now, is_review = float(point.threshold) if point.is_reached else None, point is outcome.review
            # Their texts are compared, since "flag nothing" is a NaN.
            if point.rule.threshold is None and str(now) != str(then) and not (is_review and then is None):
                yield Move(name, is_review, then, now)
        if outcome.main.rule.threshold is None and outcome.main.is_reached and approved.threshold is not None:
            yield from _segment_moves(name, approved, outcome)


def _segment_moves(name: str, approved: Approved, outcome: Outcome) -> Iterator[Move]:
    """A segment with no threshold of its own, then or now, is at the common one."""
    both = approved.segments, outcome.main.fixed_rule.segments
    before, after = ({class_key(one.segment): one.threshold for one in side} for side in both)
    typed = {class_key(one.segment) for one in outcome.main.rule.segments}
    for key, segment in {class_key(one.segment): one.segment for side in both for one in side}.items():
        then, now = before.get(key, approved.threshold), float(after.get(key, outcome.threshold))
        if key not in typed and str(then) != str(now):
            yield Move(name, False, then, now, segment)


def open_moves(analysis: Analysis) -> list[Move]:
    """The moves that new data has caused, and that the user has neither taken back nor accepted."""
    approval = analysis.choices.approval
    is_open = approval and approval.is_of_earlier_data and not analysis.choices.accepts_move
    return moves(analysis) if is_open else []


def then_and_now(analysis: Analysis, only: str | None = None) -> dict[str, ThenAndNow]:
    """It is empty unless the data has changed or a threshold has moved."""
    approval, chosen = analysis.choices.approval, analysis.chosen
    if not (approval and (approval.is_of_earlier_data or moves(analysis))):
        return {}

    def judged(name: str, decision: Decision, by: ThresholdBy = chosen.choices.threshold_by) -> Approved:
        return _approved(chosen, outcome_for(chosen.targets[name], decision, chosen.choices.parameters, by))

    found = {}
    for name, then in _approved_targets(analysis).items():
        if only not in (None, name):
            continue
        freed = _freed(analysis.choices.decision_for(name))
        kept = (
            None
            if then.threshold is None
            else judged(name, _kept(freed, then, over_typed=True), ThresholdBy(approval.threshold_by))
        )
        can_move = any(rule and rule.threshold is None for rule in (freed.rule, freed.review))
        found[name] = ThenAndNow(then, kept, judged(name, freed) if can_move else None)
    return found


def in_all_sets(
    analysis: Analysis, only: str | None = None, progress: Progress = unwatched
) -> dict[str, ThenAndNow]:
    """`then_and_now`, with the other sets that the project recorded. It is too slow for a drag."""
    approval, chosen, found = analysis.choices.approval, analysis.chosen, then_and_now(analysis, only)
    for name, step in in_stages([name for name, one in found.items() if one.then.other_sets], progress):
        assert approval is not None
        then, kept, moved = found[name]
        kept = kept and _with_other_sets(chosen, name, kept, approval.threshold_by, step)
        moved = moved and _with_other_sets(chosen, name, moved, chosen.choices.threshold_by.column)
        found[name] = ThenAndNow(then, kept, moved)
    return found


def _kept(decision: Decision, approved: Approved, over_typed: bool) -> Decision:
    def kept(rule: Rule, threshold: float | None) -> Rule:
        stays = threshold is None or (rule.threshold is not None and not over_typed)
        return rule if stays else replace(rule, threshold=threshold, typed=None)

    review = decision.review and kept(decision.review, approved.review)
    if (rule := kept(decision.rule, approved.threshold)) is not decision.rule:
        own = (*approved.segments, *(() if over_typed else rule.segments))
        rule = replace(rule, segments=tuple({class_key(one.segment): one for one in own}.values()))
    return replace(decision, rule=rule, review=review)


def _freed(decision: Decision) -> Decision:
    def freed(rule: Rule) -> Rule:
        if rule.threshold is None or not (rule.goal or rule.capacity):
            return rule
        return replace(rule, threshold=None, typed=None, segments=())

    return replace(decision, rule=freed(decision.rule), review=decision.review and freed(decision.review))


def keeping(choices: Choices, over_typed: bool = False) -> Choices:
    """Use the approved thresholds. The goals stay, and are only checked. Locked thresholds stay too."""
    rivals = {name: _keeping(choices.showing(name), over_typed).rules for name in choices.rival_rules}
    return replace(_keeping(choices, over_typed), rival_rules=rivals)


def _keeping(choices: Choices, over_typed: bool) -> Choices:
    if choices.approval and (column := choices.approval.threshold_by):
        choices = choices.with_threshold_by(replace(choices.threshold_by, column=column))
    decisions = dict(choices.decisions)
    for name, approved in choices.approval.targets.items() if choices.approval else ():
        decision = choices.decision_for(name)
        if not decision.is_locked and (kept := _kept(decision, approved, over_typed)) != decision:
            decisions[name] = kept
    return replace(with_approved_equation(choices), decisions=decisions, accepts_move=False)


def with_approved_equation(choices: Choices) -> Choices:
    """Score the rows by the combined model that was approved, and do not fit it again."""
    if not (choices.approval and choices.approval.equation and choices.combining.is_on):
        return choices
    return replace(choices, combining=replace(choices.combining, kept=choices.approval.equation))


def moving(choices: Choices) -> Choices:
    """Let the goals set every threshold that is not locked, and accept where they put it."""
    return choices.with_each_model(_moving)


def _moving(choices: Choices) -> Choices:
    decisions = {name: one if one.is_locked else _freed(one) for name, one in choices.decisions.items()}
    return replace(choices, for_all=_freed(choices.for_all), decisions=decisions, accepts_move=True)


def check_all_are_kept(analysis: Analysis, option: str | None = None) -> None:
    """Refuse a threshold that would be found on today's rows, where the project's own was asked for."""
    approved = _approved_targets(analysis)
    for name in with_thresholds(analysis.chosen):
        if all(point.rule.threshold is not None for point in analysis.nearest_outcome(name).points):
            continue
        if name in approved:
            raise InputError(
                "no_rule",
                "No threshold meets the project's goal for {name}, so it has no rule to apply.",
                option=option,
                name=quoted(name),
            )
        raise InputError(
            "no_saved_threshold",
            "The project has no threshold for {name} as it is read now; set one by hand.",
            option="--threshold",
            name=quoted(name),
        )
