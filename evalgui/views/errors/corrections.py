"""What is said of corrected labels: the notices, the estimates of the queues, and before beside after."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np

from evalgui.analysis.analysis import Analysis
from evalgui.analysis.checking.marking import can_correct, label_in_view, marks_of, with_all_applied
from evalgui.analysis.checking.queue import Sampled
from evalgui.analysis.estimate import area_estimate
from evalgui.analysis.number_text import UNDEFINED, count_text, percent_text, share_text, threshold_text
from evalgui.analysis.overview import AVERAGES, CLASS_FIGURES, Overview
from evalgui.analysis.profit import column_key
from evalgui.analysis.quantities import name_of, short_name_of
from evalgui.core.counts import CELLS
from evalgui.core.uncertainty.strata import Bounded
from evalgui.messages import N_, Message, _, listed, paragraph
from evalgui.predictions.corrections.correction import NO_LABEL, Correction
from evalgui.predictions.corrections.row_identity import positions_among
from evalgui.progress import Progress
from evalgui.views.grid import Entry, Grid, count_entry, value_entry
from evalgui.views.notice import Notice
from evalgui.views.threshold_tables import column_entry
from evalgui.views.wording import CELL_NAMES

ENOUGH_AGREEING = 10  # rows read blind on which the model agrees with the label


def changed_message(analysis: Analysis) -> Message | None:
    """It counts the rows of the whole file, since those of another set can have moved the threshold."""
    file = analysis.first_file
    if not (file.corrections and file.corrections.changes):
        return None
    rows, counts = file.corrections.changed_rows(file.predictions), file.predictions.counts
    template, cases = N_("Labels were changed by hand in {count:,} of the rows of {file}."), 0.0
    if counts is not None:
        template = N_("Labels were changed by hand in {count:,} of the rows of {file}, or {cases} cases.")
        cases = float(counts[positions_among(file.predictions, rows)].sum())
    return Message(
        "labels_corrected", template, count=len(rows), file=file.table.name, cases=count_text(cases)
    )


def one_sided_message(corrections: Sequence[Correction]) -> Message | None:
    """Warn until enough of the rows that the model gets right have been read blind."""
    read = [one for one in corrections if one.was != NO_LABEL]
    if not read or sum(bool(one.is_blind and one.model_agreed) for one in read) >= ENOUGH_AGREEING:
        return None
    if all(one.model_agreed is False for one in read):
        template = N_(
            "Only the model's errors have been read, so the corrections flatter it; read a blind sample too."
        )
    else:
        template = N_(
            "Too few rows on which the model agrees have been read blind, so the corrections may flatter it."
        )
    return Message("only_errors_read", template)


def correction_notices(analysis: Analysis) -> Iterator[Notice]:
    choices, placed = analysis.choices, analysis.first_file.corrections
    if waiting := sum(one.verdict == "wrong" and one.was != NO_LABEL for one in choices.new_corrections):
        template = N_("New corrections of labels ({count:,}) are not in the figures yet.")
        message = Message("corrections_waiting", template, count=waiting)
        yield Notice(message, Message("apply_corrections", "Apply them"), with_all_applied)
    if placed is None:
        return
    if placed.held:
        template = N_("Some marks on labels ({count:,}) are kept but not applied: {why}.")
        why = Message.joined([Message("why_held", reason) for reason in placed.held], "; ")
        yield Notice(Message("corrections_held", template, count=sum(placed.held.values()), why=why))
    if changed := changed_message(analysis):
        yield Notice(changed)
        if warning := one_sided_message(choices.all_corrections):
            yield Notice(warning)
        roles = choices.roles
        if filtered := [one.column for one in roles.where if one.column in roles.labels]:
            template = N_("The filter goes by {columns} as the file has it, and not by the corrected labels.")
            yield Notice(Message("filter_uncorrected", template, columns=listed(dict.fromkeys(filtered))))
    if given := sum(one.was == NO_LABEL and bool(one.label) for one in placed.marks.values()):
        template = N_(
            "Labels given by hand to rows with none ({count:,}) are used only for the estimates about such "
            "rows, and not in the other figures."
        )
        yield Notice(Message("labels_given", template, count=given))


def mark_counts(corrections: Sequence[Correction]) -> dict[str, int]:
    found = Counter("given" if one.label and one.was == NO_LABEL else one.verdict for one in corrections)
    return {kind: found[kind] for kind in ("right", "wrong", "unsure", "given")}


def marks_sentence(corrections: Sequence[Correction]) -> str:
    counts = mark_counts(corrections)
    checked = _("Labels marked as right: {right:,}; wrong: {wrong:,}; unsure: {unsure:,}.")
    given = _("Labels given to rows with none: {given:,}.") if counts["given"] else ""
    return paragraph([checked if sum(counts.values()) > counts["given"] else "", given]).format(**counts)


def row_signs(analysis: Analysis, is_blind: bool) -> dict[int, str]:
    """A sign for each marked row of the table. A blind reader sees only those of the blind samples."""
    if not (analysis.choices.corrections or analysis.choices.new_corrections) or not can_correct(analysis):
        return {}
    signs: dict[int, str] = {}
    label = label_in_view(analysis)
    for spot, mark in marks_of(analysis).items():
        if label in (None, spot.label) and (mark.is_blind or not is_blind) and signs.get(spot.row) != "✎":
            signs[spot.row] = {"right": "✓", "wrong": "✎", "unsure": "?"}[mark.verdict]
    if stacked := analysis.first_file.predictions.model_rows:
        first = np.intersect1d(list(signs), stacked.first)
        for model in stacked.by_model:
            signs |= dict(zip(stacked.own(model, first).tolist(), map(signs.__getitem__, first), strict=True))
    return signs


def _with_limits(found: Bounded) -> str:
    if math.isnan(found.value):
        return UNDEFINED
    value, low, high = map(share_text, found)
    return _("{value} ({low} to {high})").format(value=value, low=low, high=high)


def brief_estimates(sampled: Sampled) -> str:
    figures = sampled.figures
    if "wrong_share" in figures:
        return _("{name}: {text}").format(name=_("Wrong labels"), text=_with_limits(figures["wrong_share"]))
    pairs = (
        _("{name}: {text}").format(name=short_name_of(k), text=_with_limits(v)) for k, v in figures.items()
    )
    return " · ".join(pairs)


def estimate_sentences(sampled: Sampled, confidence: float) -> str:
    figures = {key: _with_limits(found) for key, found in sampled.figures.items()}
    if not sampled.read:
        return ""
    if all(math.isnan(found.value) for found in sampled.figures.values()):
        return _("Rows read blind: {read:,}. An estimate needs a few more.").format(read=sampled.read)
    if "wrong_share" in figures:
        template = _(
            "Rows read blind: {read:,}. The share of wrong labels, before any correction, is about "
            "{wrong_share}: {wrong_among_errors} among the model's errors, and "
            "{wrong_among_agreeing} elsewhere."
        )
    else:
        template = _("Rows labelled blind: {read:,}. Estimates for all rows with no label: {figures}.")
    unsure = _("Unsure rows ({count:,}) are taken to be like the others.").format(count=sampled.unsure)
    return paragraph(
        [
            template.format(read=sampled.read, figures=brief_estimates(sampled), **figures),
            _("These errors are those of the common threshold.") if sampled.is_about_common else "",
            _("The ranges are {confidence} intervals.").format(confidence=percent_text(confidence)),
            unsure if sampled.unsure else "",
        ]
    )


def flattery_note() -> str:
    return _("Wrong labels are found more often among a model's errors, so “After” is likely too good.")


def before_and_after(before: Analysis, after: Analysis, progress: Progress) -> Grid:
    """The figures of the target in view, or those of all classes. Each side has its own thresholds."""
    old, new = (_figures(one, progress) for one in (before, after))
    rows = [[Entry(name), old.get(name, Entry(UNDEFINED)), entry] for name, entry in new.items()]
    return Grid([_("Figure"), _("Before"), _("After")], rows)


def _figures(analysis: Analysis, progress: Progress) -> dict[str, Entry]:
    if (target := analysis.target) is None:
        overview = Overview(analysis)
        found = {one.name: value_entry(one) for one in overview.overall_estimates(progress).values()}
        for key in CLASS_FIGURES:
            estimate = overview.summary(key, overview.averages["macro"][key])
            found[listed([estimate.name, _(AVERAGES["macro"])], str)] = value_entry(estimate)
        return found
    areas = [area_estimate(target, key) for key in ("roc_auc", "average_precision") if target.has_scores]
    found = {one.name: value_entry(one) for one in areas}
    if outcome := analysis.outcome_of(target.name):
        if target.has_scores:
            found[_("Common threshold") if analysis.choices.threshold_by.column else _("Threshold")] = Entry(
                threshold_text(outcome.threshold, target.ranking), outcome.threshold
            )
        keys = ["recall", "precision", "specificity", "f1", *(["cost"] if outcome.cost else [])]
        choices = analysis.choices
        found |= {
            name_of(column_key(key, choices.costs)): column_entry(outcome.estimate(key), choices)
            for key in keys
        }
        found |= {_(CELL_NAMES[cell]): count_entry(float(outcome.counts[cell])) for cell in CELLS}
    return found
