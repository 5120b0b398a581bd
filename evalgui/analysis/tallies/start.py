"""What the first rows suggest for a tally, and what follows from the user's answers in the dialog."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from evalgui.analysis.choice_parts.split import Split
from evalgui.analysis.choices import Choices
from evalgui.messages import InputError
from evalgui.predictions.column_roles import Roles
from evalgui.predictions.loading import load_first_rows
from evalgui.predictions.questions import Question
from evalgui.progress import Progress
from evalgui.tables.sketch import Sketch
from evalgui.tables.table import FileSource, Table
from evalgui.tables.tally_format import description_of
from evalgui.tallying.request import Request
from evalgui.tallying.sources import Files, find_paths

_MOST_CLASSES_OFFERED = 200


@dataclass(frozen=True)
class TallyStart:
    request: Request  # the sources, and how to read them
    choices: Choices  # with the columns that the first rows suggest
    head: Table | None  # None where the sources are tallies, to be combined

    def classes(self, label: str | None) -> tuple[str, ...]:
        if self.head is None or label is None:
            return ()
        return Sketch(self.head.head[label]).class_names[:_MOST_CLASSES_OFFERED]

    def column(self, name: object) -> str | None:
        """Give a column's name as the data spells it, or None where there is no such column."""
        try:
            return self.head.find(name) if self.head and isinstance(name, str) else None
        except InputError:
            return None

    def answered(
        self, roles: Roles, segment: str | None, amount: str | None, may_coarsen: bool, tally: Path
    ) -> tuple[Request, Choices]:
        """What to count, and the choices to open the tally with. Goals and costs carry over."""
        if self.head is None:
            return self.request, Choices(FileSource(tally))
        kept = self.choices if roles == self.choices.roles else self.choices.with_roles(roles)
        request = replace(
            self.request,
            roles=replace(roles, cluster=None, folds=None),
            lower_is_positive=kept.lower_is_positive,
            costs=kept.costs,
            segments=(segment,) if segment else (),
            amounts=(amount,) if amount else (),
            if_too_many="coarsen" if may_coarsen else "keep",
        )
        split = Split(segment) if segment else None
        if split and kept.split and self.column(kept.split.column) == segment:
            split = kept.split
            if cross := self.column(split.cross):
                request = replace(request, segments=(split.column, cross))
        if (own := self.column(kept.threshold_by.column)) and own not in request.segments:
            request = replace(request, segments=(*request.segments, own))
        source = FileSource(tally)
        return request, replace(
            kept,
            source=source,
            roles=Roles(),
            split=split,
            segment=None,
            amount=kept.amount and amount,
            changed_data=(),
        )


def can_be_tallied(choices: Choices) -> bool:
    """Whether the choices are for all rows of one table on disk."""
    roles = choices.roles
    needs_rows = roles.truth or roles.joined or roles.first_of or roles.own_rows or roles.models_in
    if choices.all_corrections:  # a tally would count the file's own labels
        return False
    return isinstance(choices.source, FileSource) and not needs_rows and not roles.negative_scores


def tally_start(choices: Choices, further: Sequence[Path], progress: Progress) -> TallyStart:
    """Suggest a tally of the file or folder of `choices`, and of any further ones with the same columns."""
    source = choices.source
    assert isinstance(source, FileSource)
    sources = tuple(map(str, (source.path, *further)))
    request = Request(sources, encoding=source.encoding, sheet=source.sheet)
    paths = find_paths(sources)
    if all(map(description_of, paths)):
        if len(paths) == 1:
            raise InputError(
                "already_a_tally",
                "{file} is already a tally; choose data to count, or several tallies to combine.",
                file=paths[0].name,
            )
        return TallyStart(request, choices, None)
    progress(0.5)
    start = TallyStart(request, choices, Files(paths, request).head)
    return replace(start, choices=replace(choices, roles=_suggested(start)))


def _suggested(start: TallyStart) -> Roles:
    """Infer from the first rows those roles that the dialog shows, and leave the others open."""
    assert start.head is not None
    found = given = start.choices.roles
    try:
        found = load_first_rows(start.head, given).roles
    except InputError as error:  # making the tally tells it, if it still holds
        if isinstance(error, Question):
            found = replace(error.guess, positives=given.positives, negatives=given.negatives)
    return replace(
        given,
        labels=tuple(filter(None, map(start.column, found.labels))),
        scores=tuple(filter(None, map(start.column, found.scores))),
        positives=found.positives,
        negatives=found.negatives,
        count=start.column(found.count),
        weight=start.column(found.weight),
    )
