"""What a readable report says, apart from how it is laid out."""

import math
from collections.abc import Iterator
from dataclasses import asdict, dataclass

from evalgui.messages import _
from evalgui.model import tables, wording
from evalgui.model.analysis import Analysis
from evalgui.model.numbers import area_text, decimal_text, metric_text
from evalgui.model.outcome import Outcome
from evalgui.model.overview import OVERALL, WHICH_AVERAGE, Overview
from evalgui.model.tables import Entry, Grid, count_entry

_LARGEST_MATRIX = 12


@dataclass(frozen=True)
class Section:
    title: str
    parts: list[str | Grid]


def sections(analysis: Analysis) -> list[Section]:
    table = analysis.basis.table
    about = [
        wording.data_summary(analysis),
        str(wording.columns_used(analysis.predictions)),
        *map(str, table.remarks),
    ]
    found = [Section(table.name, list(about))]
    if analysis.basis.classes:
        found += _overview(Overview(analysis))
    for name in analysis.decided:
        # The table of labels says it all, unless a label has more to it than a threshold.
        outcome = analysis.outcome_of(name)
        if (
            analysis.predictions.task != "multilabel"
            or outcome.review
            or outcome.cost
            or analysis.choices.volume
        ):
            title = name if not analysis.basis.classes else _("{name} against the rest").format(name=name)
            found.append(Section(title, list(_decision(analysis, outcome))))
    return found


def _figure(name: str, text: str, value: float, why_undefined: object = None) -> list[Entry]:
    return [Entry(name), Entry(text, value), Entry(str(why_undefined or "") if math.isnan(value) else "")]


def _decision(analysis: Analysis, outcome: Outcome) -> Iterator[str | Grid]:
    target, counts = outcome.target, outcome.counts
    names = {"roc_auc": _("ROC AUC"), "average_precision": _("Average precision")}
    areas = asdict(target.areas).items()
    yield Grid(
        [], [_figure(names[key], area_text(value), value, target.why_undefined(key)) for key, value in areas]
    )
    if outcome.main.origin == "unreachable":
        yield wording.origin_text(outcome.main)
        yield wording.shortfall_text(outcome.main, outcome)
        return
    yield f"{wording.rule_text(target, outcome.threshold)} {wording.origin_text(outcome.main)}"
    yield wording.effect_sentence(outcome)
    classes = (target.subject.positive, target.subject.negative)
    yield Grid(
        ["", *(_("Predicted {name}").format(name=name) for name in classes)],
        [
            [Entry(_("Actual {name}").format(name=name)), *map(count_entry, cells)]
            for name, cells in zip(classes, ((counts.tp, counts.fn), (counts.fp, counts.tn)), strict=True)
        ],
    )
    yield Grid(
        [],
        [
            _figure(
                wording.metric_name(metric, outcome.parameters),
                metric_text(metric, value),
                value,
                metric.why_undefined(counts),
            )
            for metric in analysis.choices.metrics
            if metric.setting is None
            for value in [outcome.value(metric.key)]
        ],
    )
    if figures := tables.consequences(outcome):
        yield Grid([], [[Entry(name), entry] for name, entry in figures])
    if review := outcome.review:
        if review.origin == "unreachable":
            yield f"{_('Review band')}: {wording.shortfall_text(review, outcome)}"
        else:
            yield f"{wording.review_text(outcome)} {wording.origin_text(review)}"
            yield tables.band_table(outcome)


def _overview(overview: Overview) -> Iterator[Section]:
    analysis, classes = overview.analysis, overview.classes
    names = OVERALL[analysis.predictions.task]
    overall = [
        _figure(_(names[key]), decimal_text(value), value, overview.why_no_summary())
        for key, value in overview.overall().items()
    ]
    parts: list[str | Grid] = [
        str(overview.rule),
        tables.class_table(overview),
        _(WHICH_AVERAGE),
        Grid([], overall),
    ]
    if analysis.choices.min_confidence is not None and classes.has_confidence:
        parts.append(wording.coverage_sentence(classes, analysis.choices.min_confidence))
    yield Section(_("Labels") if overview.is_multilabel else _("Classes"), parts)
    if overview.is_multilabel:
        return
    if len(overview.names) <= _LARGEST_MATRIX:
        rows = [
            [Entry(name), *map(count_entry, row)]
            for name, row in zip(overview.names, classes.matrix, strict=True)
        ]
        yield Section(_("Confusion matrix"), [Grid([_("Actual ↓ Predicted →"), *overview.names], rows)])
    else:
        yield Section(_("Most confused"), [tables.confused_table(overview, 15)[1]])
