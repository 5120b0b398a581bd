"""The weak spots of a target at its threshold, in the rows in view, and whether other sets confirm them."""

import math
from dataclasses import dataclass, field, replace
from functools import partial
from typing import NamedTuple, get_args

import numpy as np

from evalgui.analysis.analysis import Analysis
from evalgui.analysis.segments.judged_sets import sets_out_of_view
from evalgui.analysis.spots.spot_question import Error, SideCases, SpotQuestion, rivals_of, side_of
from evalgui.core.arrays import Integers, picked, ratio
from evalgui.core.spots.evidence import evidence_of
from evalgui.core.spots.search import RISK, are_alike, find_spots
from evalgui.core.spots.terms import SpotTerm, rows_in
from evalgui.messages import InputError
from evalgui.predictions.conditions import Condition
from evalgui.predictions.features.coding import CodedColumns, Reason, code_columns, other_columns
from evalgui.predictions.features.restating import Results
from evalgui.predictions.filtering import rows_meeting_all
from evalgui.progress import Progress, in_stages, stage, unwatched


@dataclass(frozen=True)
class ErrorShare:
    """Errors among some of the positives or the negatives, as weights or as money."""

    errors: float
    size: float

    @property
    def rate(self) -> float:
        return ratio(self.errors, self.size)


@dataclass(frozen=True)
class Contrast:
    inside: ErrorShare
    elsewhere: ErrorShare

    @property
    def excess(self) -> float:
        """The errors beyond those that the rate elsewhere would give."""
        return self.inside.errors - self.inside.size * (self.elsewhere.rate if self.elsewhere.size else 0)

    @property
    def share_of_errors(self) -> float:
        return ratio(self.inside.errors, self.inside.errors + self.elsewhere.errors)


@dataclass(frozen=True)
class Measure:
    """A spot in one set of rows."""

    rows: int  # the positives for misses, and the negatives for false alarms
    errors: int
    counts: Contrast
    money: Contrast | None
    rival: ErrorShare | None  # the other model's errors in the spot
    harm: float  # the errors or the money beyond the expected, by which spots are ordered
    p: float


@dataclass(frozen=True)
class WeakSpot:
    question: SpotQuestion
    where: tuple[Condition, ...]
    found: Measure
    checks: dict[str, Measure | None] = field(default_factory=dict)  # None where a set cannot tell

    @property
    def is_confirmed(self) -> bool:
        """With no other set there is nothing to confirm it on, and it stands on its own test."""
        return not self.checks or any(one and one.p <= RISK for one in self.checks.values())


@dataclass(frozen=True)
class SpotSearch:
    spots: list[WeakSpot]  # worst first
    columns: list[str]
    left_out: dict[str, Reason]
    features: int
    errors: dict[Error, int]  # how many rows there were to go by
    rivals: list[str]  # the other models that it was compared with
    other_sets: list[str]


def searchable_columns(analysis: Analysis) -> list[str]:
    if not analysis.predictions.has_rows:
        return []
    first = next(iter(analysis.targets.values())).subject  # it is asked at each step of a drag
    names = first.memo("other_columns", partial(other_columns, analysis.predictions))
    return [name for name in names if name != analysis.choices.sets.column]


def weak_spots(
    analysis: Analysis, name: str, by_top_class: bool = False, progress: Progress = unwatched
) -> SpotSearch:
    return analysis.memo(
        ("spots", name, by_top_class), partial(_search, analysis, name, by_top_class, progress)
    )


def _coded(analysis: Analysis, progress: Progress) -> CodedColumns:
    """The columns are coded once, and serve every threshold and target of the same rows."""
    names, rows = searchable_columns(analysis), analysis.predictions
    first = next(iter(analysis.targets.values())).subject
    return first.memo(("coded", *names), partial(code_columns, rows, names, progress))


def _restating(analysis: Analysis, name: str, coded: CodedColumns) -> list[str]:
    subject = analysis.targets[name].subject.for_one_use()
    rows = subject.predictions
    classes: list[Integers] = []
    positions = np.flatnonzero(np.isin(rows.all_rows, coded.sampled, kind="table"))
    if rows.task == "multiclass" and analysis.basis.classes:
        classes = [rows.actual[positions].astype(int), analysis.basis.classes.answers[0][positions]]
    results = Results(subject.actual[positions], subject.scores[positions], classes)
    sampled = rows.table_rows(positions)
    return [one.column for one in coded.features if results.are_restated_by(one, one.codes[sampled])]


def _search(analysis: Analysis, name: str, by_top_class: bool, progress: Progress) -> SpotSearch:
    coded = _coded(analysis, stage(progress, 0, 0.4))
    rivals = rivals_of(analysis, name)
    asked = (
        SpotQuestion(name, error, rival, by_top_class)
        for rival in (None, *rivals)
        for error in get_args(Error)
    )
    questions = [one for one in asked if one.can_be_asked(analysis)]
    searches = 2 * len(analysis.targets) * (1 + len(rivals))

    left_out = dict(coded.left_out)
    models = [(analysis, name)]
    models += [(other, one.target) for other, one in (q.for_rival(analysis) for q in questions if q.rival)]
    for own, target in dict.fromkeys(models):
        memo = own.targets[target].subject.memo
        for column in memo(("restating", *coded.coders), partial(_restating, own, target, coded)):
            left_out[column] = "restates"
    used = [index for index, one in enumerate(coded.features) if one.column not in left_out]
    features, spots, errors = [coded.features[index] for index in used], [], {}
    for question, step in in_stages(questions, stage(progress, 0.4, 0.9)):
        side = side_of(analysis, question)
        codes = [picked(one.codes, side.table_rows) for one in features]
        if not question.rival:
            errors[question.error] = int(np.count_nonzero(side.all_errors))
        found = []
        for spot, p in find_spots(features, codes, side.cases, searches, step):
            where = coded.conditions(tuple(SpotTerm(used[feature], levels) for feature, levels in spot))
            found.append(_Group(where, rows_in(spot, codes), p))
        for where, rows, p in _with_words_joined(found, side):
            spots.append(WeakSpot(question, where, _measure(analysis, question, side, rows, p)))
    others = {
        one.name: one.analysis for one in sets_out_of_view(analysis) if one.analysis.predictions.has_labels
    }
    spots = _with_checks(spots, others, stage(progress, 0.9, 1))
    compared = list(dict.fromkeys(one.rival for one in questions if one.rival))
    columns = list(dict.fromkeys(one.column for one in features))
    return SpotSearch(worst_first(spots), columns, left_out, len(features), errors, compared, list(others))


class _Group(NamedTuple):
    where: tuple[Condition, ...]
    rows: Integers
    p: float

    @property
    def column_of_words(self) -> str | None:
        return self.where[0].column if len(self.where) == 1 and self.where[0].is_on_words else None


def _with_words_joined(groups: list[_Group], side: SideCases) -> list[_Group]:
    """Words of one column that do as badly share a sentence."""
    kept: list[_Group] = []
    for one in groups:
        for index, earlier in enumerate(kept):
            is_same_column = one.column_of_words and one.column_of_words == earlier.column_of_words
            if is_same_column and are_alike(side.cases, earlier.rows, one.rows):
                words = replace(one.where[0], values=earlier.where[0].values + one.where[0].values)
                kept[index] = _Group((words,), np.union1d(earlier.rows, one.rows), max(earlier.p, one.p))
                break
        else:
            kept.append(one)
    return kept


def worst_first(spots: list[WeakSpot]) -> list[WeakSpot]:
    return sorted(spots, key=lambda one: -one.found.harm)


def _measure(
    analysis: Analysis, question: SpotQuestion, side: SideCases, rows: Integers, p: float
) -> Measure:
    cases, wrong, inside = side.cases, side.all_errors, np.zeros(len(side.positions), np.bool_)
    inside[rows] = True

    def contrast(amounts: np.ndarray | None) -> Contrast:
        parts = (inside, ~inside)
        return Contrast(
            *(
                ErrorShare(cases.weight_of(one & wrong, amounts), cases.weight_of(one, amounts))
                for one in parts
            )
        )

    counts, money = contrast(None), None if side.amounts is None else contrast(side.amounts)
    harm, rival = (money or counts).excess, None
    if cases.rival_errors is not None:
        only_own, only_rival = inside & cases.errors, inside & cases.rival_errors
        rival = ErrorShare(cases.weight_of(inside & wrong & ~only_own | only_rival), counts.inside.size)
        harm = cases.weight_of(only_own, side.amounts) - cases.weight_of(only_rival, side.amounts)
    harm *= _worth(analysis, question)
    copies = cases.design.counts
    size, errors = (
        round(one.sum() if copies is None else copies[one].sum()) for one in (inside, inside & wrong)
    )
    return Measure(size, errors, counts, money, rival, harm, p)


def _worth(analysis: Analysis, question: SpotQuestion) -> float:
    """What one error counts for, under a prevalence, and under costs if both errors have a fixed one."""
    target, costs = analysis.targets[question.target], analysis.choices.costs
    worth = 1.0
    if target.prevalence is not None:
        ranking = target.subject.ranking
        share = ranking.positives.total / ranking.total
        worth = target.prevalence / share if question.error == "fn" else (1 - target.prevalence) / (1 - share)
    if target.amounts is None and all(isinstance(costs.get(cell), float | int) for cell in get_args(Error)):
        worth *= abs(float(costs[question.error]))
    return worth


def _with_checks(spots: list[WeakSpot], sets: dict[str, Analysis], progress: Progress) -> list[WeakSpot]:
    """Each spot gets one test in each other set, with no searching. The p-values allow for the sets."""

    def check(spot: WeakSpot, other: Analysis, step: Progress) -> Measure | None:
        if not spot.question.can_be_asked(other):
            return None
        try:
            meets = rows_meeting_all(other.predictions.table, spot.where, step)
        except InputError:  # a second file may lack the column
            return None
        side = side_of(other, spot.question)
        rows = np.flatnonzero(picked(meets, side.table_rows))
        if len(rows) in (0, len(side.positions)):
            return None
        p = min(len(sets) * math.exp(-evidence_of(side.cases, rows)), 1.0)
        return _measure(other, spot.question, side, rows, p)

    return [
        replace(spot, checks={name: check(spot, other, step) for name, other in sets.items()})
        for spot, step in in_stages(spots, progress)
    ]
