"""The figures that segments and files are compared by, and their tables."""

from collections.abc import Sequence

from evalgui.analysis.number_text import share_text
from evalgui.analysis.quantities import AREAS, QUANTITIES, SEPARATION, meaning_of, short_name_of
from evalgui.analysis.segments.judged_subset import JudgedSubset
from evalgui.analysis.segments.results import Group, SegmentResults
from evalgui.analysis.subsets.smallness import is_few
from evalgui.messages import N_, _, field
from evalgui.views.grid import Entry, Grid, count_entry, interval_entry, value_entry

SMALL = N_("small")


def size_note(group: JudgedSubset) -> str:
    """Say in two words what a group is short of, if anything."""
    if not group.rows:
        return _("no rows")
    if isinstance(group, Group) and not is_few(max(group.standing.cases)):
        positives, negatives = group.standing.cases
        if is_few(positives):
            return _("few positives") if positives else _("no positives")
        if is_few(negatives):
            return _("few negatives") if negatives else _("no negatives")
    return _(SMALL) if group.is_small else ""


def shown_keys(results: SegmentResults, has_threshold: bool = True) -> list[str]:
    """The quantities that are shown for each segment."""
    target, keys = results.outcome.target, ["prevalence"]
    if target.has_scores:
        keys += [*AREAS, "fixed_average_precision"]
    if has_threshold:
        keys += ["precision", "fixed_precision", "recall"]
        keys += ["specificity"] if target.amounts is None else ["amount_recall", "specificity"]
        if any(group.rows and 0 in group.standing.cases for group in results.groups):
            keys += ["fp", "fn"]  # with one class, the errors say more than the few rates that are defined
        keys += ["flagged", "flagged_share"]
        if target.amounts is not None:
            keys.append("amount_flagged_share")
        if target.costs:
            keys.append("cost")
        if results.outcome.parameters.volume:
            keys.append("flagged_per_day")
        keys += [one.metric for one in results.requirements if not QUANTITIES[one.metric].grows_with_rows]
    if has_threshold and field() == "credit":
        keys += ["approval_rate", "false_omission_rate"]
    keys += [*(SEPARATION if target.has_scores and field() != "medicine" else ()), "psi", "psi_floor"]
    return [key for key in dict.fromkeys(keys) if results.fixed or not key.startswith("fixed_")]


def left_out_name(groups: Sequence[JudgedSubset]) -> str:
    return _("No label") if groups and groups[0].lacks_only_labels else _("Left out")


def minor_keys(keys: Sequence[str]) -> list[str]:
    """The figures that a narrow table can do without, the least needed first."""
    minor = ["psi_floor", "gini", "flagged", "amount_flagged_share", "ks", "psi"]
    if field() == "credit":
        minor = ["average_precision", "specificity", "flagged_share", "precision", *minor]
    else:
        minor += [*(["specificity"] if "fpr" in keys else []), "average_precision"]
    return [key for key in minor if key in keys]


def figure_name(key: str, fixed: float | None) -> str:
    """The short name, with the fixed prevalence in it where the figure has one."""
    return short_name_of(key, share=share_text(fixed or 0))


def figure_meaning(key: str, fixed: float | None) -> str:
    return meaning_of(key, share=share_text(fixed or 0))


def segment_table(
    title: str, groups: Sequence[JudgedSubset], keys: Sequence[str], fixed: float | None
) -> Grid:
    """A row for each group. A figure is followed by its interval, if any group has one."""
    columns = [
        (title, [Entry(group.title) for group in groups]),
        (_("Rows"), [count_entry(group.rows) for group in groups]),
    ]
    if any(group.left_out for group in groups):
        columns.append((left_out_name(groups), [count_entry(group.left_out) for group in groups]))
    if any(notes := [size_note(group) for group in groups]):
        columns.append((_("Note"), [Entry(note) for note in notes]))
    for key in keys:
        estimates, shown = [group.estimate(key) for group in groups], key
        if any(one.is_profit for one in estimates):
            estimates, shown = [one.as_profit for one in estimates], "profit"
        columns.append((figure_name(shown, fixed), [value_entry(one) for one in estimates]))
        if any(one.limits for one in estimates):
            columns.append((_("Interval"), [interval_entry(one) for one in estimates]))
    return Grid.of_columns(columns)
