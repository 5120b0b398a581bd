"""Score columns that together are one model, with a score for each class."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from evalgui.core.arrays import Floats
from evalgui.predictions.columns import Columns
from evalgui.predictions.reading import Reading
from evalgui.predictions.roles import conventions, evidence
from evalgui.predictions.roles.class_order import ClassOrder, in_number_order, unnamed_vector, usual_order
from evalgui.predictions.roles.logits import are_logit_pair, judged_scores
from evalgui.predictions.roles.matching import Matcher
from evalgui.predictions.roles.unnamed_classes import classes_by_prediction
from evalgui.tables.class_columns import Classes
from evalgui.tables.name_hints import MODEL_OUTPUT, Hint, hint_of

_MEASUREMENT = re.compile("marker|gene|protein|feature|标志物|标记物|指标|基因|蛋白")
_ABBREVIATION = re.compile(r"[A-Z]+-?\d+")
_UNNAMED = re.compile(r"column \d+")


@dataclass(frozen=True)
class ScoreGroup:
    """Classes are in column order, spelt as the label spells them where it has them."""

    classes: tuple[str, ...]
    columns: tuple[str, ...]  # one for each class, or one that holds vectors

    def column(self, index: int) -> str:
        return self.columns[index if len(self.columns) > 1 else 0]

    def values(self, columns: Columns, index: int) -> Floats:
        if len(self.columns) == 1 and columns.sketch(self.columns[0]).is_vector:
            return columns.vectors(self.columns[0]).values[index]
        return columns.numbers(self.columns[index])

    def judged_values(self, reading: Reading, has_rivals: bool = False) -> list[Floats]:
        """Each class's score, where a row has just one class."""
        written = [self.values(reading.columns, index) for index in range(len(self.classes))]
        return judged_scores(reading, self.columns, written, has_rivals)


def known_classes(label: Classes) -> list[str]:
    """The label's classes, with the absent partner of a lone `0` or `yes`."""
    names = list(label.names)
    if len(names) == 1 and conventions.are_conventional(names):
        names.append(conventions.opposite(names[0]))
    return names


def spread_columns(columns: Columns) -> list[str]:
    """The columns of a layout that spreads one score a class under a single heading."""
    if columns.matrices and columns.matrices[0][0] in columns.names:
        return columns.matrices[0]
    lowered = [name.strip().lower() for name in columns.names]
    if columns.layout.spread not in lowered:
        return []
    start = end = lowered.index(columns.layout.spread)
    while end + 1 < len(lowered) and _UNNAMED.fullmatch(lowered[end + 1]):
        end += 1
    return [name for name in columns.names[start : end + 1] if columns.sketch(name).sample]


def group_scores(reading: Reading, label: Classes) -> tuple[list[ScoreGroup], list[str]]:
    """The chosen score columns as models with class scores, and columns that are a model each."""
    columns, names = reading.columns, list(reading.roles.scores)
    known = known_classes(label)
    groups = [
        _from_vectors(reading, name, known)
        for name in names
        if columns.sketch(name).is_vector and not columns.vectors(name).is_one_score
    ]
    for spread in dict.fromkeys(map(tuple, [spread_columns(columns), *columns.matrices])):
        if len(spread) > 1 and set(spread) <= set(names):
            order = ClassOrder(reading, spread, list(map(columns.numbers, spread)), known)
            groups.append(ScoreGroup(order.find(usual_order(len(spread), known)), spread))
    grouped = {name for group in groups for name in group.columns}
    by_name = _by_name(reading, [name for name in names if name not in grouped], label)
    groups += [_with_order_checked(reading, group, known) for group in by_name]
    grouped = {name for group in groups for name in group.columns}
    return groups, [name for name in names if name not in grouped]


def match_columns(names: Sequence[str], known: Sequence[str]) -> ScoreGroup:
    """Find each column's class. One that names none of `known` is about a class with no rows."""
    families = Matcher(known).families(names)
    class_of = dict(families[0].class_of) if families else {}
    named = set(class_of.values())
    loose = {column: name for family in families[1:] for column, name in family.class_of.items()}
    for column in names:
        if column not in class_of:
            rest = families[0].rest_of(column) if families else None
            name = loose.get(column)
            if name is None or name in named or (rest and rest != column):
                name = rest or column
            class_of[column] = column if name in named else name
            named.add(class_of[column])
    return ScoreGroup(tuple(class_of[column] for column in names), tuple(names))


def models_among(names: Sequence[str], known: Sequence[str], needed: Collection[str]) -> list[ScoreGroup]:
    """Part columns into the models that score all `needed` classes, each with those for absent classes."""
    families = [one for one in Matcher(known).families(names) if set(needed) <= set(one.class_of.values())]
    members: dict[int, list[str]] = {}
    for name in names:
        fitting = [at for at, one in enumerate(families) if name in one.class_of]
        fitting = fitting or [at for at, one in enumerate(families) if one.rest_of(name)]
        if fitting:
            closest = max(fitting, key=lambda at: len(families[at].prefix + families[at].suffix))
            members.setdefault(closest, []).append(name)
    return [match_columns(columns, known) for columns in members.values()]


def are_class_scores(columns: Columns, names: Sequence[str], known: Sequence[str]) -> bool:
    """Whether columns look like one model's scores for more than two classes, and not like markers."""
    sketches = [columns.sketch(name) for name in names]
    if evidence.sum_to_one(sketch.numbers for sketch in sketches):
        return True
    matcher = Matcher(known)
    if len(set(filter(None, map(matcher.class_named_by, names)))) > 1:
        return True
    families = matcher.families(names)
    if not families or len(families[0].class_of) < 2:
        return False
    around = f"{families[0].prefix} {families[0].suffix}"
    if hint_of(around) & (MODEL_OUTPUT | Hint.LABEL):
        return True
    # `out_1` may score class 1, but `marker_1` and `IL1` only happen to hold its number.
    if _MEASUREMENT.search(around):
        return False
    is_whole_family = all(
        name in families[0].class_of for name in columns.names if families[0].rest_of(name) is not None
    )
    if is_whole_family and not any(map(_ABBREVIATION.fullmatch, names)):
        return True
    if len(families[0].class_of) < len(known):
        return False
    numbers = (sketch.numbers for sketch in sketches if sketch.numbers is not None)
    has_logits = any((values < 0).any() for values in numbers)
    return "0" in known or has_logits or all(sketch.is_unit for sketch in sketches)


def _by_name(reading: Reading, names: list[str], label: Classes) -> list[ScoreGroup]:
    if len(names) < 2:
        return []
    roles, known = reading.roles, known_classes(label)
    usual = set(known) - set(conventions.strays(label, or_rare=True))
    families = Matcher(known).families(names)
    complete = [family for family in families if usual <= set(family.class_of.values())]
    if len(usual) > 2 and complete and sum(len(family.class_of) > 1 for family in families) > 1:
        several = models_among(names, known, usual)
        return [one for one in several if roles.task or are_class_scores(reading.columns, one.columns, known)]
    together = match_columns(names, known)
    if set(together.classes) != set(known) and (classes := classes_by_prediction(reading, names, known)):
        return [ScoreGroup(classes, tuple(names))]
    if roles.task == "multiclass" or (roles.class_order and in_number_order(names)):
        return [together]
    if len(complete) < 2:
        covered = usual <= set(together.classes)
        if len(usual) > 2 and (covered or (not roles.names_a_side and roles.task is None)):
            return [together] if are_class_scores(reading.columns, names, known) else []
        if set(known) == set(together.classes) and len(known) > 2:
            return [together]
        # A few misspelt labels must not part two complementary columns into two models.
        if (covered or set(together.classes) <= set(known)) and _are_shares(reading.columns, names):
            return [together]
    groups = [ScoreGroup(tuple(family.class_of.values()), tuple(family.class_of)) for family in complete]
    if len(usual) > 2:
        return [group for group in groups if are_class_scores(reading.columns, group.columns, known)]
    return [
        group
        for group in groups
        if _are_shares(reading.columns, group.columns) or are_logit_pair(reading, group.columns, known)
    ]


def _are_shares(columns: Columns, names: Sequence[str]) -> bool:
    heads = [columns.sketch(name) for name in names]
    if all(head.sample for head in heads) and not evidence.sum_to_one(head.numbers for head in heads):
        return False
    return len(names) > 1 and evidence.sum_to_one(map(columns.numbers, names))


def group_in_cells(reading: Reading, name: str, known: list[str]) -> ScoreGroup:
    """The scores of several labels in one column. No prediction can show their order."""
    vectors = reading.columns.vectors(name)
    if vectors.names is not None:
        return ScoreGroup(tuple(conventions.respelt(vectors.names, known)), (name,))
    if order := usual_order(len(vectors.values), known):
        return ScoreGroup(order, (name,))
    raise unnamed_vector([name], len(vectors.values), known, "--score")


def _from_vectors(reading: Reading, name: str, known: list[str]) -> ScoreGroup:
    vectors = reading.columns.vectors(name)
    if vectors.names is not None:
        return group_in_cells(reading, name, known)
    usual = usual_order(len(vectors.values), known)
    return ScoreGroup(ClassOrder(reading, [name], list(vectors.values), known).find(usual), (name,))


def _with_order_checked(reading: Reading, group: ScoreGroup, known: list[str]) -> ScoreGroup:
    """The number in a name such as `p0` may be a position, and not a class."""
    names = in_number_order(group.columns)
    if names is None:
        return group
    order = ClassOrder(reading, names, list(map(reading.columns.numbers, names)), known)
    class_of = dict(zip(names, order.find(match_columns(names, known).classes), strict=True))
    return ScoreGroup(tuple(class_of[name] for name in group.columns), group.columns)
