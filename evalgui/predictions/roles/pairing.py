"""Multilabel columns: which are truths, and the score column that goes with each."""

from collections import defaultdict
from collections.abc import Callable, Sequence

from evalgui.messages import N_, Message, listed
from evalgui.predictions.reading import Reading
from evalgui.predictions.roles import conventions
from evalgui.predictions.roles.label_fit import LABEL, name_rank
from evalgui.predictions.roles.matching import Matcher
from evalgui.predictions.roles.score_columns import possible_scores
from evalgui.predictions.roles.suspects import is_cut_of, rivals_of
from evalgui.tables.class_columns import Classes
from evalgui.tables.label_lists import is_bracketed, split_labels
from evalgui.tables.name_hints import ANY_SCORE, MODEL_OUTPUT, NEVER_INFERRED, Hint, subject_of, words_of
from evalgui.tables.values import class_key


def pair_columns(titles: Sequence[str], scores: Sequence[str]) -> dict[str, str]:
    """The score column of each truth column that has one by name."""
    families = Matcher(titles).families(scores)
    by_family = {title: column for column, title in families[0].class_of.items()} if families else {}
    ways = [by_family, _pair_by(titles, scores, lambda names: list(map(subject_of, names)))]
    if max(map(len, ways)) < len(titles) == len(scores):
        ways.append(_pair_by(titles, scores, _without_shared_words))
    return max(ways, key=len)


def _pair_by(
    titles: Sequence[str], scores: Sequence[str], keys: Callable[[Sequence[str]], list[str]]
) -> dict[str, str]:
    sides: dict[str, tuple[list[str], list[str]]] = defaultdict(lambda: ([], []))
    for side, names in enumerate((titles, scores)):
        for name, key in zip(names, keys(names), strict=True):
            sides[key][side].append(name)
    return {own[0]: other[0] for key, (own, other) in sides.items() if key and len(own) == len(other) == 1}


def _without_shared_words(names: Sequence[str]) -> list[str]:
    words = [words_of(name) for name in names]
    shared = set.intersection(*map(set, words))
    return ["".join(word for word in own if word not in shared) for own in words]


def score_pairs(reading: Reading, titles: Sequence[str]) -> dict[str, str]:
    """Pair each truth column with one of the chosen scores, or else of the likeliest ones."""
    columns = reading.columns
    if columns.score_of and columns.score_of.keys() >= set(titles):
        return {title: columns.score_of[title] for title in titles}
    if reading.roles.scores:
        return pair_columns(titles, reading.roles.scores)
    flags = {name for name in set(titles) & set(columns.names) if _is_flag(columns.sketch(name).classes)}
    numeric = [name for name in possible_scores(reading) if name not in flags]
    named = [name for name in numeric if columns.hint(name) & MODEL_OUTPUT]
    # A rare label's scores may be all 0 in the first rows; hard predictions are the last resort.
    choices = (
        [name for name in numeric if columns.sketch(name).is_fractional],
        [name for name in numeric if columns.sketch(name).is_fractional or columns.hint(name) & ANY_SCORE],
        named,
    )
    return max((pair_columns(titles, names) for names in choices), key=len)


def flag_columns(reading: Reading, among: Sequence[str], title_of: Callable[[str], str]) -> list[str]:
    """The truth columns of a file with a 0/1 column and a score column for each of several labels."""
    columns = reading.columns
    free = set(reading.free_columns())
    usable = [name for name in among if name in free and not columns.hint(name) & NEVER_INFERRED]
    if len(usable) < 2 or len(columns.names) < 4:
        return []
    inputs = [name for name in usable if not columns.hint(name) & MODEL_OUTPUT]
    flags = [name for name in inputs if _is_flag(columns.sketch(name).classes)]
    subjects = set(map(subject_of, flags))
    flags += [name for name in usable if _is_named_like_score(reading, name, subjects)]
    if len(flags) < 2:
        return []
    pairs = score_pairs(reading, [title_of(name) for name in flags])
    position = {name: index for index, name in enumerate(usable)}
    paired = sorted((name for name in flags if title_of(name) in pairs), key=position.__getitem__)
    if len(paired) < 2:
        return []
    others = [name for name in inputs if title_of(name) not in pairs]
    if reading.roles.task != "multilabel":
        # Beside `y_true`, the columns `forest` and `forest_score` are one model's output.
        if any(name_rank(columns, name) >= LABEL and not subject_of(name) for name in others):
            return []
        if rivals_of(reading, paired[0], others):
            cuts = [name for name in paired if is_cut_of(reading, name, pairs[title_of(name)])]
            if 2 * len(cuts) >= len(paired):
                return []
    if not reading.roles.scores:
        _note_unscored(reading, usable, paired, [name for name in others if name in flags])
    return paired


def _note_unscored(reading: Reading, order: list[str], labels: list[str], flags: list[str]) -> None:
    """A 0/1 column with no score may be a feature, unless it is among the labels or named like them."""
    between = set(order[order.index(labels[0]) : order.index(labels[-1])])
    shared = set.intersection(*(set(words_of(name)) for name in labels)) - {"is", "has"}
    is_one_run = between <= {*labels, *flags}
    unscored = [
        name for name in flags if (is_one_run and name in between) or shared.intersection(words_of(name))
    ]
    if unscored:
        template = N_("These look like labels but have no score column, so they are not judged: {columns}.")
        reading.note(Message("unscored_labels", template, columns=listed(unscored)))


def _is_named_like_score(reading: Reading, name: str, subjects: set[str]) -> bool:
    """Whether this is a label such as `P1` or `high_risk`. Beside `spam`, a 0/1 `spam_score` is none."""
    hint = reading.columns.hint(name)
    if not hint & ANY_SCORE or hint & Hint.PREDICTED or subject_of(name) in subjects:
        return False
    head = reading.columns.sketch(name)
    return len(head.class_names) > 1 and _is_flag(head.classes)


def _is_flag(classes: Classes | None) -> bool:
    """Whether a column holds yes and no. A few wrong cells don't count here; reading it reports them."""
    if classes is None:
        return False
    return conventions.are_conventional(conventions.without_strays(classes, or_rare=True))


def holds_lists(reading: Reading, name: str) -> bool:
    """Whether the label column has several labels in a cell. A class's own name may hold a comma too."""
    columns = reading.columns
    sketch = columns.sketch(name)
    if sketch.is_nested:
        return True
    if sketch.is_vector:
        # A column of shape (n, 1) is saved as [0] and [1].
        is_plain = conventions.are_conventional(list(set(map(str, sketch.sample))))
        return not (is_plain and conventions.are_conventional(columns.classes(name).names))
    texts = [str(cell) for cell in sketch.sample] if sketch.classes is None else sketch.class_names
    if _any_list(reading, texts):
        return True
    return sketch.classes is not None and _any_list(reading, columns.classes(name).names)


def _any_list(reading: Reading, texts: Sequence[str]) -> bool:
    if any(map(is_bracketed, texts)) and all(text.lstrip()[:1] in "[{" for text in texts):
        return True
    lists = [parts for text in texts if len(parts := split_labels(text)) > 1]
    if not lists:
        return False
    alone = set(map(class_key, texts))
    parts = list({class_key(part): part for names in lists for part in names}.values())
    numeric = [n for n in reading.columns.names if reading.columns.sketch(n).is_fractional]
    for family in Matcher([*texts, *parts]).families(numeric)[:1]:
        alone |= set(map(class_key, family.class_of.values()))
    return any(all(class_key(part) in alone for part in names) for names in lists)
