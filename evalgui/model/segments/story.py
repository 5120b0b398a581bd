"""What the segments show, in sentences. Nothing is called a difference that noise could explain."""

import math
from collections.abc import Iterator, Sequence
from statistics import NormalDist

import numpy as np

from evalgui.core.coarse import CoarseRanking
from evalgui.core.uncertainty.distributions import normal_quantile
from evalgui.messages import N_, Message, listed, quoted
from evalgui.model.numbers import percent_text, share_text
from evalgui.model.segments.figures import Judged, value_text
from evalgui.model.segments.results import Group, Results, values_of
from evalgui.model.segments.shift import LARGE
from evalgui.model.segments.standing import FEW_OF_A_CLASS
from evalgui.model.segments.trial import Trial
from evalgui.model.wording import shortfall_text

# With millions of rows every difference is certain, so it has to be this large as well.
_LEAST_AUC_DROP, _LEAST_MIX_CHANGE = 0.01, 0.2
_FEWEST_PERIODS = 3
_MEDIAN_ERROR = math.sqrt(math.pi / 2)  # of a median, in standard errors of the mean


def _standing_out(periods: list[Group], key: str, confidence: float) -> tuple[float, list[Group]]:
    """The median period's value, and the periods that differ from it, allowing for how many are tried."""
    limits = ((one, one.interval(key)) for one in periods if not one.is_small)
    known = [(one, found) for one, found in limits if found and found.exists]
    if len(known) < _FEWEST_PERIODS:
        return math.nan, []
    values, z = values_of([one for one, _found in known], key), normal_quantile(confidence)
    usual = float(np.median(values))
    low, high = np.array([(found.low, found.high) for _one, found in known]).T
    errors = np.where(values < usual, high - values, values - low) / z
    errors = np.hypot(errors, _MEDIAN_ERROR * np.median(errors) / math.sqrt(len(known)))
    strict = NormalDist().inv_cdf(1 - (1 - confidence) / (2 * len(known)))
    return usual, [known[index][0] for index in np.flatnonzero(abs(values - usual) > strict * errors)]


def findings(results: Results) -> Iterator[Message]:
    """Over time: where the model got worse, and where only the class mix changed."""
    periods, confidence = results.periods, results.outcome.parameters.confidence
    auc, unusual = _standing_out(periods, "roc_auc", confidence)
    worse = [one for one in unusual if one.value("roc_auc") < auc - _LEAST_AUC_DROP]
    if worse:
        yield Message(
            "ranks_worse",
            "The model ranks worse in {names}: AUC falls to {lowest} from the usual {usual}.",
            names=_names(worse),
            lowest=value_text("roc_auc", values_of(worse, "roc_auc").min()),
            usual=value_text("roc_auc", auc),
        )
    elif not math.isnan(auc):
        yield Message("ranks_alike", "No period ranks clearly worse than the usual one.")
    share, unusual = _standing_out(periods, "prevalence", confidence)
    if mixed := [one for one in unusual if abs(one.value("prevalence") - share) > _LEAST_MIX_CHANGE * share]:
        yield Message(
            "mix_changes",
            "The class mix differs in {names}, which by itself moves precision and AP but not AUC.",
            names=_names(mixed),
        )
    if shifted := [one for one in periods if one.value("psi") > LARGE and not one.is_small]:
        yield Message("scores_shift", "The scores have shifted much in {names}.", names=_names(shifted))


def _names(groups: Sequence[Judged]) -> str:
    return listed(group.title for group in groups)


def small_segments(groups: Sequence[Judged]) -> Iterator[Message]:
    if small := [group for group in groups if group.is_small]:
        yield Message(
            "small_segments",
            "Small segments ({count:,} of {total:,}) have under {least} cases of a class, so their figures "
            "can differ by chance alone.",
            count=len(small),
            total=len(groups),
            least=FEW_OF_A_CLASS,
        )


def rescaling(results: Results) -> Iterator[Message]:
    if share := results.outcome.target.prevalence:
        yield Message(
            "segments_rescaled",
            "The whole file is rescaled to {share} positives, and each segment's rows are rescaled with it.",
            share=percent_text(share),
        )


def coarseness(results: Results) -> Iterator[Message]:
    if isinstance(results.outcome.target.ranking, CoarseRanking):
        yield Message(
            "segments_coarse", "This tally groups close scores, so AUC, AP and PSI are approximate."
        )


def baseline(results: Results) -> Message:
    if results.baseline is None:
        return Message("shift_from_all", "The shift in scores is measured from all rows.")
    name = quoted(results.groups[results.baseline].title)
    return Message("shift_from_period", "The shift in scores is measured from {name}.", name=name)


def trial_findings(trial: Trial, name: str, groups: Sequence[Group]) -> Iterator[Message]:
    (chosen, applied), (first, second) = trial.outcomes(name), groups
    if applied.main.unmet and chosen.main.origin != "unreachable":
        template = N_("{name}, on the second file: {text}")
        yield Message(
            "trial_requirement_not_met", template, name=name, text=shortfall_text(applied.main, applied)
        )
    if second.value("psi") > LARGE and not second.is_small:
        yield Message(
            "trial_shift", "The scores of {name} have shifted much in the second file.", name=quoted(name)
        )
    share = first.value("prevalence")
    if abs(second.value("prevalence") - share) > _LEAST_MIX_CHANGE * share:
        yield Message(
            "trial_mix",
            "The second file has {second} positives against {first}, which by itself moves precision and AP.",
            first=share_text(share),
            second=share_text(second.value("prevalence")),
        )
    if second.is_small:
        yield Message(
            "trial_small",
            "The second file has under {least} cases of a class, so its figures can differ by chance alone.",
            least=FEW_OF_A_CLASS,
        )
