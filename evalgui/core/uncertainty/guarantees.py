"""The best threshold among those whose requirements hold in the long run."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from evalgui.core.arrays import Floats
from evalgui.core.goals import TOLERANCE, Goal, GoalSearch, Requirement
from evalgui.core.metrics import METRICS, Parameters
from evalgui.core.ranking import Ranking
from evalgui.core.uncertainty.certify import Certificate, Certifier, Run
from evalgui.progress import Progress, in_stages, unwatched


@dataclass(frozen=True, eq=False)
class Certified:
    """The levels that are guaranteed, for all requirements and for each: (n, 2) ends of ascending runs."""

    allowed: Floats
    each: dict[Requirement, Floats]
    certificates: dict[Requirement, Certificate]


def certify_all(
    ranking: Ranking,
    requirements: Sequence[Requirement],
    prevalence: float | None,
    parameters: Parameters,
    progress: Progress = unwatched,
) -> Certified:
    """Find the guaranteed levels. The requirements share the risk, so each level meets them all at once."""
    certifier, distinct = Certifier(ranking, prevalence, parameters, progress), dict.fromkeys(requirements)
    risk = (1 - parameters.confidence) / len(distinct)
    certificates = {wanted: certifier.certify(wanted, risk) for wanted in distinct}
    common = [(0, certifier.size)]
    for certificate in certificates.values():
        pairs = ((max(a, c), min(b, d)) for a, b in common for c, d in certificate.runs)
        common = [(start, stop) for start, stop in pairs if start < stop]

    def as_levels(runs: list[Run]) -> Floats:
        edges = [edge for run in runs for edge in run]
        edges = [edge for edge in edges if edges.count(edge) == 1]  # runs that touch are one
        levels = [certifier.level(edge - index % 2) for index, edge in enumerate(edges)]
        return np.array(levels, float).reshape(-1, 2)

    each = {wanted: as_levels(certificate.runs) for wanted, certificate in certificates.items()}
    return Certified(as_levels(common), each, certificates)


def lies_within(runs: Floats, ranking: Ranking, threshold: float) -> bool:
    """Whether `threshold` flags the same rows as some candidate of the runs."""
    unflagged = sum(ranking.cut_at(threshold))
    return any(sum(ranking.cut(first)) <= unflagged <= sum(ranking.cut(last)) for first, last in runs)


def best_within(
    runs: Floats, ranking: Ranking, goal: Goal, parameters: Parameters, progress: Progress = unwatched
) -> float | None:
    """The threshold of the runs that is best by the goal's metric, with the usual rule for ties."""
    found = []
    for (first, last), part in in_stages(runs, progress):
        search = GoalSearch(ranking, parameters, part)
        # Both rates fall as the level rises, so their values at its ends fence a run in.
        fence = tuple(
            Requirement(key, at_least, float(METRICS[key](ranking.counts_at(ranking.cut(level)))))
            for key, rows in zip(("recall", "fpr"), ranking.classes, strict=True)
            for at_least, level in ((False, first), (True, last))
            if rows.total
        )
        fenced = Goal(goal.metric, goal.maximize, fence)
        if (threshold := search.solve(fenced)) is not None:
            counts = ranking.counts(threshold)
            found.append((float(fenced.merit(counts, parameters)), counts.fp, counts.fn, threshold))
    if not found:
        return None
    best = max(merit for merit, *_ in found)
    return min(rest for merit, *rest in found if merit >= best - TOLERANCE * max(abs(best) / 100, 1))[-1]


def order_statistic_or(
    best: float, runs: Floats, ranking: Ranking, goal: Goal, parameters: Parameters
) -> float:
    """Prefer the k-th lowest positive to `best` if recall is the only requirement, unless it does worse.

    The usual rule for ties could go lower, and the threshold would not be the one that the method names.
    """
    wanted = {(requirement.metric, requirement.at_least) for requirement in goal.requirements}
    if wanted not in ({("recall", True)}, {("fnr", False)}):
        return best
    own = float(ranking.turn(runs[-1, 1]))
    at_own, at_best = (METRICS[goal.metric](ranking.counts(one), parameters) for one in (own, best))
    return own if abs(at_own - at_best) <= TOLERANCE else best
