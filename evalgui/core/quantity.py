"""What every reported number has: its names, its meaning, and the kind that decides how it is written."""

from dataclasses import KW_ONLY, dataclass
from typing import Literal

Kind = Literal["share", "index", "ratio", "count", "money"]


@dataclass(frozen=True)
class Quantity:
    """The texts are English here, and are translated where they are shown."""

    key: str
    name: str
    meaning: str
    _: KW_ONLY
    kind: Kind = "share"
    short_name: str = ""  # for a column, where the name is too long
    paper_name: str = ""  # where a paper would not use the short name

    @property
    def grows_with_rows(self) -> bool:
        """Whether it is an amount, which cannot be compared between groups of different sizes."""
        return self.kind in ("count", "money")
