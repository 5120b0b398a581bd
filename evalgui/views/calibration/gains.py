"""Cumulative gains and lift. They need only the order of the scores."""

from collections.abc import Callable
from typing import Literal

import numpy as np

from evalgui.analysis.number_text import decimal_text, is_in_words, rate_text, share_text, threshold_text
from evalgui.analysis.outcome import Outcome
from evalgui.analysis.quantities import short_name_of
from evalgui.analysis.target import Target
from evalgui.core.calibration.benefit import gain_of, lift_line, top_thresholds
from evalgui.core.counts import Counts
from evalgui.core.curves import Curve
from evalgui.core.metrics import METRICS
from evalgui.core.ranking import Ranking
from evalgui.messages import N_, Message, _
from evalgui.views.curve_plots import money_series, point_markers
from evalgui.views.grid import Entry, Grid, number_entry
from evalgui.views.plot import Axis, Marker, Plot, Series
from evalgui.views.wording import sign

GainsKind = Literal["gain", "lift"]
GAINS_NAMES: dict[GainsKind, str] = {"gain": N_("Cumulative gains"), "lift": N_("Lift")}


def why_no_gains(target: Target) -> Message | None:
    if not target.has_scores:
        return target.why_undefined("roc_auc")
    return METRICS["recall"].why_undefined(target.ranking.counts(0.0))


def _axes(kind: GainsKind, highest_lift: float = 1.0) -> tuple[Axis, Axis]:
    caught, lift = Axis(_("Share caught"), is_rate=True), Axis(_("Lift"), (0, 1.05 * highest_lift))
    return Axis(_("Share flagged"), is_rate=True), caught if kind == "gain" else lift


def no_gains_plot(kind: GainsKind, reason: object) -> Plot:
    return Plot(*_axes(kind), note=str(reason))


def gains_plot(ranking: Ranking, gains: Curve, kind: GainsKind) -> Plot:
    across = np.array([0.0, 1.0])
    chance = Series(across, across if kind == "gain" else np.ones(2), "guide", "dashed", _("chance"))
    if kind == "lift":
        shares, lifts = lift_line(gains)
        return Plot(*_axes(kind, float(lifts.max())), (chance, Series(shares, lifts, name=_("model"))))
    money = money_series(ranking, "flagged_share")
    best = Series(np.array([0, ranking.prevalence, 1]), np.array([0.0, 1, 1]), "guide", "thin", _("perfect"))
    return Plot(*_axes(kind), (chance, best, *money, Series(gains.x, gains.y, name=_("model"))))


def pickable(gains: Curve, kind: GainsKind) -> Curve:
    """The points that a click can choose. Flagging nothing has no lift."""
    if kind == "gain":
        return gains
    flags = gains.x > 0
    return Curve(gains.thresholds[flags], gains.x[flags], gains.y[flags] / gains.x[flags])


def gains_markers(outcome: Outcome, kind: GainsKind) -> list[Marker]:
    def place(counts: Counts) -> tuple[float, float]:
        gain = gain_of(counts)
        return gain.flagged_share, getattr(gain, kind)

    return point_markers(outcome, place)


def _words(counts: Counts, write_share: Callable[[float], str]) -> dict[str, str]:
    share, gain, lift = gain_of(counts)
    return {"share": write_share(share), "gain": write_share(gain), "lift": decimal_text(lift, 2)}


def gain_text(counts: Counts) -> str:
    if not counts.flagged:
        return _("Nothing is flagged, so there is no lift.")
    return _("Flagging {share} of the cases catches {gain} of the positives, a lift of {lift}.").format(
        **_words(counts, share_text)
    )


def gain_point_text(target: Target, threshold: float) -> str:
    template = _("score {sign} {threshold}\nflags {share}\ncatches {gain}\nlift {lift}")
    words = _words(target.ranking.counts(threshold), rate_text)
    return template.format(sign=sign(target), threshold=threshold_text(threshold, target.ranking), **words)


def gains_table(ranking: Ranking) -> Grid:
    rows, money = [], ["amount_recall"] if ranking.amounts else []
    for threshold in top_thresholds(ranking):
        share, gain, lift = gain_of(ranking.counts(threshold))
        number = None if is_in_words(threshold, ranking) else threshold
        row = [number_entry("flagged_share", share), Entry(threshold_text(threshold, ranking), number)]
        row += number_entry("recall", gain), number_entry("lift", lift)
        rows.append(row + [number_entry(key, METRICS[key](ranking.counts(threshold))) for key in money])
    headers = [short_name_of("flagged_share"), _("Threshold"), _("Share caught"), short_name_of("lift")]
    return Grid([*headers, *map(short_name_of, money)], rows)
