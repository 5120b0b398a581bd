"""Tests of differences as columns of a table, and p-values as text."""

import math
from collections.abc import Iterable, Mapping

from evalgui.analysis.comparison.fitted import is_nested
from evalgui.analysis.estimate import Estimate
from evalgui.analysis.number_text import UNDEFINED, usual_places
from evalgui.analysis.quantities import short_name_of
from evalgui.core.comparison.differences import Difference
from evalgui.core.uncertainty.interval import Interval
from evalgui.messages import Message, _
from evalgui.views.grid import Entry, Grid, limit_entries, limit_headers, value_entry

_FEWEST_P_PLACES = 3


def p_text(p: float, confidence: float) -> str:
    if math.isnan(p):
        return UNDEFINED
    places = max(usual_places(), _FEWEST_P_PLACES)
    smallest = 1 / 10**places
    return f"< {smallest:.{places}f}" if p < smallest else p_digits(p, confidence, places)


def p_digits(p: float, confidence: float, places: int) -> str:
    """Add places where so few would hide on which side of the limit it lies."""
    limit = round(1 - confidence, 12)
    while places < 10 and (round(p, places) < limit) != (p < limit):
        places += 1
    return f"{p:.{places}f}"


def p_clause(p: float, confidence: float) -> str:
    """Write "p = 0.0312" or "p < 0.0001"."""
    text = p_text(p, confidence)
    return f"p {text}" if text.startswith("<") else f"p = {text}"


def difference_estimate(key: str, test: Difference, caveat: Message | None = None) -> Estimate:
    limits = Interval(reason=test.reason)
    if math.isfinite(test.low):
        limits = Interval(test.low, test.high, caveat=test.doubt or caveat)
    return Estimate(key, test.value, test.reason if math.isnan(test.value) else None, interval=limits)


def _entry(text: str, value: float, test: Difference) -> Entry:
    return Entry(text, value, str(test.reason or "") if math.isnan(value) else "")


def _better(pair: tuple[str, str], test: Difference, confidence: float) -> Entry:
    """Name the better of the two, going by the adjusted p-value."""
    if math.isnan(test.p):
        return Entry(UNDEFINED, None, str(test.reason))
    if test.p_holm >= 1 - confidence:
        return Entry(_("too close to tell"))
    if is_nested(test):
        return Entry(_("the others add to it"), None, str(test.reason))
    if test.doubt:
        return Entry(_("perhaps {name}").format(name=pair[test.value < 0]), None, str(test.doubt))
    return Entry(pair[test.value < 0])


def _statistic_name(tests: Iterable[Difference]) -> str:
    return "z" if all(test.freedom is None for test in tests) else "t"


def with_tests(
    grid: Grid,
    tests: Mapping[tuple[str, str], Difference],
    key: str,
    confidence: float,
    has_statistic: bool = True,
    caveat: Message | None = None,
) -> Grid:
    """Add to each row of `grid` one pair's difference in the figure `key`, and its test.

    A `caveat` puts all the intervals in doubt.
    """
    rows = []
    for row, (pair, test) in zip(grid.rows, tests.items(), strict=True):
        difference = difference_estimate(key, test, caveat)
        row = [*row, value_entry(difference), *limit_entries(difference)]
        if has_statistic:
            row.append(_entry(UNDEFINED if math.isnan(test.z) else f"{test.z:.2f}", test.z, test))
        row += (_entry(p_text(p, confidence), p, test) for p in (test.p, test.p_holm))
        rows.append([*row, _better(pair, test, confidence)])
    headers = [*grid.headers, _("{figure}, A − B").format(figure=short_name_of(key))]
    headers += [*limit_headers(confidence), *([_statistic_name(tests.values())] if has_statistic else [])]
    return Grid([*headers, "p", _("p (Holm)"), _("Better")], rows)
