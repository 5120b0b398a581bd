"""The models with their intervals, as a paper would print them."""

from evalgui.analysis.analysis import Analysis
from evalgui.analysis.comparison.pairs import first_target, rescaled_to, were_tuned
from evalgui.analysis.estimate import Estimate, area_estimate, validated_text
from evalgui.analysis.number_text import percent_text
from evalgui.analysis.quantities import paper_name_of
from evalgui.analysis.uncertainty.intervals import auc_intervals, rate_intervals
from evalgui.messages import _
from evalgui.progress import Progress, in_stages, unwatched
from evalgui.views.comparison.model_tables import cutoff_text, out_of_reach_entry
from evalgui.views.grid import Entry, Grid, doubt_note
from evalgui.views.own_rows import rows_differ, size_entry, size_header
from evalgui.views.prevalence_caution import caution_on_paper
from evalgui.views.uncertainty.on_curve import claim_intervals, claim_note
from evalgui.views.wording import origin_text

_RATES = ("recall", "specificity", "precision", "npv")


def _entry(estimate: Estimate) -> Entry:
    method = estimate.interval.method if estimate.interval else None
    tip = f"{method or ''}\n{estimate.note}".strip()
    return Entry(estimate.text_with_interval, None, tip, estimate.doubt is not None)


def _row(analysis: Analysis, name: str, progress: Progress) -> list[Entry]:
    target, outcome = analysis.targets[name], analysis.outcome_of(name)
    parameters = analysis.choices.parameters
    intervals = auc_intervals(target.subject, parameters.confidence, progress)
    row = [Entry(analysis.title_of(name)), *size_entry(analysis, name)]
    auc = _entry(area_estimate(target, "roc_auc").with_interval_from(intervals))
    row.append(auc._replace(text=auc.text + validated_text(target)))
    if outcome is None:
        return row + [out_of_reach_entry(analysis, name)._replace(value=None)] * (1 + len(_RATES))
    intervals = rate_intervals(target, outcome.threshold, parameters)
    intervals |= claim_intervals(analysis, name, progress)
    rates = (_entry(outcome.estimate(key).with_interval_from(intervals)) for key in _RATES)
    return [*row, Entry(cutoff_text(outcome), None, origin_text(outcome.main)), *rates]


def paper_table(analysis: Analysis, progress: Progress = unwatched) -> tuple[Grid, list[str]]:
    """Return the table, and the notes that go under it."""
    header, level = _("{name} ({level} CI)"), percent_text(analysis.choices.uncertainty.confidence)
    auc, *rates = (header.format(name=paper_name_of(key), level=level) for key in ("roc_auc", *_RATES))
    rows = [_row(analysis, name, own) for name, own in in_stages(analysis.targets, progress)]
    notes = [note] if (note := doubt_note(rows)) else []
    if differ := rows_differ(analysis):
        notes.append(str(differ))
    if were_tuned(analysis):
        notes.append(
            _("The thresholds were tuned on these rows, so expect somewhat worse results on new ones.")
        )
    notes += claim_note(analysis, [*analysis.targets])
    if prevalence := rescaled_to(analysis):
        notes.append(_("PPV and NPV are for a prevalence of {share}.").format(share=percent_text(prevalence)))
    notes += caution_on_paper(analysis, first_target(analysis))
    return Grid([_("Model"), *size_header(analysis), auc, _("Threshold"), *rates], rows), notes
