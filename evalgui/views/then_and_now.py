"""The approved thresholds against today's data, as a notice, sentences and a table."""

import math
from collections.abc import Iterator, Mapping, Sequence

from evalgui.analysis.analysis import Analysis
from evalgui.analysis.approval import Approval, Approved
from evalgui.analysis.estimate import Estimate
from evalgui.analysis.number_text import UNDEFINED, percent_text, score_text
from evalgui.analysis.outcome import Outcome
from evalgui.analysis.projects.changes import Column, changes, columns_of, has_independent_rows
from evalgui.analysis.projects.refresh import Move, ThenAndNow, is_kept, keeping, rows_of, with_thresholds
from evalgui.analysis.subsets.partition import shown_name
from evalgui.messages import N_, Message, _, listed, paragraph, quoted
from evalgui.tables.values import class_key
from evalgui.views.difference_table import p_clause
from evalgui.views.grid import Entry, Grid, count_entry
from evalgui.views.notice import Notice
from evalgui.views.threshold_tables import column_entry, column_name
from evalgui.views.wording import origin_text

_LINES = (N_("Then"), N_("Now, if kept"), N_("Now, if moved"))


def _threshold_text(analysis: Analysis, name: str, threshold: float | None) -> str:
    return _("out of reach") if threshold is None else score_text(threshold, analysis.targets[name].ranking)


def _threshold_entry(analysis: Analysis, name: str, threshold: float | None) -> Entry:
    is_number = (
        threshold is not None and math.isfinite(threshold) and not analysis.targets[name].ranking.terms
    )
    return Entry(_threshold_text(analysis, name, threshold), threshold if is_number else None)


def moved_notice(analysis: Analysis, moves: Sequence[Move], is_brief: bool = False) -> Notice:
    """The brief form fits the window's one line, and leaves the numbers to the page that has them."""

    def words(move: Move) -> dict[str, str]:
        then, now = (_threshold_text(analysis, move.name, one) for one in (move.then, move.now))
        return {"then": then, "now": now}

    def brief(move: Move) -> str:
        name = quoted(analysis.title_of(move.name))
        name = _("{name} (review)").format(name=name) if move.is_review else name
        name = name if move.segment is None else f"{name} ({move.segment})"
        name = name if move.rival is None else f"{name} ({analysis.title_of(move.rival)})"
        return "{name} {then} → {now}".format(name=name, **words(move))

    first = moves[0]
    if len(moves) == 1 and not first.is_review and first.segment is None and first.rival is None:
        template = N_("The threshold of {model} has moved: it was {then}, and is now {now}.")
        message = Message(
            "threshold_moved", template, model=quoted(analysis.title_of(first.name)), **words(first)
        )
    elif is_brief and len(moves) > 1 and not any(move.rival for move in moves):
        template = N_("{count:,} thresholds have moved; see Groups → Then and now.")
        message = Message("threshold_moved", template, count=len(moves))
    else:
        template = N_("Thresholds have moved from the approved ones: {moves}.")
        message = Message("threshold_moved", template, moves=listed(map(brief, moves), str))
    if all(move.then is None for move in moves):
        return Notice(message)
    return Notice(message, Message("keep_threshold", "Keep the approved threshold"), keeping)


def unused_approval(analysis: Analysis) -> Iterator[Message]:
    """Say so where another model, or another reading of the scores, has no approved threshold."""
    approval, names = analysis.choices.approval, with_thresholds(analysis.chosen)
    if not (approval and approval.file):
        return
    if approval.lost_class_rules and not names and analysis.choices.min_confidence is None:
        template = N_(
            "The project's thresholds and minimum confidence were for other scores, so none is used."
        )
        yield Message("threshold_not_saved", template)
    names = [name for name in names if name not in approval.targets]
    if found := [name for name in names if analysis.choices.decision_for(name).rule.threshold is None]:
        template = N_("The project has no threshold for {names} as read now, so one was found afresh.")
        yield Message("threshold_not_saved", template, names=listed(found))


def lost_targets(analysis: Analysis) -> list[Notice]:
    """Name what was approved, and is not in the new data. A rule that is shared would not miss it."""
    approval = analysis.choices.approval
    names = approval.targets if approval and approval.is_of_earlier_data else {}
    lost = [name for name in names if name not in analysis.chosen.targets]
    template = N_("The project approved a threshold for {names}, which is not in these results.")
    return [Notice(Message("approved_missing", template, names=listed(lost)))] if lost else []


def _rows_text(approval: Approval) -> str:
    parts = [approval.file]
    if approval.set_name is not None:
        parts.append(_("set {name}").format(name=quoted(shown_name(approval.set_name))))
    parts += approval.where
    if approval.prevalence is not None:
        parts.append(_("rescaled to {share} positives").format(share=percent_text(approval.prevalence)))
    return _(", ").join(parts)


def rows_compared(analysis: Analysis) -> str:
    """Say which rows the figures are of, which need not be the rows in view."""
    assert analysis.choices.approval is not None
    then, now = _rows_text(analysis.choices.approval), _rows_text(rows_of(analysis))
    is_changed_in_place = then == now and analysis.choices.approval.is_of_earlier_data
    if is_changed_in_place:
        sentences = [_("Then: {rows}, as approved. Now: the data as it is today.").format(rows=then)]
    else:
        sentences = [_("Then: {then}. Now: {now}.").format(then=then, now=now)]
    if analysis.chosen is not analysis:
        sentences.append(_("These are the rows that thresholds are chosen on, not the rows in view."))
    return paragraph(sentences)


def origin_in_project(analysis: Analysis, outcome: Outcome) -> str:
    """How the main threshold came about. One that is kept on new data was not set by hand."""
    if (approval := analysis.choices.approval) and is_kept(analysis, outcome.target.name):
        return _("Kept as it was approved on {file}.").format(
            file=approval.file or analysis.choices.rule_chosen_on
        )
    return origin_text(outcome.main)


def _header(analysis: Analysis, column: Column) -> str:
    figure = column_name(column.key, analysis.choices)
    if column.other_set is None:
        return figure
    return _("{figure} in {set}").format(figure=figure, set=quoted(shown_name(column.other_set)))


def chance_text(analysis: Analysis, compared: Mapping[str, ThenAndNow]) -> str:
    """Say which shares of rows have changed by more than chance, at the approved threshold."""
    approval, confidence = analysis.choices.approval, analysis.choices.uncertainty.confidence
    if not (approval and approval.is_of_earlier_data):
        return ""
    if not has_independent_rows(analysis):
        return _("With weights, clusters or a stated prevalence, the changes are not tested against chance.")
    tests, found = changes(analysis, compared), []
    for (name, column), test in tests.items():
        if test.is_significant(confidence):
            figure = _header(analysis, column)
            figure = f"{analysis.title_of(name)}: {figure}" if len(compared) > 1 else figure
            template = _("{figure} is up ({p})") if test.value > 0 else _("{figure} is down ({p})")
            found.append(template.format(figure=figure, p=p_clause(test.p_holm, confidence)))
    if found:
        return _("Beyond chance, if kept: {changes}.").format(changes=listed(found, str))
    return _("If kept, no share of rows has changed by more than chance could explain.") if tests else ""


def comparison_table(
    analysis: Analysis, compared: Mapping[str, ThenAndNow], has_segments_apart: bool = False
) -> Grid:
    """A line for then, one for the approved threshold now, and one for where the goal puts it."""
    lines = [
        (name, title, one)
        for name, three in compared.items()
        for title, one in zip(_LINES, three, strict=True)
        if one is not None
    ]
    columns = columns_of(analysis, compared)
    segments = {class_key(each.segment): each.segment for *_line, one in lines for each in one.segments}
    apart = segments if has_segments_apart else {}
    has_review = any(one.review is not None for _name, _title, one in lines)

    def entries(name: str, one: Approved) -> list[Entry]:
        row = [_threshold_entry(analysis, name, one.threshold)]
        if apart:
            by_key = {class_key(each.segment): each.threshold for each in one.segments}
            row += [_threshold_entry(analysis, name, by_key.get(key, one.threshold)) for key in apart]
        elif one.segments:
            own = (
                f"{each.segment} {_threshold_text(analysis, name, each.threshold)}" for each in one.segments
            )
            row = [Entry(_("{own}; otherwise {common}").format(own=listed(own, str), common=row[0].text))]
        if has_review:
            row.append(
                Entry(UNDEFINED) if one.review is None else _threshold_entry(analysis, name, one.review)
            )
        for column in (Column("rows"), *columns):
            if (value := column.figures(one).get(key := column.key)) is None:
                row.append(Entry(UNDEFINED))
            else:
                row.append(
                    count_entry(value)
                    if key == "rows"
                    else column_entry(Estimate(key, value), analysis.choices)
                )
        return row

    headers = ["", _("Common threshold") if apart else _("Threshold")]
    headers += [_("Threshold for {name}").format(name=quoted(shown_name(name))) for name in apart.values()]
    headers += [*([_("Review threshold")] if has_review else []), _("Rows")]
    rows = [[Entry(_(title)), *entries(name, one)] for name, title, one in lines]
    grid = Grid([*headers, *(_header(analysis, column) for column in columns)], rows)
    return (
        grid.with_names("", (analysis.title_of(name) for name, _title, _one in lines))
        if len(analysis.targets) > 1
        else grid
    )


def upright(table: Grid) -> Grid:
    """The comparison with a row for each figure, for a narrow window. Every threshold comes first."""
    start = table.headers.count("")  # after the line's title, and any name before it
    lines = {(tuple(one.text for one in row[: start - 1]), row[start - 1].text): row for row in table.rows}
    names = dict.fromkeys(name for name, _title in lines)
    titles = [title for title in map(_, _LINES) if any((name, title) in lines for name in names)]

    def entries(name: tuple[str, ...], at: int) -> list[Entry]:
        return [lines[name, title][at] if (name, title) in lines else Entry(UNDEFINED) for title in titles]

    figures = list(enumerate(table.headers))[start:]
    rows = [
        [*map(Entry, name), Entry(figure), *entries(name, at)] for at, figure in figures for name in names
    ]
    return Grid([*table.headers[:start], *titles], rows)
