"""What a column is used for."""

from enum import StrEnum


class Use(StrEnum):
    """Each value is the flag that names a column for this use, so that an error can point to it."""

    LABEL = "--label"
    SCORE = "--score"
    REVERSED_SCORE = "--lower-is-positive-for"
    PREDICTED = "--predicted"
    NEGATIVES = "--negatives"
    COUNT = "--count"
    WEIGHT = "--weight"
    CLUSTER = "--cluster"
    FIRST_OF = "--first-of"
    JOIN_ID = "--on"
    MODELS = "--models-in"
    FOLDS = "--folds"
    SEGMENT = "--by"
    FILTER = "--where"
    COST = "--cost"
    AMOUNT = "--amount"

    @property
    def flag(self) -> str:
        return self.value
