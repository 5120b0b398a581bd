"""A table and column roles become predictions."""

import weakref
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from evalgui.messages import InputError, Message, quoted
from evalgui.predictions import identifiers
from evalgui.predictions.binary import read_binary
from evalgui.predictions.cell_rules import cell_rules, check_columns
from evalgui.predictions.column_roles import Roles, Stacking
from evalgui.predictions.columns import Columns
from evalgui.predictions.confidence import first_rows_fit
from evalgui.predictions.filtering import NO_ROWS_MEET, filter_table, in_whole_table
from evalgui.predictions.hidden_rows import note_hidden_rows
from evalgui.predictions.joins.joined_labels import join_labels
from evalgui.predictions.joins.joined_scores import choose_all_scores, join_scores
from evalgui.predictions.joins.joined_table import label_file, label_title, main_table
from evalgui.predictions.joins.matrices import class_matrix
from evalgui.predictions.joins.two_groups import asking_about_groups
from evalgui.predictions.joins.two_sides import inferred_among, own_table, stack_sides
from evalgui.predictions.multiclass import is_multiclass, read_multiclass
from evalgui.predictions.multilabel import read_flags, read_lists
from evalgui.predictions.no_labels import plainly_lacks_labels, read_without_labels
from evalgui.predictions.predictions import Finding, Predictions
from evalgui.predictions.questions import Question
from evalgui.predictions.reading import Reading
from evalgui.predictions.roles.label_column import choose_label, label_candidates
from evalgui.predictions.roles.pairing import flag_columns, holds_lists
from evalgui.predictions.roles.positive import refuse_grouped_classes
from evalgui.predictions.roles.predicted_column import predicted_candidates
from evalgui.predictions.roles.score_choice import choose_scores, likely_scores
from evalgui.predictions.roles.score_groups import group_scores
from evalgui.predictions.roles.suspects import note_if_no_truth, note_if_predicted
from evalgui.predictions.stacks.paired_models import pair_models
from evalgui.predictions.stacks.surveying import Suspects, cluster_repeats
from evalgui.predictions.tally_loading import read_tally
from evalgui.predictions.verification import corrected
from evalgui.progress import Progress, stage, unwatched
from evalgui.tables.column_use import Use
from evalgui.tables.name_hints import Hint, words_of
from evalgui.tables.table import Table
from evalgui.tables.tally_table import TallyTable

# The first rows of sorted data may hold one class, no score or no weight, so these errors need all rows.
NOT_SHOWN_BY_FIRST_ROWS = (
    "which_positive",
    "unknown_class",
    "one_side_only",
    "empty_label",
    "no_usable_rows",
    "no_weight",
)


def load_predictions(table: Table, roles: Roles, progress: Progress = unwatched) -> Predictions:
    """Infer the roles that are left out, and read the columns. Raises Question where two readings fit."""
    table, given = own_table(main_table(table)), roles
    if isinstance(table, TallyTable):
        return read_tally(table, roles, progress)
    if not table.head.num_rows:
        raise InputError("no_rows", "{file} has no rows; choose a file with predictions.", file=table.name)
    doubts = tuple(map(Finding, table.doubts))
    if roles.negative_scores:
        table, roles = stack_sides(table, roles, roles.negative_scores, stage(progress, 0, 0.5))
        progress = stage(progress, 0.5, 1)
    predictions = _load_filtered(table, roles, progress) if roles.where else _load(table, roles, progress)
    predictions = replace(predictions, findings=(*doubts, *predictions.findings))
    progress(1.0)
    return replace(corrected(predictions), given_roles=given)


def load_first_rows(head: Table, roles: Roles, progress: Progress = unwatched) -> Predictions:
    """As `load_predictions`, but the filter is set aside where only later rows may meet it."""
    try:
        return load_predictions(head, roles, progress)
    except InputError as error:
        if error.code not in NO_ROWS_MEET:
            raise
    return _load(head, roles, progress)


def _load(table: Table, roles: Roles, progress: Progress) -> Predictions:
    reading = _begin(table, roles, progress)
    with reading.asking():
        reading.roles = _with_exact_names(reading.columns.table, reading.roles)
        _follow_cell_rules(reading, table.cut_from or table)
        note_hidden_rows(reading)
        with asking_about_groups(reading):
            predictions = _read(reading)
        return pair_models(predictions, lambda _share: progress(0.99)) if roles.models_in else predictions


def _follow_cell_rules(reading: Reading, file: Table) -> None:
    check_columns(reading.roles, reading.columns.table)
    # Held weakly, or the two would keep each other, and every column that was read, in memory.
    current = weakref.proxy(reading)
    reading.columns.rules_of = lambda name: cell_rules(current.roles, name, file)


def _begin(table: Table, roles: Roles, progress: Progress) -> Reading:
    """Start a reading, with the columns of any further files joined."""
    if roles.truth:
        reading = join_labels(table, roles, roles.truth, progress)
    else:
        reading = Reading(Columns(table, progress), roles)
        reading.columns.names = inferred_among(table)
        if roles.no_labels and (matrix := class_matrix(reading.columns)):
            reading.columns.matrices = [matrix]
    if roles.joined:
        with reading.asking():
            join_scores(reading, progress)
    return reading


def _load_filtered(table: Table, roles: Roles, progress: Progress) -> Predictions:
    def join(rows: Table) -> Table:
        return _begin(rows, roles, lambda _share: progress(0.0)).columns.table

    cut, filtered = filter_table(table, roles.where, join, stage(progress, 0, 0.3))
    roles = replace(roles, where=filtered.conditions)
    try:
        predictions = _load(cut, roles, stage(progress, 0.3, 1))
    except Question as question:
        if filtered.unknown_value:
            raise filtered.unknown_value from None
        # The rows that are kept may be too few or too alike to show which column is what.
        try:
            roles = _load(table, roles, stage(progress, 0.3, 0.7)).roles
        except InputError as error:  # asked of the whole file, the question lists all the classes
            raise error if error.code == question.code else question from None
        predictions = _load(cut, roles, stage(progress, 0.7, 1))
    return in_whole_table(predictions, filtered)


def _with_exact_names(table: Table, roles: Roles) -> Roles:
    def find(name: str | None, use: Use) -> str | None:
        return None if name is None else table.find(name, use)

    present = set(table.names)

    def find_all(names: Sequence[str], use: Use) -> tuple[str, ...]:
        return tuple(dict.fromkeys(name if name in present else table.find(name, use) for name in names))

    roles = replace(
        roles,
        labels=find_all(roles.labels, Use.LABEL),
        scores=find_all(roles.scores, Use.SCORE),
        predicted=find(roles.predicted, Use.PREDICTED),
        count=find(roles.count, Use.COUNT),
        weight=find(roles.weight, Use.WEIGHT),
        first_of=find(roles.first_of, Use.FIRST_OF),
        cluster=find(roles.cluster, Use.CLUSTER),
        folds=find(roles.folds, Use.FOLDS),
    )
    further = find_all(roles.also_predicted, Use.PREDICTED)
    roles = replace(roles, also_predicted=tuple(name for name in further if name != roles.predicted))
    if stacking := roles.models_in:
        models = table.find(stacking.column, Use.MODELS)
        roles = replace(roles, models_in=Stacking(models, find(stacking.on, Use.JOIN_ID)))
    outputs = {*roles.scores, roles.predicted, *roles.also_predicted}
    for name in roles.labels:
        if name in outputs:
            raise InputError(
                "two_roles",
                "Column {column} cannot be both the true class and the model's output; choose another.",
                option="--label",
                column=quoted(name),
            )
    if roles.cluster and roles.cluster in {*roles.labels, *outputs}:
        raise InputError(
            "two_roles",
            "Column {column} cannot also be used for the clusters; choose one such as a patient's ID.",
            option="--cluster",
            column=quoted(roles.cluster),
        )
    for use, column in ((Use.FOLDS, roles.folds), (Use.MODELS, roles.models_in and roles.models_in.column)):
        if column and column in {*roles.labels, *outputs}:
            raise InputError(
                "two_roles",
                "Column {column} holds the true class or the model's output; choose another.",
                option=use.flag,
                column=quoted(column),
            )
    return roles


def _read(reading: Reading) -> Predictions:
    columns, table = reading.columns, reading.columns.table
    if reading.roles.no_labels and (reading.roles.labels or reading.roles.truth):
        raise InputError(
            "labels_and_none",
            "A true class is named, so the rows cannot be without labels.",
            option="--no-labels",
        )
    if reading.roles.no_labels:
        return read_without_labels(reading)
    labels_from = label_file(table)
    among = list(labels_from.ready) if labels_from else columns.names
    title_of = partial(label_title, table)
    if not reading.roles.labels and reading.roles.task != "binary":
        reading.settle(labels=tuple(flag_columns(reading, among, title_of)))
    given = reading.roles.labels
    candidates = list(given) or label_candidates(reading, among)
    if not candidates and plainly_lacks_labels(reading):
        return read_without_labels(reading)
    ids, suspects = identifiers.id_column(reading), Suspects(reading)
    if candidates:
        _read_ahead(reading, candidates if given else candidates[:1], ids, suspects.to_read)
    if not given:
        choose_label(reading, among, candidates)
    name = reading.roles.labels[0]
    ids_repeat = identifiers.check_repeats(reading, ids, len(columns.cells(name)))
    reading.survey = suspects.survey(ids_repeat)
    cluster_repeats(reading)
    _offer_weights(reading)

    if len(reading.roles.labels) > 1 or reading.roles.task == "multilabel" or holds_lists(reading, name):
        refuse_grouped_classes(reading)
        return read_flags(reading, title_of) if len(reading.roles.labels) > 1 else read_lists(reading)
    label = columns.classes(name)
    reading.leave_out_unlabelled(label.missing, name)
    if not label.names:
        return read_without_labels(reading)
    if given:
        note_if_predicted(reading, name)
    if reading.roles.joined:
        choose_all_scores(reading, label)
    else:
        choose_scores(reading, label)
    columns.fetch(numeric=reading.roles.scores)
    if not given:
        note_if_no_truth(reading, [name])
    groups, singles = group_scores(reading, label)
    if is_multiclass(reading, label, groups, singles):
        return read_multiclass(reading, label, groups, singles)
    if further := reading.roles.also_predicted:  # two classes' predictions do as scores of two grades
        models = *(reading.roles.scores or filter(None, [reading.roles.predicted])), *further
        predicted = reading.roles.predicted if reading.roles.scores else None
        reading.settle(scores=models, predicted=predicted, also_predicted=())
        singles = [name for name in models if all(name not in group.columns for group in groups)]
    return read_binary(reading, label, groups, singles)


def _read_ahead(reading: Reading, labels: list[str], ids: str | None, suspects: list[str]) -> None:
    """Read in one pass what the first rows say will be needed."""
    columns, roles = reading.columns, reading.roles
    known = columns.sketch(labels[0]).class_names
    scores = list(roles.scores) or [n for n in likely_scores(reading, known) if n not in labels]
    written = [*labels, *filter(None, (roles.predicted, roles.count, roles.first_of, roles.cluster))]
    has_predictions = any(columns.hint(name) & Hint.PREDICTED for name in columns.names)
    if known and len(labels) == 1 and len(scores) <= 1 and has_predictions:
        predicted = predicted_candidates(reading, known)[:1]
        written += [name for name in predicted if not scores or first_rows_fit(reading, scores[0], name)]
    numbered = [ids] if ids and columns.sketch(ids).numbers is not None else []
    columns.summed |= {roles.weight, roles.count}
    columns.fetch([*written, *suspects], [*scores, *filter(None, [roles.weight]), *numbered])


def _offer_weights(reading: Reading) -> None:
    """Point out a column of counts or weights. It is never used unasked: `weight` may be the patient's."""
    columns = reading.columns
    if reading.roles.count or reading.roles.weight:
        return
    for name in reading.free_columns():
        hint = columns.hint(name)
        if hint not in (Hint.COUNT, Hint.WEIGHT) or len(words_of(name)) > 1 + ("sampl" in name.lower()):
            continue
        numbers = columns.sketch(name).numbers
        if numbers is None or not (numbers >= 0).all() or (numbers == 1).all():
            continue
        message = Message(
            "unused_weights",
            "Every row counts once, but column {column} may say how much each should count.",
            column=quoted(name),
        )
        if hint == Hint.WEIGHT:
            reading.note(message, Message("use_weights", "Use as weights"), weight=name)
        elif not columns.sketch(name).is_fractional:
            reading.note(message, Message("use_counts", "Use as counts"), count=name)
