"""The combined model in a report: its equation, its odds ratios, and the rules that join the markers."""

from evalgui.analysis.analysis import Analysis
from evalgui.analysis.combining.fit import MarkerFit
from evalgui.analysis.comparison.joint_rules import JointRule, joint_rules, joint_rules_by_set
from evalgui.core.metrics import MONEY_SHARES
from evalgui.core.regression.inference import NestedTest
from evalgui.messages import _, paragraph
from evalgui.progress import Progress
from evalgui.report.json_values import Json, attributes, counts_and_metrics, interval_keys, number
from evalgui.report.parts import Part, Section
from evalgui.views.combining import equation_texts
from evalgui.views.combining.joint_table import joint_table


def sections(analysis: Analysis, progress: Progress) -> list[Section]:
    parts: list[Part] = [
        equation_texts.equation_line(analysis),
        *filter(None, [equation_texts.auc_sentence(analysis)]),
        equation_texts.coefficient_table(analysis).titled(_("Logistic regression")),
        paragraph(equation_texts.fit_notes(analysis)),
    ]
    grid, notes, _lines = joint_table(analysis, analysis.choices.combining.markers, progress)
    parts += [grid.titled(_("Both or either positive")), paragraph(notes)] if grid else []
    methods, title = equation_texts.method_text(analysis), _("Combined markers")
    return [Section(title, parts, methods, sheet=title, is_of_other_sets=not analysis.basis.focus)]


def add_json(analysis: Analysis, report: Json, progress: Progress) -> None:
    if (equation := analysis.first_file.predictions.equation) is None:
        return
    fit, markers = analysis.first_file.fit, analysis.choices.combining.markers

    def rule_json(rule: JointRule) -> Json:
        outcome = rule.outcome
        figures = counts_and_metrics(outcome.counts, analysis.choices, outcome.parameters)
        for key in ("cost", *MONEY_SHARES):  # the rules are not priced
            figures["metrics"].pop(key, None)
        return figures | interval_keys(rule.intervals)

    found = report["combination"] = {
        "intercept": equation.intercept,
        "coefficients": {term.marker: value for term, value in equation.coefficients.items()},
        "scales": {term.marker: term.scale for term in equation.terms},
        "fitted": fit is not None,
        "cross_validated_roc_auc": fit and number(fit.validation.roc_auc),
        **(_fit_json(fit, analysis) if fit else {}),
        "rules": {name: rule_json(rule) for name, rule in joint_rules(analysis, markers).items()},
    }
    if analysis.choices.has_sets and not analysis.basis.focus:
        by_set = joint_rules_by_set(analysis, markers, progress).items()
        found["rules_by_set"] = {
            name: {joining: rule_json(rule) for joining, rule in rules.items()} for name, rules in by_set
        }


def _fit_json(fit: MarkerFit, analysis: Analysis) -> Json:
    settings, terms = analysis.choices.uncertainty, {}
    for index, term in enumerate(fit.equation.terms, 1):
        one = fit.coefficient(index, settings.confidence)
        ratio, *limits = map(number, one.odds_ratios)
        terms[term.marker] = {"odds_ratio": ratio, "interval": limits, "standard_error": number(one.error)}
        terms[term.marker] |= {"p": number(one.p), "variance_inflation": fit.inflation[term.marker]}
    return {
        "fitted_on": analysis.sets.chosen if analysis.choices.has_sets else None,
        "positives": fit.cases[0],
        "negatives": fit.cases[1],
        "cross_validation": {"folds": fit.validation.folds, "repeats": fit.validation.repeats},
        "terms": terms,
        "test": "robust_wald" if fit.is_robust else "likelihood_ratio",
        "against_no_marker": _test_json(fit.against_chance),
        "against_marker": {name: _test_json(test) for name, test in fit.against_marker.items()},
    }


def _test_json(test: NestedTest) -> Json:
    return attributes(test, "statistic", "p") | {"degrees_of_freedom": test.freedom}
