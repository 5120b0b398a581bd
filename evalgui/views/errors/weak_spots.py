"""Weak spots in sentences, and what was searched for them."""

from dataclasses import dataclass, replace

from evalgui.analysis.analysis import Analysis
from evalgui.analysis.number_text import amount_text, share_text
from evalgui.analysis.spots.spot_question import SpotQuestion, model_of
from evalgui.analysis.spots.weak_spots import Measure, SpotSearch, WeakSpot, weak_spots, worst_first
from evalgui.core.spots.screening import most_paired
from evalgui.core.spots.search import RISK
from evalgui.messages import N_, _, listed, paragraph, quoted
from evalgui.predictions.conditions import BLANK, Condition
from evalgui.predictions.features.coding import Reason
from evalgui.progress import Progress, in_stages
from evalgui.views.filters import Conditions, chip_text, chips_of
from evalgui.views.sides import sides_of

_EFFECTS = {
    "fn": N_(
        "{rate} of {kind} are missed ({errors:,} of {rows:,}), against {elsewhere} elsewhere. That is "
        "{share} of all misses."
    ),
    "fp": N_(
        "{rate} of {kind} are false alarms ({errors:,} of {rows:,}), against {elsewhere} elsewhere. That "
        "is {share} of all false alarms."
    ),
}
_AGAINST_RIVAL = {
    "fn": N_("{rate} of {kind} are missed by {model} ({errors:,} of {rows:,}), and {other} by {rival}."),
    "fp": N_(
        "{rate} of {kind} are false alarms with {model} ({errors:,} of {rows:,}), and {other} with {rival}."
    ),
}
_LEFT_OUT: dict[Reason, str] = {
    "restates": N_("Left out, as they closely follow the label, the score or the prediction: {columns}."),
    "id": N_("Left out as IDs: {columns}."),
    "one_value": N_("Left out, as they have one value: {columns}."),
    "unreadable": N_("Left out, as some cells cannot be read as numbers or dates: {columns}."),
    "too_many": N_("Left out, to save memory: {columns}."),
}


@dataclass(frozen=True)
class SpotLine:
    spot: WeakSpot
    place: str
    effect: str
    remarks: str  # its money, and what other sets say
    also: tuple["SpotLine", ...] = ()  # other classes' spots in the same place, which `remarks` tell of

    @property
    def sentence(self) -> str:
        return paragraph([_("{name}: {text}").format(name=self.place, text=self.effect), self.remarks])


@dataclass(frozen=True)
class SpotsView:
    groups: list[tuple[str, list[SpotLine]]]  # each under its heading; the first has the weak spots proper
    searched: str

    @property
    def lines(self) -> list[SpotLine]:
        return [one for _heading, lines in self.groups for line in lines for one in (line, *line.also)]


def _chip_text(chip: Conditions) -> str:
    if chip == (Condition(chip[0].column, "=", (BLANK,)),):
        return _("{column} is blank").format(column=chip[0].column)
    if chip[0].comparison in ("=", "~") and len(chip[0].values) > 1:
        values = (quoted(one) if chip[0].is_on_words else one or _("(missing)") for one in chip[0].values)
        template = _("{column} contains {words}") if chip[0].is_on_words else "{column} = {words}"
        return template.format(column=chip[0].column, words=_(" or ").join(values))
    return chip_text(chip)


def place_text(where: Conditions) -> str:
    return _(" and ").join(map(_chip_text, chips_of(where)))


def _rate_text(rate: float) -> str:
    return f"{rate:.0%}" if 0.095 <= rate < 0.995 or rate in (0, 1) else share_text(rate)


def _check_text(name: str, check: Measure | None) -> str:
    if check is None:
        return _("{set} has no rows to check it on.").format(set=quoted(name))
    template = _("Not confirmed in {set}: {rate} against {other} ({errors:,} of {rows:,}).")
    if check.p <= RISK:
        template = _("Confirmed in {set}: {rate} against {other} ({errors:,} of {rows:,}).")
    rates = (_rate_text(one.rate) for one in (check.counts.inside, check.rival or check.counts.elsewhere))
    return template.format(
        set=quoted(name), rate=next(rates), other=next(rates), errors=check.errors, rows=check.rows
    )


def _kind_text(analysis: Analysis, question: SpotQuestion) -> str:
    """Name the positives, or for false alarms the negatives."""
    side = sides_of(analysis.targets[question.target].subject, analysis.choices)[question.error == "fp"]
    if analysis.predictions.task != "binary":
        template = _("the {name} rows") if side.is_positive else _("the rows that are not {name}")
        return template.format(name=quoted(question.target))
    if side.name:
        return _("the {name} rows").format(name=quoted(side.name))
    return _("the positives") if side.is_positive else _("the negatives")


def line_of(analysis: Analysis, spot: WeakSpot) -> SpotLine:
    question, found = spot.question, spot.found
    effect = _((_AGAINST_RIVAL if found.rival else _EFFECTS)[question.error]).format(
        rate=_rate_text(found.counts.inside.rate),
        elsewhere=_rate_text(found.counts.elsewhere.rate),
        share=_rate_text(found.counts.share_of_errors),
        kind=_kind_text(analysis, question),
        errors=found.errors,
        rows=found.rows,
        model=quoted(analysis.title_of(model_of(analysis, question.target))),
        rival=question.rival and quoted(analysis.title_of(question.rival)),
        other=found.rival and _rate_text(found.rival.rate),
    )
    remarks = [_check_text(name, check) for name, check in spot.checks.items()]
    if found.money and not found.rival:
        money = _("These errors come to {total} in {column}, where {expected} would be expected.").format(
            total=amount_text(round(found.money.inside.errors, 2)),
            column=quoted(analysis.choices.amount),
            expected=amount_text(float(f"{found.money.inside.errors - found.money.excess:.3g}")),
        )
        remarks.insert(0, money)
    return SpotLine(spot, place_text(spot.where), effect, paragraph(remarks))


def _one_for_each_place(lines: list[SpotLine]) -> list[SpotLine]:
    """One class's misses are another's false alarms, so what is found in one place is told together."""
    found: dict[str, SpotLine] = {}
    for line in lines:
        if (first := found.setdefault(line.place, line)) is not line:
            remarks = paragraph([first.remarks, line.effect, line.remarks])
            found[line.place] = replace(first, remarks=remarks, also=(*first.also, line))
    return list(found.values())


def _searched_text(analysis: Analysis, searches: list[SpotSearch]) -> str:
    columns = list(dict.fromkeys(name for one in searches for name in one.columns))
    left_out = {name: why for one in searches for name, why in one.left_out.items() if name not in columns}
    misses, alarms = (sum(one.errors.get(error, 0) for one in searches) for error in ("fn", "fp"))
    first = _("No column is left to search.")
    if columns:
        first = _(
            "Searched {columns}, alone, in pairs and in threes (misses: {misses:,}; false alarms: "
            "{alarms:,}). The chance of any false finding is at most 5%."
        ).format(columns=listed(columns), misses=misses, alarms=alarms)
    sentences = [first]
    if any(one.features > most_paired(analysis.predictions.size) for one in searches):
        sentences.append(_("Pairs were tried among the columns and words that look worst alone."))
    if others := searches[0].other_sets:
        template = _("Searched in {set}, and checked in {others}.")
        sentences.append(template.format(set=quoted(analysis.sets.in_view), others=listed(others)))
    if analysis.rows_in_view.roles.weight or analysis.rows_in_view.correction is not None:
        sentences.append(_("The percentages are weighted, and the counts are not."))
    for reason, template in _LEFT_OUT.items():
        if names := [name for name, why in left_out.items() if why == reason]:
            sentences.append(_(template).format(columns=listed(names)))
    return paragraph(sentences)


def spots_view(analysis: Analysis, name: str | None, progress: Progress) -> SpotsView:
    """With no `name`, all classes at their top scores, or all labels at their thresholds."""
    by_top_class = name is None and analysis.predictions.task == "multiclass"
    names = list(analysis.targets) if name is None else [name]
    searches = [weak_spots(analysis, one, by_top_class, step) for one, step in in_stages(names, progress)]
    if not any(one.errors for one in searches):
        return SpotsView([(_("No threshold meets the goal, so there are no errors to search."), [])], "")
    spots = worst_first([spot for one in searches for spot in one.spots])
    confirmed = [spot for spot in spots if spot.is_confirmed]
    own = [spot for spot in confirmed if not spot.question.rival]
    groups = [(_("Weak spots, the worst first") if own else _("No weak spot was found."), own)]
    if not own and any(not spot.question.rival for spot in spots):
        groups = [(_("No weak spot was confirmed."), own)]
    for rival in dict.fromkeys(one for search in searches for one in search.rivals):
        worse = [spot for spot in confirmed if spot.question.rival == rival]
        heading = (
            _("Where {model} is worse than {rival}")
            if worse
            else _("No group was found where {model} falls especially behind {rival}.")
        )
        titles = (quoted(analysis.title_of(one)) for one in (model_of(analysis, names[0]), rival))
        groups.append((heading.format(model=next(titles), rival=next(titles)), worse))
    if doubtful := [spot for spot in spots if not spot.is_confirmed]:
        groups.append((_("Found, but not confirmed in another set"), doubtful))
    lines = [(heading, [line_of(analysis, spot) for spot in members]) for heading, members in groups]
    if by_top_class:
        lines = [(heading, _one_for_each_place(own)) for heading, own in lines]
    return SpotsView(lines, _searched_text(analysis, searches))
