"""The comparison of models of many classes or labels in a report."""

from evalgui.analysis.analysis import Analysis
from evalgui.analysis.class_comparison import paired
from evalgui.analysis.class_comparison.changes import Decided, changes_between, decisions_compared
from evalgui.analysis.class_comparison.figures import Scope
from evalgui.analysis.class_comparison.models import model_pairs
from evalgui.analysis.class_comparison.paired import FIGURES, WHOLE_ROWS, Compared
from evalgui.analysis.comparison.shared_rows import Pair
from evalgui.analysis.overview import AVERAGES, Overview
from evalgui.messages import _, quoted
from evalgui.progress import Progress, in_stages, stage
from evalgui.report.json_values import Json, difference_json, message_keys, number, total
from evalgui.report.parts import Part, Section
from evalgui.views.class_tables import class_table
from evalgui.views.comparison import class_models


def sections(analysis: Analysis, progress: Progress) -> list[Section]:
    parts: list[Part] = []
    for pair, part in in_stages(model_pairs(analysis), progress):
        parts.append(class_models.verdict_text(analysis, pair, stage(part, 0, 0.3)))
        parts += [class_models.changes_table(analysis, pair)[0], class_models.changes_note(analysis, pair)]
    return [Section(_("Models compared"), parts, class_models.method(analysis), sheet=_("Models"))]


def table_sections(analysis: Analysis, progress: Progress) -> list[Section]:
    parts: list[Part] = [class_models.rule_note(analysis)]
    for key, part in in_stages(class_models.shown_figures(analysis), progress):
        parts += [class_models.figure_table(analysis, pair, key, part) for pair in model_pairs(analysis)]
    return [Section(_("Models compared"), parts, class_models.method(analysis), sheet=_("Models"))]


def rival_sections(analysis: Analysis, progress: Progress) -> list[Section]:
    if not analysis.predictions.has_labels:
        return []
    return [
        Section(
            _("Results of {model}").format(model=quoted(analysis.title_of(name))),
            [class_table(Overview(model))],
            sheet=_("Models"),
        )
        for name, model in paired.all_models(analysis, progress).items()
        if model is not analysis
    ]


def add_json(analysis: Analysis, report: Json, progress: Progress) -> None:
    if not model_pairs(analysis):
        return
    tests = {key: paired.compare(analysis, key, part) for key, part in in_stages(FIGURES, progress)}
    models, whole = paired.all_models(analysis), paired.compare_whole_rows(analysis)

    def figures(pair: Pair, subject: Scope) -> Json:
        return {key: _compared(own[pair, subject]) for key, own in tests.items() if (pair, subject) in own}

    def changed(pair: Pair, decided: Decided | None) -> Json | None:
        changes = changes_between(models[pair[0]], models[pair[1]], decided)
        return {change: total(changes.weight(change)) for change in changes.marks} if changes else None

    report["comparisons"] = []
    for pair in model_pairs(analysis):
        per_class: Json = {}
        for decided in decisions_compared(list(models.values())):
            entry = figures(pair, decided) | {"changed": changed(pair, decided)}
            if decided.name in per_class:
                per_class[decided.name]["one_vs_rest"] = entry
            else:
                per_class[decided.name] = entry
        report["comparisons"].append(
            {
                "a": pair[0],
                "b": pair[1],
                "rows": analysis.predictions.rows_used,
                "verdict": message_keys(class_models.verdict(analysis, pair)),
                "accuracy": _compared(whole[pair, WHOLE_ROWS]),
                "changed": changed(pair, None),
                "averages": {kind: figures(pair, kind) for kind in AVERAGES},
                "per_class": per_class,
            }
        )


def _compared(one: Compared) -> Json:
    doubt = one.test.doubt or one.caveat
    found = {"a": number(one.first), "b": number(one.second), **difference_json(one.test)}
    return found | {"doubt": message_keys(doubt) if doubt else None}
