"""The AUC's standard error and its test against chance, for the window and the reports."""

import math
from collections.abc import Iterator

from evalgui.analysis.analysis import Analysis
from evalgui.analysis.comparison.fitted import is_fitted_here
from evalgui.analysis.estimate import area_estimate, validated_estimates
from evalgui.analysis.number_text import PENDING, decimal_text, doubt_mark
from evalgui.analysis.quantities import name_of
from evalgui.analysis.uncertainty.intervals import auc_intervals, chance_test
from evalgui.core.uncertainty.auc_interval import ChanceTest
from evalgui.messages import _
from evalgui.views.difference_table import p_text
from evalgui.views.grid import NO_NUMBER, Entry, Grid, interval_entry, value_entry
from evalgui.views.wording import TARGET_NAMES


def _names() -> tuple[str, str]:
    return _("Standard error of the AUC"), _("p of the AUC against 0.5")


def chance_entries(test: ChanceTest, confidence: float) -> tuple[Entry, Entry]:
    """The standard error and the p-value, which is marked where it is in doubt."""
    note, is_doubtful = str(test.reason or test.caveat or ""), test.caveat is not None
    p = Entry(p_text(test.p, confidence) + doubt_mark(is_doubtful), test.p, note, is_doubtful)
    return Entry(decimal_text(test.standard_error), test.standard_error, str(test.reason or "")), p


def with_chance_rows(grid: Grid, test: ChanceTest | None, confidence: float) -> Grid:
    """Add the test under the AUC, which is the first row of the window's table."""
    entries = chance_entries(test, confidence) if test else (Entry(PENDING, math.nan),) * 2
    method = Entry(str(test.reason) if test and test.reason else _("DeLong"))
    blanks = [NO_NUMBER] * (len(grid.headers) - 3)
    rows = ([Entry(name), method, entry, *blanks] for name, entry in zip(_names(), entries, strict=True))
    return Grid(grid.headers, [grid.rows[0], *rows, *grid.rows[1:]])


def chance_parts(analysis: Analysis) -> Iterator[Grid]:
    """Give a table of each target's AUC with its named interval and its test, if any has an AUC."""
    confidence, rows = analysis.choices.uncertainty.confidence, []
    for name, target in analysis.targets.items():
        auc = area_estimate(target, "roc_auc").with_interval_from(auc_intervals(target.subject, confidence))
        if not auc.reason:
            method = Entry(str(auc.interval.method or "") if auc.interval else "")
            test = chance_entries(
                chance_test(target.subject, confidence, is_fitted_here(analysis, name)), confidence
            )
            rows.append(
                [Entry(analysis.title_of(name)), value_entry(auc), interval_entry(auc), *test, method]
            )
            for validated in validated_estimates(target):
                title = _("{name}: {text}").format(name=analysis.title_of(name), text=validated.name)
                rows.append([Entry(title), value_entry(validated), *[NO_NUMBER] * 3, Entry("")])
    if rows:
        first = _(TARGET_NAMES[analysis.predictions.task]), name_of("roc_auc"), _("Interval")
        yield Grid([*first, _("Standard error"), _("p against 0.5"), _("Interval method")], rows)
