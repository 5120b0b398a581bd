"""Reads a project, finds its data and tells whether that has changed."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from itertools import product
from pathlib import Path

from evalgui.analysis.analysing import analyse_again
from evalgui.analysis.analysis import Analysis
from evalgui.analysis.approval import Approval
from evalgui.analysis.choices import Choices
from evalgui.analysis.options import Options
from evalgui.analysis.options.option import Given
from evalgui.analysis.options.rules import two_ways
from evalgui.analysis.options.table import OPTIONS
from evalgui.analysis.projects.document import from_text, not_a_project
from evalgui.analysis.projects.fewer_labels import with_fewer_labels
from evalgui.analysis.projects.frozen_rule import (
    analyse_as_saved,
    analyse_with_rule,
    approval_in,
    is_set_by_hand,
)
from evalgui.analysis.projects.labels_apart import label_scores, lacks_every_label
from evalgui.analysis.projects.project import Project, RefusedChoices
from evalgui.analysis.projects.refresh import check_all_are_kept, keeping, moving, with_approved_equation
from evalgui.analysis.renaming import with_column_renamed
from evalgui.messages import InputError
from evalgui.predictions.no_labels import has_lost_labels
from evalgui.progress import Progress, stage, unwatched
from evalgui.tables.access import reading
from evalgui.tables.fingerprint import fingerprint
from evalgui.tables.opening import open_table
from evalgui.tables.places import exists
from evalgui.tables.table import MemoryTable, name_key

LARGEST_PROJECT = 64_000_000
_MOVING = ("--move-threshold", "--maximize", "--minimize")


class MissingData(InputError):
    path: Path


def read_project(path: Path, moved: Mapping[Path, Path] | None = None, data: Path | None = None) -> Project:
    """Read a project. `data` replaces its main file, and `moved` any file. A lost file raises MissingData."""
    with reading(path.name):
        if path.stat().st_size > LARGEST_PROJECT:
            raise not_a_project(path)
        text = path.read_bytes()
    saved = from_text(text, path, {})
    places = {**(moved or {}), **({saved.data.path: data.absolute()} if data else {})}
    for place in saved.hashes:
        with reading(place.name):
            if place not in places and not exists(place):
                places[place] = _beside(path, place, is_main=place == saved.data.path)
    if not places:
        return saved
    project = from_text(text, path, places)
    if data is None:
        return project
    beside = path.resolve().parent / saved.data.path.name
    own = saved.data.path if exists(saved.data.path) else beside
    return replace(project, as_saved=from_text(text, path, places | {saved.data.path: own}))


def data_name(path: Path) -> str:
    """The name of a project's data, or the project's own name if it cannot be read."""
    try:
        project = from_text(path.read_bytes(), path, {})
    except (InputError, OSError):
        return path.name
    return project.table_name or project.data.path.name


def _beside(project: Path, place: Path, is_main: bool) -> Path:
    """Look for lost data beside the project, since files sent together often end up in one folder."""
    if exists(found := project.resolve().parent / place.name):
        return found
    error = MissingData(
        "missing_data",
        "{project} needs the data file {file}, which is not at {place}; put it back, or say where it is.",
        option="--data" if is_main else None,
        project=project.name,
        file=place.name,
        place=place,
    )
    error.path = place
    raise error


def analyse_project(
    project: Project, options: Options | None = None, progress: Progress = unwatched, asks: bool = False
) -> Analysis:
    """The project's analysis, with any `options` in place of what it saved.

    For a caller that `asks` the user how to go on, a refusal by the data is a `RefusedChoices`.
    """
    given = options.given if options else {}
    share = 0.2 / max(len(project.hashes), 1)
    changed = [
        path
        for index, (path, saved) in enumerate(project.hashes.items())
        if fingerprint(path, stage(progress, index * share, (index + 1) * share)) != saved
    ]
    is_new = project.data.path in changed
    if given.keys() & {"label", "score"}:
        project = replace(project, choices=_with_columns_meant(project, given))
    if is_new and not project.choices.roles.no_labels:
        asked = options.over(project.choices) if options else project.choices
        if _has_no_labels(asked, project):
            return analyse_with_rule(project, asked.source, options, stage(progress, 0.2, 1))
    saved = replace(project.choices, changed_data=tuple(path.name for path in changed))
    saved = _with_approval(saved, project, given, changed, lambda _share: progress(0.2))
    saved = with_fewer_labels(saved, given, lambda _share: progress(0.2))
    if project.as_saved and is_new:  # its order is for the user to say
        saved = replace(saved, roles=saved.roles.with_position(False))
    if project.table_name and not is_new:
        copy = open_table(project.data)
        saved = replace(saved, source=MemoryTable(project.table_name, copy.read(copy.names)))
    choices = options.over(saved) if options else saved
    given_roles = project.given_roles if choices.roles == project.choices.roles else None
    rest = stage(progress, 0.2, 1)
    try:
        if choices.roles.scores == saved.roles.scores:
            is_same_reading = choices.roles == saved.roles and not changed
            analysis = analyse_as_saved(choices, given_roles, rest, is_same_reading)
        else:
            analysis = analyse_again(choices, given_roles, rest)
    except InputError as error:
        if asks:
            raise RefusedChoices(error, choices) from error
        raise
    if "keep_threshold" in given:
        check_all_are_kept(analysis, "--keep-threshold")
    return analysis


def _with_approval(
    saved: Choices, project: Project, given: Given, changed: list[Path], progress: Progress
) -> Choices:
    """Note whether the approval is of earlier data, and keep or move its thresholds as the flags say."""
    keeps, approval = "keep_threshold" in given, saved.approval or Approval()
    if keeps and (other := next((flag for flag in _MOVING if OPTIONS[flag].keyword in given), None)):
        raise two_ways(f"--keep-threshold, {other}")
    # A second file has no part in choosing thresholds.
    second = saved.second_file.path if saved.second_file else None
    is_earlier = any(path == project.data.path or path != second for path in changed)
    if keeps and not is_set_by_hand(saved):
        approval = approval_in(project, progress)
    elif is_earlier:
        with suppress(InputError):  # format 1, and its data has gone: there is nothing to compare with
            approval = approval_in(project, progress)
    saved = replace(saved, approval=replace(approval, is_of_earlier_data=True) if is_earlier else approval)
    if keeps and "refit" in given:
        raise two_ways("--keep-threshold, --refit")
    if is_earlier:
        saved = with_approved_equation(saved)
    if "move_threshold" in given:
        return moving(saved.unlocked(saved.decisions) if "unlock" in given else saved)
    return keeping(saved) if keeps else saved


def _with_columns_meant(project: Project, given: Given) -> Choices:
    """A flag that names a saved column anew, or stands in for a lost one, takes over its choices."""
    choices, reading = project.choices, {key: given[key] for key in ("sheet", "encoding") if key in given}
    present = open_table(replace(project.data, **reading)).names
    roles, keys = choices.roles, set(map(name_key, present))
    for saved, typed in ((roles.scores, given.get("score", ())), (roles.labels, given.get("label", ()))):
        for old, new in product(set(saved) - set(typed), set(typed) - set(saved)):
            is_respelt = name_key(old) == name_key(new) and not {old, new} <= set(present)
            is_lost = name_key(old) not in keys and not (roles.truth or roles.joined)
            if is_respelt or (is_lost and len(saved) == len(typed) == 1):
                choices = with_column_renamed(choices, old, new)
    return choices


def _has_no_labels(choices: Choices, project: Project) -> bool:
    roles = choices.roles
    if label_scores(choices) and not roles.truth:
        return roles.no_labels or lacks_every_label(roles, open_table(choices.source))
    if negatives := roles.negative_scores:
        if negatives.source:  # other data is not taken for positives, unless it brings its own negatives
            return project.as_saved is not None and negatives == project.choices.roles.negative_scores
        if name_key(str(negatives.column)) in map(name_key, open_table(choices.source).names):
            return False
    return roles.no_labels or (not roles.truth and has_lost_labels(roles, open_table(choices.source)))
