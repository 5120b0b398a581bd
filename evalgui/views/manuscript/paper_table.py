"""The models with their intervals, in each set and segment, as a paper would print them."""

import math
from collections.abc import Iterator

from evalgui.analysis.analysis import Analysis
from evalgui.analysis.choice_parts.report_choices import TABLE_COLUMNS
from evalgui.analysis.comparison import paper_groups
from evalgui.analysis.comparison.fitted import is_fitted_here, is_nested
from evalgui.analysis.comparison.pairs import first_target, rescaled_to, were_tuned
from evalgui.analysis.comparison.paper_groups import PaperGroup, reference_of
from evalgui.analysis.estimate import Estimate, validated_estimates
from evalgui.analysis.number_text import UNDEFINED, doubt_mark, percent_text
from evalgui.analysis.quantities import paper_name_of, short_name_of
from evalgui.analysis.subsets.partition import shown_name
from evalgui.core.counts import CELLS
from evalgui.messages import _, quoted
from evalgui.progress import Progress, in_stages, stage, unwatched
from evalgui.views.comparison.model_tables import out_of_reach_entry
from evalgui.views.grid import Entry, Grid, count_entry, doubt_note
from evalgui.views.manuscript.marker_figures import RATES, MarkerFigures, marker_figures
from evalgui.views.manuscript.paper_numbers import PaperNumbers
from evalgui.views.own_rows import rows_differ
from evalgui.views.prevalence_caution import assumed_prevalence, caution_on_paper
from evalgui.views.uncertainty import methods
from evalgui.views.uncertainty.on_curve import claim_note

_FITTED, _NESTED = "†", "‡"
_Cells = list[tuple[str, Entry]]  # each under its header


def column_names() -> dict[str, str]:
    """What the user reads for each of `TABLE_COLUMNS`."""
    names = {"n": _("Positives and negatives"), "p": _("p against 0.5"), "threshold": _("Threshold")}
    names |= {"counts": "TP, FP, FN, TN", "lr_positive": "LR+", "lr_negative": "LR−"}
    return {key: names.get(key) or paper_name_of(key) for key in TABLE_COLUMNS}


def paper_table(analysis: Analysis, progress: Progress = unwatched) -> tuple[Grid, list[str]]:
    """Return the table, and the notes that go under it."""
    sets = paper_groups.set_groups(analysis, stage(progress, 0, 0.1))
    groups, notes = [*sets], []
    for split in paper_groups.segment_groups(analysis, stage(progress, 0.1, 0.2)):
        groups += split.groups
        notes.append(split.shortening_note)
    if len(groups) > len(sets) and analysis.choices.has_sets:
        in_view = shown_name(analysis.sets.in_view)
        notes.append(_("The segments are of {name}.").format(name=quoted(in_view)))
        groups[len(sets) :] = (one._replace(name=in_view + _(", ") + one.name) for one in groups[len(sets) :])
    grid = _grid(analysis, groups, stage(progress, 0.2, 1))
    return grid, [*filter(None, [*_notes(analysis, sets, grid), *notes, doubt_note(grid.rows)])]


def _grid(analysis: Analysis, groups: list[PaperGroup], progress: Progress) -> Grid:
    """One model has a row for each group. Several have a block of rows under each group's name."""
    names = [*analysis.chosen.targets]
    is_by_group = len(names) == 1 and len(groups) > 1
    headers = [analysis.title_of(names[0]) if is_by_group else _("Model")]
    rows: list[list[Entry]] = []
    for group, step in in_stages(groups, progress):
        for index, figures in enumerate(marker_figures(group.analysis, step)):
            cells = [*_cells(analysis, group.analysis, figures)]
            headers[1:] = [header for header, _entry in cells]
            if not index and len(groups) > 1 and not is_by_group:
                rows.append([Entry(group.name, is_heading=True), *[Entry("")] * len(cells)])
            name = group.name if is_by_group else analysis.title_of(figures.name)
            rows.append([Entry(name), *(entry._replace(is_numeric=True) for _header, entry in cells)])
    return Grid(headers, rows)


def _cells(analysis: Analysis, own: Analysis, figures: MarkerFigures) -> Iterator[tuple[str, Entry]]:
    numbers, names = PaperNumbers(analysis.choices), column_names()

    def with_interval(name: str, unit: str = "") -> str:
        return _("{name} ({level} CI)").format(name=f"{name}, {unit}" if unit else name, level=numbers.level)

    def entry(estimate: Estimate) -> Entry:
        return Entry(numbers.in_cell(estimate), None, estimate.note, estimate.doubt is not None)

    def p_entry(p: float, reason: object, doubt: object) -> Entry:
        is_doubtful = bool(doubt) and not math.isnan(p)
        return Entry(numbers.p(p) + doubt_mark(is_doubtful), p, str(reason or doubt or ""), is_doubtful)

    is_fitted = is_fitted_here(own, figures.name)
    auc, chance, counts = entry(figures.auc), figures.chance, figures.counts
    auc = auc._replace(text=auc.text + _FITTED * is_fitted)
    lacking = (
        Entry("") if figures.cutoff else out_of_reach_entry(own.chosen, figures.name)._replace(value=None)
    )
    untested = _("Not tested, since it was fitted on these rows.") if is_fitted else chance.reason
    rates = {key: entry(estimate) for key, estimate in figures.rates.items()}
    cells: dict[str, _Cells] = {
        "n": [*zip((_("Positives"), _("Negatives")), map(count_entry, figures.sizes), strict=True)],
        "roc_auc": [(with_interval(names["roc_auc"]), auc)],
        "p": [("P", p_entry(chance.p, untested, chance.caveat))],
        "threshold": [(names["threshold"], Entry(figures.cutoff) if figures.cutoff else lacking)],
        **{key: [(with_interval(names[key], numbers.unit(key)), rates.get(key, lacking))] for key in RATES},
        "youden": [(names["youden"], rates.get("youden", lacking))],
        "counts": [(cell.upper(), count_entry(counts[cell]) if counts else lacking) for cell in CELLS],
    }
    if any(target.subject.validation for target in analysis.chosen.targets.values()):
        validated = entry(figures.validated[0]) if figures.validated else Entry("")
        cells["roc_auc"].append((short_name_of("cross_validated_roc_auc"), validated))
    for key in analysis.choices.report.columns:
        yield from cells[key]
    if reference_of(analysis):
        difference, p = Entry(_("Reference") if figures.name == reference_of(own) else UNDEFINED), Entry("")
        if figures.versus:
            estimate, test = figures.versus
            difference, p = entry(estimate), p_entry(test.p_holm, test.reason, test.doubt)
            p = p._replace(text=p.text + _NESTED * is_nested(test))
        yield with_interval("Δ" + short_name_of("roc_auc")), difference
        yield "P (ΔAUC)", p


def _notes(analysis: Analysis, sets: list[PaperGroup], grid: Grid) -> Iterator[str]:
    columns = analysis.choices.report.columns
    chosen = analysis.chosen
    numbers = PaperNumbers(analysis.choices)
    yield from methods.threshold_sentences(analysis)
    if were_tuned(chosen) and not analysis.choices.has_sets:
        yield _("The thresholds were tuned on these rows, so expect somewhat worse results on new ones.")
    yield from claim_note(chosen, [*chosen.targets])
    if "p" in columns:
        yield _("P tests the AUC against 0.5.")
    if reference := reference_of(analysis):
        yield _("ΔAUC is the AUC minus that of {name}.").format(name=analysis.title_of(reference))
        yield from methods.reference_sentences(analysis)
        if any(row[-1].text.endswith(_NESTED) for row in grid.rows):
            yield _("{mark} It tests whether the other markers add to the fit, not ΔAUC.").format(
                mark=_NESTED
            )
    for target in chosen.targets.values() if "roc_auc" in columns else ():
        for validated in validated_estimates(target):
            text = _("{mark} Fitted on these rows; the cross-validated AUC is {auc}.")
            yield text.format(mark=_FITTED, auc=numbers.in_cell(validated))
    if "counts" in columns:
        yield _("TP, true positives; FP, false positives; FN, false negatives; TN, true negatives.")
        if first_target(analysis).subject.design.is_weighted:
            yield _("These four are sums of weights.")
    yield str(rows_differ(analysis.whole) or "")
    if {"precision", "npv"} & set(columns):
        if prevalence := rescaled_to(analysis.whole):
            yield _("PPV and NPV are for a prevalence of {share}.").format(share=percent_text(prevalence))
        elif len(grid.rows) == len(analysis.targets) and not analysis.predictions.has_own_rows:
            yield from caution_on_paper(analysis, first_target(sets[0].analysis))
        elif assumed_prevalence(chosen, first_target(chosen)):
            yield _("PPV and NPV hold only at the share of positives that each line of the table has.")
