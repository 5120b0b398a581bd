"""Two models on the rows that both have, which is all that a paired test can use."""

from dataclasses import replace

from evalgui.analysis.analysis import Analysis
from evalgui.analysis.subject import Subject
from evalgui.analysis.subsets.partition import subset
from evalgui.core.arrays import Booleans, positions_of
from evalgui.predictions.predictions import Predictions
from evalgui.predictions.verification import corrected

Pair = tuple[str, str]


def shared_rows(own: Predictions, other: Predictions) -> Booleans | slice:
    """Select from a model's arrays the rows that the other has too. Both then list them in one order."""
    return slice(None) if own is other else own.shared_with(other)


def rows_of_pair(analysis: Analysis, pair: Pair) -> int:
    """How many rows a pair is tested on."""
    if not analysis.predictions.has_own_rows:
        return analysis.predictions.rows_used
    a, b = map(analysis.predictions.of, pair)
    return analysis.targets[pair[0]].subject.memo(("rows", pair), lambda: int(a.shared_with(b).sum()))


def shared_subjects(analysis: Analysis, pair: Pair) -> list[Subject]:
    """The two models as if they had been opened alone. Do not keep them: they may copy their rows."""
    subjects = [analysis.targets[name].subject for name in pair]
    if not analysis.predictions.has_own_rows:
        return subjects
    if analysis.choices.roles.correct_verification:
        # Each model has weights of its own, and a test needs one weight for each row.
        a, b = map(analysis.whole.predictions.of, pair)
        unlabelled = _together(a.unlabelled, b.unlabelled) if a.unlabelled and b.unlabelled else None
        whole = corrected(
            replace(_together(a, b), unlabelled=unlabelled if unlabelled and unlabelled.size else None)
        )
        rows = subset(whole, positions_of(whole.shared_with(subjects[0].predictions)))
    else:
        rows = _together(*map(analysis.predictions.of, pair))
    return [subject.on(rows) for subject in subjects]


def _together(a: Predictions, b: Predictions) -> Predictions:
    rows, of_b = subset(a, positions_of(a.shared_with(b))), b.shared_with(a)
    return replace(rows, scores={**rows.scores, **{name: scores[of_b] for name, scores in b.scores.items()}})
