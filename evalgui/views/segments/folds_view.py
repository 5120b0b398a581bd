"""All that the page and a report show of the folds, for one target or all classes."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from evalgui.analysis.analysis import Analysis
from evalgui.analysis.number_text import area_text, percent_text
from evalgui.analysis.segments.folds import FoldMean, by_folds, fold_means
from evalgui.analysis.subsets.partition import shown_name
from evalgui.core.curves import mean_curve
from evalgui.messages import N_, Message, _, listed, quoted
from evalgui.progress import Progress, stage, unwatched
from evalgui.views.curve_plots import chance_line, curve_axes
from evalgui.views.grid import Grid
from evalgui.views.plot import Plot, Series
from evalgui.views.segments.segment_figures import segment_table
from evalgui.views.segments.segment_views import SegmentsView, segments_view

_MOST_CURVES = 100
_FIRST_KEYS = ("roc_auc", "macro_roc_auc", "recall", "specificity", "precision")


@dataclass(frozen=True, eq=False)
class FoldsView:
    folds: SegmentsView
    headline: str
    notes: list[Message]
    plot: Plot
    grid: Grid


def folds_view(
    analysis: Analysis, name: str | None, progress: Progress = unwatched, needs_reach: bool = False
) -> FoldsView:
    mean = fold_means(analysis, stage(progress, 0, 0.5))[name]
    folds = segments_view(by_folds(analysis), name, stage(progress, 0.5, 1), needs_reach)
    keys = [key for key in dict.fromkeys([*_FIRST_KEYS, *folds.keys]) if key in folds.keys]
    grid = segment_table(_("Fold"), folds.groups, keys, None)
    notes = list(_notes(mean, folds))
    return FoldsView(folds, _headline(analysis, name, mean), notes, _plot(mean), grid)


def _headline(analysis: Analysis, name: str | None, mean: FoldMean) -> str:
    estimate, figure = mean.estimate, _("Mean macro AUC") if name is None else mean.estimate.name
    if not estimate.limits:
        return _("{figure}: {value}").format(figure=figure, value=estimate.text)
    return _("{figure}: {value} ({confidence} interval {interval})").format(
        figure=figure,
        value=area_text(estimate.value),
        confidence=percent_text(analysis.choices.uncertainty.confidence),
        interval=estimate.area_interval_text,
    )


def _notes(mean: FoldMean, folds: SegmentsView) -> Iterator[Message]:
    aucs = mean.aucs.values()
    if note := mean.estimate.note:
        yield Message("fold_interval", "{text}", text=note)
    if len(aucs) > 1:
        yield Message(
            "fold_range",
            "The {count:,} folds range from {low} to {high}, with a standard deviation of {spread}.",
            count=len(aucs),
            low=area_text(min(aucs)),
            high=area_text(max(aucs)),
            spread=area_text(mean.spread),
        )
    yield from left_out_of_mean(mean, folds.segments.names)
    if crossing := folds.segments.crossing:
        template = N_("Each repeat in {column} has folds of its own.")
        yield Message("folds_crossed", template, column=quoted(crossing.second.column))


def left_out_of_mean(mean: FoldMean, folds: Iterable[str]) -> Iterator[Message]:
    if mean.aucs and (names := [shown_name(fold) for fold in folds if fold not in mean.aucs]):
        template = N_("The mean AUC leaves out the folds that have one class or no name: {names}.")
        yield Message("folds_left_out", template, names=listed(names))


def _plot(mean: FoldMean) -> Plot:
    if not mean.curves:
        return Plot(*curve_axes("roc"), note=mean.estimate.note)
    drawn = list(mean.curves.items())[:_MOST_CURVES]
    each = _("Each fold")
    if len(mean.curves) > _MOST_CURVES:
        each = _("The first {count} folds").format(count=_MOST_CURVES)
    series = [
        Series(*curve, 0, "faint", "" if index else each, meaning=name)
        for index, (name, curve) in enumerate(drawn)
    ]
    average = Series(*mean_curve(list(mean.curves.values())), "ink", "line", _("Mean"))
    return Plot(*curve_axes("roc"), [chance_line("roc", 0), *series, average])
