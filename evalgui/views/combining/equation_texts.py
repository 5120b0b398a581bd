"""The combined model's equation, its odds ratios, and how it was fitted."""

import math
from decimal import Decimal

from evalgui.analysis.analysis import Analysis
from evalgui.analysis.number_text import UNDEFINED, area_text, percent_text
from evalgui.analysis.subsets.partition import shown_name
from evalgui.core.regression.inference import NestedTest
from evalgui.messages import _, paragraph, quoted
from evalgui.predictions.equation import COMBINED, Equation
from evalgui.views.difference_table import p_clause, p_text
from evalgui.views.grid import NO_NUMBER, Entry, Grid, limit_headers

_DIGITS = 5


def _number_text(value: float, digits: int = _DIGITS) -> str:
    if not math.isfinite(value):
        return UNDEFINED if math.isnan(value) else "∞"
    text = f"{value:#.{digits}g}"
    return (f"{Decimal(text):f}" if 1e-7 < abs(value) < 1e7 else text).replace("-", "−")


def _titled(analysis: Analysis) -> Equation:
    equation = analysis.first_file.predictions.equation
    assert equation is not None
    terms = (term._replace(marker=analysis.title_of(term.marker)) for term in equation.terms)
    return Equation(tuple(terms), equation.numbers)


def equation_line(analysis: Analysis) -> str:
    equation = _titled(analysis)
    terms = (
        f"{'−' if number < 0 else '+'} {_number_text(abs(number))} × {term}"
        for term, number in equation.coefficients.items()
    )
    return f"logit(P) = {_number_text(equation.intercept)} {' '.join(terms)}"


def _odds_entries(ratios: tuple[float, ...]) -> list[Entry]:
    """A marker with large values has an odds ratio near 1, which takes more digits to tell from 1."""
    furthest = max((abs(ratio - 1) for ratio in ratios if not math.isnan(ratio)), default=1.0)
    digits = 3 + (min(math.floor(-math.log10(furthest)), 9) if 0 < furthest < 1 else 0)
    return [Entry(_number_text(ratio, digits), ratio) for ratio in ratios]


def coefficient_table(analysis: Analysis) -> Grid:
    equation, fit = _titled(analysis), analysis.first_file.fit
    confidence, rows = analysis.choices.uncertainty.confidence, []
    names = [_("Intercept"), *map(str, _titled(analysis).terms)]
    for index, (name, number) in enumerate(zip(names, equation.numbers, strict=True)):
        row = [Entry(name), Entry(_number_text(number), number)]
        if fit:
            one = fit.coefficient(index, confidence)
            odds = _odds_entries(one.odds_ratios) if index else [NO_NUMBER] * 3
            row += [
                Entry(_number_text(one.error, 3), one.error),
                *odds,
                Entry(p_text(one.p, confidence), one.p),
            ]
        rows.append(row)
    further = [_("Standard error"), _("Odds ratio"), *limit_headers(confidence), "p"] if fit else []
    return Grid([_("Marker"), _("Coefficient"), *further], rows)


def fit_sentence(analysis: Analysis) -> str:
    """Say on which rows the equation was fitted."""
    if (fit := analysis.first_file.fit) is None:
        return _("The equation was given, or kept from a project. It was not fitted on these rows.")
    words = {"positives": fit.cases[0], "negatives": fit.cases[1]}
    if not analysis.choices.has_sets:
        return _("It was fitted on {positives:,} positives and {negatives:,} negatives.").format(**words)
    text = _("It was fitted on {name} only: {positives:,} positives and {negatives:,} negatives.")
    return text.format(name=quoted(shown_name(analysis.sets.chosen)), **words)


def auc_sentence(analysis: Analysis) -> str:
    if (fit := analysis.first_file.fit) is None:
        return ""
    return _("Its AUC is {auc} on the rows of the fit, and {validated} when cross-validated.").format(
        auc=area_text(analysis.chosen.targets[COMBINED].areas.roc_auc),
        validated=area_text(fit.validation.roc_auc),
    )


def _test_text(test: NestedTest, confidence: float) -> str:
    return f"χ²({test.freedom}) = {_number_text(test.statistic, 4)}, {p_clause(test.p, confidence)}"


def fit_notes(analysis: Analysis) -> list[str]:
    """The sentences under the table of coefficients."""
    notes = [_("P is the probability of a positive, on which the threshold is set."), fit_sentence(analysis)]
    confidence = analysis.choices.uncertainty.confidence
    if fit := analysis.first_file.fit:
        text = (
            _("Robust Wald test against no marker: {test}.")
            if fit.is_robust
            else _("Likelihood ratio test against no marker: {test}.")
        )
        notes.append(text.format(test=_test_text(fit.against_chance, confidence)))
        notes.append(_("Each odds ratio is for one unit more of its term, with the others held fixed."))
    if graded := [name for name in analysis.choices.combining.markers if _grades(analysis, name)]:
        notes += [
            _("In {name}, {grades}.").format(
                name=quoted(analysis.title_of(name)), grades=_grades(analysis, name)
            )
            for name in graded
        ]
    if analysis.choices.prevalence:
        notes.append(_("Its probabilities are for the mix of the rows of the fit, not for the prevalence."))
    return notes


def _grades(analysis: Analysis, marker: str) -> str:
    terms = analysis.first_file.predictions.terms_of(marker)
    return ", ".join(f"{name} = {number:g}" for number, name in terms.grades.items()) if terms else ""


def method_text(analysis: Analysis) -> str:
    """How the model was made, for the methods of a paper."""
    if (fit := analysis.first_file.fit) is None:
        return fit_sentence(analysis)
    settings, validation = analysis.choices.uncertainty, fit.validation
    sentences = [
        _("The combined model is a logistic regression, fitted by maximum likelihood with no penalty.")
    ]
    sentences.append(fit_sentence(analysis))
    intervals = _("Odds ratios have {level} Wald intervals.")
    if fit.is_robust:
        intervals = _(
            "Odds ratios have {level} Wald intervals, with a sandwich variance for weights and clusters."
        )
    sentences.append(intervals.format(level=percent_text(settings.confidence)))
    if validation.folds:
        text = _(
            "The cross-validated AUC is the mean within the folds of a stratified cross-validation "
            "(folds: {folds}, repeats: {repeats}, seed: {seed})."
        )
        sentences.append(text.format(folds=validation.folds, repeats=validation.repeats, seed=settings.seed))
        if fit.freedom is not None:
            sentences.append(_("Each cluster is kept whole."))
        sentences.append(_("Its calibration on the rows of the fit is that of the cross-validated scores."))
    return paragraph(sentences)
