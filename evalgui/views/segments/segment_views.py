"""All that the tab and a report show of the segments, for one target or all classes."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from evalgui.analysis.analysis import Analysis
from evalgui.analysis.lazy import lazy
from evalgui.analysis.overview import Overview
from evalgui.analysis.quantities import AREAS, SEPARATION
from evalgui.analysis.segments.class_summaries import segment_summaries, summary_of
from evalgui.analysis.segments.group_tests import pair_tests
from evalgui.analysis.segments.judged_subset import JudgedSubset
from evalgui.analysis.segments.results import SegmentResults, partition_of, segment_results
from evalgui.core.metrics import METRICS
from evalgui.messages import N_, Message
from evalgui.predictions.segments.grouping import MISSING_NAME, Segments, SharedClass
from evalgui.progress import Progress, unwatched
from evalgui.tables.values import class_key
from evalgui.views.grid import Grid, with_limits_apart
from evalgui.views.segments import remarks
from evalgui.views.segments.auc_differences import method_of_segments, pairs_table
from evalgui.views.segments.findings import findings, lost_rows
from evalgui.views.segments.ratio_views import NO_LEGAL_VERDICT, RatiosView, unasked_findings
from evalgui.views.segments.segment_figures import segment_table, shown_keys
from evalgui.views.segments.segment_plots import MOST_DOTS, Chart, dot_chart, time_charts


@dataclass(frozen=True, eq=False)
class SegmentsView:
    segments: Segments
    groups: Sequence[JudgedSubset]
    keys: list[str]
    overall: dict[str, float]  # the figures of all rows, where they can be set beside a segment's
    notes: list[Message]
    fixed: float | None = None
    findings: Sequence[Message] = ()
    limits: Mapping[str, float] = field(default_factory=dict)  # that the goal sets on figures
    could_share: SharedClass | None = None  # a class that lies in one segment only
    cautions: Sequence[Message] = ()  # to be read before the findings
    pairs: Grid | None = None  # the tests of the AUC between each two segments
    method: str = ""  # of the tests of the AUC
    ratios: RatiosView | None = None  # for the window; a report gives them a section of their own

    @property
    def sentences(self) -> list[Message]:
        return [*self.cautions, *self.findings, *self.notes]

    def exported(self) -> Grid:
        return with_limits_apart(segment_table(self.segments.title, self.groups, self.keys, self.fixed))

    def listed(
        self, key: str | None = None, descending: bool = False, search: str = ""
    ) -> list[JudgedSubset]:
        """With no key, many categories come largest first. Small segments would top any figure by chance,
        so they follow the others, and undefined values come last of all.
        """
        wanted = class_key(search)
        groups = [group for group in self.groups if not wanted or wanted in class_key(group.title)]
        if key is None and len(self.groups) > MOST_DOTS and self.segments.grouping == "values":
            key, descending = "rows", True
        if key is None:
            return groups
        is_count = key in ("rows", "left_out")
        values = np.array([getattr(group, key) if is_count else group.value(key) for group in groups], float)
        is_small = np.array([not is_count and group.is_small_for(key) for group in groups], bool)
        order = np.lexsort((-values if descending else values, is_small, np.isnan(values)))
        return [groups[index] for index in order]

    @lazy
    def has_doubts(self) -> bool:
        """Whether the table marks any interval as doubtful."""
        return any(group.estimate(key).doubt for group in self.groups for key in self.keys)

    @property
    def left_off_the_plot(self) -> list[Message]:
        template = N_("The plot shows the {shown} largest of {total:,} segments; the table has them all.")
        message = Message("largest_plotted", template, shown=MOST_DOTS, total=len(self.groups))
        return [message] if len(self.groups) > MOST_DOTS else []

    def dots(self, key: str) -> Chart:
        return dot_chart(self.segments.title, self.groups, key, self.fixed, self.overall.get(key, math.nan))

    @lazy
    def over_time(self) -> list[Chart]:
        time_of = dict(zip(self.segments.names, self.segments.times, strict=False))
        periods = [group for group in self.groups if group.name != MISSING_NAME] if time_of else []
        times = [time_of[period.name] for period in periods]
        column = self.segments.title
        return time_charts(column, periods, times, self.keys, self.fixed, self.limits) if periods else []


def _view_of_target(results: SegmentResults, needs_reach: bool) -> SegmentsView:
    outcome = results.outcome
    keys = shown_keys(results, not needs_reach or outcome.main.is_reached)
    overall = {key: outcome.value(key) for key in keys if key in METRICS and not METRICS[key].grows_with_rows}
    overall |= {key: getattr(outcome.target.areas, key) for key in (*AREAS, *SEPARATION)}
    overall["prevalence"] = outcome.target.ranking.prevalence
    limits = {wanted.metric: wanted.value for wanted in results.requirements}
    if "flagged_per_day" in limits and outcome.parameters.volume:
        limits["flagged_share"] = limits["flagged_per_day"] / outcome.parameters.volume
    notes, found = list(remarks.notes_of(results)), list(findings(results))
    could_share = results.class_apart[0] if results.class_apart else None
    return SegmentsView(
        results.segments,
        results.groups,
        keys,
        overall,
        notes,
        results.fixed,
        found,
        limits,
        could_share,
        list(remarks.sharing(results)),
        pairs_table(pair_tests(results.groups), outcome.parameters.confidence),
        method_of_segments(results),
    )


def class_segments(analysis: Analysis, progress: Progress = unwatched) -> list[JudgedSubset]:
    """Judge all classes together in each segment. The result is kept, since the notices need it too."""
    return analysis.memo("class_segments", lambda: segment_summaries(analysis, progress))


def segments_view(
    analysis: Analysis, name: str | None, progress: Progress = unwatched, needs_reach: bool = False
) -> SegmentsView:
    """Give one target's view, or with no name that of all classes.

    With `needs_reach`, no threshold stands in for a goal that is out of reach.
    """
    if name is not None:
        view = _view_of_target(segment_results(analysis, name, progress), needs_reach)
        gaps = unasked_findings(analysis, name)
        return replace(view, findings=[*view.findings, *gaps, NO_LEGAL_VERDICT]) if gaps else view
    groups = class_segments(analysis, progress)
    segments, overview = partition_of(analysis).segments, Overview(analysis.whole)
    left_out = Message("left_out_of_average", "An average leaves out the classes for which it is undefined.")
    notes = [overview.rule, *segments.remarks, *remarks.small_segments(groups), left_out]
    overall = {key: one.value for key, one in summary_of("", overview).estimates.items()}
    lost = list(lost_rows(groups, (), analysis.choices.uncertainty.confidence))
    return SegmentsView(segments, groups, list(overall), overall, notes, findings=lost)
