"""A tally file becomes predictions."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from evalgui.core.arrays import Booleans, Floats, Integers
from evalgui.core.coarse import Groups
from evalgui.messages import N_, InputError, Message, listed, quoted
from evalgui.predictions.cell_matching import CellMatcher
from evalgui.predictions.column_roles import Roles
from evalgui.predictions.columns import Columns
from evalgui.predictions.conditions import filter_key, parse_condition
from evalgui.predictions.filtering import kind_of, no_rows_left, rows_meeting, with_exact_column
from evalgui.predictions.left_out import left_out_message
from evalgui.predictions.predictions import Filtered, Finding, Predictions, TallyFacts
from evalgui.predictions.reading import Reading
from evalgui.predictions.roles.conventions import counterparts
from evalgui.predictions.roles.label_column import empty_label
from evalgui.predictions.roles.positive import TwoClasses, one_positive_only, unknown_class
from evalgui.predictions.roles.score_groups import known_classes
from evalgui.progress import Progress, unwatched
from evalgui.tables import buffers, tally_format
from evalgui.tables.access import damaged
from evalgui.tables.buffers import Column
from evalgui.tables.class_columns import to_classes
from evalgui.tables.column_use import Use
from evalgui.tables.moments import no_clock
from evalgui.tables.tally_table import NO_CLUSTERS, TallyTable, numbers_in
from evalgui.tables.values import CellSource, class_key

NO_CONFUSION = N_(
    "A tally counts each class's score separately, so it has no confusion matrix of all classes; this is "
    "{name} against the rest. Choose another positive class to see that one."
)


class TallyClasses:
    """The two classes of entries that each stand for `rows` rows of the source, by the rules for any file."""

    def __init__(
        self, reading: Reading, labels: Column, rows: Integers, unscored: Booleans, models: Iterable[str]
    ) -> None:
        """`unscored` marks the entries that lack a score of `models`. Raises InputError if no row is left."""
        (name,) = reading.roles.labels
        label = to_classes(labels, CellSource(name, use=Use.LABEL)).weighted(rows)
        if not label.names:
            raise empty_label(name)
        reading.leave_out_missing(label.codes < 0, [name])
        with reading.asking():
            sides = TwoClasses(reading, label, known_classes(label), reading.roles.scores)
        reading.leave_out_unscored(unscored, models)
        reading.settle(task="binary")

        def count_rows(entries: Integers) -> int:
            return int(rows[entries].sum())

        kept, left_out = reading.usable_rows(len(rows), count_rows)
        self.names, self.actual = sides.names, label.rows_of(sides.positives)
        self.roles, self.negatives = reading.roles, tuple(sides.negatives)
        self.used = np.zeros(len(rows), np.bool_)
        self.used[slice(None) if kept is None else kept] = True
        self.left_out = int(rows[~self.used].sum())
        # They name no rows, since a tally has none to list.
        found = (one.among(self.used.__getitem__, count_rows) for one in reading.findings())
        self.findings = tuple(replace(one, rows=None) for one in found if one)
        if counts := [(one.why, count_rows(one.rows)) for one in left_out]:
            self.findings = (Finding(left_out_message(counts, int(rows[self.used].sum()))), *self.findings)


def read_tally(table: TallyTable, roles: Roles, progress: Progress) -> Predictions:
    """Read a tally. Each model gets predictions of its own, with its own entries and no others."""
    given, recorded, entries = roles, table.description, table.entries
    _refuse_what_needs_rows(table, roles)
    roles, models = _recorded_roles(table, roles)
    scores, rows = numbers_in(entries, tally_format.SCORE), buffers.integers(entries[tally_format.ROWS])
    entries_of = {name: table.entries_of(name) for name in recorded.scores}
    sizes = {int(rows[own].sum()) for own in entries_of.values()}
    if len(sizes) > 1 or not len(rows) or rows.min() < 0:
        raise damaged(table.name)

    counted_once = np.zeros_like(rows)  # every model counts the same rows
    counted_once[entries_of[models[0]]] = rows[entries_of[models[0]]]
    roles, kept, filtered = _filtered_entries(table, roles, counted_once)
    counted_once *= kept
    entries_of = {name: own[kept[own]] for name, own in entries_of.items()}
    absent = ~buffers.flags(entries[tally_format.SCORE].is_valid())
    gaps = [name for name, own in entries_of.items() if absent[own].any()]
    reading = Reading(Columns(table, unwatched), roles)
    classes = TallyClasses(reading, entries[tally_format.LABEL], counted_once, np.isnan(scores), gaps)
    findings = classes.findings
    if recorded.classes:
        message = Message("tally_no_confusion", NO_CONFUSION, name=quoted(classes.names[1]))
        findings = (*(one for one in findings if one.message.code != "stray_class"), Finding(message))
    progress(0.5)

    counts, weights = table.counts, table.weights
    highest = numbers_in(entries, tally_format.HIGHEST)
    squares = numbers_in(entries, tally_format.SQUARES) if recorded.weight else None
    by_model: dict[str, Predictions] = {}
    groups: dict[str, Groups] = {}  # shared by all models, and filled as each is read
    for name in models:
        used = entries_of[name][classes.used[entries_of[name]]]
        _check_weights(table, weights[used])
        weightless, used = used[weights[used] == 0], used[weights[used] > 0]
        ranked, coarse = _ranked(scores[used], highest[used])
        if coarse:
            groups[name] = coarse
        own_counts = counts[used]
        by_model[name] = Predictions(
            table=table,
            roles=reading.roles,
            task="binary",
            classes=classes.names,
            actual=classes.actual[used],
            scores={name: ranked},
            rows=used,
            weights=weights[used] if recorded.weight else own_counts,
            findings=findings,
            counts=own_counts,
            given_roles=given,
            tally=TallyFacts(classes.left_out, groups),
            source_rows=rows[used],
            squared_weights=None if squares is None else squares[used],
            negative_classes=classes.negatives,
            filtered=filtered,
        )
        if len(weightless):
            actual, sizes = classes.actual[weightless], rows[weightless]
            others = Predictions(
                table, roles, "binary", classes.names, actual, {}, weightless, source_rows=sizes
            )
            by_model[name] = replace(by_model[name], weightless=others)
    return by_model[models[0]].with_models(by_model)


def _filtered_entries(table: TallyTable, roles: Roles, rows: Integers) -> tuple[Roles, Booleans, Filtered]:
    """Mark the entries that meet the filter. All meet the one that the tally was made with."""
    recorded = tuple(map(parse_condition, table.description.where))
    made_with = set(map(filter_key, recorded))
    where = tuple(with_exact_column(one, table) for one in roles.where if filter_key(one) not in made_with)
    kept, unknown = np.ones(len(rows), np.bool_), None
    for condition in where:
        if CellMatcher(condition, kind_of(table, condition.column)).needs_clock:
            raise no_clock(condition.column)  # a tally keeps only the day
        meets, missing = rows_meeting(table, condition, unwatched)
        kept, unknown = kept & meets, unknown or missing
    if not kept.any():
        raise unknown or no_rows_left(where)
    removed = table.description.rows_filtered + int(rows[~kept].sum())
    return replace(roles, where=where), kept, Filtered((*recorded, *where), removed, unknown_value=unknown)


def _ranked(lowest: Floats, highest: Floats) -> tuple[Floats, Groups | None]:
    """The score to rank each entry by, and the groups of close scores if they were coarsened."""
    lowest = lowest + 0.0  # which leaves no negative zero
    if not (highest > lowest).any():
        return lowest, None
    groups = Groups.covering(lowest, np.fmax(lowest, highest) + 0.0)
    return groups.ends(lowest), groups


def _check_weights(table: TallyTable, weights: Floats) -> None:
    """Refuse bad weights. Rows that were left out when the tally was made were never checked."""
    recorded = table.description
    if not (np.isfinite(weights).all() and (weights >= 0).all() and weights.any()):
        raise InputError(
            "tally_weights",
            "Some rows counted in the tally {file} have a missing or invalid number in {columns}; correct "
            "them and make it again.",
            file=table.name,
            columns=listed(filter(None, (recorded.count, recorded.weight))),
        )


def _refuse_what_needs_rows(table: TallyTable, roles: Roles) -> None:
    recorded = table.description
    if roles.cluster:
        raise InputError(NO_CLUSTERS.code, NO_CLUSTERS.template)
    if roles.task not in (None, "binary"):
        raise InputError(
            "tally_no_confusion",
            "A tally counts each score separately, so it judges one class at a time, against the rest; open "
            "the data itself to judge all classes together.",
            option="--task",
        )

    def differs(given: str | None, name: str | None) -> bool:
        return given is not None and class_key(given) != class_key(name or "")

    asked = {
        "--label": any(differs(name, recorded.label) for name in roles.labels),
        "--count": differs(roles.count, recorded.count),
        "--weight": differs(roles.weight, recorded.weight),
        "--predicted": roles.predicted,
        "--truth": roles.truth,
        "--join": roles.joined,
        "--negatives": roles.negative_scores,
        "--models-in": roles.models_in,
        "--also-predicted": roles.also_predicted,
        "--folds": roles.folds,
        "--first-of": roles.first_of,
        "--own-rows": roles.own_rows,
        "--score-is": roles.score_is in ("confidence", "logits"),
        "--predicted-as": roles.predicted_as,
        "--class-order": roles.class_order,
    }
    for option, is_asked in asked.items():
        if is_asked:
            raise InputError(
                "tally_roles",
                "{file} is a tally, whose columns were fixed when it was made; to read the data another "
                "way, make it again.",
                option=option,
                file=table.name,
            )


def _recorded_roles(table: TallyTable, roles: Roles) -> tuple[Roles, tuple[str, ...]]:
    """The tally's own roles where none are given, and the models to be judged."""
    recorded = table.description
    scores = tuple(dict.fromkeys(table.find(name, Use.SCORE) for name in roles.scores)) or recorded.scores
    if not roles.names_a_side:
        roles = replace(roles, positives=recorded.positive_classes, negatives=recorded.negatives)
    if roles.negatives == recorded.negatives:
        roles = replace(roles, other_classes=roles.other_classes or recorded.other_classes)
    roles = replace(
        roles,
        labels=(recorded.label,),
        scores=recorded.scores if recorded.classes else scores,
        count=recorded.count,
        weight=recorded.weight,
    )
    if not recorded.classes:
        return roles, scores
    if len(roles.positives) != 1:
        question = one_positive_only(recorded.scores)
        question.guess = roles
        raise question
    (index,) = counterparts(roles.positives, recorded.classes)
    if index is None:
        question = unknown_class(recorded.label, roles.positives[0], recorded.classes)
        question.guess = replace(roles, positives=())
        raise question
    if not roles.negatives:
        roles = replace(roles, other_classes="negative")
    return roles, (recorded.scores[index],)
