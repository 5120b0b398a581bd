"""What a plan can be asked and told. The flags and the window's boxes both come from this table."""

from collections.abc import Callable
from dataclasses import dataclass

from evalgui.analysis.choice_parts.uncertainty_settings import parse_confidence
from evalgui.analysis.parsing import parse_number, refusal
from evalgui.messages import N_

QUESTIONS = {
    "auc": N_("Show that an AUC is above a value"),
    "paired": N_("Compare two AUCs on the same cases"),
    "width": N_("Estimate a sensitivity or specificity"),
    "guarantee": N_("Guarantee a sensitivity or specificity"),
}
RATES = ("sensitivity", "specificity")  # in the order of the classes that they are taken over
_AUCS, _OF_RATES, _ALL = ("auc", "paired"), ("width", "guarantee"), tuple(QUESTIONS)
Values = dict[str, float | None]  # by the keys of `ASSUMPTIONS`; None where a box was emptied


def _between(low: float, high: float, example: str, is_share: bool = True) -> Callable[[object], float]:
    def parse(text: object) -> float:
        number = parse_number(text)
        # 90 can only mean 90%, but 1.2 is more likely a slip than 1.2%.
        if is_share and number is not None and number >= 2:
            number = parse_number(f"{text}%")
        if number is None or not low <= number <= high:
            template = N_(
                "{text} cannot be used here; give a number from {low} to {high}, such as {example}."
            )
            limits = (f"{100 * one:g}%" if "%" in example else f"{one:g}" for one in (low, high))
            named = dict(zip(("low", "high"), limits, strict=True))
            raise refusal(text, "bad_assumption", template, None, example=example, **named)
        return number

    return parse


@dataclass(frozen=True)
class Assumption:
    name: str
    meaning: str
    questions: tuple[str, ...]
    parse: Callable[[object], float] | None  # None for a switch, whose value is 0 or 1
    default: float | None = None
    is_share: bool = True  # it is written as a percentage


_parse_auc, _parse_rate = _between(0.5, 0.9999, "0.8"), _between(0.01, 0.9999, "90%")
ASSUMPTIONS = {
    "auc": Assumption(N_("Expected AUC"), N_("the true AUC that you expect"), _AUCS, _parse_auc, None, False),
    "null_auc": Assumption(
        N_("To be shown above"), N_("the AUC to rule out; 0.5 is chance"), ("auc",), _parse_auc, 0.5, False
    ),
    "second_auc": Assumption(
        N_("Second AUC"), N_("the true AUC of the other model"), ("paired",), _parse_auc, None, False
    ),
    "correlation": Assumption(
        N_("Correlation"),
        N_("of the two estimated AUCs; if in doubt, a lower one is safer"),
        ("paired",),
        _between(-0.9999, 0.9999, "0.5", is_share=False),
        0.5,
        False,
    ),
    "sensitivity": Assumption(
        N_("Expected sensitivity"), N_("the true sensitivity that you expect"), _OF_RATES, _parse_rate
    ),
    "min_sensitivity": Assumption(
        N_("Guaranteed sensitivity"), N_("the least sensitivity to guarantee"), ("guarantee",), _parse_rate
    ),
    "specificity": Assumption(
        N_("Expected specificity"), N_("the true specificity that you expect"), _OF_RATES, _parse_rate
    ),
    "min_specificity": Assumption(
        N_("Guaranteed specificity"), N_("the least specificity to guarantee"), ("guarantee",), _parse_rate
    ),
    "margin": Assumption(
        N_("Margin (±)"), N_("half the width of the interval"), ("width",), _between(0.0001, 0.3, "5%"), 0.05
    ),
    "power": Assumption(
        N_("Power"), N_("the chance that the study succeeds"), _ALL, _between(0.5, 0.9999, "80%"), 0.8
    ),
    "confidence": Assumption(
        N_("Confidence"), N_("95% is a significance level of 5%"), _ALL, parse_confidence, 0.95
    ),
    "ratio": Assumption(
        N_("Negatives to positives"),
        N_("the number of negatives over that of positives, where the two are recruited apart"),
        _ALL,
        _between(1e-06, 1e06, "2", is_share=False),
        1.0,
        False,
    ),
    "prevalence": Assumption(
        N_("Prevalence"),
        N_("the share of positives, where cases are recruited as they come"),
        _ALL,
        _between(1e-06, 0.9999, "10%"),
    ),
    "dropout": Assumption(
        N_("Dropout"),
        N_("the share of those recruited who will give no usable result"),
        _ALL,
        _between(0, 0.9, "10%"),
        0.0,
    ),
    "one_sided": Assumption(
        N_("One-sided"), N_("test in the expected direction only"), (*_AUCS, "width"), None, 0.0
    ),
    "exact_binomial": Assumption(
        N_("Exact limits"), N_("plan for Clopper–Pearson limits, and not Wilson's"), ("width",), None, 0.0
    ),
}


def flag_of(key: str) -> str:
    return f"--{key.replace('_', '-')}"
