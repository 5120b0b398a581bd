"""Typed text becomes numbers, requirements and costs. Each error shows a correct example."""

import math
import re
import unicodedata
from collections.abc import Callable, Collection, Mapping
from decimal import Decimal
from functools import partial
from pathlib import Path

import numpy as np

from evalgui.analysis.number_text import NO_GRADE, exact_text
from evalgui.core.counts import CELLS, Cell
from evalgui.core.goals import Requirement
from evalgui.core.metrics import METRICS, METRICS_BY_ANY_NAME, Metric
from evalgui.core.ranking import FLAG_NOTHING
from evalgui.core.terms import Terms, just_beyond
from evalgui.messages import N_, InputError, listed, quoted
from evalgui.tables.grades import typed_grade
from evalgui.tables.table import FileSource

_NUMBER = re.compile(r"[+-]?(?:(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d{1,4})?|inf(?:inity)?)", re.ASCII)
_GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}(?:,\d{3})+(?:\.\d*)?")
_REQUIREMENT = re.compile(r"(?P<metric>[^<>=≥≤]+)(?P<sign>>=|<=|≥|≤)(?P<value>[^<>=≥≤]+)")


def _plain(text: object) -> str:
    """Full-width digits and signs, as a Chinese keyboard types them, become the usual ones."""
    return unicodedata.normalize("NFKC", as_typed(text)).replace("−", "-").replace("。", ".").strip()


def as_typed(value: object) -> str:
    """A float32 is widened as scores are, so that a score given as the threshold flags its own row."""
    return str(float(value) if isinstance(value, np.floating) else value)


def parse_number(text: object) -> float | None:
    """Read a number such as 0.25, 25%, 0,25 or 200,000. Anything else gives None."""
    plain = _plain(text).lower()
    digits = plain.removesuffix("%").rstrip()
    digits = digits.replace(",", "" if _GROUPED.fullmatch(digits) else ".")
    if not _NUMBER.fullmatch(digits):
        return None
    # In decimal, so that 7.3% is the very float that 0.073 is.
    return float(Decimal(digits).scaleb(-2)) if plain.endswith("%") else float(digits)


def refusal(text: object, code: str, template: str, option: str | None = None, **more: object) -> InputError:
    """Make the error for typed `text`, which `template` quotes. `Option.read` adds the flag by itself."""
    return InputError(code, template, option=option, text=quoted(text), **more)


def check_among(text: object, allowed: Collection[str], written: Callable[[object], str] = quoted) -> None:
    if text not in allowed:
        template = N_("{value} is not one of {allowed}.")
        raise InputError("bad_value", template, value=quoted(text), allowed=listed(allowed, written))


def parse_threshold(text: object, option: str = "--threshold", terms: Terms | None = None) -> float:
    """Read a number or `none`; or, given the scores' `terms`, a grade or a limit such as `>1000`."""
    plain, grades = _plain(text), terms.grades if terms else {}
    if terms and grades and (number := typed_grade(plain, terms.numbers)) is not None:
        return number
    if plain.lower() in ("none", NO_GRADE):
        return FLAG_NOTHING
    is_limit = terms and terms.limits and plain.startswith(("<", ">", "≤", "≥"))
    if is_limit and (limit := parse_number(plain[1:])) is not None:
        return limit if plain[0] in "≤≥" else just_beyond(plain[0], limit)
    if (number := parse_number(text)) is None and grades:
        template = N_("{text} is not a threshold; give one of the grades {grades}.")
        raise refusal(text, "bad_threshold", template, option, grades=listed(grades.values()))
    if number is None:
        template = N_("{text} is not a threshold; give a number such as 0.5.")
        raise refusal(text, "bad_threshold", template, option)
    return number


def parse_prevalence(text: object, option: str = "--prevalence") -> float:
    number = parse_number(text)
    if number is None or not 1e-12 <= number < 1:
        template = N_("{text} is not a prevalence; give a share between 0 and 1, such as 0.02 or 2%.")
        raise refusal(text, "bad_prevalence", template, option)
    return number


def parse_positive(text: object, option: str, example: str) -> float:
    number = parse_number(text)
    if number is None or not 1e-15 < number < 1e15:
        template = N_("{text} is not a number above zero; give one such as {example}.")
        raise refusal(text, "bad_amount", template, option, example=example)
    return number


def above_zero(example: str) -> Callable[[object], float]:
    """A parser of numbers above zero, whose error suggests `example`."""
    return partial(parse_positive, option="", example=example)


def parse_bins(text: object) -> int:
    return max(round(parse_positive(text, "--bins", "10")), 1)


def parse_edges(text: object) -> tuple[float, ...]:
    """Read rising numbers such as 40,60. Where semicolons part them, a comma is part of a number."""
    plain = _plain(text).replace("、", ",")
    parts = plain.split(";") if ";" in plain else re.split(r"[,\s]+", plain)
    numbers = [parse_number(part) for part in parts if part.strip()]
    edges = tuple(number for number in numbers if number is not None and math.isfinite(number))
    if not edges or numbers != sorted(set(edges)):
        template = N_("{text} is not a list of edges; give numbers from low to high, such as 40,60.")
        raise refusal(text, "bad_edges", template, "--edges")
    return edges


def edges_text(edges: tuple[float, ...]) -> str | None:
    return ",".join(map(exact_text, edges)) or None


def parse_file(path: str | Path, encoding: str | None = None) -> FileSource:
    return FileSource(Path(path).absolute(), encoding)


def parse_metric(text: str, option: str) -> Metric:
    name = re.sub(r"[\s-]+", "_", _plain(text).lower())
    if name in METRICS_BY_ANY_NAME:
        return METRICS_BY_ANY_NAME[name]
    template = N_("There is no metric {text}; choose one of {metrics}, as in {example}.")
    if name in ("auc", "roc_auc", "auroc", "ap", "average_precision"):
        template = N_(
            "{text} is the same at every threshold, so it cannot be used to choose or check one; use one of "
            "{metrics}."
        )
    example = "recall>=0.9" if "require" in option else f"{option} f1"
    raise refusal(
        text.strip(), "unknown_metric", template, option, metrics=", ".join(METRICS), example=example
    )


def _is_profit(text: str) -> bool:
    return _plain(text).lower() == "profit"


def parse_objective(text: str, option: str) -> tuple[str, bool]:
    """The metric of `--maximize` or `--minimize`, and whether it is to be highest. Profit is minus cost."""
    maximize = option.endswith("maximize")
    if _plain(text).lower() in ("eer", "equal_error_rate"):  # no threshold changes it, but this goal finds it
        return "larger_error_rate", maximize
    return ("cost", not maximize) if _is_profit(text) else (parse_metric(text, option).key, maximize)


def parse_requirement(text: str, option: str = "--require") -> Requirement:
    parts = _REQUIREMENT.fullmatch(_plain(text))
    if parts is None:
        template = N_('{text} is not a requirement; write it in quotes, with >= or <=, as in "recall>=0.9".')
        raise refusal(text, "bad_requirement", template, option)
    at_least = parts["sign"] in (">=", "≥")
    if _is_profit(parts["metric"]):
        return Requirement("cost", not at_least, 0.0 - parse_limit(METRICS["cost"], parts["value"], option))
    metric = parse_metric(parts["metric"], option)
    return Requirement(metric.key, at_least, parse_limit(metric, parts["value"], option))


def requirement_text(requirement: Requirement) -> str:
    """Write a requirement as `parse_requirement` reads it."""
    return f"{requirement.metric}{'>=' if requirement.at_least else '<='}{exact_text(requirement.value)}"


def parse_limit(metric: Metric, text: str, option: str | None = None) -> float:
    """Read the value that a requirement asks of `metric`, and refuse one that it cannot have."""
    number = parse_number(text)
    least, greatest = metric.limits
    is_share = greatest < 2
    has_right_unit = is_share or "%" not in _plain(text)
    if number is not None and math.isfinite(number) and least <= number <= greatest and has_right_unit:
        return number
    example = metric.key + (">=" if metric.higher_is_better else "<=") + ("0.9" if is_share else "500")
    template = N_("{text} is not a value that {metric} can have; write one as in {example}.")
    raise refusal(text.strip(), "bad_limit", template, option, metric=metric.key, example=example)


def parse_cost(text: object) -> float | str:
    """Read one cost, which is a finite number or else the name of a column."""
    number = parse_number(text)
    if not str(text).strip() or (number is not None and not abs(number) < 1e100):
        raise _bad_costs(text)
    return str(text).strip() if number is None else number


def parse_costs(text: str) -> dict[Cell, float | str]:
    costs: dict[Cell, float | str] = {}
    for item in re.split(r"[,，;](?=[^,，;=]*=)", text.strip().rstrip(",")):
        name, equals, value = item.partition("=")
        cell = next((cell for cell in CELLS if cell == name.strip().lower()), None)
        if cell is None or not equals or cell in costs:
            raise _bad_costs(text)
        costs[cell] = parse_cost(value)
    return costs


def costs_text(costs: Mapping[Cell, float | str]) -> str:
    """Write costs as `parse_costs` reads them."""
    texts = {cell: cost if isinstance(cost, str) else exact_text(cost) for cell, cost in costs.items()}
    return ",".join(f"{cell}={text}" for cell, text in texts.items())


def _bad_costs(text: object) -> InputError:
    template = N_(
        "{text} is not a cost; give each of tp, fp, fn and tn at most one number or column,"
        " as in fp=1,fn=10 or fp=5,fn=0.45*amount."
    )
    return refusal(text, "bad_costs", template)


def parse_typed_limit(metric: Metric, text: str) -> float:
    """Parse a limit typed in the window. It is shown back as a percentage, so 90 for a share is 90%."""
    number = parse_number(text)
    is_bare_percentage = metric.kind == "share" and "%" not in _plain(text) and number and 1 < number <= 100
    return parse_limit(metric, f"{text}%" if is_bare_percentage else text)
