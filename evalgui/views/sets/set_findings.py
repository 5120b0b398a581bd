"""How the other sets differ from the one that is chosen on, in sentences."""

import math
from collections.abc import Iterator, Sequence

from evalgui.analysis.number_text import share_text, value_text
from evalgui.analysis.segments.group_tests import GroupTests
from evalgui.analysis.segments.judged_sets import JudgedSet, set_tests
from evalgui.analysis.subsets.partition import shown_name
from evalgui.analysis.subsets.shift import MODERATE, Shift
from evalgui.analysis.subsets.smallness import FEW_OF_A_CLASS
from evalgui.analysis.uncertainty.intervals import approval_interval
from evalgui.core.comparison.differences import Difference
from evalgui.messages import N_, Message, _, quoted
from evalgui.views.segments.findings import LEAST_AUC_CHANGE, mix_differs
from evalgui.views.wording import shortfall_text

_ABOUT_THE_ROWS = ("trial_mix", "trial_small")  # which name no model, and need to where each has its own


def set_findings(sets: Sequence[JudgedSet], name: str) -> Iterator[Message]:
    tests = set_tests(sets, name)
    for other in sets[1:]:
        if name in other.analysis.targets:
            for said in _differences(sets[0], other, name, tests):
                if said.code in _ABOUT_THE_ROWS and sets[0].analysis.first_file.predictions.has_own_rows:
                    yield Message(said.code, "{name}: {text}", name=other.analysis.title_of(name), text=said)
                else:
                    yield said


def _shifted(models: object, title: object) -> Message:
    return Message("trial_shift", "The scores of {name} have shifted in {set}.", name=models, set=title)


def with_shifts_joined(messages: Sequence[Message]) -> Iterator[Message]:
    """Name in one sentence all the models whose scores have shifted in a set."""
    shifts = [one for one in messages if one.code == "trial_shift"]
    for message in messages:
        if message.code != "trial_shift":
            yield message
            continue
        title = message.parameters["set"]
        alike = [one for one in shifts if one.parameters["set"] == title]
        if message is alike[0]:
            yield _shifted(_(", ").join(str(one.parameters["name"]) for one in alike), title)


def unlabelled_checks(sets: Sequence[JudgedSet], name: str) -> Iterator[Message]:
    """Say what can be checked in each set with no labels: the share that passes, and the shift."""
    for other in sets[1:]:
        outcome, chosen = other.analysis.unlabelled_outcome(name), sets[0].analysis.outcome_of(name)
        if not (outcome and chosen) or other.analysis.predictions.has_labels:
            continue
        passed = outcome.outcome.estimate("approval_rate")
        passed = passed._replace(interval=approval_interval(outcome.outcome, None))
        words = {"set": quoted(shown_name(other.name)), "chosen": quoted(shown_name(sets[0].name))}
        yield Message(
            "unlabelled_passed",
            "In {set}, the share passed is {now}, against {then} in {chosen}. Its errors cannot be counted "
            "until it has labels.",
            now=passed.text_with_interval,
            then=chosen.estimate("approval_rate").text,
            **words,
        )
        if not math.isnan((shift := outcome.shift).psi):
            yield Message("unlabelled_shift", _shift_template(shift), psi=value_text("psi", shift.psi))


def _shift_template(shift: Shift) -> str:
    if not shift.psi > shift.floor:
        return N_("The shift in its scores is within chance (PSI {psi}).")
    if shift.psi < MODERATE:
        return N_("Its scores have shifted beyond chance, but little (PSI {psi}, under 0.1).")
    return N_("Its scores have shifted (PSI {psi}; from 0.1 that is moderate, and over 0.25 large).")


def _differences(chosen: JudgedSet, other: JudgedSet, name: str, tests: GroupTests) -> Iterator[Message]:
    first, second, applied = chosen.group(name), other.group(name), other.analysis.nearest_outcome(name)
    called = other.analysis.title_of(name)
    confidence, model, title = applied.parameters.confidence, quoted(called), quoted(shown_name(other.name))
    unlabelled = other.analysis.unlabelled_outcome(name)
    if second.standing.shift.is_large() or (unlabelled and unlabelled.shift.is_large()):
        yield _shifted(model, title)
    if not second.rows:
        return
    if applied.main.unmet and applied.main.is_reached:
        text = shortfall_text(applied.main, applied)
        yield Message(
            "trial_requirement_not_met", "{name}, on {set}: {text}", name=called, set=title, text=text
        )
    test = tests.get((first, second), Difference())
    if test.value > LEAST_AUC_CHANGE and test.is_significant(confidence) and not test.doubt:
        yield Message("trial_ranks_worse", "{name} ranks clearly worse on {set}.", name=model, set=title)
    if mix_differs(first, second, confidence):
        yield Message(
            "trial_mix",
            "{set} has {second} positives against {first}, which by itself changes precision and AP.",
            set=title,
            first=share_text(first.value("prevalence")),
            second=share_text(second.value("prevalence")),
        )
    if second.is_small:
        yield Message(
            "trial_small",
            "{set} has fewer than {least} cases of a class, so its figures can differ just by chance.",
            set=title,
            least=FEW_OF_A_CLASS,
        )
