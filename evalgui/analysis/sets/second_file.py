"""Reads a second file as the first one was read, and under the first one's names."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from evalgui.analysis.basis import Basis
from evalgui.analysis.choices import Choices
from evalgui.analysis.combining.scoring import with_combined
from evalgui.analysis.file_basis import FileBasis, read_file
from evalgui.analysis.options.option import with_value
from evalgui.analysis.options.table import OPTIONS
from evalgui.analysis.recorded import coarse_message
from evalgui.messages import N_, InputError, Message, listed, quoted
from evalgui.predictions.cell_rules import with_rules_for
from evalgui.predictions.column_roles import Roles
from evalgui.predictions.conditions import Condition, conditions_text, filter_key, parse_condition
from evalgui.predictions.equation import COMBINED
from evalgui.predictions.joins.joined_table import label_file
from evalgui.predictions.left_out import ROWS_SKIPPED
from evalgui.predictions.no_labels import has_lost_labels, without_labels
from evalgui.predictions.predictions import Predictions
from evalgui.progress import Progress, stage
from evalgui.tables.column_use import Use
from evalgui.tables.multiples import columns_of
from evalgui.tables.opening import open_table
from evalgui.tables.table import SheetQuestion, Table, name_key
from evalgui.tables.tally_table import TallyTable, as_tally
from evalgui.tables.values import class_key


class SecondFile(NamedTuple):
    basis: Basis
    lacking: list[str]  # the first file's columns that it does not have
    unapplied: list[Condition]  # the filter's conditions whose columns it does not have

    @property
    def lacks(self) -> Iterator[Message]:
        if self.unapplied:
            template = N_(
                "The second file has no column for the filter {filter}, so that filter is not applied to it."
            )
            yield Message("trial_not_filtered", template, filter=conditions_text(self.unapplied))
        if self.lacking:
            template = N_(
                "The second file does not have {names}, so it is evaluated with the other columns only."
            )
            yield Message("trial_lacks_columns", template, names=listed(self.lacking))

    @property
    def remarks(self) -> list[Message]:
        """What to know about its reading, for where its own notices are not shown."""
        rows = self.basis.predictions
        problems = [one.message for one in rows.findings if one.rows is not None]
        if not (rows.has_labels or rows.rows_unused[1]):  # every row gets its decision
            problems = [one for one in problems if one.code != ROWS_SKIPPED]
        problems += filter(None, map(coarse_message, self.basis.targets.values()))
        remarks = [Message("trial_notice", "In the second file: {problem}", problem=one) for one in problems]
        return [*remarks, *self.lacks]


def read_second_file(first: FileBasis, progress: Progress) -> SecondFile:
    source, kept = first.choices.second_file, first.basis.read_cache
    assert source is not None
    version = source, _last_change(source.path)
    earlier = FileBasis(*kept.second_files[version]) if version in kept.second_files else None
    try:
        table = earlier.basis.table if earlier else as_tally(open_table(source, stage(progress, 0, 0.1)))
        choices, lacking = choices_for(first.choices, table)
        where, unapplied = _filter_for(first.basis.predictions, table, choices.roles)
        choices = replace(choices, roles=earlier.choices.roles) if earlier else choices.with_filter(where)
        adapted = partial(_with_models_of, first.basis)
        second = read_file(choices, earlier, stage(progress, 0.1, 1), adapted)
    except InputError as error:
        option = "--try-on, --per-file" if isinstance(error, SheetQuestion) else "--try-on"
        raise InputError(
            error.code, "In the second file: {problem}", option=option, problem=error.message
        ) from error
    rows, theirs = first.basis.predictions, second.basis.predictions
    if rows.model and (theirs.model or rows.class_models[0]) != rows.model:
        raise lacks_target(second.basis, rows.model)
    kept.second_files = {version: second}
    if first.basis.predictions.equation and not second.basis.predictions.equation:
        lacking.append(COMBINED)
    return SecondFile(second.basis, lacking, unapplied)


def _with_models_of(first: Basis, second: Predictions) -> Predictions:
    """The first file's equation scores the second file too, if that has all its markers."""
    second, equation = _as_in_first_file(first.targets, second), first.predictions.equation
    if equation and second.has_rows and all(term.marker in second.scores for term in equation.terms):
        return with_combined(second, equation)
    return second


def _as_in_first_file(names: Iterable[str], second: Predictions) -> Predictions:
    """Spell the targets as the first file does. Drop the repairs, which would change that file's reading."""
    spellings = {class_key(name): name for name in names}

    def spelled(name: str) -> str:
        return name if name in names else spellings.get(class_key(name), name)

    def adapted(rows: Predictions) -> Predictions:
        return replace(
            rows,
            classes=rows.classes if rows.task == "binary" else tuple(map(spelled, rows.classes)),
            scores={spelled(name): scores for name, scores in rows.scores.items()},
            score_columns={spelled(name): columns for name, columns in rows.score_columns.items()},
            terms={spelled(name): terms for name, terms in rows.terms.items()},
            by_model={spelled(name): adapted(own) for name, own in rows.by_model.items()},
            spare_rows={spelled(name): spare for name, spare in rows.spare_rows.items()},
            unlabelled=rows.unlabelled and adapted(rows.unlabelled),
            weightless=rows.weightless and adapted(rows.weightless),
            tally=rows.tally
            and replace(rows.tally, groups={spelled(name): own for name, own in rows.tally.groups.items()}),
            findings=tuple(replace(one, repair=None, repair_name=None) for one in rows.findings),
        )

    return adapted(second)


def _filter_for(first: Predictions, table: Table, roles: Roles) -> tuple[list[Condition], list[Condition]]:
    """Split the first file's filter into the conditions that can apply to another file, and the others."""
    columns = table.columns_for(Use.FILTER)
    if roles.truth and (labels := label_file(first.table)):
        columns = [*columns, *labels.titles]
    present = set(map(name_key, columns))
    recorded = table.description.where if isinstance(table, TallyTable) else ()
    made_with = {filter_key(parse_condition(text)) for text in recorded}
    conditions = [one for one in first.filtered.conditions if filter_key(one) not in made_with]
    where = [one for one in conditions if name_key(one.column) in present]
    return where, [one for one in conditions if one not in where]


def _last_change(path: Path) -> int | None:
    """When the file was last written. A file that is replaced, such as this week's, is then read again."""
    try:
        return path.stat().st_mtime_ns
    except OSError:
        return None


def choices_for(first: Choices, table: Table) -> tuple[Choices, list[str]]:
    """The choices that read another file as the first was read, and the columns that this file lacks."""
    present, lacking = {class_key(name) for name in table.names}, []

    def own(name: str | None) -> str | None:
        if name is None or class_key(name) in present:
            return name
        lacking.append(name)
        return None

    has_costs = all(map(own, columns_of(first.costs.values(), table.names)))
    choices = Choices(table, is_resolved=True)
    for option in OPTIONS.values():
        if option.field and option.on_second_file != "no":
            value = option.value(first)
            if option.on_second_file == "if it has the column" and table.has_rows:
                value = own(value)
            if value != option.value(choices):
                choices = with_value(choices, option.field, value)
    roles = choices.roles if table.has_rows else Roles()
    # The first file's negatives, and the order of its rows, say nothing of another file.
    if roles.negative_scores and class_key(roles.negative_scores.column or "") not in present:
        roles = replace(roles, negative_scores=None, positives=(), negatives=())
        roles = without_labels(roles) if has_lost_labels(roles, table) else replace(roles, labels=())
    if roles.truth and roles.truth.by_position:
        roles = replace(roles, truth=None)
    # A model that came from a joined file is left out, unless the second file has its column.
    if first.roles.joined and any(class_key(name) in present for name in roles.scores):
        roles = replace(roles, scores=tuple(filter(own, roles.scores)))
    roles = replace(roles, also_predicted=tuple(filter(own, roles.also_predicted)))
    roles = with_rules_for(roles, table.names)
    if roles.scores and not roles.confidence_of_predicted:
        roles = replace(roles, predicted=None, predicted_as=())
    if all(class_key(name) in present for name in roles.labels):
        roles = replace(roles, truth=None)
    elif not (roles.truth or roles.negative_scores) and has_lost_labels(roles, table):
        roles = without_labels(roles)
    costs = first.costs if has_costs else {}
    return replace(choices, roles=roles, costs=costs, amount=own(first.amount)), lacking


def lacks_target(second: Basis, name: str) -> InputError:
    return InputError(
        "trial_lacks_target",
        "{file} has nothing for {names}; choose a file with the same columns.",
        option="--try-on",
        file=quoted(second.table.name),
        names=listed([name]),
    )
