"""The counts on the way from the file to the 2×2 table, as STARD asks for them. They always add up."""

from dataclasses import dataclass
from typing import NamedTuple

from evalgui.analysis.analysis import Analysis
from evalgui.analysis.comparison.paper_groups import PaperGroup, class_sizes, observed_counts, set_groups
from evalgui.analysis.number_text import count_text
from evalgui.messages import _, quoted
from evalgui.predictions.conditions import conditions_text
from evalgui.progress import Progress, unwatched
from evalgui.views.grid import Entry, Grid, count_entry
from evalgui.views.plot import FlowFigure


@dataclass(frozen=True)
class Count:
    name: str
    count: float

    def __str__(self) -> str:
        return _("{name} (n = {count})").format(name=self.name, count=count_text(self.count))


class Flow(NamedTuple):
    title: str
    steps: list[tuple[Count, list[Count]]]  # each with those that leave before the next
    results: list[Count]  # with a positive and with a negative result
    cells: list[Count]  # two under each of those

    def figure(self) -> FlowFigure:
        steps = [(str(kept), "\n".join(map(str, gone))) for kept, gone in self.steps]
        return FlowFigure(
            self.title, steps, [[*map(str, level)] for level in (self.results, self.cells) if level]
        )

    def grid(self) -> Grid:
        counts = [one for kept, gone in self.steps for one in (kept, *gone)] + self.results + self.cells
        return Grid([self.title, "n"], [[Entry(one.name), count_entry(one.count)] for one in counts])


def flows(analysis: Analysis, progress: Progress = unwatched) -> list[Flow]:
    """Give the flow of the model in view, in each set."""
    name = analysis.outcome.target.name
    return [_flow(one, name) for one in set_groups(analysis, progress) if name in one.analysis.targets]


def _flow(group: PaperGroup, name: str) -> Flow:
    analysis = group.analysis
    file, rows, own = analysis.file_in_view.predictions, analysis.predictions, analysis.predictions.of(name)
    steps: list[tuple[Count, list[Count]]] = [(Count(_("Records in the file"), file.rows_in_file), [])]

    def narrow(kept: Count, rest: str, known: tuple[Count, ...] = ()) -> None:
        """Add a step. What goes, and has no known reason, is counted as the `rest`."""
        before, gone = steps[-1]
        others = Count(rest, before.count - kept.count - sum(one.count for one in known))
        gone += (one for one in (*known, others) if one.count)
        steps.append((kept, []))

    if file.filtered.removed:
        rest = _("Not meeting {filter}").format(filter=conditions_text(file.filtered.conditions))
        narrow(Count(_("Eligible"), file.rows_in_file - file.filtered.removed), rest)
    if rows is not file and analysis.choices.sets.column and analysis.file_in_view is analysis.first_file:
        narrow(Count(group.name, rows.rows_used + rows.rows_left_out), _("In other sets"))
    reasons = tuple(Count(_("Excluded: {why}").format(why=one.why), len(one.rows)) for one in rows.left_out)
    lacking = _("Excluded: no usable {name}").format(name=quoted(analysis.title_of(name)))
    if not rows.has_own_rows:  # a tally knows only how many it lost
        lacking = _("Excluded: {why}").format(why=_("missing or unusable data"))
    narrow(Count(_("Analysed"), own.rows_used), lacking, reasons)
    counts, (positives, negatives) = observed_counts(analysis, name), class_sizes(own)
    title = _("Flow of the counts for {name}").format(name=analysis.title_of(name))
    if analysis.choices.has_sets:
        title = _("{title} ({caption})").format(title=title, caption=group.name)
    total = float(counts.total) if counts else positives + negatives
    if total != own.rows_used:
        steps.append((Count(_("With their counts or weights"), total), []))
    if counts is None:
        return Flow(title, steps, [Count(_("Positives"), positives), Count(_("Negatives"), negatives)], [])
    results = [
        Count(_("Predicted positive"), counts.flagged),
        Count(_("Predicted negative"), counts.unflagged),
    ]
    names = _("True positives"), _("False positives"), _("False negatives"), _("True negatives")
    return Flow(title, steps, results, [*map(Count, names, (counts.tp, counts.fp, counts.fn, counts.tn))])
