"""The combined model as code, which works its score out from the markers' own columns."""

import math
from collections.abc import Mapping

from evalgui.analysis.number_text import exact_text
from evalgui.predictions.equation import Equation, Term
from evalgui.report.exports.dialects import Dialect
from evalgui.report.exports.own_columns import OwnColumn
from evalgui.report.exports.score_notations import GradeNotation, Score, Share


class CombinedScore(Score):
    """The log-odds. They are compared in place of the probability, since EXP overflows in some databases."""

    def __init__(self, equation: Equation, markers: Mapping[str, Score]) -> None:
        self._equation, self._markers = equation, {term: markers[term.marker] for term in equation.terms}

    @staticmethod
    def level_of(probability: float) -> float:
        """The log-odds of a threshold: NaN if no row reaches it, and infinite if every row does."""
        if 0 < probability < 1:
            return math.log(probability / (1 - probability))
        return -math.inf if probability <= 0 else math.nan

    @property
    def columns(self) -> list[OwnColumn]:
        return [column for marker in self._markers.values() for column in marker.columns]

    def missing(self, dialect: Dialect) -> list[str]:
        conditions = []
        for term, marker in self._markers.items():
            conditions += marker.missing(dialect)
            conditions += [f"{_number(marker, dialect)} <= 0"] if term.scale != "plain" else []
            conditions += [f"{_number(marker, dialect)} >= 1"] if term.scale == "log_odds" else []
        return conditions

    def value(self, dialect: Dialect) -> str:
        forms = {"plain": "{0}", "log": "LN({0})", "log_odds": "LN({0} / (1 - {0}))"}
        terms = {term: forms[term.scale].format(_number(one, dialect)) for term, one in self._markers.items()}
        return self._sum(terms, dialect)

    def python(self) -> str:
        forms = {
            "plain": "",
            "log": ".where(lambda c: c > 0).pipe(np.log)",
            "log_odds": ".where(lambda c: (c > 0) & (c < 1)).pipe(lambda c: np.log(c / (1 - c)))",
        }
        terms = {}
        for term, marker in self._markers.items():
            grades = (
                f".map({dict(marker.named)!r}).astype(float)" if isinstance(marker, GradeNotation) else ""
            )
            terms[term] = marker.python() + grades + forms[term.scale]
        return self._sum(terms, None)

    def _sum(self, terms: Mapping[Term, str], dialect: Dialect | None) -> str:
        def written(number: float) -> str:
            return dialect.number(exact_text(number)) if dialect else exact_text(number)

        lines = [written(self._equation.intercept)]
        for term, number in self._equation.coefficients.items():
            lines.append(f"{'-' if number < 0 else '+'} {written(abs(number))} * {terms[term]}")
        return "({})".format("\n      ".join(lines))


def _number(marker: Score, dialect: Dialect) -> str:
    """Read a marker as a number, also from a grade or a limit such as <0.6."""
    by_number: dict[float, list[str]] = {}
    for text, number in marker.named.items():
        by_number.setdefault(number, []).append(text)
    code = marker.value(dialect) or dialect.null
    for number, texts in by_number.items():
        if math.isfinite(number):
            is_named = dialect.has_text(dialect.cell(marker.columns[0]), texts)
            code = dialect.either(is_named, dialect.number(exact_text(number)), code)
    return f"({code})" if isinstance(marker, Share) else code
