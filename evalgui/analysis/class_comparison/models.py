"""Each model of many classes or labels as an analysis of its own, on the same rows."""

from collections.abc import Hashable
from itertools import combinations

from evalgui.analysis.analysing import analyse
from evalgui.analysis.analysis import Analysis
from evalgui.analysis.comparison.shared_rows import Pair
from evalgui.progress import Progress, unwatched


def has_class_models(analysis: Analysis) -> bool:
    """Whether there are many classes or labels, in a file that has or could take a second model."""
    rows = analysis.predictions
    return rows.task != "binary" and rows.has_rows and len(rows.table.names) > 2


def model_pairs(analysis: Analysis) -> list[Pair]:
    """List every two models, the older first, going by the order of their columns."""
    return list(combinations(analysis.predictions.class_models, 2))


def analysis_of(analysis: Analysis, model: str, progress: Progress = unwatched) -> Analysis:
    """What the window would show with this model in view. The first call for a model is slow.

    The set, segment and target are the same, and so are the positions of the rows. So for a class or label,
    `flagged_by` or `Overview.flagged_rows` of two such analyses can be compared row by row.
    """
    if model == analysis.predictions.model:
        return analysis
    return analysis.memo(
        ("model", model), lambda: analyse(analysis.choices.showing(model), analysis, progress)
    )


def rules_state(analysis: Analysis) -> Hashable:
    """Give a key that changes whenever any model's thresholds may have. It is quick."""
    return repr((analysis.choices.rules, analysis.choices.rival_rules))
