"""Notices about intervals that cannot be relied on."""

from collections.abc import Iterator

from evalgui.analysis.analysis import Analysis
from evalgui.analysis.overview import Overview
from evalgui.analysis.uncertainty.class_intervals import class_rates
from evalgui.analysis.uncertainty.intervals import auc_intervals, rate_intervals
from evalgui.core.uncertainty.interval import UNEVEN_WEIGHTS
from evalgui.messages import N_, Message, listed

_TEMPLATES = {
    "separated": N_(
        "No pair of rows is ranked wrongly for {names}, so the interval of the AUC is only a cautious bound."
    ),
    "few_errors": N_("Some intervals for {names} are not reliable, because there are too few errors."),
    "few_clusters": N_("Some intervals for {names} are not reliable, because there are too few clusters."),
    "uneven_weights": N_(
        "Intervals for {names} may be too narrow, because uneven weights make a class count as only a few "
        "rows."
    ),
}


def doubts(analysis: Analysis) -> Iterator[Message]:
    parameters, decided = analysis.choices.parameters, set(analysis.decided)
    overview = Overview(analysis) if analysis.predictions.task == "multiclass" else None
    names: dict[str, list[str]] = {doubt: [] for doubt in _TEMPLATES}
    for index, (name, target) in enumerate(analysis.targets.items()):
        found = list(class_rates(overview, index).values()) if overview else []
        if name in decided and (outcome := analysis.outcome_of(name)):
            found += rate_intervals(*outcome.deciding, parameters).values()
        caveats, sample = [one.caveat for one in found], target.subject.for_one_use().sample
        if sample.has_uneven_weights:
            caveats.append(UNEVEN_WEIGHTS)
        auc = auc_intervals(target.subject, parameters.confidence)["roc_auc"]
        if auc.exists and target.subject.areas.roc_auc in (0, 1):
            names["separated"].append(analysis.title_of(name))
        elif auc.exists:
            caveats += [auc.caveat, sample.caveat]
        for code in {caveat.code for caveat in caveats if caveat} & set(names):
            names[code].append(analysis.title_of(name))
    for doubt, template in _TEMPLATES.items():
        if names[doubt]:
            yield Message(
                "few_errors" if doubt == "separated" else doubt, template, names=listed(names[doubt])
            )
