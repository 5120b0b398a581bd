"""What the window asks about uncertainty: each with what its answer depends on, and whether it is quick."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Generic, TypeVar

from evalgui.analysis.analysis import Analysis
from evalgui.analysis.overview import Overview
from evalgui.analysis.subject import CurveKind
from evalgui.analysis.uncertainty import intervals
from evalgui.analysis.uncertainty.class_intervals import class_intervals
from evalgui.analysis.uncertainty.interval_sample import is_quick
from evalgui.analysis.uncertainty.intervals import Intervals
from evalgui.analysis.uncertainty.tuning import is_tuned, optimism_of
from evalgui.core.uncertainty.optimism import Optimism
from evalgui.core.uncertainty.rates import RateIntervals
from evalgui.progress import Progress, stage
from evalgui.views.plot import Series
from evalgui.views.uncertainty import interval_tables
from evalgui.views.uncertainty.curve_bands import curve_bands_of

Answer = TypeVar("Answer")


@dataclass(frozen=True)
class Question(Generic[Answer]):
    depends_on: tuple[object, ...]
    work: Callable[[Progress], Answer]
    is_quick: bool = False  # it fits into one step of a drag
    resamples: bool = False


# None where an analysis does not raise the question.
Topic = Callable[[Analysis], Question[Answer] | None]


def rates(analysis: Analysis) -> Question[RateIntervals] | None:
    if (target := analysis.target) is None:
        return None
    asked = target, analysis.outcome.threshold, analysis.outcome.parameters
    return Question(asked, partial(intervals.rates_at, *asked), is_quick(target))


def resampled_rates(analysis: Analysis) -> Question[Intervals] | None:
    if (target := analysis.target) is None:
        return None
    settings = analysis.choices.uncertainty
    asked = target, analysis.outcome.threshold, analysis.outcome.parameters, settings
    quick = intervals.are_resamples_quick(target, settings)
    return Question(asked, partial(intervals.resampled_intervals, *asked), quick, resamples=True)


def auc(analysis: Analysis) -> Question[Intervals] | None:
    if (target := analysis.target) is None:
        return None
    asked = target.subject, analysis.choices.uncertainty.confidence
    return Question(asked, partial(intervals.auc_intervals, *asked))


def resampled_areas(analysis: Analysis) -> Question[Intervals] | None:
    if (target := analysis.target) is None:
        return None
    settings = analysis.choices.uncertainty
    work = partial(intervals.resampled_area_intervals, target, settings)
    return Question((target, settings), work, not (settings.bootstrap or settings.partial), resamples=True)


def areas(analysis: Analysis) -> Question[list[interval_tables.Estimate]] | None:
    if (target := analysis.target) is None:
        return None
    span = analysis.choices.uncertainty.partial
    return Question(
        (target, span), partial(interval_tables.area_estimates, target, span), is_quick=span is None
    )


def bands(analysis: Analysis) -> Question[dict[CurveKind, Series]] | None:
    target, plan = analysis.target, analysis.choices.uncertainty.plan
    if target is None or plan is None:
        return None
    return Question((target, plan), partial(curve_bands_of, target, plan), resamples=True)


def optimism(analysis: Analysis) -> Question[Optimism | None] | None:
    target, choices = analysis.target, analysis.choices
    if target is None or not choices.uncertainty.bootstrap or not is_tuned(analysis, target.name):
        return None
    asked = target, choices.rule().goal, choices.parameters, choices.uncertainty.plan
    return Question(asked, partial(optimism_of, analysis, target.name), resamples=True)


def classes(analysis: Analysis) -> Question[interval_tables.ClassTables] | None:
    if analysis.target is not None:
        return None
    choices = analysis.choices

    def work(progress: Progress) -> interval_tables.ClassTables:
        overview = Overview(analysis)
        found = class_intervals(overview, stage(progress, 0, 0.9))
        return interval_tables.class_tables(overview, found, stage(progress, 0.9, 1))

    asked = analysis.basis, choices.uncertainty, choices.for_all, choices.decisions
    return Question(asked, work, resamples=True)
