"""A threshold for each segment as two tables: the thresholds, and what they gain over a common one."""

from typing import NamedTuple

from evalgui.analysis.analysis import Analysis
from evalgui.analysis.choices import Choices
from evalgui.analysis.estimate import metric_estimate
from evalgui.analysis.number_text import UNDEFINED, value_text
from evalgui.analysis.outcome import Outcome, OwnThresholds
from evalgui.analysis.projects.refresh import is_kept
from evalgui.analysis.segment_rule import values_of
from evalgui.analysis.segments.segment_cells import count_segments, with_unlabelled
from evalgui.analysis.segments.threshold_gain import RuleGain, gains_of
from evalgui.analysis.subsets.partition import shown_name
from evalgui.core.counts import Counts
from evalgui.core.metrics import METRICS
from evalgui.messages import N_, _, quoted
from evalgui.progress import Progress, stage, unwatched
from evalgui.tables.values import class_key
from evalgui.views.grid import Entry, Grid, count_entry
from evalgui.views.segments.threshold_notices import (
    LEGAL_CAUTION,
    fallback_notices,
    fallbacks_of,
    segments_in_file,
)
from evalgui.views.threshold_tables import column_entry, column_name
from evalgui.views.wording import own_threshold_text, shortfall_text

_MOST_FALLBACKS = 100  # that are listed, the largest first
_SET_BY = {
    "hand": N_("by hand"),
    "approved": N_("the project"),
    "goal": N_("its own goal"),
    "budget": N_("shared budget"),
    "small": N_("common: too small"),
    "unreachable": N_("common: out of reach"),
    "unseen": N_("common: unseen"),
    "unset": N_("common"),
    "blank": N_("common"),
}


class ThresholdsView(NamedTuple):
    segments: list[str]  # of each row of `thresholds`
    thresholds: Grid
    gains: Grid
    notes: list[str]


def thresholds_view(analysis: Analysis, name: str, progress: Progress = unwatched) -> ThresholdsView:
    """The segments' figures are those of the whole set in view."""
    outcome = analysis.whole.nearest_outcome(name)
    if (own := outcome.main.own) is None:
        return ThresholdsView([], Grid([], []), Grid([], []), [shortfall_text(outcome.main, outcome)])
    typed = "approved" if is_kept(analysis, name) else "hand"
    segments, thresholds = _threshold_table(outcome, own, analysis.choices, typed, stage(progress, 0, 0.2))
    gains = gains_of(analysis.whole, name, stage(progress, 0.2, 1))
    notes = [str(LEGAL_CAUTION), *_about_the_gains(gains), *_about_the_search(own)]
    targets = [outcome.target]
    if analysis.choices.second_file:
        targets += filter(None, [analysis.sets.second_file().basis.targets.get(name)])
    notes += dict.fromkeys(str(one) for target in targets for one in fallback_notices(own, target))
    return ThresholdsView(segments, thresholds, _gain_table(outcome, gains, analysis.choices), notes)


def _keys(outcome: Outcome, *left_out: str) -> list[str]:
    """The goal's own figures come first."""
    goal = outcome.main.rule.goal or (outcome.main.own and outcome.main.own.goal)
    money = () if outcome.target.amounts is None else ("amount_recall",)
    keys = [*(goal.metrics if goal else ()), "recall", *money, "fpr", "flagged_share"]
    return [key for key in dict.fromkeys(keys) if key not in left_out]


def _figures(counts: Counts, keys: list[str], outcome: Outcome, choices: Choices) -> list[Entry]:
    return [column_entry(metric_estimate(METRICS[key], counts, outcome.parameters), choices) for key in keys]


def _threshold_table(
    outcome: Outcome, own: OwnThresholds, choices: Choices, if_typed: str, progress: Progress
) -> tuple[list[str], Grid]:
    target, rows = outcome.target, outcome.target.subject.predictions
    segments, keys = values_of(rows, own.rule.column), _keys(outcome, "flagged_per_day") if rows.size else []
    counted = count_segments(*outcome.deciding, segments.of(rows), len(segments.names), progress)
    counted = with_unlabelled(counted, *outcome.deciding, segments) if target.ranking.beside else counted
    counts = {name: cells.counts for name, cells in zip(segments.names, counted, strict=True)}
    thresholds = {segments.names[code]: at for code, at in own.rule.by_code(segments).items()}
    typed, reasons = {class_key(one.segment) for one in outcome.main.rule.segments}, fallbacks_of(own, target)
    largest = set(sorted(reasons, key=lambda name: -counts[name].total)[:_MOST_FALLBACKS])
    names = [
        name for name in segments_in_file(target, own.rule.column) if name in thresholds or name in largest
    ]
    lines = []
    for name in names:
        why = reasons.get(
            name, if_typed if class_key(name) in typed else "budget" if own.is_shared else "goal"
        )
        threshold = own_threshold_text(target, thresholds.get(name, outcome.threshold), choices.has_sets)
        total = counts[name].total
        line = [Entry(shown_name(name)), Entry(threshold), Entry(_(_SET_BY[why]))]
        figures = (
            _figures(counts[name], keys, outcome, choices)
            if total
            else [Entry(UNDEFINED, float("nan"))] * len(keys)
        )
        lines.append([*line, count_entry(total), *figures] if keys else line)
    headers = [own.rule.column, _("Threshold"), _("Set by"), *([_("Total")] if keys else [])]
    return names, Grid(
        [*headers, *(column_name(key, choices) for key in keys)], lines, _("Each segment's threshold")
    )


def _gain_table(outcome: Outcome, gains: list[RuleGain], choices: Choices) -> Grid:
    keys, lines = _keys(outcome), []
    for gain in sorted(gains, key=lambda one: one.judged_on == "chosen"):  # the fair figures come first
        rows = _("These rows") if gain.set_name is None else quoted(shown_name(gain.set_name))
        if gain.judged_on == "cross_validated":
            rows = _("Cross-validated")
        elif gain.judged_on == "chosen" and gain.set_name is not None:
            rows = _("{name} (chosen on)").format(name=rows)
        for rule, counts in ((_("One common"), gain.common), (_("For each segment"), gain.own)):
            lines.append([Entry(rows), Entry(rule), *_figures(counts, keys, outcome, choices)])
    headers = [_("Judged on"), _("Threshold"), *(column_name(key, choices) for key in keys)]
    return Grid(headers, lines, _("Against one common threshold"))


def _about_the_gains(gains: list[RuleGain]) -> list[str]:
    if not gains:
        return []
    if len(gains) == 1:
        text = _("Thresholds that were picked by looking at these rows do worse on others; try another set.")
    elif gains[1].judged_on == "set":
        text = _("Go by the other sets, since more thresholds always look better where they are chosen.")
    else:
        text = _("Go by the cross-validated lines: there, no row helped to choose its own threshold.")
    return [text, _("A small difference may be chance.")]


def _about_the_search(own: OwnThresholds) -> list[str]:
    if not (own.is_shared and own.goal and own.free) or "unreachable" in own.fallbacks.values():
        return []
    if not own.gap:
        return [_("On the rows that it is chosen on, no other sharing of the budget does better.")]
    text = _(
        "The search was cut short: the best sharing of the budget may be better in {metric} by up to {gap}."
    )
    key = own.goal.metric
    gap = value_text(key, own.gap) if own.gap >= 0.01 else f"{own.gap:.2g}"
    return [text.format(metric=_(METRICS[key].phrase), gap=gap)]
