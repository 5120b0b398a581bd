"""The KS plot: each class's flagged share against the threshold, and the widest gap between the two."""

import math

import numpy as np

from evalgui.analysis.choices import Choices
from evalgui.analysis.number_text import area_text, share_text
from evalgui.analysis.target import Target
from evalgui.core.coarse import area_bounds
from evalgui.core.score_axis import ScoreAxis
from evalgui.messages import _, paragraph
from evalgui.views.plot import Axis, Plot, Series
from evalgui.views.score_plots import score_axis
from evalgui.views.sides import sides_of
from evalgui.views.wording import comparison_text

_PLACES = 600


def ks_plot(target: Target, axis: ScoreAxis, choices: Choices) -> Plot:
    axes = score_axis(axis), Axis(_("Flagged, of each class"), is_rate=True)
    if reason := target.why_undefined("ks"):
        return Plot(*axes, note=str(reason))
    ranking, widest = target.ranking, target.areas.ks_threshold
    thresholds = np.unique(
        [*axis.score(np.linspace(0, 1, _PLACES)), *([] if math.isnan(widest) else [widest])]
    )
    places, counts = axis.position(thresholds), ranking.counts(thresholds)
    positive, negative = sides_of(target.subject, choices)
    series = [
        Series(places, counts.rate("fp"), "negative", name=negative.title, thresholds=thresholds),
        Series(places, counts.rate("tp"), "positive", name=positive.title, thresholds=thresholds),
    ]
    if not math.isnan(widest):
        counts, name = ranking.counts(widest), f"{_('KS')} {area_text(target.areas.ks)}"
        ends = np.array([counts.rate("fp"), counts.rate("tp")])
        series.append(Series(np.full(2, axis.position(widest)), ends, "ink", "dashed", name))
    return Plot(*axes, series)


def ks_text(target: Target) -> str:
    if reason := target.why_undefined("ks"):
        return str(reason)
    areas = target.areas
    sentences = [
        _("KS is {ks}, and Gini is {gini}.").format(ks=area_text(areas.ks), gini=area_text(areas.gini))
    ]
    if not math.isnan(areas.ks_threshold):
        counts = target.ranking.counts(areas.ks_threshold)
        template = _(
            "The gap is widest at score {rule}, which flags {positives} of the positives and {negatives} of "
            "the negatives."
        )
        shares = {"positives": share_text(counts.rate("tp")), "negatives": share_text(counts.rate("fp"))}
        sentences.append(template.format(rule=comparison_text(target, areas.ks_threshold), **shares))
    if bounds := area_bounds(target.ranking).get("ks"):
        sentences.append(
            _("This tally groups close scores, so KS may be up to {most}.").format(most=area_text(bounds[1]))
        )
    return paragraph(sentences)
