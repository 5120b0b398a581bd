"""Notices about costs and amounts."""

from collections.abc import Iterator
from functools import partial

from evalgui.analysis.analysis import Analysis
from evalgui.analysis.choices import Choices
from evalgui.analysis.options.option import with_value
from evalgui.messages import N_, Message, quoted
from evalgui.tables.multiples import columns_of
from evalgui.tables.tally_table import TallyTable
from evalgui.views.notice import Notice

_FREE_ERRORS = {  # by the only kind of error that has a cost
    "fn": N_(
        "False alarms cost nothing, so any number of them is accepted; give them a cost or add a requirement."
    ),
    "fp": N_("Misses cost nothing, so almost nothing is flagged; give them a cost or add a requirement."),
}


def money_notices(analysis: Analysis) -> Iterator[Notice]:
    choices = analysis.choices
    goal, priced = choices.rule().goal, {cell for cell, cost in choices.costs.items() if cost}
    only_cost = goal and (goal.metric, goal.maximize, goal.requirements) == ("cost", False, ())
    if only_cost and priced in ({"fn"}, {"fp"}):
        yield Notice(Message("free_errors", _FREE_ERRORS[priced.pop()]))
    yield from _used_twice(analysis)
    yield from _odd_amounts(analysis)


def unused_review_cost(choices: Choices) -> Iterator[Notice]:
    decisions = choices.for_all, *choices.decisions.values()
    if choices.review_cost is not None and not any(one.review for one in decisions):
        template = N_(
            "There is no review band, so the cost of a review is not used. If every flagged row is "
            "reviewed, add it to the costs of true and false positives."
        )
        yield Notice(Message("review_cost_unused", template))


def _used_twice(analysis: Analysis) -> Iterator[Notice]:
    choices, table = analysis.choices, analysis.predictions.table
    roles = table.description if isinstance(table, TallyTable) else choices.roles
    money = {choices.amount, *columns_of(choices.costs.values(), table.names)} - {None}
    template = N_(
        "{column} weighs the rows and is also their cost or amount, so it is multiplied by itself. "
        "Money needs no weight."
    )
    for role, column in (("weight", roles.weight), ("count", roles.count)):
        if column in money:
            message = Message("weight_is_money", template, column=quoted(column))
            repair = partial(with_value, field=f"roles.{role}", value=None)
            name = Message("remove_weight", "Do not weigh by it")
            yield Notice(message, name, repair) if table.has_rows else Notice(message)


def _odd_amounts(analysis: Analysis) -> Iterator[Notice]:
    if analysis.choices.amount is None:
        return
    for target in analysis.file_in_view.targets.values():
        rows, cache = target.subject.predictions, analysis.file_in_view.read_cache
        parts = [cache.amounts(rows, analysis.choices.amount)]
        if rows.unlabelled:
            parts.append(cache.unlabelled_amounts(rows.unlabelled, analysis.choices.amount))
        name = quoted(analysis.choices.amount)
        if blanks := sum(one.blanks for one in parts):
            template = N_("{column} is blank in {count:,} of the rows; they count as holding no money.")
            yield Notice(Message("blank_amounts", template, column=name, count=blanks))
        if any(one.has_negatives for one in parts):
            template = N_(
                "{column} has negative amounts. They are subtracted, so a share of the money can be under "
                "0% or over 100%."
            )
            yield Notice(Message("negative_amounts", template, column=name))
