"""Rows with no label as people read them: what is decided about them, and the workload that follows."""

import math
from collections.abc import Iterator

from evalgui.analysis.number_text import count_text, share_text, value_text, whole_amount_text
from evalgui.analysis.outcome import BandName
from evalgui.analysis.quantities import name_of
from evalgui.analysis.subsets.unlabelled import UnlabelledOutcome
from evalgui.messages import _
from evalgui.views.grid import Entry, Grid, count_entry, number_entry, unlabelled_money_entry
from evalgui.views.wording import BAND_NAMES


def _words(outcome: UnlabelledOutcome, count: float) -> dict[str, str]:
    words = {"count": count_text(count), "total": count_text(outcome.total)}
    return words | {"share": share_text(outcome.share(count)), "daily": count_text(outcome.per_day(count))}


def flagged_text(outcome: UnlabelledOutcome) -> str:
    if math.isnan(outcome.flagged):
        return _("No decision, because no threshold meets the goal")
    return _("{count} of {total} flagged ({share})").format(**_words(outcome, outcome.flagged))


def workload_text(outcome: UnlabelledOutcome) -> str:
    """The money passed, the flags a day, the review band and the shift, as far as each is known."""
    return " · ".join(_workload(outcome))


def _workload(outcome: UnlabelledOutcome) -> Iterator[str]:
    if outcome.money and not math.isnan(passed := outcome.money["pass"]):
        yield _("Σ {amount} passed").format(amount=whole_amount_text(passed))
    if outcome.volume and not math.isnan(outcome.flagged):
        yield _("{daily} flags a day").format(**_words(outcome, outcome.flagged))
    if outcome.in_review is not None and not math.isnan(outcome.in_review):
        template = _("{daily} reviews a day") if outcome.volume else _("{count} to review ({share})")
        yield template.format(**_words(outcome, outcome.in_review))
    if not math.isnan((shift := outcome.shift).psi):
        text = f"{name_of('psi')} {value_text('psi', shift.psi)}"
        yield text if shift.psi > shift.floor else _("{shift}, within chance").format(shift=text)


def unlabelled_table(outcome: UnlabelledOutcome) -> Grid:
    """One line for each decision."""
    counts: dict[BandName, float] = {"flag": outcome.flagged}
    if outcome.in_review is not None and not math.isnan(outcome.in_review):
        counts["review"] = outcome.in_review
    counts["pass"] = outcome.total - sum(counts.values())
    headers = [_("Rows with no label"), _("Total"), name_of("band_share")]
    if outcome.volume:
        headers.append(_("A day"))
    rows = []
    for band, count in counts.items():
        row = [
            Entry(_(BAND_NAMES[band])),
            count_entry(count),
            number_entry("band_share", outcome.share(count)),
        ]
        rows.append([*row, count_entry(outcome.per_day(count))][: len(headers)])
        if outcome.money and outcome.outcome.main.is_reached:
            rows[-1].append(unlabelled_money_entry(outcome.money[band]))
    return Grid([*headers, _("Amount")][: len(rows[0])], rows)


def shift_sentence(outcome: UnlabelledOutcome) -> str:
    return _(
        "The shift (PSI) from the labelled rows to those with no label is {value}; chance alone gives up to"
        " {floor}."
    ).format(value=value_text("psi", outcome.shift.psi), floor=value_text("psi", outcome.shift.floor))
