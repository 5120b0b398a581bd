"""Ratios against a reference group in a report. docs/money.md lists the public JSON keys."""

from evalgui.analysis.analysis import Analysis
from evalgui.analysis.segments.ratios import RATIO_OF, RatioGroup, Ratios, reference_in, reference_ratios
from evalgui.analysis.segments.results import partition_of
from evalgui.messages import Message, _, paragraph, quoted
from evalgui.progress import Progress, in_stages
from evalgui.report.json_values import Json, estimates_json, number
from evalgui.report.parts import Part, Section, SmallPrint
from evalgui.report.subset_parts import chosen_rule
from evalgui.views.grid import with_limits_apart
from evalgui.views.plot import Figure
from evalgui.views.segments import ratio_views
from evalgui.views.segments.segment_plots import MOST_DOTS

_MOST_ON_ONE_PAGE = 3  # segments


def has_reference(analysis: Analysis) -> bool:
    split = analysis.choices.split
    return split is not None and split.reference is not None


def sections(analysis: Analysis, progress: Progress) -> list[Section]:
    """A single page gets the target in view alone, with a line for each segment and the cautions."""
    is_compact, in_view = analysis.choices.report.is_one_page, analysis.choices.target
    names = [in_view] if is_compact and in_view else analysis.decided
    found = []
    for name, part in in_stages(names, progress):
        ratios, title = reference_ratios(analysis, name, part), _("Ratios against a reference group")
        if len(analysis.targets) > 1:
            title = _("{name}: {text}").format(name=analysis.title_of(name), text=title)
        if ratios is None:
            found.append(Section(title, chosen_rule(analysis, name)))
        elif is_compact:
            found.append(Section(title, _compact_parts(ratios)))
        else:
            found.append(_section(title, ratios, chosen_rule(analysis, name), name == in_view))
    return found


def _largest(ratios: Ratios, most: int) -> tuple[list[RatioGroup], list[str]]:
    """Of too many segments, keep those with a finding and then the largest, and say so."""
    if len(ratios.others) <= most:
        return ratios.others, []
    kept = sorted(ratios.others, key=lambda group: (not group.beyond_chance, -group.rows))[:most]
    cut = _("The table has {shown} of {total:,} segments: first those with a finding, and then the largest.")
    return kept, [cut.format(shown=most, total=len(ratios.others))]


def _compact_parts(ratios: Ratios) -> list[Part]:
    groups, cut = _largest(ratios, _MOST_ON_ONE_PAGE)
    notes = SmallPrint(paragraph([*cut, *ratio_views.ratio_notes(ratios)]))
    return [ratio_views.brief_ratio_table(ratios, groups), notes]


def _section(title: str, ratios: Ratios, rule: list[Part], is_drawn: bool) -> Section:
    reference = _("The reference group is {name}.").format(name=quoted(ratios.reference.title))
    words = [*rule, reference, *map(str, ratio_views.ratio_findings(ratios))]
    words.append(paragraph(ratio_views.ratio_notes(ratios)))
    groups, cut = _largest(ratios, MOST_DOTS)
    parts = [*words, *cut, ratio_views.ratio_table(ratios, groups)]
    if is_drawn:
        parts += (Figure(chart.title, chart.plot) for chart in ratio_views.ratio_charts(ratios))
    return Section(
        title,
        parts,
        ratio_views.ratio_method(ratios),
        sheet=_("Ratios"),
        in_full=lambda: [*words, with_limits_apart(ratio_views.ratio_table(ratios))],
    )


def notices(analysis: Analysis) -> list[Message]:
    """An unknown reference is refused even where the report leaves its section out."""
    if (split := analysis.choices.split) and split.reference is not None:
        reference_in(partition_of(analysis.whole), split.reference)
        if not analysis.decided:
            return [Message("no_ratios", "Ratios need a threshold; give a class a threshold or a goal.")]
    return []


def add_json(analysis: Analysis, report: Json, progress: Progress) -> None:
    if not has_reference(analysis):
        return
    for name, part in in_stages(analysis.decided, progress):
        if (ratios := reference_ratios(analysis, name, part)) is None:
            continue
        report.setdefault("split", {"column": ratios.column})["reference"] = ratios.reference.name
        for group in (ratios.reference, *ratios.others):
            entry = report.setdefault("segments", {}).setdefault(group.name, {})
            for key in _path_to(name, analysis):
                entry = entry.setdefault(key, {})
            entry["ratios"] = _ratios_json(group)


def _path_to(name: str, analysis: Analysis) -> list[str]:
    task = analysis.predictions.task
    if task == "binary":
        return ["models", name]
    return ["per_class", name, "one_vs_rest"] if task == "multiclass" else ["per_class", name]


def _ratios_json(group: RatioGroup) -> Json:
    estimates = {key: group.estimate(ratio) for key, ratio in RATIO_OF.items() if key in group.estimates}
    return {
        **estimates_json(estimates),
        "rates": {key: number(group.value(key)) for key in estimates},
        "beyond_chance": list(group.beyond_chance),
    }
