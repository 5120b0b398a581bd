"""The signs that a column is the true class. The tables at the end give their order, strongest first."""

import re
from collections.abc import Sequence

from evalgui.predictions.reading import Reading
from evalgui.predictions.roles import conventions
from evalgui.predictions.roles.label_fit import LABEL, OUTCOME, TRAIT, TRUTH, UNNAMED, name_rank
from evalgui.predictions.roles.matching import Matcher
from evalgui.predictions.roles.predicted_column import share_classes
from evalgui.tables.name_hints import MODEL_OUTPUT, Hint, subject_of, words_of

_MOST_UNNAMED_CLASSES = 3  # two, and a stray one
_PEOPLE = re.compile(
    "final|consensus|adjudicated|majority|annotator|annotated|reviewer|doctor|physician|最终|最終|医生|专家"
)
_MODELS = re.compile("(chat)?gpt|llm|judge|claude|gemini|llama|qwen|mistral|deepseek|(ro|de|distil)?berta?")


class LabelSigns:
    """What the rest of the file says about each of the `candidates`."""

    def __init__(self, reading: Reading, candidates: Sequence[str]) -> None:
        self._reading, self._columns = reading, reading.columns
        columns = reading.columns
        outputs = [n for n in columns.names if columns.hint(n) & MODEL_OUTPUT or n == reading.roles.predicted]
        self._subjects = set(map(subject_of, outputs))
        self._predicted = {
            name: classes
            for name in outputs
            if columns.hint(name) & Hint.PREDICTED or name == reading.roles.predicted
            if (classes := columns.sketch(name).class_names)
        }
        self._has_model = bool(self._predicted) or any(_says(_MODELS, name) for name in candidates)
        self._has_named_repeats = any(
            name_rank(columns, name) >= OUTCOME and not self._is_unique(name) for name in candidates
        )

    def is_possible(self, name: str) -> bool:
        """A trait, such as an age group, is the truth only if the model is plainly about it."""
        return self.name_strength(name) > TRAIT or self.words_name_scores(name)

    def is_supported(self, name: str) -> bool:
        """Whether more than its values speaks for the column."""
        return (
            self.name_strength(name) > UNNAMED or self.words_name_scores(name) or self.marks_bad_loans(name)
        )

    def repeats(self, name: str) -> bool:
        """A payment's `reference` is different in every row."""
        return not (self._has_named_repeats and self._is_unique(name))

    def is_called_truth(self, name: str) -> bool:
        return name_rank(self._columns, name) == TRUTH

    def words_name_scores(self, name: str) -> bool:
        return self._has_words(name) and self.classes_name_scores(name)

    def name_strength(self, name: str) -> int:
        """The rank of the name, which rises if the model's output is about this column."""
        rank = name_rank(self._columns, name)
        if self._is_subject(name) and len(self._subjects) == 1 and self.fits_predictions(name):
            return max(rank, LABEL)  # `x` beside `x_pred`
        if self._is_subject(name) or (self._has_words(name) and self.fits_predictions(name)):
            return max(rank, OUTCOME)
        return rank

    def fits_predictions(self, name: str) -> int:
        """2 if the predictions use its classes, and 1 if only some, as 0/1 does of a feature coded 1/2."""
        own = self._columns.sketch(name).class_names
        alike = [known for known in self._predicted.values() if share_classes(own, known)]
        # The first rows may lack a class on either side.
        return bool(alike) + any(_is_within(own, known) or _is_within(known, own) for known in alike)

    def is_scored_outcome(self, name: str) -> bool:
        """`churn` beside `churn_probability`. Not so `bert_label`, which may be that model's answer."""
        return self._is_subject(name) and self._columns.hint(name) == Hint.OUTCOME

    def is_by_people(self, name: str) -> bool:
        """`final_label` beside `gpt4_label`."""
        return self._has_model and _says(_PEOPLE, name) and not _says(_MODELS, name)

    def numbers_name_scores(self, name: str) -> bool:
        """Any flag has the classes 0 and 1, so this counts only among columns with no telling name."""
        return self.name_strength(name) > UNNAMED or self.classes_name_scores(name)

    def has_few_classes(self, name: str) -> bool:
        count = len(self._columns.sketch(name).class_names)
        return self.name_strength(name) > UNNAMED or count <= _MOST_UNNAMED_CLASSES

    def marks_bad_loans(self, name: str) -> bool:
        """`bad` is a lender's outcome, but too common a word to outrank any other sign."""
        is_named = set(words_of(name)) - {"is", "flag", "good"} == {"bad"}
        return is_named and len(self._columns.sketch(name).class_names) == 2

    def is_filled(self, name: str) -> bool:
        return len(self._columns.classes(name).names) > 0

    def varies(self, name: str) -> bool:
        """A column that is named as the truth may hold one class, on a day without fraud."""
        return name_rank(self._columns, name) > UNNAMED or len(self._columns.classes(name).names) > 1

    def classes_name_scores(self, name: str) -> bool:
        reading, columns = self._reading, self._columns
        known = columns.sketch(name).class_names
        matcher = Matcher(known)
        fractional = (name for name in reading.free_columns() if columns.sketch(name).is_fractional)
        families = matcher.families(reading.roles.scores or list(fractional))
        if families and 2 * len(families[0].class_of) > len(known) > 1:
            return True
        named = (score for family in families for score in family.class_of)
        return len(known) <= 3 and any(matcher.class_named_by(n) and columns.sketch(n).is_unit for n in named)

    def is_conventional(self, name: str) -> bool:
        return conventions.are_conventional(self._columns.classes(name).names)

    def _is_subject(self, name: str) -> bool:
        return bool(subject := subject_of(name)) and subject in self._subjects

    def _has_words(self, name: str) -> bool:
        known = self._columns.sketch(name).class_names
        return not all(conventions.polarity(n) is not None or n.lstrip("-").isdigit() for n in known)

    def _is_unique(self, name: str) -> bool:
        classes = self._columns.sketch(name).classes
        return classes is not None and 3 < len(classes.names) == sum(classes.counts)


def _says(pattern: re.Pattern[str], name: str) -> bool:
    return any(map(pattern.fullmatch, words_of(name)))


def _is_within(names: Sequence[str], known: Sequence[str]) -> bool:
    return all(map(conventions.is_stray_name, conventions.unmatched(names, known)))


IN_FIRST_ROWS = (
    LabelSigns.repeats,
    LabelSigns.is_called_truth,
    LabelSigns.words_name_scores,
    LabelSigns.name_strength,
    LabelSigns.fits_predictions,
    LabelSigns.is_scored_outcome,
    LabelSigns.is_by_people,
    LabelSigns.numbers_name_scores,
    LabelSigns.has_few_classes,
    LabelSigns.marks_bad_loans,
)
IN_ALL_ROWS = (LabelSigns.is_filled, LabelSigns.varies)
AMONG_COPIES = (LabelSigns.classes_name_scores, LabelSigns.is_conventional)
