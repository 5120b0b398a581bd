"""The rule as SQL, as an Excel formula and as Python. Each decides a row as the analysis does."""

import math
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import reduce

import numpy as np

from evalgui.analysis.analysis import Analysis
from evalgui.analysis.basis import Basis
from evalgui.analysis.number_text import exact_text
from evalgui.core.arrays import Floats
from evalgui.core.coarse import offered
from evalgui.core.ranking import Ranking
from evalgui.messages import InputError, _, quoted
from evalgui.predictions.conditions import conditions_text
from evalgui.progress import Progress, stage, unwatched
from evalgui.report.exports.combined_code import CombinedScore
from evalgui.report.exports.decisions import FLAG, PASS, Thresholds, Winner, decisions_of
from evalgui.report.exports.dialects import DIALECTS, STANDARD, Branch, Dialect, Excel
from evalgui.report.exports.gap import Gap
from evalgui.report.exports.own_columns import OwnColumn, own_column
from evalgui.report.exports.score_code import scores_as_code, softmax_refusal
from evalgui.report.exports.score_notations import Notation, Score, Share
from evalgui.report.exports.segment_code import InSegment, segment_tests


@dataclass(frozen=True)
class _Test:
    """The comparison by which a score reaches a threshold."""

    sign: str
    number: float  # NaN where no score reaches it, and infinite where every score does
    gap: Gap | None = None

    def python(self, score: str) -> str:
        if not math.isfinite(self.number):
            return str(math.isinf(self.number))
        return f"{score} {self.sign} {exact_text(self.number)}"

    def written(self, score: str, dialect: Dialect) -> str:
        if not math.isfinite(self.number):
            return dialect.true if math.isinf(self.number) else dialect.false
        if isinstance(dialect, Excel) and abs(self.number) == sys.float_info.max:
            return dialect.false  # a cell cannot hold more
        if isinstance(dialect, Excel) and self.gap and self.gap.is_too_narrow_for_excel:
            raise InputError(
                "no_rule_code",
                "Excel compares 15 digits, and the scores on the two sides of this threshold need more; "
                "save the data with its decisions instead.",
            )
        return f"{score} {self.sign} {dialect.number(exact_text(self.number))}"


def _test(threshold: float, ranking: Ranking, scores: Iterable[Floats], score: Score) -> _Test:
    sign, level = "<=" if ranking.lower_is_positive else ">=", float(ranking.turn(threshold))
    if isinstance(score, CombinedScore):
        return _Test(sign, score.level_of(_clear_of_scores(threshold, scores)))
    if level == math.inf:  # SQL has no common way to write infinity
        return _Test(sign[0], ranking.turn(sys.float_info.max))
    if terms := ranking.terms:  # people typed these scores, and there is no gap between <0.6 and 0.6
        beside = terms.limit_beside(threshold)
        return _Test(*beside) if beside and beside[0] == sign[0] else _Test(sign, threshold)
    if not math.isfinite(level):
        return _Test(sign, threshold)
    gap = Gap.around(level, map(ranking.turn, scores), score.sure and ranking.turn(score.sure))
    gap = replace(gap, is_of_softmax=isinstance(score, Share))
    if gap.is_too_narrow_for_softmax:
        raise softmax_refusal([column.name for column in score.columns])
    return _Test(sign, ranking.turn(gap.number_for(level)), gap)


def _clear_of_scores(threshold: float, scores: Iterable[Floats]) -> float:
    """Move a combined model's threshold just off its scores, which another program rounds differently."""
    if not 0 < threshold <= 1:
        return threshold
    gap = replace(Gap.around(threshold, scores), is_of_softmax=True)
    if gap.is_too_narrow_for_softmax:
        raise InputError(
            "no_rule_code",
            "The scores on the two sides of this threshold differ only by rounding; move it a little, or "
            "save the data with its decisions instead.",
        )
    return gap.number_for(threshold)


@dataclass(frozen=True)
class _Steps:
    """Flag, review or pass, by one score."""

    decision: Thresholds
    score: Score
    steps: Sequence[tuple[str, float]]  # each decision's word and its threshold
    tests: Sequence[_Test]  # one for each step
    others: Sequence[Score]  # all models are judged on the same rows, so a row needs these too
    own: Sequence[tuple[InSegment, "_Steps"]] = ()  # the segments that have their own threshold

    @property
    def scores(self) -> list[Score]:
        return [self.score, *self.others]

    def _named(self) -> dict[str, list[str]]:
        """The cells that are decided by their text, such as grades, under each decision's word."""
        ranking, found = self.decision.outcome.target.ranking, dict[str, list[str]]()
        for text, score in self.score.named.items():
            reached = (word for word, at in self.steps if ranking.turn(score) >= ranking.turn(at))
            found.setdefault(next(reached, PASS), []).append(text)
        return found

    def branches(self, dialect: Dialect) -> tuple[list[Branch], str]:
        if not self.tests:
            return [], dialect.null
        cell, value = dialect.cell(self.score.columns[0]), self.score.value(dialect)
        branches = [(dialect.has_text(cell, texts), word) for word, texts in self._named().items()]
        if value is None:
            branches = [branch for branch in branches if branch[1] != PASS]
        else:
            steps = zip(self.tests, self.steps, strict=True)
            branches += [(test.written(value, dialect), word) for test, (word, _threshold) in steps]
        own = [(segment.written(dialect), steps._inline(dialect)) for segment, steps in self.own]
        return own + [(condition, dialect.text(word)) for condition, word in branches], dialect.text(PASS)

    def _inline(self, dialect: Dialect) -> str:
        branches, code = self.branches(dialect)
        for condition, word in reversed(branches):
            code = dialect.either(condition, word, code)
        return code

    def python(self) -> str:
        if not self.tests:
            return "None"
        own = (f".mask({one.python()},\n          {''.join(steps._chain())})" for one, steps in self.own)
        return _chained([*self._chain(), *own])

    def _chain(self) -> list[str]:
        if self.score.value(STANDARD) is None:
            tests = {word: f"s in {texts!r}" for word, texts in self._named().items() if word != PASS}
        else:
            steps = zip(self.tests, self.steps, strict=True)
            tests = {word: test.python("s") for test, (word, _threshold) in steps}
        choice = " ".join([*(f"{word!r} if {test} else" for word, test in tests.items()), repr(PASS)])
        others = [f".where({other.python()}.notna())" for other in self.others]
        return [self.score.python(), *others, f".map(lambda s: {choice}, na_action='ignore')"]


@dataclass(frozen=True)
class _Contest:
    """The class whose score wins. In every language a tie goes to the first."""

    decision: Winner
    by_class: Mapping[str, Score]
    is_sure: _Test | None

    @property
    def scores(self) -> list[Score]:
        return list(self.by_class.values())

    @property
    def _is_lowest(self) -> bool:
        return self.decision.classes.subjects[0].lower_is_positive

    def branches(self, dialect: Dialect) -> tuple[list[Branch], str]:
        values = [_comparable(score.for_order, dialect) for score in self.scores]
        *words, abstain = map(dialect.text, self.decision.words)
        best, branches = dialect.best(values, self._is_lowest), []
        if self.is_sure:
            shares = [_comparable(score, dialect) for score in self.scores]
            surest = dialect.best(shares, self._is_lowest)
            unsure = [
                dialect.negated(self.is_sure.written(one, dialect))
                for one in ([surest] if surest else shares)
            ]
            branches.append((unsure[0] if best else dialect.all_of(unsure), abstain))
        if best:
            matches, last = dialect.first_equal(best, list(zip(values, words, strict=True)))
            return branches + matches, last
        sign = "<=" if self._is_lowest else ">="
        for index, value in enumerate(values[:-1]):
            wins = [f"{value} {sign} {later}" for later in values[index + 1 :]]
            branches.append((dialect.all_of(wins), words[index]))
        return branches, words[-1]

    def python(self) -> str:
        pick = "min" if self._is_lowest else "max"
        winner = f"s.idx{pick}(axis=1)"
        if self.is_sure:
            confidence = f"s.{pick}(axis=1)"
            if isinstance(self.scores[0], Share):
                confidence = f"(1 / np.exp(s.sub({confidence}, axis=0)).sum(axis=1))"
            is_sure = f"{confidence}.map(lambda best: {self.is_sure.python('best')})"
            winner += f".where({is_sure}, {self.decision.words[-1]!r})"
        series = [f"    {name!r}: {score.for_order.python()}," for name, score in self.by_class.items()]
        return _chained(["pd.DataFrame({", *series, "})", ".dropna()", f".pipe(lambda s: {winner})"])


def _comparable(score: Score, dialect: Dialect) -> str:
    value, are_infinite = score.value(dialect), all(map(math.isinf, score.named.values()))
    if value is None or (score.named and not (are_infinite and dialect.reads_infinity)):
        raise InputError(
            "no_rule_code",
            "This code cannot compare {text} in column {column} with other scores; save the data with its "
            "decisions instead.",
            text=quoted(next(iter(score.named))),
            column=quoted(score.columns[0].name),
        )
    return value


def _chained(lines: Iterable[str]) -> str:
    return "(\n    {}\n)".format("\n    ".join(lines))


@dataclass(frozen=True)
class RuleCode:
    """A rule whose reading of the scores has been checked. Writing it in any language takes no time."""

    source: str  # the table that SQL selects from
    parts: Sequence[_Steps | _Contest]  # one for each column that it adds
    filter: str  # what the rows met that it was made on

    def only(self, model: str) -> "RuleCode":
        """The rule of one model, for a table that need not have the scores of the others."""
        steps = (part for part in self.parts if isinstance(part, _Steps))
        own = [replace(part, others=()) for part in steps if part.decision.outcome.target.name == model]
        return replace(self, parts=own)

    def code(self, language: str) -> str:
        """`language` is python or one of `DIALECTS`. Raises InputError where it cannot express the rule."""
        if language == "python":
            return self.python
        dialect = DIALECTS[language]
        return dialect.statement(self.source, self.expressions(dialect), self.remarks(dialect))

    @property
    def sql(self) -> str:
        return self.code("standard")

    @property
    def python(self) -> str:
        """It adds to a pandas DataFrame `df`."""
        lines = [f"# {remark}" for remark in self.remarks(STANDARD)]
        needs_numpy = any(
            isinstance(score, Share | CombinedScore) for part in self.parts for score in part.scores
        )
        lines += ["import numpy as np"] if needs_numpy else []
        lines += ["import pandas as pd"] if isinstance(self.parts[0], _Contest) else []
        return "\n".join(lines + [f"df[{part.decision.column!r}] = {part.python()}" for part in self.parts])

    def expressions(self, dialect: Dialect) -> dict[str, str]:
        found = {}
        for part in self.parts:
            conditions = dict.fromkeys(one for score in part.scores for one in score.missing(dialect))
            missing = [(condition, dialect.null) for condition in conditions]
            branches, otherwise = part.branches(dialect)
            checks = dialect.checks(_columns_of([part]))
            found[part.decision.column] = dialect.case([*checks, *missing, *branches], otherwise)
        return found

    def remarks(self, dialect: Dialect) -> list[str]:
        columns = _columns_of(self.parts)
        # Excel finds a column with no heading by its place.
        remarks = [one.remark for one in columns if one.heading or not isinstance(dialect, Excel)]
        if any(isinstance(part.scores[0], CombinedScore) for part in self.parts):
            remarks.append(_("The combined model is compared as log-odds, which are ln(p / (1 - p))."))
        if self.filter:
            remark = _(
                "The rule was made for the rows where {filter}. This code decides every row that it is given."
            )
            remarks.append(remark.format(filter=self.filter))
        # The user's text must not end a comment.
        return ["".join(c if c.isprintable() else " " for c in remark) for remark in remarks if remark]

    @property
    def columns(self) -> list[str]:
        return [part.decision.column for part in self.parts]

    @property
    def first_row(self) -> int:
        """The row of a spreadsheet for which the formulas are written."""
        return _columns_of(self.parts)[0].row


def _columns_of(parts: Iterable[_Steps | _Contest]) -> list[OwnColumn]:
    columns = []
    for part in parts:
        columns += [column for score in part.scores for column in score.columns]
        columns += [segment.column for segment, _steps in part.own] if isinstance(part, _Steps) else []
    return list(dict.fromkeys(columns))


def rule_code(analysis: Analysis, progress: Progress = unwatched) -> RuleCode:
    """Pass `of_whole_file`. Raises InputError where no code would decide as the analysis does."""
    predictions = analysis.predictions
    if not predictions.scores:
        raise InputError(
            "no_scores", "The file holds only predicted classes, so there is no rule to write as code."
        )
    if predictions.model_rows:
        raise InputError(
            "no_rule_code",
            "Stacked models share one column of scores, so this code cannot decide for them; save the "
            "data with its decisions instead.",
        )
    decisions, files = decisions_of(analysis), [analysis.first_file]
    if analysis.choices.second_file:
        files.append(analysis.sets.second_file(stage(progress, 0, 0.1)).basis)
    scores: dict[str, Score]
    if predictions.has_rows:
        only_order = all(isinstance(one, Winner) and one.least is None for one in decisions)
        scores = scores_as_code(predictions, stage(progress, 0.1, 1), only_order)
    else:  # the rows are elsewhere, and their columns bear the models' names
        numbered = enumerate(predictions.scores, 1)
        scores = {name: Notation(OwnColumn(name, position=at, heading=name)) for at, name in numbered}
    parts = [
        _contest(one, scores, files) if isinstance(one, Winner) else _steps(one, scores, files)
        for one in decisions
    ]
    table = analysis.basis.table
    source = table.name.partition(".")[0] if table.path and predictions.has_rows else ""
    conditions = predictions.filtered.conditions
    return RuleCode(source or "data", parts, conditions_text(conditions) if conditions else "")


def _steps(decision: Thresholds, scores: Mapping[str, Score], files: Sequence[Basis]) -> _Steps:
    target = decision.outcome.target
    score = scores[target.name]
    others = [one for one in scores.values() if one.has_gaps and one is not score]

    def at(steps: Sequence[tuple[str, float]]) -> _Steps:
        tests = [_test(one, target.ranking, _all_scores(target.name, files), score) for _word, one in steps]
        return _Steps(decision, score, steps, tests, others)

    if (rule := decision.outcome.segment_rule) is None:
        return at(decision.steps)
    rows = target.subject.predictions
    column = OwnColumn(rule.column, position=len(scores) + 1, heading=rule.column)  # of a tally's rows
    column = own_column(rows.table, rows.table.find(rule.column)) if rows.has_rows else column
    segments = segment_tests(rule, column, (file.predictions.table for file in files))
    own = (at([(FLAG, offered(target.ranking, one.threshold))]) for one in rule.thresholds)
    return replace(at(decision.steps), own=list(zip(segments, own, strict=True)))


def _contest(decision: Winner, scores: Mapping[str, Score], files: Sequence[Basis]) -> _Contest:
    if decision.least is None:
        return _Contest(decision, scores, None)
    ranking = decision.classes.sureness
    best = np.minimum if ranking.lower_is_positive else np.maximum
    parts = (rows for file in files for rows in (file.predictions, file.predictions.unlabelled) if rows)
    confidences = (reduce(best, rows.scores.values()) for rows in parts)
    return _Contest(
        decision, scores, _test(decision.least, ranking, confidences, next(iter(scores.values())))
    )


def _all_scores(name: str, files: Sequence[Basis]) -> Iterator[Floats]:
    """Every known score of a model: in all sets, with or without a label, and at both ends of a group."""
    for file in files:
        own = file.predictions.of(name)
        yield from (rows.scores[name] for rows in (own, own.unlabelled) if rows and name in rows.scores)
        if groups := own.groups_of(name):
            yield from (groups.lows, groups.highs)
