"""Ratios against a reference group as people read them: findings, a table and plots."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from evalgui.analysis.analysis import Analysis
from evalgui.analysis.number_text import percent_text, share_text
from evalgui.analysis.quantities import name_of
from evalgui.analysis.segments.ratios import (
    FOUR_FIFTHS,
    RATIO_OF,
    RatioGroup,
    Ratios,
    ratios_to_largest,
    reference_ratios,
)
from evalgui.analysis.segments.results import partition_of
from evalgui.messages import N_, InputError, Message, _, listed, quoted
from evalgui.progress import Progress
from evalgui.views.grid import Entry, Grid, interval_entry, value_entry
from evalgui.views.plot import Series
from evalgui.views.segments.segment_plots import MOST_DOTS, Chart, dot_chart
from evalgui.views.segments.threshold_notices import LEGAL_CAUTION

NO_LEGAL_VERDICT = Message(
    "no_legal_verdict", "A ratio is no legal verdict, and four fifths is only a rule of thumb."
)
_MOST_TOLD = 2  # segments for each rate; further ones are only named
_LEAST_GAP = 0.01  # in the share passed, to be told unasked: with millions of rows every gap is certain


@dataclass(frozen=True, eq=False)
class RatiosView:
    """What the window shows. Where there are no ratios, the notes say why."""

    notes: Sequence[object]
    reference: str | None = None
    findings: Sequence[Message] = ()
    grid: Grid = field(default_factory=lambda: Grid([], []))
    charts: Sequence[Chart] = ()
    groups: Sequence[RatioGroup] = ()


def ratios_view(analysis: Analysis, name: str, progress: Progress) -> RatiosView:
    """Until a reference is chosen, the largest segment is it."""
    split = analysis.choices.split
    find = reference_ratios if split and split.reference is not None else ratios_to_largest
    try:
        ratios = find(analysis, name, progress)
    except InputError as problem:
        return RatiosView([problem], findings=[problem.message])
    if ratios is None:
        text = _("No threshold meets the goal, so there are no figures at a threshold.")
        return RatiosView([text], split.reference if split else None)
    findings = list(ratio_findings(ratios))
    notes = [*ratio_notes(ratios), *findings, ratio_method(ratios)]
    told = [*findings, NO_LEGAL_VERDICT] if findings else []
    groups = [ratios.reference, *ratios.others]
    return RatiosView(notes, ratios.reference.name, told, ratio_table(ratios), ratio_charts(ratios), groups)


def unasked_findings(analysis: Analysis, name: str) -> list[Message]:
    """Where no reference is chosen, tell a gap to the largest segment in the share passed all the same."""
    split, segments = analysis.choices.split, partition_of(analysis.whole).segments
    if split is None or split.reference is not None or segments.times or segments.shared:
        return []
    if not 1 < len(segments.names) <= MOST_DOTS or (ratios := ratios_to_largest(analysis, name)) is None:
        return []
    usual = ratios.reference.value("approval_rate")
    apart = [one for one in ratios.others if abs(one.value("approval_rate") - usual) >= _LEAST_GAP]
    return list(ratio_findings(replace(ratios, others=apart, rates=["approval_rate"])))


def ratio_findings(ratios: Ratios) -> Iterator[Message]:
    """Tell the ratios that are beyond chance, with those furthest from 1 first."""
    for key in ratios.rates:
        differing = [group for group in ratios.others if key in group.beyond_chance]
        differing.sort(key=lambda group: _nearness(group.value(RATIO_OF[key])))
        for group in differing[:_MOST_TOLD]:
            yield _finding(group, ratios.reference, key)
        if further := differing[_MOST_TOLD:]:
            names = listed(group.title for group in further)
            template = N_("{figure} also differs beyond chance in {names}.")
            yield Message("more_ratios_differ", template, figure=name_of(key), names=names)


def _nearness(ratio: float) -> float:
    return min(ratio, 1 / ratio) if ratio > 0 else 0.0


def _finding(group: RatioGroup, reference: RatioGroup, key: str) -> Message:
    ratio = group.estimate(RATIO_OF[key])
    words = {"figure": name_of(key), "name": quoted(group.title), "reference": quoted(reference.title)}
    words |= {"value": share_text(group.value(key)), "usual": share_text(reference.value(key))}
    if math.isnan(ratio.value):
        template = N_(
            "{figure} is {value} in {name}, against {usual} in {reference}, which is beyond chance."
        )
        return Message("ratio_differs", template, **words)
    template = N_(
        "{figure} is {value} in {name}, against {usual} in {reference}: a ratio of {ratio}, which is beyond "
        "chance."
    )
    return Message("ratio_differs", template, **words, ratio=ratio.text_with_interval)


def ratio_notes(ratios: Ratios) -> list[Message]:
    """What to know when reading the ratios. The findings go before these."""
    notes = [NO_LEGAL_VERDICT, LEGAL_CAUTION]
    if not ratios.others:
        notes.insert(0, Message("only_reference", "The reference group is the only segment here."))
    elif not any(group.beyond_chance for group in ratios.others):
        template = N_("No ratio is beyond chance, given how many are tested; a gap may still exist.")
        notes.insert(0, Message("no_ratio_differs", template))
    if ratios.unlabelled:
        template = N_("The share passed includes the rows with no label ({count:,}).")
        notes.append(Message("unlabelled_in_ratio", template, count=ratios.unlabelled))
    return notes


def ratio_method(ratios: Ratios) -> str:
    return _(
        "A ratio is a segment's rate divided by that of the reference group. Its {confidence} interval "
        "combines the limits of the two rates (MOVER-R), and allows for weights and for clusters, also those "
        "that lie in both groups. A ratio is beyond chance if its interval from exact limits excludes 1 "
        "after a Bonferroni adjustment: for the number of segments in the share passed, and for all the "
        "ratios in the error rates."
    ).format(confidence=percent_text(ratios.confidence))


def _reading(group: RatioGroup, key: str) -> str:
    ratio = group.value(RATIO_OF[key])
    words = [_("beyond chance")] if key in group.beyond_chance else []
    if ratio < FOUR_FIFTHS - 1e-12:
        words.append(_("under 4/5"))
    elif ratio > 1 / FOUR_FIFTHS + 1e-12:
        words.append(_("over 5/4"))
    return _(", ").join(words)


def ratio_table(ratios: Ratios, groups: Sequence[RatioGroup] | None = None) -> Grid:
    """One line for each rate and segment. `groups` may be only some of the segments."""
    rows = []
    for key in ratios.rates:
        for group in ratios.others if groups is None else groups:
            ratio = group.estimate(RATIO_OF[key])
            rates = (value_entry(one.estimate(key)) for one in (group, ratios.reference))
            row = [Entry(name_of(key)), Entry(group.title), *rates, value_entry(ratio), interval_entry(ratio)]
            rows.append([*row, Entry(_reading(group, key))])
    in_reference = _("In {name}").format(name=quoted(ratios.reference.title))
    return Grid(
        [_("Figure"), ratios.column, _("Rate"), in_reference, _("Ratio"), _("Interval"), _("Finding")], rows
    )


def brief_ratio_table(ratios: Ratios, groups: Sequence[RatioGroup]) -> Grid:
    """One line for each segment, with its ratios side by side."""

    def entry(group: RatioGroup, key: str) -> Entry:
        ratio = group.estimate(RATIO_OF[key])
        text = _(", ").join(filter(None, [ratio.text_with_interval, _reading(group, key)]))
        return Entry(text, None, ratio.note, ratio.doubt is not None)

    first = _("{first} against {second}").format(first=ratios.column, second=quoted(ratios.reference.title))
    rows = [[Entry(group.title), *(entry(group, key) for key in ratios.rates)] for group in groups]
    return Grid([first, *map(name_of, ratios.rates)], rows)


def ratio_charts(ratios: Ratios) -> list[Chart]:
    """Plot each ratio, with the reference at 1 and the four-fifths line on either side of it."""
    return [_chart(ratios, key) for key in ratios.rates] if ratios.others else []


def _chart(ratios: Ratios, key: str) -> Chart:
    chart = dot_chart(ratios.column, ratios.others, RATIO_OF[key], None, math.nan)
    plot, is_upright = chart.plot, chart.is_upright
    across, along = (plot.x, plot.y) if is_upright else (plot.y, plot.x)
    lines = []
    for levels, line in (
        ([1.0], Series(np.empty(0), np.empty(0), "ink", "thin", ratios.reference.title)),
        (
            [FOUR_FIFTHS, 1 / FOUR_FIFTHS],
            Series(np.empty(0), np.empty(0), "review", "dashed", _("4/5 and 5/4")),
        ),
    ):
        at, values = np.tile([*across.span, np.nan], len(levels)), np.repeat(levels, 3)
        lines.append(replace(line, x=at, y=values) if is_upright else replace(line, x=values, y=at))
    along = replace(along, span=(max(min(along.span[0], 0.7), 0.0), max(along.span[1], 1.35)))
    x, y = (across, along) if is_upright else (along, across)
    dots = (replace(one, name="", meaning=one.name) if one.style == "dots" else one for one in plot.series)
    return replace(chart, plot=replace(plot, x=x, y=y, series=[*lines, *dots]), keys=[RATIO_OF[key], key])
