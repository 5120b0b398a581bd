"""What a project records when it is saved: the thresholds that were approved, and what they came to."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace

from evalgui.analysis.choice_parts.threshold_by import SegmentThreshold
from evalgui.predictions.equation import COMBINED

Figures = Mapping[str, float | None]  # None where undefined


@dataclass(frozen=True)
class Approved:
    """The thresholds of one model, class or label. One is None where its goal was out of reach."""

    threshold: float | None
    review: float | None = None
    figures: Figures = field(default_factory=dict)
    segments: tuple[SegmentThreshold, ...] = ()  # those with a threshold of their own
    other_sets: Mapping[str, Figures] = field(default_factory=dict)  # those of the first file, by name


@dataclass(frozen=True)
class Approval:
    """It is empty for a project that recorded nothing."""

    # The rows that the figures are of: those on which the thresholds were chosen.
    file: str = ""
    set_name: str | None = None
    where: tuple[str, ...] = ()
    prevalence: float | None = None
    targets: Mapping[str, Approved] = field(default_factory=dict)
    # The same for each model of many classes or labels that is not in view.
    rivals: Mapping[str, Mapping[str, Approved]] = field(default_factory=dict)
    equation: tuple[float, ...] = ()  # of the combined model: its intercept, and then its coefficients
    threshold_by: str | None = None  # the column of those segments
    is_of_earlier_data: bool = False
    lent: Mapping[str, Approved] = field(default_factory=dict)  # by a project, to these rows with no labels
    lost_class_rules: bool = (
        False  # other scores have cleared the classes' thresholds or the minimum confidence
    )

    def keeping(self, names: Collection[str]) -> "Approval":
        def kept(targets: Mapping[str, Approved]) -> dict[str, Approved]:
            return {name: one for name, one in targets.items() if name in names}

        targets, rivals = kept(self.targets), {model: kept(own) for model, own in self.rivals.items()}
        equation = self.equation if COMBINED in targets else ()
        return replace(self, targets=targets, rivals=rivals, equation=equation)

    def turned(self, in_view: str | None, model: str | None) -> "Approval":
        """The same record, for when `model` comes into view."""
        if in_view is None or model is None:
            return self
        rivals = {**self.rivals, in_view: self.targets}
        return replace(self, targets=rivals.pop(model, {}), rivals=rivals)
