"""The rows in use and their decisions, worked out with pandas from the choices and the thresholds alone."""

import operator
import re

import numpy as np
import pandas as pd

from tests.gui.wandering.files import CLASSES, cases_of

CELLS = {"tp": (True, True), "fp": (False, True), "fn": (True, False), "tn": (False, False)}
_BOUNDS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_SCALES = {"plain": lambda x: x, "log": np.log, "log_odds": lambda x: np.log(x / (1 - x))}


class TooHard(Exception):
    """The choices go beyond what is worked out here."""


def _meets(rows, condition):
    if condition.column not in rows:
        raise TooHard(str(condition))
    cells, sign, values = rows[condition.column], condition.comparison, condition.values
    if sign in _BOUNDS:
        return _BOUNDS[sign](cells, values[0] if condition.column == "day" else float(values[0]))
    if "~" in sign:
        found = cells.str.contains("|".join(values))
    elif pd.api.types.is_numeric_dtype(cells) or condition.column == "day":
        raise TooHard(str(condition))
    else:
        found = cells.isin(values)
    return ~found if sign.startswith("!") else found


def _truth(rows, roles, target):
    """True, False, or missing where a row has no label or is on neither side."""
    labels = rows[target if roles.task == "multilabel" else roles.labels[0]]
    if roles.task == "multilabel":
        return labels.map({1: True, 0: False})
    labels = labels.map({0: "0", 1: "1"} | {name: name for name in CLASSES})
    is_positive = labels.isin([target] if roles.task == "multiclass" else roles.positives)
    is_judged = labels.notna()
    if roles.negatives and roles.other_classes != "negative":
        is_judged = is_positive | labels.isin(roles.negatives)
    return is_positive.where(is_judged)


def _with_corrections(rows, corrections):
    """A correction holds only while the file has the label that was corrected."""
    as_read, rows = rows.set_index("id"), rows.copy()
    for one in corrections:
        if one.verdict == "wrong" and one.was and one.column in rows:
            case = one.id or rows["id"][(one.row - 1) % len(rows)]
            was, label = (int(text) if text.isdecimal() else text for text in (one.was, one.label))
            if as_read.loc[case, one.column] == was:
                rows.loc[rows["id"] == case, one.column] = label
    return rows


def _scores(rows, choices, report):
    """A column for each target."""
    roles = choices.roles
    if roles.task == "multiclass":
        return rows[[f"{choices.model or 'p'}_{name}" for name in CLASSES]].set_axis(CLASSES, axis=1)
    if roles.task == "multilabel":
        return rows[[f"{name}_score" for name in roles.labels]].set_axis(roles.labels, axis=1)
    scores = rows[[name for name in report["models"] if name != "combined"]].copy()
    if fit := report.get("combination"):
        markers = rows.assign(level=rows["level"].clip(0.6))
        terms = (b * _SCALES[fit["scales"][name]](markers[name]) for name, b in fit["coefficients"].items())
        scores["combined"] = 1 / (1 + np.exp(-fit["intercept"] - sum(terms)))
    return scores


def _in_segment(rows, choices):
    split, name = choices.split, choices.segment
    if split.where:
        inside = pd.concat([_meets(rows, one) for one in split.where], axis=1).all(axis=1)
        return ~inside if name == "(the rest)" else inside
    if split.column not in ("region", "part", "text") or split.cross:
        raise TooHard(f"the segment {name}")
    values = next((one.values for one in split.merges if one.name == name), [name.replace("(missing)", "")])
    inside = rows[split.column].isin(values)
    return inside | (rows["truth"] == (split.against_all == "positives")) if split.against_all else inside


def _flags(rows, result):
    own = {name: float(at) for name, at in result.get("segment_thresholds", {}).items()}
    by = rows[result["threshold_by"]["column"]].astype(str) if own else rows["id"]
    thresholds = by.map(own).astype(float).fillna(float(str(result["threshold"]).replace("none", "nan")))
    if result["lower_is_positive"]:
        return rows["score"] <= thresholds
    return rows["score"] >= thresholds


def rows_in_use(choices, report, result):
    """The cases of the target in view, each with its `truth`, `is_flagged` and `weight`."""
    roles, sets = choices.roles, choices.sets
    is_second = choices.second_file and sets.shown == (sets.second_name or choices.second_file.path.name)
    rows = cases_of((choices.second_file if is_second else choices.source).path.name)
    if roles.truth:  # all but the scores are in that file
        rows = cases_of(roles.truth.source.path.name).assign(new=rows["new"])
    is_kept = np.ones(len(rows), bool)
    for condition in roles.where:  # it goes by the file's own labels
        is_kept &= _meets(rows, condition).to_numpy()
    if roles.task == "multilabel" and roles.positives == ("0",):  # in a correction, 1 is then the file's 0
        rows = rows.assign(**{name: 1 - rows[name] for name in roles.labels})
    rows = _with_corrections(rows, () if is_second else choices.corrections)[is_kept]
    if roles.first_of:
        rows = rows.drop_duplicates(roles.first_of)
    scores = _scores(rows, choices, report)
    rows = rows.assign(truth=_truth(rows, roles, choices.target), score=scores[choices.target], weight=1.0)
    rows = rows[
        rows["truth"].notna() & (rows["score"].notna() if roles.own_rows else scores.notna().all(axis=1))
    ]
    if sets.column and not is_second:
        shown = re.sub(r"^\(missing\)$", "", sets.shown or sets.chosen)
        rows = rows[rows[sets.column].astype(str) == shown]
    for column in filter(None, (roles.weight, roles.count)):
        rows["weight"] *= rows[column]
    if (share := choices.prevalence) and rows["truth"].nunique() == 2:
        wanted = rows["truth"].map({True: share, False: 1 - share}) * rows["weight"].sum()
        rows["weight"] *= wanted / rows.groupby("truth")["weight"].transform("sum")
    if choices.segment is not None:
        rows = rows[_in_segment(rows, choices)]
    if (
        choices.target == "combined"
    ):  # its scores are rounded otherwise here, and the threshold is one of them
        if not result["counts"]["tp"] + result["counts"]["fp"]:
            raise TooHard("a threshold just above the highest score")
        rows = rows.assign(score=rows["score"] + 1e-12)
    return rows.assign(is_flagged=_flags(rows, result))


def in_cell(rows, cell):
    truth, is_flagged = CELLS[cell]
    return rows[(rows["truth"] == truth) & (rows["is_flagged"] == is_flagged)]
