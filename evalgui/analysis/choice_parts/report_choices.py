"""The user's choices of what a report holds. They change no number."""

from dataclasses import dataclass
from typing import Literal

from evalgui.analysis.parsing import check_among

RateForm = Literal["percent", "decimal"]
TABLE_PLACES = (2, 3, 4)
TABLE_COLUMNS = (
    *("n", "roc_auc", "p", "threshold", "recall", "specificity", "precision", "npv"),
    *("lr_positive", "lr_negative", "youden", "counts"),
)
_SYNONYMS = {"auc": "roc_auc", "cutoff": "threshold", "sensitivity": "recall", "ppv": "precision"}
ONE_PAGE = "committee"  # the ready choice that is made to fit on a page
PAPER = "paper"


@dataclass(frozen=True)
class ReportChoices:
    title: str = ""  # without one, the report has the name of the data
    sections: tuple[str, ...] = ()  # keys of sections or of ready choices; with none, the field's own
    splits: tuple[str, ...] = ()  # further columns to split the rows by, each on its own
    finds_failures: bool = False  # it searches for weak spots
    # These are of the table for a paper.
    table_columns: tuple[str, ...] = ()  # with none, it has them all
    table_places: int = 3
    table_rates: RateForm | None = None  # None leaves it to the preference and the field
    compare_with: str | None = None  # the model that is the reference

    @property
    def columns(self) -> tuple[str, ...]:
        return self.table_columns or TABLE_COLUMNS

    @property
    def is_one_page(self) -> bool:
        return self.sections == (ONE_PAGE,)


def parse_sections(text: str) -> tuple[str, ...]:
    """Split a list of keys. The report checks them, since it has the table of sections."""
    return tuple(dict.fromkeys(key.strip().lower() for key in text.replace("，", ",").split(",")))


def parse_columns(text: str) -> tuple[str, ...]:
    keys = tuple(dict.fromkeys(_SYNONYMS.get(key, key) for key in parse_sections(text)))
    for key in keys:
        check_among(key, TABLE_COLUMNS, str)
    return keys


def parse_places(text: str | int) -> int:
    check_among(str(text).strip(), tuple(map(str, TABLE_PLACES)), str)
    return int(text)
