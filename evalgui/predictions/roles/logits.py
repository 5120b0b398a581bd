"""Class scores that are logits: one of them alone says little, so they are judged after a softmax."""

from collections.abc import Sequence

import numpy as np

from evalgui.core.arrays import ROUNDING_PAST_AN_END, Floats, are_probabilities, blocks_of
from evalgui.messages import Message, listed
from evalgui.predictions.reading import Reading
from evalgui.predictions.roles.matching import Matcher
from evalgui.tables.name_hints import MODEL_OUTPUT, words_of

_LOGIT_WORDS = frozenset({"logit", "logits", "logprob", "logprobs", "log"})
_ROWS_LOOKED_AT = 10_000
_USUAL_SHARE = 0.1  # of the rows; what fewer show may be a slip, or a code for a missing value
_SAME_TOTAL = 0.021


def are_logit_pair(reading: Reading, names: Sequence[str], known: Sequence[str]) -> bool:
    """Whether a column for each of two classes holds one model's logits, and not two models' scores."""
    if reading.roles.score_is is not None:
        return reading.roles.score_is == "logits"
    columns, matcher = reading.columns, Matcher(known)
    heads = [numbers for name in names if (numbers := columns.sketch(name).numbers) is not None]
    if len(heads) != len(names) or len(names) != 2 or not _look_like_logits(names, rows := _some_rows(heads)):
        return False
    if _are_named_so(names) and "model" not in words_of(names[0]):
        return True
    # Two models rise together, but one model's two logits pull against each other.
    is_output = all(columns.hint(name) & MODEL_OUTPUT or matcher.class_named_by(name) for name in names)
    return is_output and rows.shape[1] > 1 and bool(np.cov(rows)[0, 1] < 0)


def judged_scores(
    reading: Reading, names: Sequence[str], scores: list[Floats], has_rivals: bool = False
) -> list[Floats]:
    """One model's scores for each class, from the columns `names`, after a softmax if they are logits."""
    said, rows = reading.roles.score_is, _some_rows(scores)
    # Among several models, the logits may be another one's.
    if not rows.size or ((has_rivals or _are_shares(rows)) and _are_probabilities(rows)):
        return scores
    is_likely = _look_like_logits(names, rows)
    if said == "logits" or (said is None and is_likely):
        reading.apply(score_is="logits")
        message = Message(
            "logits",
            "The scores in {columns} are read as logits, and a softmax turns them into probabilities; "
            "thresholds are on that scale.",
            columns=listed(names),
        )
        reading.note(message, Message("as_written", "Use the scores as written"), score_is="raw")
        return softmax(scores)
    are_counts = np.array_equal(rows, rows.round())
    if is_likely or (_often_leave_the_range(rows) and not (are_counts or _are_shares(rows))):
        reading.settle(score_is=said or "raw")  # a second file must be read in the same way
        message = Message(
            "logits",
            "The scores in {columns} are used as written, but they are not between 0 and 1; if they are "
            "logits, these results are wrong.",
            columns=listed(names),
        )
        reading.note(message, Message("as_logits", "Read as logits"), score_is="logits")
    return scores


def softmax(logits: list[Floats]) -> list[Floats]:
    """A row that lacks a score for any class has none afterwards."""
    shares = np.empty((len(logits), len(logits[0])))
    for block in blocks_of(shares.shape[1]):
        rows = np.stack([one[block] for one in logits])
        top = rows.max(axis=0)
        with np.errstate(invalid="ignore", over="ignore"):
            powers = np.exp(np.where(rows == top, 0, rows - top))  # which allows an infinite logit
        shares[:, block] = powers / powers.sum(axis=0)
    return list(shares)


def _some_rows(scores: Sequence[Floats]) -> Floats:
    step = max(1, len(scores[0]) // _ROWS_LOOKED_AT)
    rows = np.stack([one[::step] for one in scores])
    return rows[:, np.isfinite(rows).all(axis=0)]


def _are_named_so(names: Sequence[str]) -> bool:
    return all(_LOGIT_WORDS.intersection(words_of(name)) for name in names)


def _look_like_logits(names: Sequence[str], rows: Floats) -> bool:
    """Votes, counts, percentages and distances leave the range too, but are never negative."""
    if not rows.size or _are_probabilities(rows):
        return False
    has_negatives = bool(rows.min() < -ROUNDING_PAST_AN_END)
    return _are_named_so(names) or (has_negatives and _often_leave_the_range(rows) and not _are_shares(rows))


def _often_leave_the_range(rows: Floats) -> bool:
    return bool((abs(rows - 0.5) > 0.5 + ROUNDING_PAST_AN_END).any(axis=0).mean() >= _USUAL_SHARE)


def _are_probabilities(rows: Floats) -> bool:
    return are_probabilities(rows.min(), rows.max())


def _are_shares(rows: Floats) -> bool:
    """Whether most rows split one whole between the classes, as probabilities, percentages and votes do."""
    totals = rows.sum(axis=0)
    whole = np.median(totals)
    is_split = (rows >= -ROUNDING_PAST_AN_END).all(axis=0) & (abs(totals - whole) <= _SAME_TOTAL * whole)
    return bool(is_split.mean() > 2 / 3)
