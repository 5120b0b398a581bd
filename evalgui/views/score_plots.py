"""The plots that have the score along the bottom: the histogram and the trade-offs."""

import math
from collections.abc import Callable, Sequence

import numpy as np

from evalgui.analysis.analysis import Analysis
from evalgui.analysis.number_text import score_text, threshold_text
from evalgui.analysis.outcome import Outcome
from evalgui.core.arrays import Floats
from evalgui.core.curves import Span, trace
from evalgui.core.goals import Goal, Requirement
from evalgui.core.metrics import METRICS, Metric
from evalgui.core.ranking import Ranking
from evalgui.core.score_axis import ScoreAxis
from evalgui.messages import _
from evalgui.progress import Progress, unwatched
from evalgui.views.plot import Axis, Colour, Marker, Plot, Region, Series, Style
from evalgui.views.sides import sides_of

NEAR_BEST = 0.01
_ENOUGH_TO_DRAW = 50  # rows with no label; a few would make spikes that flatten the classes
_PLACES = 1200  # about one a pixel


def score_axis(axis: ScoreAxis) -> Axis:
    ticks = tuple(
        (float(axis.position(score)), score_text(score, axis.ranking)) for score in axis.tick_scores()
    )
    return Axis(ticks=ticks, name=_("Score"), value_at=axis.score)


def spans_of(axis: ScoreAxis, runs: Floats) -> list[Span]:
    """Runs of thresholds as stretches of the axis, joined where less than a pixel parts them."""
    if not len(runs):
        return []
    ranking = axis.ranking
    places = axis.position(runs)
    strict_end = float(not ranking.lower_is_positive)
    places[~(ranking.turn(runs) <= ranking.highest_level)] = strict_end
    places[ranking.turn(runs[:, 0]) <= ranking.lowest_level, 0] = 1 - strict_end
    places = np.sort(places.ravel()).reshape(-1, 2)
    gaps = np.flatnonzero(places[1:, 0] - places[:-1, 1] > 1 / _PLACES)
    starts, stops = places[np.append(0, gaps + 1), 0], places[np.append(gaps, -1), 1]
    # One allowed threshold alone should still be seen.
    widen = np.maximum(0.004 - (stops - starts), 0) / 2
    return list(zip((starts - widen).tolist(), (stops + widen).tolist(), strict=True))


def allowed_spans(analysis: Analysis, axis: ScoreAxis) -> list[Span]:
    goal = analysis.choices.rule().goal
    if goal is None or not goal.requirements:
        return []
    return spans_of(axis, analysis.outcome.target.allowed(goal, analysis.outcome.parameters))


def wander_span(axis: ScoreAxis, wander: tuple[float, float]) -> Span:
    """Return the stretch of the axis between the two thresholds of `wander`, which are in ascending order."""
    return spans_of(axis, np.array([wander[::-1] if axis.ranking.lower_is_positive else wander]))[0]


def histogram_plot(analysis: Analysis, axis: ScoreAxis, as_counts: bool) -> Plot:
    target = analysis.outcome.target
    positive, negative = sides_of(target.subject, analysis.choices)
    bins = int(np.clip(3 * math.sqrt(axis.ranking.size), 25, 100))
    edges, positives, negatives = axis.histogram(bins, target.ranking)
    x = edges.repeat(2)[1:-1]

    def drawn(heights: Floats, colour: Colour, style: Style, name: str) -> Series:
        return Series(
            x, (heights if as_counts else heights / (heights.sum() or 1)).repeat(2), colour, style, name
        )

    series = [
        drawn(negatives, "negative", "filled", negative.title),
        drawn(positives, "positive", "filled", positive.title),
    ]
    if not target.ranking.has_labels:
        series = [drawn(negatives, "guide", "filled", _("No label"))]
    elif (rows := target.subject.predictions.unlabelled) and rows.size >= _ENOUGH_TO_DRAW:
        heights = axis.histogram(bins, target.subject.ranking_of_unlabelled(rows))[2]
        series.append(drawn(heights, "guide", "line", _("No label")))
    top = float(max(one.y.max() for one in series))
    regions = tuple(Region(span) for span in allowed_spans(analysis, axis))
    name = _("Count") if as_counts else _("Share of the class")
    up = Axis(span=(0, 1.05 * top), ticks=None if as_counts else (), name=name)
    return Plot(score_axis(axis), up, series, regions)


def line_markers(outcome: Outcome, place: Callable[[float], float]) -> list[Marker]:
    """Return an upright line for each pin and threshold, at the x that `place` gives the threshold."""
    markers = [Marker(place(pin.threshold), None, "pin", pin.name) for pin in outcome.decision.pins]
    if outcome.review:
        markers.append(Marker(place(outcome.review.threshold), None, "review"))
    return [*markers, Marker(place(outcome.threshold))]


def score_markers(outcome: Outcome, axis: ScoreAxis) -> list[Marker]:
    return line_markers(outcome, axis.threshold_position)


def near_best(analysis: Analysis, progress: Progress = unwatched) -> tuple[Goal, Floats]:
    """The goal in force, or else least cost or best F1, and the runs of thresholds within 1% of its best.

    Like the curves under them, they are of the rows in view, whichever rows the threshold is chosen on.
    """
    choices, target, parameters = analysis.choices, analysis.outcome.target, analysis.outcome.parameters
    goal = choices.rule().goal or (Goal("cost", False) if choices.costs else Goal("f1"))
    threshold = target.solve_here(goal, parameters, progress).threshold
    if threshold is None:
        return goal, np.empty((0, 2))
    best = float(METRICS[goal.metric](target.ranking.counts(threshold), parameters))
    slack = abs(best) * NEAR_BEST
    near = Requirement(goal.metric, goal.maximize, best - slack if goal.maximize else best + slack)
    widened = Goal(goal.metric, goal.maximize, (*goal.requirements, near))
    runs = target.allowed(widened, parameters, progress)
    if goal.is_guaranteed:
        turn = target.ranking.turn
        runs = turn(_overlap(turn(runs), turn(target.allowed(goal, parameters))))
    return goal, runs


def _overlap(first: Floats, second: Floats) -> Floats:
    """Return what two sets of ascending runs of levels have in common. NaN is past the end."""
    starts = np.maximum(first[:, None, 0], second[:, 0])
    stops = np.fmin(first[:, None, 1], second[:, 1])
    return np.stack([starts, stops], axis=-1)[(starts <= stops) | np.isnan(stops)]


def near_best_text(goal: Goal, runs: Floats, ranking: Ranking, is_checked_only: bool = False) -> str:
    if not len(runs):
        return ""
    ends = [threshold_text(float(threshold), ranking) for threshold in (runs[0, 0], runs[-1, 1])]
    low, high = ends[::-1] if ranking.lower_is_positive else ends
    span = low if low == high else _("{low} to {high}").format(low=low, high=high)
    words = {"metric": _(METRICS[goal.metric].phrase), "span": span}
    if goal.metric == "cost" and ranking.counts(float(runs[0, 0])).cost < 0:
        words["metric"] = _("profit")
    if is_checked_only:
        words["metric"] = _("{metric} in these rows alone").format(**words)
    if len(runs) == 1:
        return _("Yellow: within 1% of the best {metric}, at threshold {span}").format(**words)
    return _("Yellow: within 1% of the best {metric}, at some thresholds from {span}").format(**words)


def tradeoff_plot(
    analysis: Analysis, axis: ScoreAxis, metrics: Sequence[Metric], near_best_runs: Floats | None
) -> Plot:
    """Metrics of one scale against the threshold. Each keeps its colour by its place in `metrics`."""
    places = np.linspace(0, 1, _PLACES)
    thresholds = axis.score(places)
    thresholds[[0, -1]] = axis.threshold(0), axis.threshold(1)
    counts = analysis.outcome.target.ranking.counts(thresholds)
    values = [metric(counts, analysis.outcome.parameters) for metric in metrics]
    is_profit = [metric.key == "cost" and bool((counts.cost < 0).any()) for metric in metrics]
    values = [-y if turned else y for y, turned in zip(values, is_profit, strict=True)]
    names = [_("profit") if turned else _(m.phrase) for m, turned in zip(metrics, is_profit, strict=True)]
    series = tuple(
        Series(places, y, colour, "line", name, pattern=colour)
        for colour, (name, y) in enumerate(zip(names, values, strict=True))
    )
    defined = np.concatenate([[0.0], *(y[np.isfinite(y)] for y in values)])
    top = 1.0 if all(metric.limits[1] <= 1 for metric in metrics) else float(defined.max())
    regions = [Region(span) for span in allowed_spans(analysis, axis)]
    if near_best_runs is not None:
        regions += [Region(span, colour="near_best") for span in spans_of(axis, near_best_runs)]
    bottom = float(defined.min())
    if [metric.setting for metric in metrics] == ["costs"]:
        # One end often costs so much that the valley would look flat.
        least, cheaper_end = float(counts.cost.min()), float(counts.cost[[0, -1]].min())
        rise = 2 * max(cheaper_end - least, abs(least))
        if is_profit[0]:
            bottom = max(bottom, -least - rise)
        elif rise:
            top = min(top, least + rise)
    are_rates = all(metric.kind == "share" for metric in metrics)
    up = Axis(span=(bottom, top if top > bottom else bottom + 1), is_rate=are_rates)
    return Plot(score_axis(axis), up, series, regions)


def coverage_plot(sureness: Ranking) -> Plot:
    curve = trace(sureness, METRICS["flagged_share"], METRICS["precision"])
    lowest = math.floor(float(np.nanmin(curve.y)) * 10 - 0.5) / 10
    accuracy = Axis(_("Accuracy of the answers"), (max(lowest, 0), 1), is_rate=True)
    coverage = Axis(_("Coverage: the share of rows answered"), is_rate=True)
    return Plot(coverage, accuracy, [Series(curve.x, curve.y)])
