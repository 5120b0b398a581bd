"""A tally file becomes predictions."""

from dataclasses import replace

import numpy as np

from evalgui.core.arrays import Booleans, Floats, Integers
from evalgui.core.coarse import Groups
from evalgui.messages import N_, InputError, Message, listed, quoted
from evalgui.predictions.predictions import Finding, Predictions, Question, Roles, TallyFacts
from evalgui.predictions.roles.conventions import counterparts
from evalgui.predictions.tallies.tally_classes import TallyClasses
from evalgui.progress import Progress
from evalgui.tables import buffers, tally_format
from evalgui.tables.access import damaged
from evalgui.tables.table import Table
from evalgui.tables.tally_table import NO_CLUSTERS, TallyTable, numbers_in
from evalgui.tables.values import class_key

NO_CONFUSION = N_(
    "A tally counts each class's score apart, so it has no confusion matrix of all classes; "
    "this is {name} against the rest. Choose another positive class to see that one."
)


def is_tally(table: Table) -> bool:
    return isinstance(table, TallyTable)


def read_tally(table: Table, roles: Roles, progress: Progress) -> Predictions:
    assert isinstance(table, TallyTable)
    given, recorded, entries = roles, table.description, table.entries
    _refuse_what_needs_rows(table, roles)
    roles, models = _recorded_roles(table, roles)
    scores, rows = numbers_in(entries, tally_format.SCORE), buffers.integers(entries[tally_format.ROWS])
    own = {name: buffers.flags(table.is_of(name)) for name in recorded.scores}
    sizes = {int(rows[entries_of_one].sum()) for entries_of_one in own.values()}
    if len(sizes) > 1 or not len(rows) or rows.min() < 0:
        raise damaged(table.name)

    sides = TallyClasses(table, roles, entries[tally_format.LABEL], rows * own[models[0]])
    absent = ~buffers.flags(entries[tally_format.SCORE].is_valid())
    gaps = [name for name in recorded.scores if (absent & own[name]).any()]
    sides.leave_out(np.isnan(scores), Message("no_score", "no score for {names}", names=listed(gaps)))
    sides.settle(task="binary")
    findings = sides.findings()
    if recorded.classes:
        message = Message("tally_no_confusion", NO_CONFUSION, name=quoted(sides.classes[1]))
        findings = (*(one for one in findings if one.message.code != "stray_class"), Finding(message))
    progress(0.5)

    used = np.flatnonzero(sides.used & np.logical_or.reduce([own[name] for name in models]))
    _check_weights(table, used)
    highest = np.fmax(scores[used], numbers_in(entries, tally_format.HIGHEST)[used])
    own = {name: own[name][used] for name in models}
    ranked = {name: _ranked(scores[used], highest, own[name]) for name in models}
    shared = Predictions(
        table=table,
        roles=sides.roles,
        task="binary",
        classes=sides.classes,
        actual=sides.actual[used],
        scores={name: values for name, (values, _groups) in ranked.items()},
        skipped=np.empty(0, np.intp),
        rows=used,
        findings=findings,
        given_roles=given,
    )
    groups = {name: found for name, (_values, found) in ranked.items() if found}
    squares = numbers_in(entries, tally_format.SQUARES)[used] if recorded.weight else None
    by_model: dict[str, Predictions] = {}
    for name, mine in own.items():
        facts = TallyFacts(
            rows[used] * mine, sides.left_out, by_model, None if squares is None else squares * mine, groups
        )
        counts = table.counts[used] * mine
        weights = table.weights[used] * mine if recorded.weight else counts
        by_model[name] = replace(shared, counts=counts, weights=weights, tally=facts)
    return by_model[models[0]]


def _ranked(scores: Floats, highest: Floats, mine: Booleans) -> tuple[Floats, Groups | None]:
    """One model's score for every entry. Those of other models weigh nothing, and borrow one of its own."""
    own, groups = scores[mine] + 0.0, None
    if (highest[mine] > own).any():
        groups = Groups.covering(own, highest[mine] + 0.0)
        own = groups.ends(own)
    ranked = np.full(len(scores), np.quantile(own, 0.5, method="lower"))
    ranked[mine] = own
    return ranked, groups


def _check_weights(table: TallyTable, used: Integers) -> None:
    """Rows that were left out when the tally was made may be in use now, and were never checked."""
    recorded, weights = table.description, table.weights[used]
    if not (np.isfinite(weights).all() and weights.min() >= 0 and weights.any()):
        raise InputError(
            "tally_weights",
            "Some rows behind the tally {file} have no sound number in {columns}; "
            "correct them and make it again.",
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
            "A tally counts each score apart, so it judges one class at a time, against the rest; "
            "open the data itself to judge all classes together.",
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
        "--first-of": roles.first_of,
        "--score-is": roles.confidence_of_predicted,
    }
    for option, is_asked in asked.items():
        if is_asked:
            raise InputError(
                "tally_roles",
                "{file} is a tally, whose columns were settled when it was made; "
                "to read the data another way, make it again.",
                option=option,
                file=table.name,
            )


def _recorded_roles(table: TallyTable, roles: Roles) -> tuple[Roles, tuple[str, ...]]:
    """The tally's own roles where none are given, and the models to be judged."""
    recorded = table.description
    scores = tuple(dict.fromkeys(table.find(name, "--score") for name in roles.scores)) or recorded.scores
    roles = replace(
        roles,
        labels=(recorded.label,),
        scores=recorded.scores if recorded.classes else scores,
        positive=recorded.positive if roles.positive is None else roles.positive,
        other_classes=roles.other_classes or recorded.other_classes,
        count=recorded.count,
        weight=recorded.weight,
    )
    if not recorded.classes:
        return roles, scores
    (index,) = counterparts([str(roles.positive)], recorded.classes)
    if index is None:
        question = Question(
            "unknown_class",
            "Column {column} has no class {name}; choose one of {classes}.",
            option="--positive",
            column=quoted(recorded.label),
            name=quoted(roles.positive),
            classes=listed(recorded.classes),
        )
        question.guess = replace(roles, positive=None)
        raise question
    return replace(roles, other_classes="negative"), (recorded.scores[index],)
