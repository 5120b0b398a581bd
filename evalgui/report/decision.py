"""One target's threshold, matrix and metrics, for a readable report."""

from collections.abc import Iterator
from dataclasses import asdict

from evalgui.messages import _
from evalgui.model import tables, wording
from evalgui.model.analysis import Analysis
from evalgui.model.numbers import area_text, metric_text
from evalgui.model.outcome import Outcome
from evalgui.model.tables import Entry, Grid, count_entry
from evalgui.report.parts import Part, figure_row


def decision_parts(analysis: Analysis, outcome: Outcome) -> Iterator[Part]:
    target, counts = outcome.target, outcome.counts
    names = {"roc_auc": _("ROC AUC"), "average_precision": _("Average precision")}
    areas = asdict(target.areas).items()
    yield Grid(
        [],
        [figure_row(names[key], area_text(value), value, target.why_undefined(key)) for key, value in areas],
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
            figure_row(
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
