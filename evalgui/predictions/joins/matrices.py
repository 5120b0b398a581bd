"""A matrix in a file of its own has no names, so its columns go with classes or labels by their order."""

import numpy as np

from evalgui.predictions.columns import Columns
from evalgui.predictions.roles import conventions, evidence
from evalgui.predictions.roles.label_fit import LABEL, name_rank


def _is_matrix(columns: Columns) -> bool:
    sketches = map(columns.sketch, columns.table.names)
    is_numbers = (one.numbers is not None and not one.is_row_number for one in sketches)
    return not columns.table.has_header and len(columns.table.names) > 1 and all(is_numbers)


def class_matrix(columns: Columns, class_count: int = 2) -> list[str]:
    """The file's columns, if they are one model's scores for each class in turn."""
    if not _is_matrix(columns):
        return []
    names = columns.table.names
    sketches = [columns.sketch(name) for name in names]
    numbers = [one.numbers for one in sketches if one.numbers is not None]
    if evidence.sum_to_one(numbers):
        return names
    if not all(one.is_fractional for one in sketches):
        return []
    if len(names) > 2:
        return names if class_count > 2 else []
    # Two logits trade off against each other, where two models would rise together.
    cells = np.stack(numbers)
    cells = cells[:, np.isfinite(cells).all(axis=0)]
    return names if cells.size and cells.sum(axis=0).var() < cells.var(axis=1).sum() else []


def label_matrix(scores: Columns, truths: Columns) -> dict[str, str]:
    """The score column of each 0/1 column, if the two files are matrices of one shape."""
    titles = truths.names
    if not _is_matrix(scores) or len(titles) != len(scores.table.names):
        return {}
    are_flags = (conventions.are_conventional(truths.sketch(title).class_names) for title in titles)
    is_one_truth = sum(name_rank(truths, title) >= LABEL for title in titles) == 1
    return dict(zip(titles, scores.table.names, strict=True)) if all(are_flags) and not is_one_truth else {}
