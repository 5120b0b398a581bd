"""How a report closes: the methods, and what it takes to get the same numbers again."""

import math
from collections.abc import Iterator, Sequence

from evalgui import __version__
from evalgui.analysis.analysis import Analysis
from evalgui.analysis.choices import Choices
from evalgui.analysis.command import command_line
from evalgui.analysis.file_hashes import hashes_as_read
from evalgui.analysis.number_text import comparison_parts, exact_text, score_text
from evalgui.analysis.options.corrections_table import export_reminder
from evalgui.analysis.options.table import OPTIONS
from evalgui.analysis.outcome import OperatingPoint, Outcome
from evalgui.analysis.overview import Overview
from evalgui.analysis.subsets.partition import shown_name
from evalgui.core.counts import CELLS
from evalgui.messages import _, listed, paragraph, quoted
from evalgui.predictions.conditions import conditions_text
from evalgui.progress import Progress
from evalgui.report.chapters.sets import CHOSEN_ON_ONE_SET
from evalgui.report.parts import Section, SmallPrint
from evalgui.tables.fingerprint import fingerprint_as_read
from evalgui.tables.table import FileSource
from evalgui.views import wording
from evalgui.views.grid import Entry, Grid, count_entry
from evalgui.views.uncertainty.methods import general_methods, interval_methods, paper_methods

Fact = tuple[str, Entry]
_LONGEST_COMMAND = 1000  # letters; it names each score column


def methods(analysis: Analysis, sections: Sequence[Section], keys: set[str]) -> list[str]:
    """A paper's own paragraph comes first. Another has only what the further sections add to it."""
    is_paper = bool(keys & {"paper-text", "paper-table"})
    said = paragraph(paper_methods(analysis)) if is_paper else ""
    has_more_figures = not is_paper or bool(keys & {"results", "metrics", "curves", "uncertainty"})
    sentences = [
        *(general_methods(analysis, is_paper) if has_more_figures else ()),
        *(text for one in sections for text in one.method_texts),
    ]
    if has_more_figures and analysis.predictions.has_labels:  # intervals stand in many sections
        sentences += interval_methods(analysis)
    if is_paper:  # its own words for this name the set
        sentences = [text for text in sentences if text != _(CHOSEN_ON_ONE_SET)]
    further = paragraph(text for text in dict.fromkeys(sentences) if text not in said)
    return [*filter(None, [said, further])]


def record(analysis: Analysis, progress: Progress) -> Grid:
    return Grid([], [[Entry(name), entry] for name, entry in _facts(analysis, progress)])


def short_record(analysis: Analysis, progress: Progress, has_command: bool) -> SmallPrint:
    """The record as one paragraph, for a single page. Of many rules it has the first."""
    texts: dict[str, list[str]] = {}
    for name, entry in _facts(analysis, progress, has_command):
        texts.setdefault(name, []).append(entry.text)
    lines = (_("{name}: {text}").format(name=name, text=listed(own, str)) for name, own in texts.items())
    return SmallPrint(" · ".join(lines))


def _facts(analysis: Analysis, progress: Progress, has_command: bool = True) -> list[Fact]:
    whole = analysis.whole
    facts = [*_files(whole, progress), *_rows(analysis), *_rules(analysis.chosen), *_settings(whole)]
    if has_command and (command := command_line(analysis)) and len(command) <= _LONGEST_COMMAND:
        facts.append((_("Command"), Entry(command)))
        if reminder := export_reminder(analysis.choices.corrections):
            facts.append((_("Note"), Entry(reminder)))
    return facts


def _files(analysis: Analysis, progress: Progress) -> Iterator[Fact]:
    table = analysis.first_file.table
    yield _("File"), Entry(table.name)
    if table.sheet:
        yield _("Sheet"), Entry(table.sheet)
    if table.remarks:
        yield _("How it was read"), Entry(paragraph(table.remarks))
    changed, no_file = _("Unknown: the file has changed since it was read."), _("None: the data has no file.")
    yield "SHA-256", Entry(fingerprint_as_read(table, progress) or (changed if table.path else no_file))
    hashes = hashes_as_read(analysis, progress) if analysis.choices.sources[1:] else {}
    for source in analysis.choices.sources[1:]:
        if isinstance(source, FileSource):
            yield _("Other file"), Entry(source.path.name)
            if source.sheet:
                yield _("Sheet"), Entry(source.sheet)
            yield "SHA-256", Entry(hashes.get(source.path) or changed)


def _rows(analysis: Analysis) -> Iterator[Fact]:
    predictions = analysis.whole.predictions
    yield _("Columns"), Entry(str(wording.columns_used(predictions)))
    if predictions.task == "binary":
        yield _("Positive class"), Entry(_(", ").join(predictions.roles.positives))
    if predictions.roles.groups_classes:
        yield _("Negative class"), Entry(_(", ").join(predictions.negative_classes))
    if predictions.filtered.conditions:
        yield _("Filter"), Entry(conditions_text(predictions.filtered.conditions))
        yield _("Rows filtered out"), count_entry(predictions.filtered.removed)
    if analysis.choices.has_sets:
        if column := analysis.choices.sets.column:
            yield _("Sets"), Entry(column)
        yield _("Chosen on"), Entry(shown_name(analysis.sets.chosen))
        yield _("Judged on"), Entry(shown_name(analysis.sets.in_view))
    if predictions.has_labels:
        yield _("Rows used"), count_entry(predictions.rows_used)
    for name, own in predictions.by_model.items() if predictions.has_own_rows else ():
        yield (
            _("Rows used for {name}").format(name=quoted(analysis.title_of(name))),
            count_entry(own.rows_used),
        )
    unlabelled, left_out = predictions.rows_unused
    if unlabelled:
        yield _("Rows with no label"), count_entry(unlabelled)
    yield _("Rows left out"), count_entry(left_out)
    if analysis.basis.focus:
        yield _("Selected segment"), Entry(str(analysis.choices.segment))


def _rules(analysis: Analysis) -> Iterator[Fact]:
    classes, least = analysis.basis.classes, analysis.choices.min_confidence
    if classes:
        yield _("Exact rule"), Entry(str(Overview(analysis).rule))
        if least is not None and classes.has_confidence:
            yield _("Minimum confidence"), Entry(exact_text(least))
    for name in analysis.decided if analysis.predictions.scores or not classes else ():
        outcome = analysis.nearest_outcome(name)
        yield _("Exact rule"), Entry(_exact_rule(outcome, outcome.main, analysis.choices))
        if outcome.review and outcome.main.is_reached:
            yield _("Exact rule for review"), Entry(_exact_rule(outcome, outcome.review, analysis.choices))


def _exact_rule(outcome: Outcome, point: OperatingPoint, choices: Choices) -> str:
    """The rule with every digit. The report's sentences show only as many as give the same counts."""
    target = outcome.target
    if not point.is_reached:
        return f"{target.name}: {wording.shortfall_text(point, outcome)}"
    if outcome.segment_rule:
        return f"{target.name}: {wording.all_thresholds_text(outcome, is_exact=True)}"
    if not target.has_scores or math.isnan(point.threshold):
        return f"{target.name}: {wording.rule_text(target, point.threshold, choices)}"
    return " ".join(
        [target.name, *comparison_parts(score_text(point.threshold, target.ranking), target.ranking)]
    )


def _settings(analysis: Analysis) -> Iterator[Fact]:
    choices = analysis.choices
    for cell in (cell for cell in CELLS if cell in choices.costs):
        cost = choices.costs[cell]
        entry = Entry(quoted(cost)) if isinstance(cost, str) else Entry(exact_text(cost), cost)
        yield _("Cost: {kind}").format(kind=_(wording.CELL_NAMES[cell])), entry
    for option in OPTIONS.values():
        if line := option.in_record:
            value = option.value(choices)
            if value is None or value == ():
                value = line.if_unset
            if value is not None:
                number = value if type(value) in (int, float) else None
                yield _(line.title), Entry(line.text(value), number)
    yield _("Version"), Entry(f"evalgui {__version__}")
