"""Two models on the rows that both have, which is all that a paired test can use."""

from evalgui.analysis.subject import Subject
from evalgui.analysis.subsets.partition import subset
from evalgui.core.arrays import Booleans, positions_of


def shared_rows(subject: Subject, other: Subject) -> Booleans | slice:
    """Select from a model's arrays the rows that the other has too. Both then list them in one order."""
    own, theirs = subject.predictions, other.predictions
    return slice(None) if own is theirs else own.shared_with(theirs)


def shared_count(subject: Subject, other: Subject) -> int:
    def count() -> int:
        rows = shared_rows(subject, other)
        return subject.predictions.rows_used if isinstance(rows, slice) else int(rows.sum())

    return subject.memo(("shared_count", other.name), count)


def on_shared_rows(subject: Subject, other: Subject) -> Subject:
    """Cut a model down to the rows that the other has too. Do not keep the result: it copies them."""
    rows = shared_rows(subject, other)
    if isinstance(rows, slice) or rows.all():
        return subject
    part = subset(subject.predictions, positions_of(rows))
    return Subject(part, subject.index, subject.name, subject.lower_is_positive)
