"""A planned study in words: the answer, the sentences for a protocol, and what to bear in mind."""

from collections.abc import Iterator

from evalgui.analysis.number_text import count_text, percent_text, share_text
from evalgui.analysis.planning.assumptions import ASSUMPTIONS, RATES
from evalgui.analysis.planning.pilot import Pilot
from evalgui.analysis.planning.study_plan import StudyPlan, written
from evalgui.core.planning.sizes import Size, draws_for
from evalgui.core.uncertainty.distributions import fewest_trials
from evalgui.core.uncertainty.sample import FEW_CASES
from evalgui.messages import N_, Message, _, listed, paragraph

# From benchmarks/coverage_planning.py: where the formula for AUCs departs from the tests' own power.
_HIGH_AUC, _FEW_FOR_FORMULA, _UNEVEN = 0.9, 30, 2
_FEW_EXPECTED_ERRORS = 10
_LIKELY = 0.9
_RATE_NAMES = N_("sensitivity"), N_("specificity")


def size_text(size: Size) -> str:
    return _("{positives:,} positives and {negatives:,} negatives").format(**size._asdict())


def _rates(plan: StudyPlan, template: str) -> str:
    texts = [
        template.format(
            rate=_(_RATE_NAMES[one.side]), expected=percent_text(one.expected), bound=percent_text(one.bound)
        )
        for one in plan.study.claims
    ]
    return _("{first} and {second}").format(first=texts[0], second=texts[1]) if texts[1:] else texts[0]


def _slots(plan: StudyPlan) -> dict[str, str]:
    """What the sentences can name."""
    slots = {key: written(key, value) for key, value in plan.values.items()}
    slots["size"], slots["chance"] = size_text(plan.size), share_text(plan.chance)
    slots["advised"] = size_text(plan.study.size(plan.advised_count))
    slots["level"] = percent_text(round(1 - plan.values["confidence"], 12))
    slots["sided"] = _("one-sided") if plan.values.get("one_sided") else _("two-sided")
    if plan.study.claims:
        slots["rates"] = _rates(plan, _("a {rate} of {expected}"))
        slots["bounds"] = _rates(plan, _("a {rate} of at least {bound}"))
        slots["method"] = "Clopper–Pearson" if plan.study.claims[0].is_exact else "Wilson"
    if plan.count_for_power:
        slots["larger"] = size_text(plan.study.size(plan.count_for_power))
    return slots


def headline(plan: StudyPlan) -> str:
    text = _("{size}: recruit {total:,} in all.")
    count = plan.advised_count
    return text.format(size=size_text(plan.study.size(count)), total=plan.recruited(count).total)


def chance_text(plan: StudyPlan) -> str:
    """How likely a study of this size is to succeed. For a width, that is far less than people expect."""
    slots = _slots(plan)
    if plan.count_for_interval:
        return _(
            "The usual formula asks for only {size}, but so small a study often falls short of its power."
        ).format(**slots)
    if plan.study.test:
        return _("By the formula, the power is {chance}.").format(**slots)
    if plan.question == "guarantee":
        return _("The chance of success is {chance}.").format(**slots)
    shown = _("Width is not power: the chance of showing {bounds} is {chance}.").format(**slots)
    return paragraph([shown, _size_for_power(plan, slots)])


def _size_for_power(plan: StudyPlan, slots: dict[str, str]) -> str:
    if plan.count_for_power is None:
        return _("A chance of {power} would take a sample of millions.").format(**slots)
    text = _("A chance of {power} takes {larger}, with {total:,} recruited.")
    return text.format(**slots, total=plan.recruited(plan.count_for_power).total)


_PROTOCOLS = {
    "auc": N_(
        "Assuming a true AUC of {auc}, {size} give a power of {power} to show an AUC above {null_auc}, at a "
        "{sided} significance level of {level} (Obuchowski, Lieber and Wians 2004)."
    ),
    "paired": N_(
        "Assuming true AUCs of {auc} and {second_auc}, with a correlation of {correlation} between their "
        "estimates, {size} assessed with both models give a power of {power} to detect the difference by "
        "DeLong's test, at a {sided} significance level of {level} (binormal variance, Obuchowski 1994)."
    ),
    "width": N_(
        "Assuming {rates}, {size} give a {sided} {confidence} confidence interval with a margin of about "
        "{margin} (Buderer 1996). The chance that the lower {method} limit shows {bounds} is {chance}."
    ),
    "guarantee": N_(
        "Assuming {rates} at the intended threshold, {size} give a chance of at least {power} of "
        "guaranteeing {bounds} there, with {confidence} confidence (exact one-sided binomial test)."
    ),
}


_SMALL_STUDY = N_(
    "Assuming a true AUC of {auc}, the formula of Obuchowski, Lieber and Wians (2004) asks for {size} to "
    "show an AUC above {null_auc} with a power of {power}, at a {sided} significance level of {level}. As "
    "it overstates the power of small studies, the size was raised to {advised}, which give that power for a "
    "confidence interval on the logit scale."
)


def protocol_text(plan: StudyPlan) -> str:
    slots = _slots(plan)
    sentences = [_(_SMALL_STUDY if plan.count_for_interval else _PROTOCOLS[plan.question]).format(**slots)]
    if plan.question == "guarantee" and len(plan.study.claims) > 1:
        sentences.append(_("The two requirements share the risk of error equally."))
    if plan.has_pilot_variance:
        sentences.append(_("The variance was scaled to DeLong's estimate in a pilot study."))
    if "prevalence" in slots:
        sentences.append(_("The expected prevalence is {prevalence}.").format(**slots))
    recruited = plan.recruited(plan.advised_count)
    if plan.values["dropout"]:
        text = _("Allowing for a dropout of {dropout}, the total sample size is {total:,} ({recruited}).")
    else:
        text = _("The total sample size is {total:,}.")
    sentences.append(text.format(**slots, total=recruited.total, recruited=size_text(recruited)))
    if plan.question == "width":
        sentences.append(_size_for_power(plan, slots))
    return paragraph(sentences)


def pilot_text(plan: StudyPlan) -> str:
    """Say what was taken from the pilot, if there is one."""
    if plan.pilot is None:
        return ""
    pilot = plan.pilot.areas_for(plan.question)
    taken = []
    for key in plan.taken:
        name, is_number = _(ASSUMPTIONS[key].name), ASSUMPTIONS[key].parse is not None
        taken.append(f"{name} = {written(key, plan.values[key])}" if is_number else name)
    if plan.has_pilot_variance:
        taken.append(_("the AUC's variance"))
    text = _("The pilot is {names}, with {positives} positives and {negatives} negatives.").format(
        names=listed(pilot.names),
        positives=count_text(pilot.positives),
        negatives=count_text(pilot.negatives),
    )
    return paragraph([text, taken and _("Taken from it: {values}.").format(values=listed(taken, str))])


def cautions(plan: StudyPlan) -> list[Message]:
    found = [*_of_pilot(plan, plan.pilot)] if plan.pilot else []
    found += _of_rates(plan) if plan.study.claims else _of_aucs(plan)
    if prevalence := plan.values.get("prevalence"):
        side = plan.study.side if plan.study.claims else int(prevalence > 0.5)
        share = (1 - prevalence if side else prevalence) * (1 - plan.values["dropout"])
        needed = plan.study.size(plan.advised_count)[side]
        found.append(
            Message(
                "plan_random_mix",
                "The mix of those recruited varies by chance. Recruit until there are {count:,} {kind} with "
                "a result, or take {total:,} in all to be {likely} sure of that many.",
                count=needed,
                kind=Message("negatives", "negatives") if side else Message("positives", "positives"),
                total=draws_for(needed, share, _LIKELY),
                likely=percent_text(_LIKELY),
            )
        )
    return found


def _of_pilot(plan: StudyPlan, pilot: Pilot) -> Iterator[Message]:
    validated = {*pilot.areas_for(plan.question).validated}
    if validated & {*plan.taken}:
        yield Message(
            "plan_validated_pilot",
            "The combined model was fitted on the pilot, so its cross-validated AUC is taken.",
        )
    elif pilot.is_fitted and {"auc", *RATES} & {*plan.taken}:
        yield Message(
            "plan_fitted_pilot",
            "The combined model was fitted on the pilot, so these figures are too good.",
        )
    if pilot.is_tuned and {*RATES} & {*plan.taken}:
        yield Message(
            "plan_tuned_pilot",
            "The threshold was tuned on the pilot, so its rates flatter, and this study is likely to be too "
            "small. Plan on lower rates.",
        )
    elif {"auc", "second_auc", *RATES} & {*plan.taken}:
        yield Message(
            "plan_pilot_flatters",
            "A pilot's figures are uncertain, and they flatter if the model or the threshold was chosen on "
            "it. Plan on the smallest result that would still matter.",
        )
    if plan.study.test and not plan.has_pilot_variance:
        yield Message(
            "plan_formula_variance", "The pilot cannot tell this variance, so the formula's is used."
        )
    if pilot.is_clustered:
        yield Message(
            "plan_clusters",
            "The pilot has clusters, but these sizes are for independent cases. Several from one cluster "
            "count for less, so you would need more.",
        )


def _of_aucs(plan: StudyPlan) -> Iterator[Message]:
    if min(plan.study.size(plan.advised_count)) < _FEW_FOR_FORMULA:
        yield Message(
            "plan_small_study",
            "With under {few} in a class, the real power can be far below the formula's, so take more if "
            "you can.",
            few=_FEW_FOR_FORMULA,
        )
    if plan.has_pilot_variance:
        return
    if min(plan.size) >= FEW_CASES and max(plan.values["auc"], plan.values.get("second_auc", 0)) >= _HIGH_AUC:
        yield Message(
            "plan_high_auc",
            "At so high an AUC, Obuchowski's formula tends to ask for too many: in simulation, a planned "
            "power of 80% was really up to 95%.",
        )
    if plan.study.ratio >= _UNEVEN:
        yield Message(
            "plan_shape",
            "The formula assumes bell-shaped scores. If some positives look just like negatives, it asks for "
            "too few positives; a large pilot would tell.",
        )


def _of_rates(plan: StudyPlan) -> Iterator[Message]:
    claims, size = plan.study.claims, plan.size
    if plan.question == "width":
        if any(size[one.side] * min(one.expected, 1 - one.expected) < _FEW_EXPECTED_ERRORS for one in claims):
            yield Message(
                "plan_lopsided",
                "With a rate so near its end, the real interval is lopsided and wider than the formula says. "
                "Prefer the size for the lower limit.",
            )
        return
    yield Message(
        "plan_saw_tooth",
        "The exact chance rises in a saw-tooth, so this is the size from which it stays at {power} or more.",
        power=percent_text(plan.values["power"]),
    )
    if len(claims) == 1:
        yield Message(
            "plan_any_threshold",
            "Some threshold can be guaranteed with as few as {fewest:,} in that class, but it may be of "
            "no use.",
            fewest=fewest_trials(1 - claims[0].bound, claims[0].risk),
        )
