"""Numbers as strict JSON holds them."""

import math
from collections.abc import Mapping
from typing import Any

from evalgui.analysis.choices import Choices
from evalgui.analysis.estimate import Estimate
from evalgui.analysis.number_text import exact_text
from evalgui.analysis.outcome import OperatingPoint
from evalgui.analysis.overview import CLASS_AREAS, Overview
from evalgui.analysis.subsets.unlabelled import UnlabelledOutcome
from evalgui.core.areas import Areas
from evalgui.core.comparison.differences import Difference
from evalgui.core.counts import CELLS, Counts
from evalgui.core.metrics import Parameters
from evalgui.core.uncertainty.interval import NEEDS_BOOTSTRAP, Interval
from evalgui.messages import Message
from evalgui.predictions.predictions import Predictions

Json = dict[str, Any]


def number(value: float) -> float | None:
    return float(value) if math.isfinite(value) else None


def total(value: float) -> float | None:
    return int(value) if math.isfinite(value) and value == int(value) else number(value)


def row_counts(predictions: Predictions) -> Json:
    """Rows that weigh nothing are in no figure, but they were read, so they do not count as skipped."""
    weightless = predictions.rows_weightless
    return {
        "rows": predictions.rows_used + weightless,
        "rows_skipped": predictions.rows_left_out - weightless,
    }


def numbers(values: dict[str, float]) -> Json:
    return {key: number(value) for key, value in values.items()}


def attributes(result: object, *keys: str) -> Json:
    """Give the named numbers of a result. The keys are spelt out, so that no renaming can change them."""
    return {key: number(getattr(result, key)) for key in keys}


def message_keys(message: Message) -> Json:
    return {"code": message.code, "message": str(message)}


def threshold_value(threshold: float) -> float | str:
    return threshold if math.isfinite(threshold) else exact_text(threshold)


def threshold_of(point: OperatingPoint) -> float | str | None:
    return threshold_value(point.threshold) if point.is_threshold else None


def separation_json(ks: float, gini: float, threshold: float) -> Json:
    place = None if math.isnan(threshold) else threshold_value(threshold)
    return {"ks": number(ks), "ks_threshold": place, "gini": number(gini)}


def separation_of(areas: Areas) -> Json:
    return separation_json(areas.ks, areas.gini, areas.ks_threshold)


def limits(interval: Interval) -> list[float | None] | None:
    return [number(interval.low), number(interval.high)] if interval.exists else None


def note_codes(notes: Mapping[str, Message | None]) -> Json:
    return {key: note.code for key, note in notes.items() if note}


def estimates_json(estimates: Mapping[str, Estimate]) -> Json:
    """Give each value under its key, with the `intervals` and the `interval_notes` of them all."""
    return {
        **{key: number(one.value) for key, one in estimates.items()},
        "intervals": {key: one.limits and list(map(number, one.limits)) for key, one in estimates.items()},
        "interval_notes": note_codes({key: one.doubt for key, one in estimates.items()}),
    }


def interval_keys(intervals: dict[str, Interval]) -> Json:
    """Give the three keys about intervals, without those that need a bootstrap that was not asked for."""
    asked = {key: one for key, one in intervals.items() if one.reason is not NEEDS_BOOTSTRAP.reason}
    if "roc_auc_delong" in asked:  # in JSON, `roc_auc` has always been DeLong's
        asked["roc_auc_recommended"], asked["roc_auc"] = asked["roc_auc"], asked.pop("roc_auc_delong")
    return {
        "intervals": {key: limits(one) for key, one in asked.items()},
        "interval_methods": {key: one.method.code for key, one in asked.items() if one.method},
        "interval_notes": note_codes({key: one.reason or one.caveat for key, one in asked.items()}),
    }


def counts_and_metrics(counts: Counts | None, choices: Choices, parameters: Parameters) -> Json:
    """`parameters` are those of the rows counted, since a segment has only its part of the volume."""
    if counts is None:
        return {"counts": None, "metrics": None}
    money = counts.amounts
    return {
        "counts": {cell: total(counts[cell]) for cell in CELLS},
        **({"amounts": {cell: number(money[cell]) for cell in CELLS}} if money else {}),
        "metrics": {metric.key: number(metric(counts, parameters)) for metric in choices.metrics},
    }


def unlabelled_json(outcome: UnlabelledOutcome) -> Json:
    found: Json = {"rows": outcome.rows.size, "total": total(outcome.total)}
    found |= {"flagged": total(outcome.flagged), "flagged_share": number(outcome.share(outcome.flagged))}
    found |= numbers({"psi": outcome.shift.psi, "psi_floor": outcome.shift.floor})
    workload = {"flagged": outcome.flagged}
    if outcome.in_review is not None:
        workload["review"] = outcome.in_review
        found |= {
            "review": total(outcome.in_review),
            "review_share": number(outcome.share(outcome.in_review)),
        }
    if outcome.money:
        found["amounts"] = {band: number(amount) for band, amount in outcome.money.items()}
    if outcome.volume:
        found["per_day"] = {key: number(outcome.per_day(count)) for key, count in workload.items()}
    return found


def classes_json(overview: Overview) -> Json:
    """Give each class's support and areas, then the figures of all classes together."""
    per_class = {
        name: {"rows": target.subject.predictions.rows_used}
        | {"support": total(target.subject.ranking.positives.total)}
        | {key: number(overview.values[key][index]) for key in CLASS_AREAS}
        | separation_of(target.subject.areas)
        for index, (name, target) in enumerate(overview.analysis.targets.items())
    }
    averages = {kind: numbers(values) for kind, values in overview.averages.items()}
    overall = numbers(overview.overall())
    if overview.analysis.predictions.by_model:
        overall["complete_rows"] = overview.classes.complete.size
    return {"per_class": per_class, "averages": averages, "overall": overall}


def difference_json(test: Difference) -> Json:
    return {
        "difference": number(test.value),
        **attributes(test, "z", "p", "p_holm"),
        "reason": message_keys(test.reason) if test.reason else None,
        "interval": None if number(test.low) is None else [test.low, test.high],
    }
