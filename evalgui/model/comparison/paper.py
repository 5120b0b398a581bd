"""The models with their intervals, as a paper would print them."""

import math

from evalgui.core.uncertainty.interval import Interval
from evalgui.messages import N_, _
from evalgui.model.analysis import Analysis
from evalgui.model.comparison.pairs import first_target, has_threshold
from evalgui.model.comparison.tables import cutoff_text
from evalgui.model.numbers import UNDEFINED, decimal_text, percent_text
from evalgui.model.tables import Entry, Grid
from evalgui.model.uncertainty.intervals import auc_interval, rate_intervals
from evalgui.model.wording import origin_text, shortfall_text
from evalgui.progress import Progress, stage, unwatched

_RATES = {
    "recall": N_("Sensitivity"),
    "specificity": N_("Specificity"),
    "precision": N_("PPV"),
    "npv": N_("NPV"),
}
_PLACES = 3


def _estimate(value: float, interval: Interval) -> Entry:
    text = decimal_text(value, _PLACES)
    if interval.exists and not math.isnan(value):
        text += f" ({decimal_text(interval.low, _PLACES)}–{decimal_text(interval.high, _PLACES)})"
    notes = (interval.method, interval.caveat, interval.reason)
    return Entry(text, None, "\n".join(str(note) for note in notes if note))


def _row(analysis: Analysis, name: str, progress: Progress) -> list[Entry]:
    outcome, choices = analysis.outcome_of(name), analysis.choices
    target = outcome.target
    auc = auc_interval(target.subject, choices.uncertainty.confidence, progress)
    row = [Entry(name), _estimate(target.areas.roc_auc, auc)]
    if not has_threshold(analysis, name):
        return row + [Entry(UNDEFINED, None, shortfall_text(outcome.main, outcome))] * (1 + len(_RATES))
    intervals = rate_intervals(target, outcome.threshold, choices.parameters)
    rates = (_estimate(outcome.value(key), intervals[key]) for key in _RATES)
    return [*row, Entry(cutoff_text(outcome), None, origin_text(outcome.main)), *rates]


def paper_table(analysis: Analysis, progress: Progress = unwatched) -> Grid:
    level, count = percent_text(analysis.choices.uncertainty.confidence), len(analysis.targets)
    auc, *rates = (
        _("{name} ({level} CI)").format(name=_(name), level=level) for name in (N_("AUC"), *_RATES.values())
    )
    rows = [
        _row(analysis, name, stage(progress, index / count, (index + 1) / count))
        for index, name in enumerate(analysis.targets)
    ]
    return Grid([_("Model"), auc, _("Threshold"), *rates], rows)


def paper_notes(analysis: Analysis) -> list[str]:
    notes = []
    if any(analysis.outcome_of(name).main.origin in ("goal", "youden") for name in analysis.targets):
        notes.append(_("The thresholds were tuned on these rows, so expect somewhat less on new ones."))
    if prevalence := first_target(analysis).prevalence:
        notes.append(_("PPV and NPV are for a prevalence of {share}.").format(share=percent_text(prevalence)))
    return notes
