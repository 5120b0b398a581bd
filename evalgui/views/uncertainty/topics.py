"""What the window computes about uncertainty, each with what its result depends on."""

from functools import partial

from evalgui.analysis.analysis import Analysis
from evalgui.analysis.comparison.fitted import is_fitted_here
from evalgui.analysis.estimate import Estimate
from evalgui.analysis.overview import Overview
from evalgui.analysis.subject import CurveKind
from evalgui.analysis.uncertainty import intervals
from evalgui.analysis.uncertainty.class_intervals import class_intervals
from evalgui.analysis.uncertainty.interval_sample import is_quick
from evalgui.analysis.uncertainty.intervals import Intervals
from evalgui.analysis.uncertainty.tuning import optimism_of, repeatable_tuning
from evalgui.core.uncertainty.auc_interval import ChanceTest
from evalgui.core.uncertainty.optimism import Optimism
from evalgui.core.uncertainty.rates import RateIntervals
from evalgui.progress import Progress, stage
from evalgui.views.computation import Computation
from evalgui.views.plot import Series
from evalgui.views.uncertainty import interval_tables
from evalgui.views.uncertainty.curve_bands import curve_bands_of
from evalgui.views.uncertainty.interval_tables import area_estimates


def rates(analysis: Analysis) -> Computation[RateIntervals] | None:
    if (target := analysis.target) is None:
        return None
    asked = *analysis.outcome.deciding, analysis.outcome.parameters
    return Computation(partial(intervals.rates_at, *asked), asked, is_quick=is_quick(target))


def resampled_rates(analysis: Analysis) -> Computation[Intervals] | None:
    if analysis.target is None:
        return None
    settings, (target, threshold) = analysis.choices.uncertainty, analysis.outcome.deciding
    asked = target, threshold, analysis.outcome.parameters, settings
    work = partial(intervals.resampled_intervals, *asked)
    if settings.is_unasked or (target.amounts is not None and not settings.bootstrap):
        # Nobody asked for it, so it must cost a drag nothing, and waits until that rests.
        fixed = target, analysis.outcome.parameters, settings
        return Computation(work, fixed, (threshold,), resamples=settings.is_unasked)
    quick = intervals.are_resamples_quick(target, settings)
    return Computation(work, asked if settings.bootstrap else (target,), is_quick=quick, resamples=True)


def auc(analysis: Analysis) -> Computation[Intervals] | None:
    if (target := analysis.target) is None:
        return None
    asked = target.subject, analysis.choices.uncertainty.confidence
    return Computation(partial(intervals.auc_intervals, *asked), asked)


def against_chance(analysis: Analysis) -> Computation[ChanceTest] | None:
    if (target := analysis.target) is None:
        return None
    asked = target.subject, analysis.choices.uncertainty.confidence, is_fitted_here(analysis, target.name)
    return Computation(partial(intervals.chance_test, *asked), asked)


def resampled_areas(analysis: Analysis) -> Computation[Intervals] | None:
    if (target := analysis.target) is None:
        return None
    settings = analysis.choices.uncertainty
    work = partial(intervals.resampled_area_intervals, target, settings)
    quick = not (settings.bootstrap or settings.partial)
    return Computation(work, (target, settings), is_quick=quick, resamples=True)


def areas(analysis: Analysis) -> Computation[list[Estimate]] | None:
    if (target := analysis.target) is None:
        return None
    span = analysis.choices.uncertainty.partial
    return Computation(partial(area_estimates, target, span), (target, span), is_quick=span is None)


def bands(analysis: Analysis) -> Computation[dict[CurveKind, Series]] | None:
    target, plan = analysis.target, analysis.choices.uncertainty.plan
    if target is None or plan is None or not (target.ranking.has_labels and analysis.choices.figures.band):
        return None
    return Computation(partial(curve_bands_of, target, plan), (target, plan), resamples=True)


def optimism(analysis: Analysis) -> Computation[Optimism | None] | None:
    target, choices = analysis.target, analysis.choices
    if (
        target is None
        or not choices.uncertainty.bootstrap
        or not (tuning := repeatable_tuning(analysis, target.name))
    ):
        return None
    asked = target, tuning.goal, choices.parameters, choices.uncertainty.plan
    return Computation(partial(optimism_of, analysis, target.name), asked, resamples=True)


def classes(analysis: Analysis) -> Computation[interval_tables.ClassTables] | None:
    if analysis.target is not None:
        return None
    choices = analysis.choices

    def work(progress: Progress) -> interval_tables.ClassTables:
        overview = Overview(analysis)
        found = class_intervals(overview, stage(progress, 0, 0.9))
        estimates = interval_tables.other_estimates(overview, found, stage(progress, 0.9, 1))
        others = interval_tables.window_table(estimates, choices.uncertainty.confidence, {})
        return interval_tables.ClassTables(interval_tables.class_interval_table(overview, found), others)

    asked = analysis.basis, choices.uncertainty, choices.for_all, choices.decisions
    return Computation(work, asked, resamples=True)
