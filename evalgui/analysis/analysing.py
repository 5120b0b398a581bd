"""Choices become an analysis: the file is read, and the set and the segment in view are found."""

from contextlib import suppress
from dataclasses import replace

from evalgui.analysis.analysis import Analysis
from evalgui.analysis.choices import Choices
from evalgui.analysis.combined_model import with_combination
from evalgui.analysis.file_basis import FileBasis, read_file, reads_otherwise
from evalgui.analysis.sets.set_bases import SetBases
from evalgui.messages import InputError, UnknownName, listed, quoted
from evalgui.predictions.column_roles import Roles
from evalgui.progress import Progress, stage, unwatched


def reads_again(choices: Choices, previous: Analysis | None) -> bool:
    return previous is None or reads_otherwise(choices, previous.choices)


def analyse(choices: Choices, previous: Analysis | None = None, progress: Progress = unwatched) -> Analysis:
    """Read what `choices` need, keeping what still holds of `previous`. The numbers come when asked for."""
    if choices.segment is None:
        return _of_shown_set(choices, previous, progress)
    whole = _of_shown_set(choices, previous, stage(progress, 0, 0.7))
    split, earlier = whole.choices.split, previous.basis if previous else None
    partition = whole.basis.read_cache.partition(split, stage(progress, 0.7, 1)) if split else None
    segment = partition.find(choices.segment) if partition else None
    if partition is None or segment is None:
        if partition and not choices.is_resolved:
            raise UnknownName(
                "unknown_segment",
                "There is no segment {name}; choose one of {names}.",
                option="--segment",
                name=quoted(choices.segment),
                names=listed(partition.names),
            ).about(choices.segment, partition.names)
        return Analysis(replace(whole.choices, segment=None), whole.basis)
    if not partition.members(whole.predictions).sizes[segment]:
        if choices.is_resolved:  # another reading of the file has left it no rows
            return Analysis(replace(whole.choices, segment=None), whole.basis)
        raise UnknownName(
            "empty_segment",
            "Segment {name} has no usable row with a label; choose another.",
            option="--segment",
            name=quoted(choices.segment),
        ).about(choices.segment, (name for name in partition.names if name != partition.names[segment]))
    focus = earlier.focus if earlier else None
    is_same = focus and (focus.partition, focus.segment) == (partition, segment)
    basis = whole.basis.within(partition, segment, earlier if is_same else None)
    return Analysis(replace(whole.choices, segment=partition.names[segment]), basis)


def analyse_again(choices: Choices, given_roles: Roles | None, progress: Progress) -> Analysis:
    """Analyse `choices`. If `given_roles` still lead to the same roles, their notices are given again."""
    if given_roles is not None and given_roles != choices.roles:
        with suppress(InputError):
            analysis = analyse(replace(choices, roles=given_roles), None, progress)
            if analysis.choices.roles == choices.roles:
                return analyse(choices, analysis)
            del analysis  # a large file must not be held twice
    return analyse(choices, None, progress)


def _of_shown_set(choices: Choices, previous: Analysis | None, progress: Progress) -> Analysis:
    earlier = FileBasis(previous.choices, previous.first_file) if previous else None
    if choices.sets.column is None and choices.sets.shown is None:
        return Analysis(*read_file(choices, earlier, progress, combine=with_combination))
    file = read_file(choices, earlier, stage(progress, 0, 0.7), combine=with_combination)
    sets = SetBases(file, stage(progress, 0.7, 0.85), choices.is_resolved)
    return Analysis(*sets.shown(stage(progress, 0.85, 1)))
