"""The models with their intervals, as a paper would print them."""

import math

from evalgui.analysis.analysis import Analysis
from evalgui.analysis.comparison.pairs import first_target, were_tuned
from evalgui.analysis.number_text import UNDEFINED, decimal_text, percent_text
from evalgui.analysis.uncertainty.intervals import Intervals, auc_interval, rate_intervals
from evalgui.core.uncertainty.interval import Interval
from evalgui.messages import N_, _
from evalgui.progress import Progress, stage, unwatched
from evalgui.views.comparison.model_tables import cutoff_text
from evalgui.views.grid import Entry, Grid
from evalgui.views.wording import origin_text, shortfall_text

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


def _intervals(analysis: Analysis, name: str, progress: Progress) -> Intervals:
    outcome, choices = analysis.nearest_outcome(name), analysis.choices
    found = {"roc_auc": auc_interval(outcome.target.subject, choices.uncertainty.confidence, progress)}
    if analysis.outcome_of(name):
        rates = rate_intervals(outcome.target, outcome.threshold, choices.parameters)
        found |= {key: rates[key] for key in _RATES}
    return found


def _row(analysis: Analysis, name: str, intervals: Intervals) -> list[Entry]:
    outcome = analysis.nearest_outcome(name)
    row = [Entry(name), _estimate(outcome.target.areas.roc_auc, intervals["roc_auc"])]
    if not analysis.outcome_of(name):
        return row + [Entry(UNDEFINED, None, shortfall_text(outcome.main, outcome))] * (1 + len(_RATES))
    rates = (_estimate(outcome.value(key), intervals[key]) for key in _RATES)
    return [*row, Entry(cutoff_text(outcome), None, origin_text(outcome.main)), *rates]


def paper_table(analysis: Analysis, progress: Progress = unwatched) -> tuple[Grid, list[str]]:
    """The table, and the notes that go under it."""
    level, count = percent_text(analysis.choices.uncertainty.confidence), len(analysis.targets)
    auc, *rates = (
        _("{name} ({level} CI)").format(name=_(name), level=level) for name in (N_("AUC"), *_RATES.values())
    )
    found = {
        name: _intervals(analysis, name, stage(progress, index / count, (index + 1) / count))
        for index, name in enumerate(analysis.targets)
    }
    notes = []
    if were_tuned(analysis):
        notes.append(_("The thresholds were tuned on these rows, so expect somewhat less on new ones."))
    if any(interval.caveat for intervals in found.values() for interval in intervals.values()):
        notes.append(_("Some intervals may be too narrow; point at one to see why."))
    if prevalence := first_target(analysis).prevalence:
        notes.append(_("PPV and NPV are for a prevalence of {share}.").format(share=percent_text(prevalence)))
    rows = [_row(analysis, name, intervals) for name, intervals in found.items()]
    return Grid([_("Model"), auc, _("Threshold"), *rates], rows), notes
