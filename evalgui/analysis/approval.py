"""What a project records when it is saved: the thresholds that were approved, and what they came to."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace

from evalgui.analysis.threshold_by import SegmentThreshold
from evalgui.predictions.equation import COMBINED


@dataclass(frozen=True)
class Approved:
    """The thresholds of one model, class or label. One is None where its goal was out of reach."""

    threshold: float | None
    review: float | None = None
    figures: Mapping[str, float | None] = field(default_factory=dict)  # None where undefined
    segments: tuple[SegmentThreshold, ...] = ()  # those with a threshold of their own


@dataclass(frozen=True)
class Approval:
    """It is empty for a project that recorded nothing."""

    # The rows that the figures are of: those on which the thresholds were chosen.
    file: str = ""
    set_name: str | None = None
    where: tuple[str, ...] = ()
    prevalence: float | None = None
    targets: Mapping[str, Approved] = field(default_factory=dict)
    equation: tuple[float, ...] = ()  # of the combined model: its intercept, and then its coefficients
    threshold_by: str | None = None  # the column of those segments
    is_of_earlier_data: bool = False
    lost_class_rules: bool = (
        False  # other scores have cleared the classes' thresholds or the minimum confidence
    )

    def keeping(self, names: Collection[str]) -> "Approval":
        targets = {name: one for name, one in self.targets.items() if name in names}
        return replace(self, targets=targets, equation=self.equation if COMBINED in targets else ())
