"""The segments that a split makes of the rows."""

from dataclasses import replace

import numpy as np

from evalgui.analysis.choice_parts.split import Split
from evalgui.analysis.subsets.partition import check_room_to_split
from evalgui.messages import N_, InputError, quoted
from evalgui.predictions.predictions import Predictions
from evalgui.predictions.segments.crossing import crossed
from evalgui.predictions.segments.grouping import (
    Segments,
    SharedClass,
    count_codes,
    keeping,
    read_segments,
    segments_meeting,
    segments_of_table,
    without_empty,
)
from evalgui.predictions.segments.merging import merged
from evalgui.progress import Progress, stage

MOST_SHARING = 100  # segments: each one goes through all the shared rows again
_BYTES_TO_READ = 3  # for each row of the file: its code, while that is being made


def segments_of(predictions: Predictions, split: Split, progress: Progress) -> Segments:
    check_room_to_split(_BYTES_TO_READ * predictions.table.estimated_rows)
    asked = split.column, split.grouping, split.bins, split.date_order
    first = stage(progress, 0, 0.5 if split.cross else 1)
    if split.where:
        segments = segments_meeting(predictions.table, split.where, first)
    else:
        segments = segments_of_table(predictions, *asked, first, split.edges)
    _refuse_model_traits(segments, predictions)
    if split.merges:
        segments = merged(segments, split.merges, bool(predictions.filtered.conditions))
    segments = without_empty(segments, predictions)
    if split.cross:
        other = read_segments(predictions, split.cross, None, None, split.date_order, stage(progress, 0.5, 1))
        _refuse_model_traits(other, predictions)
        segments = without_empty(crossed(segments, other), predictions)
    return _sharing(segments, predictions, split.against_all) if split.against_all else segments


def _refuse_model_traits(segments: Segments, predictions: Predictions) -> None:
    """Stacked models are judged on the same cases, so a case must be in the same segment for all."""
    stacked, place = predictions.model_rows, predictions.table.place
    if stacked and (rows := stacked.first_difference(segments.codes, predictions.all_rows)):
        raise InputError(
            "blocks_differ",
            "Column {column} differs between {place} and {other_place}, which are one case for two models; "
            "choose a column that describes the cases.",
            column=quoted(segments.column),
            place=place(rows[0]),
            other_place=place(rows[1]),
        )


def _sharing(segments: Segments, predictions: Predictions, shared: SharedClass) -> Segments:
    """A value that only rows of the shared class have, such as the controls' blank, is no segment."""
    if predictions.task != "binary":
        template = N_("Only a task of two classes can share one class among the segments.")
        raise InputError("sharing_not_binary", template, option="--against-all")
    size = len(segments.names)
    of_shared, of_other = np.zeros((2, size))
    for rows in predictions.by_model.values() or [predictions]:
        codes, is_shared = segments.of(rows), rows.actual == (shared == "positives")
        of_shared += count_codes(codes[is_shared], size)
        of_other += count_codes(codes[~is_shared], size)
    if not of_other.any():
        template = N_("All rows are of the shared class, so there is no group to set against it.")
        raise InputError("nothing_to_share_with", template, option="--against-all")
    segments = keeping(segments, (of_other > 0) | (of_shared == 0))
    if len(segments.names) > MOST_SHARING:
        template = N_("Column {column} gives over {limit} segments, too many to share a class; merge some.")
        words = {"column": quoted(segments.column), "limit": MOST_SHARING}
        raise InputError("too_many_sharing", template, option="--against-all", **words)
    return replace(segments, shared=shared)
