"""What a project holds."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from evalgui.analysis.choices import Choices
from evalgui.messages import InputError, Message
from evalgui.predictions.column_roles import Roles
from evalgui.tables.table import FileSource

ENDING = ".evalgui"


@dataclass(frozen=True)
class Project:
    choices: Choices  # all of whose sources are files
    given_roles: Roles | None = None  # before inference, which has notices of its own to give again
    hashes: Mapping[Path, str | None] = field(default_factory=dict)
    table_name: str | None = None  # where the data had no file, and a copy was written beside the project
    recovers: Path | None = None  # in a recovery copy: the project that was being changed
    as_saved: "Project | None" = None  # where it has been given other data: with its own

    @property
    def data(self) -> FileSource:
        assert isinstance(self.choices.source, FileSource)
        return self.choices.source


class RefusedChoices(InputError):
    """The `choices` that a project and its flags came to, and the `error` that they met in the data."""

    def __init__(self, error: InputError, choices: Choices) -> None:
        super().__init__(error.code, "{problem}", option=error.option, problem=error.message)
        self.error, self.choices = error, choices


def is_project(path: Path) -> bool:
    return path.suffix.lower() == ENDING


def data_changed(file: str, choices: Choices) -> Message:
    then = choices.approval.file if choices.approval else ""
    if then not in ("", file) and isinstance(choices.source, FileSource) and choices.source.path.name == file:
        return Message(
            "data_changed",
            "The data has changed: the project was approved on {then}, and the numbers are for {file}.",
            then=then,
            file=file,
        )
    return Message(
        "data_changed",
        "{file} has changed since the project was saved. The numbers are for the file as it is now.",
        file=file,
    )
