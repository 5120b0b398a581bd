"""All classes or labels together, in each segment or on a second file."""

import math
from collections.abc import Iterator
from dataclasses import replace

from evalgui.analysis.analysis import Analysis
from evalgui.analysis.estimate import Estimate
from evalgui.analysis.overview import AT_THRESHOLD, CLASS_FIGURES, Overview
from evalgui.analysis.segments.judged_subset import JudgedSubset
from evalgui.analysis.segments.results import NO_ROWS, count_rows, partition_of
from evalgui.analysis.subsets.smallness import FEW_OF_A_CLASS
from evalgui.analysis.uncertainty.class_intervals import right_rows
from evalgui.core.uncertainty.rates import RateIntervals
from evalgui.progress import Progress, stage


def summary_of(name: str, overview: Overview) -> JudgedSubset:
    """The figures of all classes together, in the order in which tables show them."""
    analysis, averages = overview.analysis, overview.averages
    predictions, parameters = analysis.predictions, analysis.choices.parameters
    if overview.is_multilabel:
        found = [
            overview.overall_estimates()["accuracy"],
            overview.summary("micro_f1", averages["micro"]["f1"]),
        ]
    else:
        accuracy = overview.summary("accuracy", overview.classes.agreement["accuracy"])
        found = [
            accuracy._replace(interval=RateIntervals(right_rows(overview), None, parameters).of("recall"))
        ]
    for key in CLASS_FIGURES if predictions.scores else AT_THRESHOLD:
        found.append(overview.summary(f"macro_{key}", averages["macro"][key]))
    cases = predictions.size if predictions.counts is None else predictions.counts.sum()
    is_small = bool(cases < FEW_OF_A_CLASS * len(overview.names))
    return JudgedSubset(name, predictions.rows_used, is_small, {one.key: one for one in found})


def segment_overviews(analysis: Analysis, progress: Progress) -> Iterator[tuple[str, Overview]]:
    """Yield the overview of each segment with any weight. Do not keep them: each copies its rows."""
    whole = analysis.whole
    partition = partition_of(whole, stage(progress, 0, 0.2))
    for segment, name in enumerate(partition.names):
        progress(0.2 + 0.8 * segment / len(partition.names))
        basis = whole.basis.within(partition, segment)
        if basis.predictions.size and (basis.predictions.weights is None or basis.predictions.weights.any()):
            yield name, Overview(Analysis(replace(whole.choices, segment=name), basis))


def segment_summaries(analysis: Analysis, progress: Progress) -> list[JudgedSubset]:
    """Also give the segments whose rows are all left out, with every figure undefined."""
    found = {name: summary_of(name, overview) for name, overview in segment_overviews(analysis, progress)}
    partition, whole = partition_of(analysis.whole), analysis.whole.predictions
    any_summary = next(iter(found.values()), None) or summary_of("", Overview(analysis.whole))
    undefined = {key: Estimate(key, math.nan, NO_ROWS) for key in any_summary.estimates}
    sizes = zip(partition.names, partition.members(whole).sizes, strict=True)
    groups = [
        found.get(name) or JudgedSubset(name, 0, True, undefined)
        for name, size in sizes
        if name in found or not size
    ]
    count_rows(groups, partition.segments, whole)
    return groups
