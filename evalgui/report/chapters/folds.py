"""The folds of a cross-validation in a report. docs/rows-in-use.md lists the public JSON keys."""

from evalgui.analysis.analysis import Analysis
from evalgui.analysis.segments.folds import FoldMean, by_folds, fold_means
from evalgui.analysis.segments.results import partition_of
from evalgui.core.uncertainty.interval import UNDEFINED
from evalgui.messages import Message, _
from evalgui.progress import Progress, in_stages, stage
from evalgui.report.json_values import Json, interval_keys, number
from evalgui.report.parts import Part, Section
from evalgui.report.subset_json import (
    segments_json,
)
from evalgui.report.subset_parts import chosen_rule, figure_tables
from evalgui.views.plot import Figure
from evalgui.views.segments.folds_view import folds_view, left_out_of_mean

_SIZES = ("rows", "positives", "negatives", "rows_skipped")


def _names(analysis: Analysis) -> list[str | None]:
    """The targets that the chapter is about. None stands for all classes together."""
    if not analysis.choices.roles.folds:
        return []
    return [None, *analysis.decided] if analysis.basis.classes else [*analysis.decided]


def sections(analysis: Analysis, progress: Progress) -> list[Section]:
    return [_section(analysis, name, part) for name, part in in_stages(_names(analysis), progress)]


def _section(analysis: Analysis, name: str | None, progress: Progress) -> Section:
    view = folds_view(analysis, name, progress, needs_reach=True)
    title = (
        _("All classes in each fold")
        if name is None
        else _("{name} in each fold").format(name=analysis.title_of(name))
    )
    words: list[Part] = [view.headline, *map(str, view.notes), *chosen_rule(analysis, name)]
    parts = [*words, *figure_tables(view.folds, view.folds.groups)]
    if name in (None, analysis.choices.target):
        parts.append(Figure(_("ROC of each fold"), view.plot))
    methods = _(
        "The mean AUC over the folds has the influence-curve interval of LeDell, Petersen and van der Laan "
        "(2015), on the logit scale. It is about the fits that were made in these folds, and repeats of "
        "the cross-validation add no evidence to it."
    )
    return Section(title, parts, methods, _("Folds"), in_full=lambda: [*words, view.folds.exported()])


def notices(analysis: Analysis) -> list[Message]:
    found: dict[str, Message] = {}
    for name in _names(analysis):
        left_out = left_out_of_mean(fold_means(analysis)[name], partition_of(by_folds(analysis)).names)
        found |= {str(message): message for message in left_out}
    return list(found.values())


def add_json(analysis: Analysis, report: Json, progress: Progress) -> None:
    if not analysis.choices.roles.folds:
        return
    means = fold_means(analysis, stage(progress, 0, 0.5))
    each = segments_json(by_folds(analysis), stage(progress, 0.5, 1))["segments"]
    report["columns"]["folds"] = analysis.choices.roles.folds
    if analysis.basis.classes:
        report["folds"] = _mean_json(means[None]) | {"each": each}
        for name in analysis.targets:
            report["per_class"][name]["folds"] = _mean_json(means[name])
        return
    for name in analysis.targets:
        own = {
            fold: _of_model(entry, name) for fold, entry in each.items() if name in entry.get("models", ())
        }
        report["models"][name]["folds"] = _mean_json(means[name]) | {"each": own}


def _of_model(fold: Json, name: str) -> Json:
    return {key: fold[key] for key in _SIZES} | fold["models"][name]


def _mean_json(mean: FoldMean) -> Json:
    estimate = mean.estimate
    found = {
        "mean_roc_auc": number(estimate.value),
        "sd_roc_auc": number(mean.spread),
        "count": len(mean.aucs),
    }
    return found | interval_keys({"mean_roc_auc": estimate.interval or UNDEFINED})
