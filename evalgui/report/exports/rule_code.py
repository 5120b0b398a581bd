"""The rule as a line of SQL and a line of Python, which decide each row as the analysis does."""

import math
import sys
from dataclasses import dataclass

from evalgui.analysis.analysis import Analysis
from evalgui.analysis.number_text import short_number_text
from evalgui.core.ranking import Ranking
from evalgui.messages import InputError, _
from evalgui.predictions.conditions import conditions_text
from evalgui.progress import Progress, unwatched
from evalgui.report.exports.decisions import PASS, Thresholds, Winner, decisions_of
from evalgui.report.exports.score_code import Notation, Score, scores_as_code, sql_among, sql_name, sql_text


@dataclass(frozen=True)
class Code:
    sql: str
    python: str


def rule_code(analysis: Analysis, progress: Progress = unwatched) -> Code:
    """The SQL selects from a table named after the file; the Python adds to a pandas DataFrame `df`."""
    predictions = analysis.predictions
    if not predictions.scores:
        raise InputError(
            "no_scores", "The file holds only predicted classes, so there is no rule to write as code."
        )
    if predictions.model_rows:
        raise InputError(
            "no_rule_code",
            "Stacked models share one column of scores, so one line of code cannot decide for them; save the "
            "data with its decisions instead.",
        )
    decisions = decisions_of(analysis)
    if not predictions.has_rows:  # the rows are elsewhere, and their columns bear the models' names
        scores = {name: Notation(name, []).score() for name in predictions.scores}
    else:
        scores = scores_as_code(predictions, progress)
    columns = {
        one.column: _winner(one, scores) if isinstance(one, Winner) else _steps(one, scores)
        for one in decisions
    }
    table = analysis.basis.table
    source = table.name.partition(".")[0] if table.path and predictions.has_rows else ""
    selected = ", ".join(f"{code.sql} AS {sql_name(name)}" for name, code in columns.items())
    imports = ["import pandas as pd"] if isinstance(decisions[0], Winner) else []
    sql = [f"SELECT *, {selected} FROM {sql_name(source or 'data')};"]
    python = [*imports, *(f"df[{name!r}] = {code.python}" for name, code in columns.items())]
    if conditions := predictions.filtered.conditions:
        remark = _(
            "The rule was made for the rows where {filter}. This code decides every row that it is given."
        )
        # The user's text must not end the comment.
        line = "".join(
            c if c.isprintable() else " " for c in remark.format(filter=conditions_text(conditions))
        )
        sql, python = [f"-- {line}", *sql], [f"# {line}", *python]
    return Code("\n".join(sql), "\n".join(python))


def _reaches(sql: str, python: str, threshold: float, ranking: Ranking) -> Code:
    """The condition that a score reaches the threshold, written as the window shows it."""
    sign, level = "<=" if ranking.lower_is_positive else ">=", ranking.turn(threshold)
    if math.isnan(level) or level == -math.inf:
        return Code("1 = 0", "False") if math.isnan(level) else Code("1 = 1", "True")
    if level == math.inf:  # SQL has no common way to write infinity
        sign, number = sign[0], repr(ranking.turn(sys.float_info.max))
    else:
        number = short_number_text(threshold, ranking)
    # With an exponent a database reads a float at once, not a decimal that it may convert inexactly.
    return Code(f"{sql} {sign} {number}{'' if 'e' in number else 'e0'}", f"{python} {sign} {number}")


def _flags(score: Score, threshold: float, ranking: Ranking) -> Code:
    """The condition that the score `s` is flagged. Grades are named, and not compared."""
    if not score.grades:
        return _reaches(score.sql, "s", threshold, ranking)
    names = [name for name, grade in score.grades.items() if ranking.turn(grade) >= ranking.turn(threshold)]
    return Code(sql_among(score.sql, names), f"s in {names!r}")


def _steps(decision: Thresholds, scores: dict[str, Score]) -> Code:
    target = decision.outcome.target
    score = scores[target.name]
    if not decision.steps:
        return Code("NULL", "None")
    steps = [(word, _flags(score, value, target.ranking)) for word, value in decision.steps]
    sql = " ".join(f"WHEN {test.sql} THEN {sql_text(word)}" for word, test in steps)
    python = " ".join(f"{word!r} if {test.python} else" for word, test in steps)
    # All models are judged on the same rows, so a row that lacks another's score is left out too.
    others = [other for other in scores.values() if other.has_gaps and other is not score]
    missing = " OR ".join(one.sql_missing for one in (score, *others))
    series = score.python + "".join(f".where({other.python}.notna())" for other in others)
    return Code(
        f"CASE WHEN {missing} THEN NULL {sql} ELSE {sql_text(PASS)} END",
        f"{series}.map(lambda s: {python} {PASS!r}, na_action='ignore')",
    )


def _winner(decision: Winner, scores: dict[str, Score]) -> Code:
    """Code that picks the class whose score wins. In SQL and Python alike, a tie goes to the first."""
    is_lowest = decision.classes.subjects[0].lower_is_positive
    best, pick = ("LEAST", "min") if is_lowest else ("GREATEST", "max")
    best += f"({', '.join(score.sql for score in scores.values())})"
    missing = " OR ".join(score.sql_missing for score in scores.values())
    cases = " ".join(f"WHEN {score.sql} THEN {sql_text(name)}" for name, score in scores.items())
    sql, python = f"CASE {best} {cases} END", f"s.idx{pick}(axis=1)"
    if decision.least is not None:
        test = _reaches(best, "best", decision.least, decision.classes.sureness)
        sql = f"CASE WHEN {test.sql} THEN {sql} ELSE {sql_text(decision.words[-1])} END"
        python += f".where(s.{pick}(axis=1).map(lambda best: {test.python}), {decision.words[-1]!r})"
    series = ", ".join(f"{name!r}: {score.python}" for name, score in scores.items())
    return Code(
        f"CASE WHEN {missing} THEN NULL ELSE {sql} END",
        f"pd.DataFrame({{{series}}}).dropna().pipe(lambda s: {python})",
    )
