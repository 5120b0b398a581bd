"""What the user says of a table's columns."""

from dataclasses import dataclass, replace
from typing import Any, Literal

from evalgui.predictions.conditions import Condition
from evalgui.predictions.grade_order import GradeOrder
from evalgui.tables.table import FileSource

Task = Literal["binary", "multiclass", "multilabel"]
ScoreKind = Literal["confidence", "probability", "logits", "raw"]


@dataclass(frozen=True)
class Truth:
    """A second file that holds the labels, joined on the ID column `on`."""

    source: FileSource
    on: str | None = None
    unmatched: Literal["negative", "skip"] | None = None
    by_position: bool = False  # row by row, in place of an ID


@dataclass(frozen=True)
class Joined:
    """A further file of scores, joined on the ID column `on`."""

    source: FileSource
    on: str | None = None
    by_position: bool = False


@dataclass(frozen=True)
class Negatives:
    """The file or else the column with the negatives' scores. The other scores are then the positives'."""

    source: FileSource | None = None
    column: str | None = None


@dataclass(frozen=True)
class Stacking:
    """One block of rows for each model that `column` names. The blocks are paired on the ID column `on`."""

    column: str
    on: str | None = None


@dataclass(frozen=True)
class PredictedAs:
    """The class that a prediction means, where it is spelt differently from the truth."""

    prediction: str
    meaning: str

    def __str__(self) -> str:
        return f"{self.prediction}={self.meaning}"


@dataclass(frozen=True)
class Roles:
    """Which column is what. Whatever is left empty is inferred."""

    task: Task | None = None
    labels: tuple[str, ...] = ()
    scores: tuple[str, ...] = ()
    predicted: str | None = None
    # The classes on each side. Given both, other classes are left out; given one, the rest are the other.
    positives: tuple[str, ...] = ()
    negatives: tuple[str, ...] = ()
    count: str | None = None
    weight: str | None = None
    truth: Truth | None = None
    # A confidence is of the predicted class. Logits get a softmax. The other kinds are used as written.
    score_is: ScoreKind | None = None
    # What becomes of rows that are in neither of a two-class file's classes.
    other_classes: Literal["negative", "skip"] | None = None
    # Keep only the first row of each value of this ID column.
    first_of: str | None = None
    orders: tuple[GradeOrder, ...] = ()  # of score columns that hold words
    missing: tuple[str, ...] = ()  # values that mean "missing", each as `V` or `COL=V`
    skips_bad_cells: bool = False  # a row whose score cannot be read is left out, and is no error
    # Rows that share a value of this column, such as one patient's, are not independent.
    cluster: str | None = None
    joined: tuple[Joined, ...] = ()
    negative_scores: Negatives | None = None
    where: tuple[Condition, ...] = ()  # only the rows that meet all of these are read
    # Each model or label uses every row that it has, and not only those that all of them have.
    own_rows: bool = False
    correct_verification: bool = False  # labelled rows stand for the unlabelled ones of similar score
    no_labels: bool = False  # no column holds the true class, so the rows are only decided
    models_in: Stacking | None = None
    folds: str | None = None  # of a cross-validation
    predicted_as: tuple[PredictedAs, ...] = ()
    class_order: tuple[str, ...] = ()  # the class of each score in a vector, or of each numbered column
    also_predicted: tuple[str, ...] = ()  # further models' hard predictions

    @property
    def confidence_of_predicted(self) -> bool | None:
        """Whether the one score is the confidence of the predicted class. It is None if that is open."""
        return None if self.score_is in (None, "logits") else self.score_is == "confidence"

    @property
    def names_a_side(self) -> bool:
        return bool(self.positives or self.negatives)

    @property
    def matches_by_position(self) -> bool:
        return any(one.by_position for one in (self.truth, *self.joined) if one)

    @property
    def groups_classes(self) -> bool:
        """Whether the sides take more to describe than one positive class."""
        return len(self.positives) > 1 or bool(self.negatives)

    def with_position(self, matches: bool) -> "Roles":
        """Say whether the further files that have no ID column are matched by position."""
        truth = self.truth and replace(self.truth, by_position=matches and self.truth.on is None)
        joined = tuple(replace(one, by_position=matches and one.on is None) for one in self.joined)
        return replace(self, truth=truth, joined=joined)

    def revised(self, **answers: Any) -> "Roles":
        """Apply the user's answers. What was inferred for the old columns is inferred again."""
        roles = replace(self, **answers)
        if bool(roles.negative_scores) != bool(self.negative_scores):  # the true class is another
            fresh = replace(self, labels=(), no_labels=False, task=None, positives=(), negatives=())
            roles = replace(fresh, **answers)
        if not set(self.joined) <= set(roles.joined) and "also_predicted" not in answers:
            roles = replace(roles, also_predicted=())  # the files that stay give theirs again
        if "no_labels" not in answers and (answers.get("labels") or answers.get("truth")):
            roles = replace(roles, no_labels=False)
        elif answers.get("no_labels") and not answers.keys() & {"labels", "truth"}:
            return replace(roles, labels=(), truth=None)
        if self.no_labels and not roles.no_labels:  # the sides were only names, and the labels have their own
            roles = replace(roles, positives=(), negatives=())
        if (roles.labels, roles.truth, roles.negatives) != (self.labels, self.truth, self.negatives):
            roles = replace(roles, other_classes=None)
        # A score that stays is read as before, whichever models join it.
        is_new = roles.scores != self.scores and not set(roles.scores) & set(self.scores)
        if is_new and roles.scores and roles.predicted == self.predicted:
            roles = replace(roles, predicted=None)
        has_new_predictions = roles.predicted != self.predicted
        if is_new or (has_new_predictions and self.score_is in ("confidence", "probability")):
            roles = replace(roles, score_is=None)
        if is_new or has_new_predictions or roles.labels != self.labels:
            roles = replace(roles, class_order=())
        if "predicted_as" not in answers and (has_new_predictions or roles.labels != self.labels):
            roles = replace(roles, predicted_as=())
        if roles.labels != self.labels and roles.task == self.task != "multilabel":
            roles = replace(roles, task=None)
        return roles
