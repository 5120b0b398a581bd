"""A claim such as "specificity at 90% recall", whose interval allows for choosing the threshold."""

from evalgui.analysis.analysis import Analysis
from evalgui.analysis.estimate import Estimate
from evalgui.analysis.uncertainty.intervals import Intervals
from evalgui.analysis.uncertainty.tuning import curve_goal, optimism_of
from evalgui.core.uncertainty.interval import NOT_YET, Interval
from evalgui.core.uncertainty.optimism import Optimism
from evalgui.messages import Message, _
from evalgui.progress import Progress, unwatched
from evalgui.views.uncertainty.interval_wording import interval_name
from evalgui.views.wording import goal_text

_THRESHOLD_TAKEN_AS_FIXED = Message(
    "fixed_threshold",
    "It holds for this very threshold. As the best value under the goal's requirement, it is less certain;"
    " the bootstrap gives that interval.",
)


def claimed(estimate: Estimate, analysis: Analysis, found: Optimism | None) -> Estimate:
    """Give the goal's figure the interval of the claim. Without the bootstrap, its own is in doubt."""
    goal = curve_goal(analysis, analysis.outcome.target.name)
    if goal is None or estimate.key != goal.metric:
        return estimate
    if analysis.choices.uncertainty.bootstrap:
        return estimate._replace(interval=found.on_curve if found else NOT_YET)
    if not (estimate.interval and estimate.limits):
        return estimate
    return estimate._replace(interval=estimate.interval._replace(caveat=_THRESHOLD_TAKEN_AS_FIXED))


def claim_intervals(analysis: Analysis, name: str, progress: Progress = unwatched) -> Intervals:
    """The interval that replaces that of the goal's figure, if there is such a claim and a bootstrap."""
    found = optimism_of(analysis, name, progress) if curve_goal(analysis, name) else None
    return {found.goal.metric: found.on_curve} if found and found.on_curve else {}


def claim_text(found: Optimism, confidence: float, is_brief: bool = False) -> str:
    """Say the claim with its interval, as a paper would. The brief form stands under the goal itself."""
    key, interval = found.goal.metric, found.on_curve or Interval()
    estimate = Estimate(key, found.seen[key], interval=interval)
    if is_brief:
        text = _("{figure}, allowing for the choice of threshold.")
        return text.format(figure=f"{estimate.name} {estimate.text_with_interval}")
    text = _("{goal}: {value} ({level} {limits}, choosing the threshold afresh in each sample).")
    words = {"goal": goal_text(found.goal), "value": estimate.text, "level": interval_name(confidence)}
    return f"{text.format(limits=estimate.interval_text, **words)} {estimate.note}".strip()


def claim_note(analysis: Analysis, names: list[str]) -> list[str]:
    """The note under a table that gives these targets' figures, if a goal with a requirement chose any."""
    goals = dict.fromkeys(goal for name in names if (goal := curve_goal(analysis, name)))
    if analysis.choices.uncertainty.bootstrap:
        text = _("{goal}: the interval of that figure allows for choosing the threshold on these rows.")
    else:
        text = _(
            "{goal}: the interval of that figure takes the threshold as fixed, and is too narrow for this"
            " claim. The bootstrap gives the right one."
        )
    return [text.format(goal=goal_text(goal)) for goal in goals]
