"""Reads a project, finds its data and tells whether that has changed."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from evalgui.analysis.analysis import Analysis, analyse_again
from evalgui.analysis.choices import Choices
from evalgui.analysis.options import Options
from evalgui.analysis.projects.document import from_text, not_a_project
from evalgui.analysis.projects.frozen_rule import analyse_with_rule
from evalgui.analysis.projects.project import Project
from evalgui.messages import InputError
from evalgui.predictions.no_labels import has_lost_labels
from evalgui.progress import Progress, stage, unwatched
from evalgui.tables.access import reading
from evalgui.tables.fingerprint import fingerprint
from evalgui.tables.opening import open_table
from evalgui.tables.table import MemoryTable, name_key

LARGEST_PROJECT = 64_000_000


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
            if place not in places and not place.exists():
                places[place] = _beside(path, place, is_main=place == saved.data.path)
    if not places:
        return saved
    project = from_text(text, path, places)
    if data is None:
        return project
    beside = path.resolve().parent / saved.data.path.name
    own = saved.data.path if saved.data.path.exists() else beside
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
    if (found := project.resolve().parent / place.name).exists():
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
    project: Project, options: Options | None = None, progress: Progress = unwatched
) -> Analysis:
    """The project's analysis, with any `options` in place of what it saved."""
    share = 0.2 / len(project.hashes)
    changed = tuple(
        path.name
        for index, (path, saved) in enumerate(project.hashes.items())
        if fingerprint(path, stage(progress, index * share, (index + 1) * share)) != saved
    )
    if project.data.path.name in changed and not project.choices.roles.no_labels:
        given = options.over(project.choices) if options else project.choices
        if _has_no_labels(given, project):
            return analyse_with_rule(project, given.source, options, stage(progress, 0.2, 1))
    saved = replace(project.choices, changed_data=changed)
    if project.as_saved and project.data.path.name in changed:  # its order is for the user to say
        saved = replace(saved, roles=saved.roles.with_position(False))
    if project.table_name and project.data.path.name not in changed:
        copy = open_table(project.data)
        saved = replace(saved, source=MemoryTable(project.table_name, copy.read(copy.names)))
    choices = options.over(saved) if options else saved
    given_roles = project.given_roles if choices.roles == project.choices.roles else None
    analysis = analyse_again(choices, given_roles, stage(progress, 0.2, 0.9))
    kind = analysis.choices.roles.score_is
    is_same_reading = choices.roles == saved.roles and not changed
    was_as_written = choices.roles.score_is is None and choices.roles.scores == saved.roles.scores
    if was_as_written and (kind == "logits" or (kind == "confidence" and is_same_reading)):
        # It was saved with the scores as written, and its thresholds must mean what they meant.
        del analysis
        as_written = replace(choices, roles=replace(choices.roles, score_is="raw"))
        return analyse_again(as_written, None, stage(progress, 0.9, 1))
    progress(1.0)
    return analysis


def _has_no_labels(choices: Choices, project: Project) -> bool:
    roles = choices.roles
    if negatives := roles.negative_scores:
        if negatives.source:  # other data is not taken for positives, unless it brings its own negatives
            return project.as_saved is not None and negatives == project.choices.roles.negative_scores
        if name_key(str(negatives.column)) in map(name_key, open_table(choices.source).names):
            return False
    return roles.no_labels or (not roles.truth and has_lost_labels(roles, open_table(choices.source)))
