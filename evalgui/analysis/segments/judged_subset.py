"""A named set of rows that gives estimates: a segment or a file, for one target or for all classes."""

from evalgui.analysis.estimate import Estimate
from evalgui.analysis.subsets.partition import shown_name


class JudgedSubset:
    def __init__(self, name: str, rows: int, is_small: bool, estimates: dict[str, Estimate]) -> None:
        self.name, self.rows = name, rows
        self.is_small = is_small  # its figures can differ by chance alone
        self.estimates = estimates  # those that are known so far
        self.left_out = 0  # rows that belong here, and are not among `rows`
        self.lacks_only_labels = False  # all of those get a decision
        self.own_rows, self.own_left_out = rows, 0  # without those that all segments share

    def is_small_for(self, key: str) -> bool:
        """Whether this figure rests on too few cases."""
        return self.is_small

    @property
    def title(self) -> str:
        return shown_name(self.name)

    def estimate(self, key: str) -> Estimate:
        return self.estimates[key]

    def value(self, key: str) -> float:
        return self.estimate(key).value
