"""Score bands and the KS plot in a report. docs/money.md lists the public JSON keys."""

import math
from dataclasses import replace

from evalgui.analysis.analysis import Analysis, has_threshold
from evalgui.analysis.score_bands import ScoreBand, score_bands
from evalgui.analysis.segments.judged_sets import judged_sets, sets_out_of_view
from evalgui.analysis.segments.results import partition_of
from evalgui.core.metrics import METRICS
from evalgui.core.score_axis import ScoreAxis, suitable_scale
from evalgui.messages import _, field, paragraph
from evalgui.progress import Progress, in_stages
from evalgui.report.json_values import Json, estimates_json, number, total
from evalgui.report.parts import Part, Section, SmallPrint
from evalgui.views.bands.ks_plot import ks_plot, ks_text
from evalgui.views.bands.score_bands import AMOUNTS, AT_THE_EDGE, band_columns, band_grid, band_notes
from evalgui.views.grid import Grid
from evalgui.views.plot import Figure
from evalgui.views.score_plots import score_markers
from evalgui.views.sets.captions import captioned

_OWN = (
    "range",
    "rows",
    "total",
    "unlabelled",
    "positives",
    "prevalence",
    "order",
    "interval",
    "likelihood_ratio",
)
_ON_ONE_PAGE = (
    "range",
    "rows",
    "positives",
    "prevalence",
    "order",
    "interval",
    "likelihood_ratio",
    *AT_THE_EDGE[:3],
)


def has_bands(analysis: Analysis) -> bool:
    """A medical paper has no use for deciles, so there the bands have to be asked for."""
    is_asked = analysis.choices.bands or "bands" in analysis.choices.report.sections
    return has_threshold(analysis) and bool(is_asked or field() != "medicine")


def _is_printed(analysis: Analysis) -> bool:
    """A terminal prints the bands unasked only for a lender."""
    return bool(analysis.choices.bands or analysis.choices.report.sections) or field() == "credit"


def _each_set(analysis: Analysis) -> list[Analysis]:
    """The rows in view, and then the other sets that have this target."""
    others = (one.analysis for one in sets_out_of_view(analysis))
    return [analysis, *(one for one in others if analysis.choices.target in one.targets)]


def sections(analysis: Analysis, progress: Progress) -> list[Section]:
    if not analysis.choices.report.is_one_page:
        sets = _each_set(analysis)
    elif analysis.choices.has_sets and not analysis.predictions.has_labels:
        sets = _each_set(analysis)[1::-1]  # first the set that is chosen on, whose bands have outcomes
    else:
        sets = [analysis]
    return [_section(one, part) for one, part in in_stages(sets, progress)]


def _section(analysis: Analysis, progress: Progress) -> Section:
    name = analysis.outcome.target.name
    bands = score_bands(analysis, name, progress)
    columns, notes = band_columns(analysis, name, bands), paragraph(band_notes(analysis, name, bands))
    brief = band_grid(columns, _ON_ONE_PAGE)  # it has no room to say why a figure is undefined
    tables: list[Part] = [Grid(brief.headers, [[one._replace(tip="") for one in row] for row in brief.rows])]
    if not analysis.choices.report.is_one_page and "prevalence" in columns:
        at_edges = band_grid(columns, ("range", "edge", *AT_THE_EDGE)).titled(_("At each band's edge"))
        tables = [band_grid(columns, _OWN), at_edges]
    if not analysis.choices.report.is_one_page and "passed" in columns:
        tables.append(band_grid(columns, ("range", *AMOUNTS)).titled(_("Amount")))
    return Section(
        captioned(_("Score bands of {name}").format(name=analysis.title_of(name)), analysis),
        [*tables, SmallPrint(notes)],
        _("A band's likelihood ratio is its share of the positives divided by its share of the negatives."),
        _("Score bands"),
        is_in_terminal=_is_printed(analysis),
        in_full=lambda: [band_grid(columns), notes],
        is_of_other_sets=True,
    )


def ks_sections(analysis: Analysis, progress: Progress) -> list[Section]:
    figures: list[Part] = []
    sentences: list[Part] = []
    for one in _each_set(analysis):
        target = one.outcome.target
        if not target.why_undefined("ks"):
            axis = ScoreAxis(target.ranking, suitable_scale(target.ranking))
            outcome = one.outcome_of(target.name)
            title, markers = captioned(_("KS plot"), one), score_markers(outcome, axis) if outcome else ()
            figures.append(Figure(title, ks_plot(target, axis, one.choices), markers))
            sentences.append(_("{name}: {text}").format(name=title, text=ks_text(target)))
    return [Section(_("KS and Gini"), [*figures, *sentences], is_of_other_sets=True)]


def _band_json(band: ScoreBand) -> Json:
    found: Json = {"threshold": band.edge if math.isfinite(band.edge) else None}
    found |= {key: total(getattr(band, key)) for key in ("rows", "positives", "negatives", "unlabelled")}
    found |= estimates_json({"rate": band.rate, "likelihood_ratio": band.likelihood_ratio})
    found["out_of_order"] = band.is_out_of_order
    found["at_threshold"] = {key: number(METRICS[key](band.counts)) for key in AT_THE_EDGE}
    if band.counts.amounts:
        found["amounts"] = dict(zip(("positives", "negatives"), map(number, band.amounts), strict=True))
    if band.unlabelled_amounts:
        found.setdefault("amounts", {})["unlabelled"] = number(band.unlabelled_amounts[0])
    if "amounts" in found:
        found["amounts"]["passed"] = number(band.passed_amount)
    return found


def _add_bands(analysis: Analysis, entry: Json, progress: Progress) -> None:
    results = entry.get("models") or entry.get("per_class") or {}
    for name, part in in_stages([name for name in analysis.targets if name in results], progress):
        results[name]["score_bands"] = [*map(_band_json, score_bands(analysis, name, part))]


def add_json(analysis: Analysis, report: Json, progress: Progress) -> None:
    if analysis.choices.bands:
        _add_bands(analysis, report, progress)
        for one in judged_sets(analysis) if analysis.choices.has_sets else ():
            _add_bands(one.analysis, report["sets"][one.name], progress)
        if "segments" in report:
            whole, partition = analysis.whole, partition_of(analysis.whole)
            for index, name in enumerate(partition.names):
                own = Analysis(replace(whole.choices, segment=name), whole.basis.within(partition, index))
                _add_bands(own, report["segments"].get(name, {}), progress)
