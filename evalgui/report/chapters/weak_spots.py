"""Weak spots in a report. docs/errors.md lists the public JSON keys."""

from evalgui.analysis.analysis import Analysis
from evalgui.analysis.spots.weak_spots import Measure, SpotSearch, WeakSpot, weak_spots
from evalgui.core.spots.search import RISK
from evalgui.messages import N_, InputError, _
from evalgui.progress import Progress, in_stages
from evalgui.report.json_values import Json, number
from evalgui.report.parts import Part, Section, SmallPrint
from evalgui.views.errors.weak_spots import SpotLine, spots_view
from evalgui.views.grid import Entry, Grid, count_entry
from evalgui.views.wording import CELL_NAMES

SECTION = "weak-spots"


def are_wanted(analysis: Analysis) -> bool:
    """The search reads every column, so a report has it only if it is asked for."""
    wanted = analysis.choices.report
    return wanted.finds_failures or SECTION in wanted.sections


def _check_rows(analysis: Analysis) -> None:
    if not analysis.predictions.has_rows:
        template = N_("A tally holds counts, not rows, so it cannot be searched for weak spots.")
        raise InputError("tally_no_spots", template, option="--find-failures")


def sections(analysis: Analysis, progress: Progress) -> list[Section]:
    _check_rows(analysis)
    names: list[str | None] = [*analysis.targets]
    if analysis.basis.classes:
        has_top_class = analysis.predictions.task == "multiclass"
        names = [None, *(analysis.decided if has_top_class else ())]
    return [_section(analysis, name, len(names) > 1, step) for name, step in in_stages(names, progress)]


def _section(analysis: Analysis, name: str | None, needs_name: bool, progress: Progress) -> Section:
    view = spots_view(analysis, name, progress)
    parts: list[Part] = []
    for index, (heading, lines) in enumerate(view.groups):
        parts += [heading] if index or not lines else []
        parts += [f"{place}. {line.sentence}" for place, line in enumerate(lines, 1)]
    parts += [SmallPrint(view.searched)] if view.searched else []
    title = _("Weak spots")
    if name and needs_name:
        title = _("Weak spots of {name}").format(name=analysis.title_of(name))
    methods = _(
        "Weak spots were sought among the positives and the negatives apart, by Fisher's exact test, or by "
        "empirical likelihood under weights or clusters. A weighted Bonferroni correction over all groups "
        "that could be tried keeps the chance of any false finding at 5% or less. Their rates were chosen "
        "for being high, so expect them to be somewhat lower on new data."
    )
    table = [_grid(analysis, view.lines)] if view.lines else []
    return Section(title, parts, methods, _("Weak spots"), in_full=lambda: [*parts, *table])


def _grid(analysis: Analysis, lines: list[SpotLine]) -> Grid:
    def entries(line: SpotLine) -> list[Entry]:
        question, found = line.spot.question, line.spot.found
        names = (analysis.title_of(question.target), question.rival and analysis.title_of(question.rival))
        words = (line.place, _(CELL_NAMES[question.error]), *names)
        rates = (found.counts.inside.rate, (found.rival or found.counts.elsewhere).rate, found.p)
        counts = map(count_entry, (found.rows, found.errors))
        return [*(Entry(one or "") for one in words), *counts, *(Entry(f"{one:.3g}", one) for one in rates)]

    headers = [_("Weak spot"), _("Kind of error"), _("Name"), _("Compared with"), _("Rows"), _("Errors")]
    return Grid([*headers, _("Error rate"), _("Rate to compare with"), "p"], list(map(entries, lines)))


def add_json(analysis: Analysis, report: Json, progress: Progress) -> None:
    if not are_wanted(analysis):
        return
    _check_rows(analysis)
    has_top_class = analysis.predictions.task == "multiclass"
    results = report["per_class" if analysis.basis.classes else "models"]
    for name, step in in_stages(list(analysis.targets), progress):
        results[name] |= _search_json(weak_spots(analysis, name, has_top_class, step))
        if "one_vs_rest" in results[name]:
            results[name]["one_vs_rest"] |= _search_json(weak_spots(analysis, name, False, step))


def _search_json(search: SpotSearch) -> Json:
    def listed(rival: str | None) -> list[Json]:
        return [_spot_json(one) for one in search.spots if one.is_confirmed and one.question.rival == rival]

    found: Json = {"failures": listed(None) if search.errors else None}
    if search.rivals:
        found["worse_than"] = {rival: listed(rival) for rival in search.rivals}
    if search.other_sets:
        found["unconfirmed_failures"] = [_spot_json(one) for one in search.spots if not one.is_confirmed]
    return found | {"failure_search": {"columns": search.columns, "left_out": search.left_out}}


def _spot_json(spot: WeakSpot) -> Json:
    found = {"error": spot.question.error, "where": list(map(str, spot.where)), **_measure_json(spot.found)}
    if spot.question.rival:
        found["other_model"] = spot.question.rival
    if spot.checks:
        checks = spot.checks.items()
        found["sets"] = {
            name: one and _measure_json(one) | {"confirmed": one.p <= RISK} for name, one in checks
        }
    return found


def _measure_json(measure: Measure) -> Json:
    counts = measure.counts
    found: Json = {"rows": measure.rows, "errors": measure.errors, "p": measure.p}
    found |= {"rate": number(counts.inside.rate), "rate_elsewhere": number(counts.elsewhere.rate)}
    if measure.rival:
        found["other_model_rate"] = number(measure.rival.rate)
    if measure.money:
        found |= {
            "amount": number(measure.money.inside.errors),
            "excess_amount": number(measure.money.excess),
        }
    return found
