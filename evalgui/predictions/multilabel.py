"""Several labels a row: as a 0/1 column for each, or as a list in one cell."""

from collections.abc import Callable, Sequence
from functools import reduce

import numpy as np

from evalgui.core.arrays import Booleans, Floats
from evalgui.messages import InputError, Message, listed, quoted
from evalgui.predictions.class_model import ClassModel
from evalgui.predictions.joins.joined_scores import (
    files_without_role,
    join_predictions,
    same_named,
    which_joined_score,
)
from evalgui.predictions.multiclass import class_without_score, note_absent, places_of_classes
from evalgui.predictions.predictions import Predictions
from evalgui.predictions.questions import Question
from evalgui.predictions.reading import Reading
from evalgui.predictions.roles import conventions, evidence
from evalgui.predictions.roles.label_column import empty_label
from evalgui.predictions.roles.pairing import pair_columns, score_pairs
from evalgui.predictions.roles.score_choice import COMPARE, note_other_scores
from evalgui.predictions.roles.score_columns import (
    class_columns,
    could_be_score,
    named_scores,
    possible_scores,
)
from evalgui.predictions.roles.score_groups import ScoreGroup, group_in_cells, match_columns, models_among
from evalgui.predictions.roles.suspects import note_if_no_truth
from evalgui.tables.label_lists import LabelLists, to_label_lists
from evalgui.tables.name_hints import Hint
from evalgui.tables.values import class_key


def read_flags(reading: Reading, title_of: Callable[[str], str]) -> Predictions:
    columns, labels = reading.columns, reading.roles.labels
    titles = [title_of(name) for name in labels]
    given = reading.roles.scores
    own, *rivals = _columns_by_model(reading, titles)
    reading.settle(scores=own)
    vectors = [n for n in own or named_scores(reading) if columns.sketch(n).is_vector]
    pairs = {} if own and vectors else score_pairs(reading, titles)
    reading.settle(scores=given)
    if not pairs and len(vectors) == 1 and columns.vectors(vectors[0]).names:
        group = group_in_cells(reading, vectors[0], titles)
    else:
        group = ScoreGroup(tuple(pairs), tuple(pairs.values()))
    position = {name: index for index, name in enumerate(group.classes)}
    if unscored := [title for title in titles if title not in position]:
        raise class_without_score(unscored)
    if spare := [name for name in own if name not in group.columns]:
        raise Question(
            "score_without_label",
            "No label column has a name that matches {columns}; choose a label column for each score column.",
            option="--label",
            columns=listed(spare),
        )
    if reading.roles.predicted or reading.roles.also_predicted:
        raise InputError(
            "predicted_with_flags",
            "One column of predictions cannot be used for several label columns; give each label's "
            "predictions as its score column.",
            option="--score",
        )
    were_inferred = not reading.roles.scores
    reading.settle(scores=tuple(dict.fromkeys(group.column(position[title]) for title in titles)))
    second = _second_model(reading, titles, pairs) if were_inferred else []
    _note_unpaired(reading, [*second, *given])
    columns.fetch(labels, reading.roles.scores)
    if were_inferred:
        note_if_no_truth(reading, labels)

    def flags_of(name: str) -> Booleans:
        with reading.only_for([title_of(name)]):
            return _flags(reading, name)

    actual = np.stack([flags_of(name) for name in labels])
    for names in rivals + _joined_models(reading, titles, given):
        if len(names) == 1:
            _add_rival(reading, group_in_cells(reading, names[0], titles), titles)
        else:
            theirs = pair_columns(titles, names)
            _add_rival(reading, ScoreGroup(tuple(theirs), tuple(theirs.values())), titles)
    return _finish(reading, actual, {title: group.values(columns, position[title]) for title in titles})


def _columns_by_model(reading: Reading, labels: Sequence[str]) -> list[tuple[str, ...]]:
    """Part the chosen score columns into models, in their order. Any that are left go with the first."""
    names = reading.roles.scores
    found: list[tuple[str, ...]] = [(name,) for name in names if reading.columns.sketch(name).is_vector]
    rest = [name for name in names if (name,) not in found]
    for group in models_among(rest, labels, labels):
        found.append(group.columns)
        rest = [name for name in rest if name not in group.columns]
    while len(pairs := pair_columns(labels, rest)) == len(labels):
        found.append(tuple(pairs.values()))
        rest = [name for name in rest if name not in pairs.values()]
    if len(found) < 2:
        return [names]
    first, *others = sorted(found, key=lambda columns: min(map(names.index, columns)))
    return [(*first, *rest), *others]


def _joined_models(reading: Reading, labels: Sequence[str], given: Sequence[str]) -> list[tuple[str, ...]]:
    """Find the scores of each further file that has no role yet."""
    found = []
    for file in files_without_role(reading, given):
        numeric = [name for name in file.titles if could_be_score(reading.columns, name)]
        paired = list(pair_columns(labels, numeric).values())
        names = same_named(file, reading.roles.scores) or (paired if len(paired) == len(labels) else [])
        if not names:
            raise which_joined_score(file, file.titles)
        found.append(tuple(names))
    return found


def _add_rival(reading: Reading, group: ScoreGroup, labels: Sequence[str]) -> None:
    places = places_of_classes(group, labels)
    columns = [group.column(index) for index in places]
    reading.settle(scores=tuple(dict.fromkeys((*reading.roles.scores, *columns))))
    reading.columns.fetch(numeric=columns)
    scores = {name: group.values(reading.columns, index) for name, index in zip(labels, places, strict=True)}
    reading.add_rival(columns, ClassModel(scores))


def read_lists(reading: Reading) -> Predictions:
    columns, (label,) = reading.columns, reading.roles.labels
    truth, known = _lists(reading, label)
    if not known:
        raise empty_label(label)
    given = reading.roles.scores
    own, *rivals = _columns_by_model(reading, known)
    group = _list_scores(reading, own, known)
    predicted = None
    if group is None and not reading.roles.predicted:
        named = reading.free_columns(Hint.PREDICTED)
        if len(named) != 1:
            raise class_without_score(known)
        reading.settle(predicted=named[0])
    if reading.roles.predicted:
        predicted, more = _lists(reading, reading.roles.predicted)
        known = list({class_key(name): name for name in [*more, *known]}.values())
    if group is None:
        join_predictions(reading, given)
    others = {name: _lists(reading, name) for name in reading.roles.also_predicted}
    more = [name for _lists_of, names in others.values() for name in names]
    known = list({class_key(name): name for name in [*more, *known]}.values())
    classes = group.classes if group else tuple(sorted(known, key=class_key))
    index_of = {class_key(name): index for index, name in enumerate(classes)}
    if unscored := [name for name in known if class_key(name) not in index_of]:
        raise class_without_score(unscored)
    actual = truth.matrix(index_of, len(classes))
    if group:
        reading.settle(scores=group.columns)
        for names in rivals + _joined_models(reading, classes, given):
            _add_rival(reading, _group_of(reading, names, known), classes)
    for name, (lists, _names) in others.items():
        reading.add_rival([name], ClassModel(predicted=lists.matrix(index_of, len(classes))))
    if group is None:
        flagged = predicted.matrix(index_of, len(classes)) if predicted else None
        return reading.finish("multilabel", classes, actual, {}, flagged)
    note_absent(reading, [name for name, rows in zip(classes, actual, strict=True) if not rows.any()])
    columns.fetch(numeric=group.columns)
    scores = {name: group.values(columns, index) for index, name in enumerate(classes)}
    if predicted:
        return reading.finish("multilabel", classes, actual, scores, predicted.matrix(index_of, len(classes)))
    return _finish(reading, actual, scores)


def _lists(reading: Reading, name: str) -> tuple[LabelLists, list[str]]:
    lists = to_label_lists(reading.columns.cells(name))
    reading.leave_out_unlabelled(lists.codes < 0, name)
    if size := lists.flag_count:
        return lists.numbered(), [str(position) for position in range(size)]
    return lists, lists.names


def _list_scores(reading: Reading, names: Sequence[str], known: list[str]) -> ScoreGroup | None:
    columns = reading.columns
    if not names:
        vectors = [[name] for name in named_scores(reading) if columns.sketch(name).is_vector]
        options = class_columns(reading, known) or vectors
        if len(options) > 1:
            raise Question(
                "which_score",
                "More than one set of columns could be the scores: {columns}; choose one set, or "
                "several to compare.",
                option="--score",
                columns=listed(name for option in options for name in option),
            )
        if not options:
            return None
        names = options[0]
    return _group_of(reading, names, known)


def _group_of(reading: Reading, names: Sequence[str], known: list[str]) -> ScoreGroup:
    if len(names) == 1 and reading.columns.sketch(names[0]).is_vector:
        return group_in_cells(reading, names[0], known)
    return match_columns(names, known)


def _flags(reading: Reading, name: str) -> Booleans:
    classes = reading.columns.classes(name)
    usual, given = conventions.without_strays(classes, or_rare=False), reading.roles.positives
    if not given:
        positive = [known for known in usual if conventions.polarity(known)]
        is_clear = not usual or conventions.are_conventional(usual)
    else:
        positive = [usual[index] for index in conventions.counterparts(given, usual) if index is not None]
        is_clear = len(usual) < 2 or (len(usual) == 2 and bool(positive))
    if not is_clear:
        raise InputError(
            "not_flags",
            "Column {column} holds {classes}, but each of several label columns must hold 1/0, yes/no or "
            "similar; correct it or choose one label column.",
            option="--label",
            column=quoted(name),
            classes=listed(classes.names),
        )
    reading.leave_out_unlabelled(classes.missing, name)
    odd = conventions.strays(classes, or_rare=False)
    if odd and reading.roles.other_classes != "negative":
        why = Message("other_flag", "{classes} in {column}", classes=listed(odd), column=quoted(name))
        reading.leave_out(classes.rows_of(odd), why)
    return classes.rows_of(positive)


def _second_model(reading: Reading, titles: list[str], used: dict[str, str]) -> list[str]:
    """Find the columns that score the same labels otherwise, and tell the user of them."""
    columns = reading.columns
    spare = [name for name in possible_scores(reading) if columns.sketch(name).is_fractional]
    pairs = pair_columns(titles, spare) if used and spare else {}
    # A logit and its probability are the same model.
    if all(evidence.rank_alike(*(columns.sketch(n).numbers for n in (pairs[t], used[t]))) for t in pairs):
        return []
    others = [pairs[title] for title in titles if title in pairs]
    if len(others) == len(titles):
        note_other_scores(reading, others, COMPARE, [*reading.roles.scores, *others])
    else:
        note_other_scores(reading, others)
    return others


def _note_unpaired(reading: Reading, paired: list[str]) -> None:
    columns = reading.columns
    unused = [name for name in named_scores(reading) if columns.sketch(name).is_unit and name not in paired]
    # `high_risk_pred` holds predictions, despite its word for a score.
    unused = [n for n in unused if columns.sketch(n).is_fractional or not columns.hint(n) & Hint.PREDICTED]
    if unused and len(unused) < len(reading.roles.scores):
        message = Message(
            "unused_scores",
            "These look like scores but match none of the label columns in use: {columns}.",
            columns=listed(unused),
        )
        reading.note(message)


def _finish(reading: Reading, actual: Booleans, scores: dict[str, Floats]) -> Predictions:
    """Finish as multilabel, or as multiclass if the truth is one-hot and the scores sum to one."""
    task, classes = reading.roles.task, tuple(scores)
    if task == "binary":
        raise InputError(
            "several_labels",
            "A two-class task needs one true class for each row; choose one label column or another task.",
            option="--task",
        )
    if task != "multilabel":
        labels_a_row = reduce(np.add, actual, np.zeros(actual.shape[1], np.int32))
        if task == "multiclass" and (labels_a_row > 1).any():
            raise InputError(
                "several_labels",
                "There are several true labels in {place}, so the task is multilabel, not multiclass.",
                option="--task multilabel",
                place=reading.columns.table.place(int((labels_a_row > 1).argmax())),
            )
        if task == "multiclass" or ((labels_a_row == 1).all() and evidence.sum_to_one(scores.values())):
            reading.leave_out_unlabelled(labels_a_row == 0, Message("no_class", "no true class"))
            return reading.finish("multiclass", classes, actual.argmax(axis=0), scores)
    return reading.finish("multilabel", classes, actual, scores)
