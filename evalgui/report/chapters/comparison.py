"""The comparison of models in a report."""

from evalgui.analysis.analysis import Analysis
from evalgui.analysis.comparison import pairs
from evalgui.analysis.comparison.at_thresholds import rate_tests
from evalgui.analysis.comparison.pairs import auc_tests, pairs_of, threshold_tests, why_unpaired
from evalgui.analysis.comparison.shared_rows import rows_of_pair
from evalgui.analysis.quantities import short_name_of
from evalgui.core.comparison.mcnemar import Discord
from evalgui.core.comparison.threshold_test import TESTED_RATES
from evalgui.messages import Message, _, paragraph
from evalgui.progress import Progress, stage
from evalgui.report.json_values import Json, difference_json, message_keys, total
from evalgui.report.parts import Part, Section
from evalgui.views.comparison import model_tables, verdict
from evalgui.views.comparison.model_plots import model_curves, overlay_figure
from evalgui.views.curve_plots import AREA_OF


def sections(analysis: Analysis, progress: Progress) -> list[Section]:
    tests = auc_tests(analysis, progress)
    parts: list[Part] = [
        paragraph([verdict.verdict(analysis, tests), verdict.doubt(analysis, tests)]),
        model_tables.model_table(analysis),
        *(overlay_figure(analysis, kind, model_curves(analysis, kind)) for kind in AREA_OF),
    ]
    return [Section(_("Models compared"), parts, sheet=_("Models"))]


def auc_test_section(analysis: Analysis, progress: Progress) -> Section:
    table = model_tables.area_table(analysis, auc_tests(analysis, progress), "roc_auc")
    parts: list[Part] = [_(verdict.ON_SHARED_ROWS)] if analysis.predictions.has_own_rows else []
    parts += [verdict.auc_method(analysis), table.titled(_difference("roc_auc"))]
    return _tests_section(analysis, parts, verdict.auc_method(analysis))


def area_test_sections(analysis: Analysis, progress: Progress) -> list[Section]:
    parts = auc_test_section(analysis, stage(progress, 0, 0.4)).parts
    if analysis.choices.uncertainty.bootstrap:
        precisions = pairs.precision_tests(analysis, stage(progress, 0.4, 1))
        table = model_tables.area_table(analysis, precisions, "average_precision")
        parts += [verdict.precision_method(analysis), table.titled(_difference("average_precision"))]
    return [_tests_section(analysis, parts, verdict.auc_method(analysis), verdict.precision_method(analysis))]


def threshold_test_sections(analysis: Analysis, progress: Progress) -> list[Section]:
    discords = rate_tests(analysis, progress)
    parts: list[Part] = [verdict.threshold_method(analysis)]
    for among in discords:
        table = model_tables.rate_table(analysis, discords, among)
        parts.append(table.titled(_difference(TESTED_RATES[among])))
    return [_tests_section(analysis, parts, verdict.threshold_method(analysis))]


def _difference(key: str) -> str:
    return _("Differences in {figure}").format(figure=short_name_of(key))


def _tests_section(analysis: Analysis, parts: list[Part], *tests: str) -> Section:
    methods = (
        _(verdict.ON_SHARED_ROWS)
        if analysis.predictions.has_own_rows
        else _("All models are evaluated on the same rows."),
        *tests,
        _("The p-values are two-sided, and Holm's adjustment covers all pairs of models within each test."),
    )
    return Section(_("Models compared"), parts, methods, sheet=_("Models"))


def add_json(analysis: Analysis, report: Json, progress: Progress) -> None:
    if pairs.has_models(analysis):
        report["comparisons"] = []
    if not pairs_of(analysis):
        return
    tests = auc_tests(analysis, stage(progress, 0, 0.3))
    report["verdict"] = message_keys(verdict.verdict(analysis, tests))
    if why_unpaired(analysis):
        return
    precisions = pairs.precision_tests(analysis, stage(progress, 0.3, 0.6))
    rates, discords = rate_tests(analysis, stage(progress, 0.6, 1)), threshold_tests(analysis)
    for (a, b), test in tests.items():
        mcnemar = _discord(discords["all"][a, b])
        mcnemar |= {among: _discord(discords[among][a, b]) for among in ("positives", "negatives")}
        further = {"average_precision": difference_json(precisions[a, b]), "mcnemar": mcnemar}
        further["at_thresholds"] = {
            TESTED_RATES[among]: difference_json(rates[among][a, b].test)
            for among in ("positives", "negatives")
        }
        rows = rows_of_pair(analysis, (a, b))
        report["comparisons"].append({"a": a, "b": b, "rows": rows, **difference_json(test), **further})


def _discord(discord: Discord) -> Json:
    counts = {"only_a_right": total(discord.first_only), "only_b_right": total(discord.second_only)}
    return counts | {key: value for key, value in difference_json(discord.test).items() if key != "interval"}


def notices(analysis: Analysis) -> list[Message]:
    if not pairs_of(analysis):
        return []
    if reason := why_unpaired(analysis):
        return [reason]
    return list(filter(None, [verdict.caveat(analysis), verdict.doubt(analysis, auc_tests(analysis))]))
