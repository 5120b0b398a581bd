"""The Python interface. It is public: docs/reference.md describes it."""

import math
import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from evalgui.analysis.analysing import analyse
from evalgui.analysis.analysis import Analysis
from evalgui.analysis.options import Options, check_keywords, corrections_table
from evalgui.analysis.options.option import Option
from evalgui.analysis.options.table import OPTIONS
from evalgui.analysis.parsing import parse_threshold
from evalgui.analysis.target import Target
from evalgui.core.counts import CELLS, Counts
from evalgui.core.metrics import METRICS_BY_ANY_NAME, Parameters
from evalgui.messages import GENERAL, InputError, Message, _, listed, using_field
from evalgui.predictions.joins.two_sides import stack_tables
from evalgui.progress import unwatched
from evalgui.tables.arrays_table import table_of_arrays
from evalgui.tables.indexes import other_order
from evalgui.tables.opening import table_from_frame
from evalgui.tables.table import MemoryTable, Table
from evalgui.views.fields import FIELDS

__all__ = ["InputError", "evaluate", "show", "tally"]

_FIELD = Option("--field", tuple(FIELDS))
_KEYWORDS = [option.keyword for option in (*OPTIONS.values(), _FIELD) if option.is_keyword]
_ARRAY_OPTIONS = (
    "amount",
    "predicted",
    "count",
    "weight",
    "cluster",
    "by",
    "cross",
    "sets",
    "folds",
    "threshold_by",
)


def _or_none(value: float) -> float | None:
    return None if math.isnan(value) else float(value)


@contextmanager
def _worded_for(field: str | None) -> Iterator[None]:
    """Use a field's words for one call. An error keeps them, though it is read after the call."""
    with using_field(GENERAL if field is None else _FIELD.read(field)):
        try:
            yield
        except InputError as error:
            error.message = Message.joined([str(error)], "")
            raise


class Point:
    """The counts `tp`, `fp`, `fn` and `tn` at one threshold, and every metric under its key or alias.

    A metric that is undefined there is None.
    """

    def __init__(self, counts: Counts, parameters: Parameters) -> None:
        self._counts, self._parameters = counts, parameters
        cells = (float(counts[cell]) for cell in CELLS)
        self.tp, self.fp, self.fn, self.tn = (
            int(one) if one.is_integer() else _or_none(one) for one in cells
        )

    @property
    def amounts(self) -> dict[str, float] | None:
        """The money in each of the four cells, if an `amount` was given."""
        money = self._counts.amounts
        return {cell: float(money[cell]) for cell in CELLS} if money else None

    def __getattr__(self, name: str) -> float | None:
        if name not in METRICS_BY_ANY_NAME:
            raise AttributeError(f"there is no metric {name!r}")
        return _or_none(METRICS_BY_ANY_NAME[name](self._counts, self._parameters))

    def __dir__(self) -> list[str]:
        return [*CELLS, "amounts", *METRICS_BY_ANY_NAME]

    def __repr__(self) -> str:
        return f"Point(tp={self.tp}, fp={self.fp}, fn={self.fn}, tn={self.tn})"


class Result:
    """One evaluation. Each number is computed when it is first read; an undefined one is None."""

    def __init__(self, analysis: Analysis, name: str | None) -> None:
        self._analysis, self._name = analysis, name

    def __getitem__(self, name: object) -> "Result":
        """One of several models, classes or labels."""
        if str(name) not in self._analysis.targets:
            raise KeyError(name)
        return Result(self._analysis, str(name))

    def __iter__(self) -> Iterator[str]:
        """The names of the models, classes or labels."""
        return iter(self._analysis.targets)

    def __repr__(self) -> str:
        names = list(self._analysis.targets) if self._name is None else self._name
        return f"<evalgui result for {names!r}: roc_auc, average_precision, threshold, at(), report()>"

    def _target(self) -> Target:
        if self._name is None:
            raise InputError(
                "several_targets",
                "There are several results; choose one of {names}, as in result[name].",
                names=listed(self._analysis.targets),
            )
        return self._analysis.targets[self._name]

    @property
    def roc_auc(self) -> float | None:
        return _or_none(self._target().areas.roc_auc)

    @property
    def average_precision(self) -> float | None:
        return _or_none(self._target().areas.average_precision)

    @property
    def ks(self) -> float | None:
        return _or_none(self._target().areas.ks)

    @property
    def gini(self) -> float | None:
        return _or_none(self._target().areas.gini)

    @property
    def equal_error_rate(self) -> float | None:
        return _or_none(self._target().equal_error_rate)

    @property
    def threshold(self) -> float | None:
        """The given, chosen or default threshold; None where no threshold meets the goal."""
        point = self._analysis.nearest_outcome(self._target().name).main
        return point.threshold if point.is_threshold else None

    @property
    def segment_thresholds(self) -> dict[str, float]:
        """With `threshold_by`, the segments that have their own. All others take `threshold`."""
        rule = self._analysis.nearest_outcome(self._target().name).segment_rule
        return {one.segment: one.threshold for one in rule.thresholds} if rule else {}

    def at(self, threshold: float | str | None = None) -> Point:
        """Counts and metrics when `score >= threshold` is flagged, or `<=` where lower is positive.

        With None they are at the result's own threshold. Hard predictions have the same at every threshold.
        """
        target, choices = self._target(), self._analysis.choices
        if threshold is not None and target.has_scores:
            value = (
                threshold
                if isinstance(threshold, float)
                else parse_threshold(threshold, terms=target.subject.terms)
            )
            return Point(target.ranking.counts(value), target.own(choices.parameters))
        outcome = self._analysis.outcome_of(target.name)
        if outcome is None:
            raise InputError("goal_unreachable", "No threshold meets the goal; give one, as in at(0.5).")
        return Point(outcome.counts, outcome.parameters)

    def corrections(self) -> list[dict[str, str]]:
        """The rows of the table of corrections, as the window exports it."""
        rows = corrections_table.table_rows(self._analysis.choices.all_corrections)
        return [dict(zip(corrections_table.HEADERS, row, strict=True)) for row in rows]

    def report(self) -> dict[str, Any]:
        """What `evalgui report --format json` prints, notices included."""
        from evalgui.report.json_report import json_report

        return json_report(self._analysis.compute())


def _with_negatives(positives: Table, names: dict[str, list[str]], negatives: Any) -> Table:
    """Stack the negatives' scores under the positives'. `names` gains the column of true classes."""
    if list(names) != ["score"]:
        raise TypeError("evaluate() takes `negatives` with `scores` and with no other array")
    others = table_of_arrays({"score": negatives})[0]
    both = stack_tables(positives, others, names["score"], unwatched)
    names["label"] = [both.label]
    table = MemoryTable(both.name, both.read(both.names))
    table.doubts = (*positives.doubts, *others.doubts)
    return table


def evaluate(labels: Any = None, scores: Any = None, **options: Any) -> Result:
    """Evaluate arrays, lists or Series of one length, matched by position.

    Several columns of scores or labels are a DataFrame or a dict. Keywords mirror the flags of
    `evalgui report`; `predicted`, `count`, `weight`, `cluster`, `by`, `cross`, `sets`, `folds`, `amount` and
    each cost take an array in place of a column, and `where` Booleans in place of conditions. With
    `negatives`, an array of the negatives' scores, `scores` are the positives'. `find_failures` takes
    the columns to search for weak spots. `corrections`, a file or a DataFrame, finds its rows in the
    array `ids`. Raises InputError for bad input.
    """
    check_keywords("evaluate", options, [*_KEYWORDS, "ids"])
    if roles_by_name := sorted(options.keys() & {"label", "score"}):
        raise TypeError(f"evaluate() takes the arrays `labels` and `scores`, not {roles_by_name[0]!r}")
    if labels is None and scores is None and options.get("predicted") is None:
        raise TypeError("evaluate() needs the arrays `labels` and `scores`")
    given = {role: options.pop(role, None) for role in (*_ARRAY_OPTIONS, "ids")}
    if np.asarray(options.get("where")).dtype.kind == "b":
        given["where"], options["where"] = options["where"], "where=true"
    if np.iterable(options.get("find_failures")):
        given["searched"], options["find_failures"] = options["find_failures"], True
    costs = options.get("cost")
    if isinstance(costs, Mapping):
        arrays = {
            cell: one for cell, one in costs.items() if hasattr(one, "__len__") and not isinstance(one, str)
        }
        options["cost"] = {**costs, **{cell: f"{cell} cost" for cell in arrays}}
        given |= {f"{cell} cost": cost for cell, cost in arrays.items()}
    with _worded_for(options.pop("field", None)):
        negatives = options.pop("negatives", None)
        table, names = table_of_arrays({"score": scores, "label": labels, **given})
        if negatives is not None:
            table = _with_negatives(table, names, negatives)
        for doubt in table.doubts:
            warnings.warn(str(doubt), stacklevel=2)
        roles: dict[str, Any] = {role: names[role][0] for role in _ARRAY_OPTIONS if role in names}
        if further := names.get("predicted", [])[1:]:
            options["also_predicted"] = further
        chosen = Options(label=names.get("label"), score=names.get("score"), **roles, **options)
        choices = chosen.choices(table)
        if "ids" in names:
            by_ids = (replace(one, id_column=names["ids"][0]) for one in choices.corrections)
            choices = replace(choices, corrections=tuple(by_ids))
        analysis = analyse(choices)
        analysis.check_goals()
    return Result(analysis, next(iter(analysis.targets)) if len(analysis.targets) == 1 else None)


def show(frame: Any, **options: Any) -> None:
    """Open the window on a DataFrame. Keywords mirror the flags; roles left out are inferred or asked for.

    It returns when the window is closed, or at once where the caller has a QApplication of its own.
    """
    from evalgui.analysis.head_start import HeadStart
    from evalgui.gui.application import run_window

    check_keywords("show", options, _KEYWORDS)
    field = options.pop("field", None)
    with _worded_for(field):
        table = table_from_frame(frame, _("Data from Python"))
        table.doubts = other_order(frame) if isinstance(frame, Mapping) else ()
        head_start = HeadStart(Options(**options).choices(table))
    run_window(lambda window: window.open_started(head_start), field=field)


def tally(source: Any, output: str | Path, **options: Any) -> Path:
    """Reduce a path, a list of paths or a Spark DataFrame to a Parquet file of counts, and return its path.

    Keywords mirror the flags of `evalgui tally`. Raises InputError for bad input, and warns where the
    columns may have been misread.
    """
    from evalgui.analysis.tallies.tally_options import TALLY_OPTIONS, tally_request
    from evalgui.report.exports.tally_file import save_tally

    check_keywords("tally", options, [option.keyword for option in (*TALLY_OPTIONS, _FIELD)])
    with _worded_for(options.pop("field", None)):
        for doubt in save_tally(tally_request(source, options), Path(output)).doubts:
            warnings.warn(str(doubt), stacklevel=2)
    return Path(output)
