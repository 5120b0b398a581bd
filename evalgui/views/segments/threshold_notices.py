"""What must be said about a threshold for each segment: who falls back, and what cannot follow."""

from collections.abc import Iterator

from evalgui.analysis.analysis import Analysis
from evalgui.analysis.outcome import OwnThresholds
from evalgui.analysis.segment_rule import values_of
from evalgui.analysis.subsets.own_thresholds import has_budget
from evalgui.analysis.subsets.smallness import FEW_OF_A_CLASS
from evalgui.analysis.target import Target
from evalgui.messages import N_, Message, listed, quoted
from evalgui.predictions.segments.grouping import MISSING_NAME, count_codes
from evalgui.tables.values import class_key

_WHY = {
    "small": N_("Too small for a threshold of their own, with under {least} cases of a class: {names}."),
    "unreachable": N_("The goal is out of reach in {names}."),
    "unseen": N_("Not among the labelled rows that thresholds are chosen on: {names}."),
    "unset": N_("No threshold is set for {names}."),
    "blank": N_("Some rows have no value in {column}."),
}
LEGAL_CAUTION = Message(
    "segment_thresholds",
    "Separate thresholds by a protected attribute, such as sex or race, may be unlawful.",
)


def segments_in_file(target: Target, column: str) -> list[str]:
    """The values in the target's file, in any set and with or without a label."""

    def find() -> list[str]:
        segments = values_of(target.subject.predictions, column)
        sizes = count_codes(segments.codes, len(segments.names) + 1)
        return [name for name, size in zip(segments.names, sizes, strict=False) if size]

    return target.subject.memo(("segments_in_file", column), find)


def fallbacks_of(own: OwnThresholds, target: Target) -> dict[str, str]:
    """The segments of the target's file that take the common threshold, each with the key of its reason."""
    taken = {class_key(one.segment) for one in own.rule.thresholds}
    known = {class_key(name): why for name, why in own.fallbacks.items()}
    other = "unseen" if own.goal else "unset"
    return {
        name: "blank" if name == MISSING_NAME else known.get(class_key(name), other)
        for name in segments_in_file(target, own.rule.column)
        if name == MISSING_NAME or class_key(name) not in taken
    }


def fallback_notices(own: OwnThresholds, target: Target) -> Iterator[Message]:
    found, template = fallbacks_of(own, target), N_("{reason} These rows take the common threshold.")
    if "small" in found.values() and values_of(target.subject.predictions, own.rule.column).groupings[1:]:
        text = N_(
            "Each number or date in {column} is a segment by itself. For a threshold for each range or "
            "period, add a column that names them."
        )
        yield Message("common_fallback", text, column=quoted(own.rule.column))
    for why, text in _WHY.items():
        if names := [name for name in found if found[name] == why]:
            reason = Message(
                why, text, names=listed(names), least=FEW_OF_A_CLASS, column=quoted(own.rule.column)
            )
            yield Message("common_fallback", template, reason=reason)


def threshold_by_notices(analysis: Analysis, name: str) -> list[Message]:
    """A drag asks for these at each step, so they are kept."""
    outcome = analysis.nearest_outcome(name)
    if (own := outcome.main.own) is None:
        return []
    asked = (
        "threshold_by_notices",
        own.rule,
        own.goal,
        outcome.main.origin,
        analysis.choices.threshold_by,
        analysis.title_of(name),
    )
    return outcome.target.memo(asked, lambda: list(_notices(analysis, name, own)))


def _notices(analysis: Analysis, name: str, own: OwnThresholds) -> Iterator[Message]:
    column, found = quoted(own.rule.column), list[Message]()
    if own.rule.thresholds:
        template = N_(
            "The matrix and its figures follow the thresholds by {column}. The slider, curves, bands and "
            "pins are about one common threshold. {caution}"
        )
        yield Message("segment_thresholds", template, column=column, caution=LEGAL_CAUTION)
    if own.rule.thresholds or own.goal:
        found += fallback_notices(own, analysis.targets[name])
    else:
        template = N_("No {column} has a threshold of its own; choose a goal, or set one by hand.")
        if analysis.choices.decision_for(name).rule.threshold is not None:
            template = N_("The threshold set by hand is used for every {column}; a goal gives each its own.")
        found.append(Message("common_fallback", template, column=column))
    if (
        own.goal
        and own.goal.requirements
        and analysis.choices.threshold_by.shares_budget
        and not has_budget(own.goal)
    ):
        template = N_(
            "This goal has no budget to share, so each segment meets it alone. Sharing needs one limit that "
            "adds up, such as on flags or false alarms, and an aim such as recall or cost."
        )
        found.append(Message("budget_not_shared", template))
    present = set(map(class_key, segments_in_file(analysis.chosen_for(name).targets[name], own.rule.column)))
    absent = [one.segment for one in own.rule.thresholds if class_key(one.segment) not in present]
    if absent and not analysis.choices.rule_chosen_on:  # a day's new rows need not have every segment
        template = N_("Column {column} has no value {names}, so that threshold decides no row here.")
        found.append(Message("segment_not_found", template, column=column, names=listed(absent)))
    for message in found:
        is_alone, title = len(analysis.targets) == 1, analysis.title_of(name)
        yield message if is_alone else Message(message.code, "{name}: {text}", name=title, text=message)
