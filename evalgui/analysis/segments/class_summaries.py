"""All classes or labels together, in each segment or on a second file."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from evalgui.analysis.analysis import Analysis
from evalgui.analysis.design import design_of
from evalgui.analysis.overview import Overview
from evalgui.analysis.segments.results import partition_of
from evalgui.analysis.segments.standing import FEW_OF_A_CLASS
from evalgui.analysis.subsets.partition import shown_name
from evalgui.core.uncertainty.cell_sums import cells_of
from evalgui.core.uncertainty.interval import Interval
from evalgui.core.uncertainty.rates import RateIntervals
from evalgui.messages import Message
from evalgui.progress import Progress, stage


@dataclass(frozen=True, eq=False)
class Summary:
    """It answers like a `Group`, so that the same tables and plots show it."""

    name: str
    rows: int
    is_small: bool
    values: dict[str, float]
    accuracy: Interval | None
    reason: Message

    @property
    def title(self) -> str:
        return shown_name(self.name)

    def value(self, key: str) -> float:
        return self.values[key]

    def interval(self, key: str) -> Interval | None:
        return self.accuracy if key == "accuracy" else None

    def why_undefined(self, key: str) -> Message:
        return self.reason


def summary_of(name: str, overview: Overview) -> Summary:
    analysis, averages = overview.analysis, overview.averages
    predictions, parameters = analysis.predictions, analysis.choices.parameters
    values = {f"macro_{key}": value for key, value in averages["macro"].items()}
    values["micro_f1"], accuracy = averages["micro"]["f1"], None
    if overview.is_multilabel:
        values["exact_match"] = overview.overall()["accuracy"]
    else:
        is_right = overview.classes.answers[0] == predictions.actual
        cells = cells_of(np.ones(predictions.size, bool), is_right, design_of(predictions))
        accuracy = RateIntervals(cells, None, parameters, parameters.confidence).of("recall")
        values["accuracy"] = overview.classes.agreement["accuracy"]
    cases = predictions.size if predictions.counts is None else predictions.counts.sum()
    is_small = bool(cases < FEW_OF_A_CLASS * len(overview.names))
    return Summary(name, predictions.rows_used, is_small, values, accuracy, overview.why_no_summary())


def segment_overviews(analysis: Analysis, progress: Progress) -> Iterator[tuple[str, Overview]]:
    """One at a time, since each holds a copy of its rows. Segments without any weight are passed over."""
    whole = analysis.whole
    partition = partition_of(whole, stage(progress, 0, 0.2))
    for segment, name in enumerate(partition.names):
        progress(0.2 + 0.8 * segment / len(partition.names))
        basis = whole.basis.within(partition, segment)
        if basis.predictions.weights is None or basis.predictions.weights.any():
            yield name, Overview(Analysis(replace(whole.choices, segment=name), basis))
