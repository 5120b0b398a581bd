"""A question and its assumptions become the size of a study."""

from dataclasses import dataclass, replace

from evalgui.analysis.number_text import exact_text, percent_text
from evalgui.analysis.planning.assumptions import ASSUMPTIONS, RATES, Values, flag_of
from evalgui.analysis.planning.pilot import Pilot
from evalgui.core.planning.auc_power import UNSCALED, AucTest, LogitTest, Parts, against_null, paired
from evalgui.core.planning.rate_power import RateClaim
from evalgui.core.planning.sizes import LARGEST, Size, Study
from evalgui.core.uncertainty.sample import FEW_CASES
from evalgui.messages import InputError, Message


@dataclass(frozen=True)
class StudyPlan:
    question: str
    values: dict[str, float]  # the assumptions that were used
    study: Study
    count: int  # that answers the question
    count_for_power: int | None  # for a width it is another, which may be too large
    pilot: Pilot | None
    taken: tuple[str, ...]  # the assumptions that come from the pilot
    has_pilot_variance: bool

    @property
    def size(self) -> Size:
        return self.study.size(self.count)

    @property
    def chance(self) -> float:
        return self.study.chance(self.count)

    @property
    def count_for_interval(self) -> int | None:
        """The count that the recommended interval needs, where the formula for one AUC asks for fewer."""
        test = self.study.test
        if self.question != "auc" or self.count >= FEW_CASES or not isinstance(test, AucTest):
            return None
        logit = LogitTest(self.values["auc"], self.values["null_auc"], test.true, test.risk)
        count = replace(self.study, test=logit).count_for(self.values["power"])
        return count if count and count > self.count else None

    @property
    def advised_count(self) -> int:
        return self.count_for_interval or self.count

    def recruited(self, count: int) -> Size:
        return self.study.size(count).before_dropout(self.values["dropout"])


def assumed(question: str, typed: Values, pilot: Pilot | None) -> Values:
    """What was typed counts first, then the pilot, and then the defaults."""
    values: Values = {key: one.default for key, one in ASSUMPTIONS.items()}
    for source in (pilot.values_for(question) if pilot else {}, typed):
        if "ratio" in source or "prevalence" in source:
            values |= {"ratio": None, "prevalence": None}
        values |= source
    return {key: value for key, value in values.items() if question in ASSUMPTIONS[key].questions}


def written(key: str, value: float) -> str:
    return percent_text(value) if ASSUMPTIONS[key].is_share else exact_text(value)


def plan_study(question: str, typed: Values, pilot: Pilot | None = None) -> StudyPlan:
    values = {key: value for key, value in assumed(question, typed, pilot).items() if value is not None}
    if question == "guarantee":
        values = {key: value for key, value in values.items() if key not in RATES or f"min_{key}" in values}
    offered = pilot.values_for(question) if pilot else {}
    taken = tuple(key for key in values if key in offered and key not in typed)
    for key in taken:
        _check_taken(key, values[key])
    if "prevalence" in values and "ratio" in values:
        raise InputError(
            "ratio_and_prevalence",
            "A prevalence settles the ratio of negatives to positives, so give only one of the two.",
            option="--ratio, --prevalence",
        )
    ratio = values["ratio"] if "ratio" in values else 1 / _needed(values, "prevalence") - 1
    scales = pilot.areas_for(question).scales if pilot and "auc" in values else ()
    if question == "paired" and len(scales) < 2:
        scales = ()
    study = _study(question, values, ratio, scales or (UNSCALED, UNSCALED))
    for_power = study.count_for(values["power"])
    if (count := study.count_for_width() if question == "width" else for_power) is None:
        raise InputError(
            "study_too_large",
            "This would take a sample of over {most:,}; plan for a larger difference or margin.",
            most=LARGEST,
        )
    return StudyPlan(question, values, study, count, for_power, pilot, taken, bool(scales))


def _name(key: str) -> Message:
    return Message(key, ASSUMPTIONS[key].name)


def _check_taken(key: str, value: float) -> None:
    try:
        if parse := ASSUMPTIONS[key].parse:
            parse(value)
    except InputError:
        raise InputError(
            "unusable_pilot",
            "The pilot gives {value} for “{name}”, which no study can be planned on; give your own value.",
            option=flag_of(key),
            value=written(key, value),
            name=_name(key),
        ) from None


def _needed(values: dict[str, float], key: str) -> float:
    if key not in values:
        raise InputError("no_assumption", "Give a value for “{name}”.", option=flag_of(key), name=_name(key))
    return values[key]


def _check_above(values: dict[str, float], higher: str, lower: str) -> None:
    if _needed(values, higher) <= values[lower]:
        raise InputError(
            "nothing_to_show",
            "“{higher}” ({high}) must be above “{lower}” ({low}), or no study is large enough.",
            option=f"{flag_of(higher)}, {flag_of(lower)}",
            higher=_name(higher),
            lower=_name(lower),
            high=written(higher, values[higher]),
            low=written(lower, values[lower]),
        )


def _study(question: str, values: dict[str, float], ratio: float, scales: tuple[Parts, ...]) -> Study:
    if question == "guarantee":
        return Study(ratio, claims=_guaranteed(values))
    risk = (1 - values["confidence"]) / (1 if values["one_sided"] else 2)
    if question == "width":
        return Study(ratio, claims=_estimated(values, risk))
    if question == "auc":
        _check_above(values, "auc", "null_auc")
        return Study(ratio, against_null(values["auc"], values["null_auc"], risk, scales[0]))
    aucs = _needed(values, "auc"), _needed(values, "second_auc")
    if aucs[0] == aucs[1]:
        raise InputError(
            "nothing_to_show",
            "The two AUCs are the same; let them differ by the smallest amount that would matter.",
            option="--second-auc",
        )
    return Study(ratio, paired(aucs, values["correlation"], risk, scales))


def _estimated(values: dict[str, float], risk: float) -> list[RateClaim]:
    claims = []
    for key in [key for key in RATES if key in values] or RATES[:1]:
        _check_above(values, key, "margin")
        bound = round(values[key] - values["margin"], 12)
        claims.append(RateClaim(RATES.index(key), values[key], bound, risk, bool(values["exact_binomial"])))
    return claims


def _guaranteed(values: dict[str, float]) -> list[RateClaim]:
    keys = [key for key in RATES if f"min_{key}" in values] or RATES[:1]
    risk = (1 - values["confidence"]) / len(keys)  # the requirements of a guarantee share it
    claims = []
    for key in keys:
        bound = _needed(values, f"min_{key}")
        _check_above(values, key, f"min_{key}")
        claims.append(RateClaim(RATES.index(key), values[key], bound, risk, is_exact=True))
    return claims
