"""The comparison of models in a report."""

from collections.abc import Iterator

from evalgui.analysis.analysis import Analysis
from evalgui.analysis.comparison import pairs
from evalgui.analysis.comparison.pairs import Tests, auc_tests, pairs_of, threshold_tests, why_unpaired
from evalgui.analysis.comparison.shared_rows import rows_of_pair
from evalgui.core.comparison.differences import Difference
from evalgui.core.comparison.mcnemar import Discord
from evalgui.messages import Message, _, paragraph
from evalgui.progress import Progress, stage
from evalgui.report.json_values import Json, attributes, message_keys, number, total
from evalgui.report.parts import Part, Section
from evalgui.views.comparison import model_tables, verdict
from evalgui.views.comparison.model_plots import model_curves, overlay_figure
from evalgui.views.curve_plots import AREA_OF


def sections(analysis: Analysis, progress: Progress) -> list[Section]:
    tests = auc_tests(analysis, progress)
    parts: list[Part] = [
        str(verdict.verdict(analysis, tests)),
        model_tables.model_table(analysis),
        *(overlay_figure(analysis, kind, model_curves(analysis, kind)) for kind in AREA_OF),
    ]
    return [Section(_("Models compared"), parts, sheet=_("Models"))]


def test_sections(analysis: Analysis, progress: Progress) -> list[Section]:
    tests = auc_tests(analysis, stage(progress, 0, 0.3))
    parts = [*_test_parts(analysis, tests, stage(progress, 0.3, 1))]
    methods = (
        _(verdict.ON_SHARED_ROWS)
        if analysis.predictions.has_own_rows
        else _("All models are evaluated on the same rows."),
        verdict.auc_method(analysis),
        verdict.precision_method(analysis),
        verdict.threshold_method(analysis),
        _("The p-values are two-sided, and Holm's adjustment covers all pairs of models within each test."),
    )
    return [Section(_("Models compared"), parts, paragraph(methods), sheet=_("Models"))]


def _test_parts(analysis: Analysis, tests: Tests, progress: Progress) -> Iterator[Part]:
    if analysis.predictions.has_own_rows:
        yield _(verdict.ON_SHARED_ROWS)
    yield verdict.auc_method(analysis)
    yield model_tables.area_table(analysis, tests, "roc_auc")
    if analysis.choices.uncertainty.bootstrap:
        yield verdict.precision_method(analysis)
        precisions = pairs.precision_tests(analysis, stage(progress, 0, 0.8))
        yield model_tables.area_table(analysis, precisions, "average_precision")
    discords = threshold_tests(analysis, stage(progress, 0.8, 1))
    yield verdict.threshold_method(analysis)
    yield from (model_tables.mcnemar_table(analysis, discords, among) for among in discords)
    yield _("Where the models disagree:")
    yield model_tables.disagreement_table(analysis, discords)


def add_json(analysis: Analysis, report: Json, progress: Progress) -> None:
    if pairs.has_models(analysis):
        report["comparisons"] = []
    if not pairs_of(analysis):
        return
    tests = auc_tests(analysis, stage(progress, 0, 0.3))
    report["verdict"] = message_keys(verdict.verdict(analysis, tests))
    if why_unpaired(analysis):
        return
    precisions = pairs.precision_tests(analysis, stage(progress, 0.3, 0.9))
    discords = threshold_tests(analysis, stage(progress, 0.9, 1))
    for (a, b), test in tests.items():
        mcnemar = _discord(discords["all"][a, b])
        mcnemar |= {among: _discord(discords[among][a, b]) for among in ("positives", "negatives")}
        further = {"average_precision": _area_test(precisions[a, b]), "mcnemar": mcnemar}
        rows = rows_of_pair(analysis, (a, b))
        report["comparisons"].append({"a": a, "b": b, "rows": rows, **_area_test(test), **further})


def _test(test: Difference) -> Json:
    return {
        "difference": number(test.value),
        **attributes(test, "z", "p", "p_holm"),
        "reason": message_keys(test.reason) if test.reason else None,
    }


def _area_test(test: Difference) -> Json:
    return _test(test) | {"interval": None if number(test.low) is None else [test.low, test.high]}


def _discord(discord: Discord) -> Json:
    counts = {"only_a_right": total(discord.first_only), "only_b_right": total(discord.second_only)}
    return counts | _test(discord.test)


def notices(analysis: Analysis) -> list[Message]:
    notice = (why_unpaired(analysis) or verdict.caveat(analysis)) if pairs_of(analysis) else None
    return [notice] if notice else []
