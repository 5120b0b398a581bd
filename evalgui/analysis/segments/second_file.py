"""The chosen threshold, frozen, on a second file."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from evalgui.analysis.analysis import Analysis, analyse
from evalgui.analysis.choices import Choices, Decision, Rule
from evalgui.analysis.options.option import with_value
from evalgui.analysis.options.table import OPTIONS
from evalgui.analysis.outcome import Outcome
from evalgui.analysis.recorded import coarse_message
from evalgui.analysis.segments.results import Group
from evalgui.analysis.segments.segment_cells import count_segments
from evalgui.analysis.segments.standing import standing_of
from evalgui.analysis.subsets.applied import AppliedOutcome
from evalgui.analysis.subsets.shift import Baseline
from evalgui.messages import N_, InputError, Message, listed, quoted
from evalgui.predictions.predictions import Roles
from evalgui.progress import Progress, in_stages, stage, unwatched
from evalgui.tables.opening import open_table
from evalgui.tables.table import SheetQuestion, Table
from evalgui.tables.tally_table import as_tally
from evalgui.tables.values import class_key


@dataclass(frozen=True, eq=False)
class SecondFile:
    first: Analysis  # of all rows
    second: Analysis  # with every threshold of the first set by hand
    names: dict[str, str]  # for each target of the first that the second has too, its name there
    remarks: tuple[Message, ...]

    @property
    def titles(self) -> tuple[str, str]:
        first, second = self.first.basis.table.name, self.second.basis.table.name
        source = self.first.choices.second_file
        return first, str(source.path) if source and first == second else second

    def outcomes(self, name: str) -> tuple[Outcome, Outcome]:
        if name not in self.names:
            raise InputError(
                "trial_lacks_target",
                "{file} has nothing for {names}; choose a file with the same columns.",
                option="--try-on",
                file=quoted(self.second.basis.table.name),
                names=listed([name]),
            )
        chosen = self.first.nearest_outcome(name)
        return chosen, AppliedOutcome(self.second.targets[self.names[name]], chosen)

    def groups(self, name: str, progress: Progress = unwatched) -> list[Group]:
        """Judge a target on the first file and on the second. The shift in scores is from the first."""
        # A second file that is written anew is read anew, and then has another subject.
        subject = self.outcomes(name)[1].target.subject
        return self.first.memo(("second_file", name, subject), lambda: self._count(name, progress))

    def _count(self, name: str, progress: Progress) -> list[Group]:
        outcomes, choices = self.outcomes(name), self.first.choices
        baseline, found = Baseline(outcomes[0].target.subject.ranking), []
        for title, (outcome, part) in zip(self.titles, in_stages(outcomes, progress), strict=True):
            target = outcome.target
            standing = standing_of(target, baseline, None, choices.uncertainty, stage(part, 0, 0.7))
            codes = np.broadcast_to(np.uint8(0), target.subject.predictions.size)
            (counted,) = count_segments(target, outcome.threshold, codes, 1, stage(part, 0.7, 1))
            found.append(Group(title, standing, counted, choices.parameters, None))
        return found


def second_file_of(analysis: Analysis, progress: Progress = unwatched) -> SecondFile:
    first, source, kept = analysis.whole, analysis.choices.second_file, analysis.basis.read_cache
    assert source is not None
    version = source, _last_change(source.path)
    earlier = Analysis(*kept.second_files[version]) if version in kept.second_files else None
    try:
        table = earlier.basis.table if earlier else as_tally(open_table(source, stage(progress, 0, 0.1)))
        choices, lacking = _choices_for(first.choices, table)
        if earlier:
            choices = replace(choices, roles=earlier.choices.roles)
        second = analyse(choices, earlier, stage(progress, 0.1, 1))
        kept.second_files = {version: (second.choices, second.basis)}
    except InputError as error:
        option = "--try-on, --per-file" if isinstance(error, SheetQuestion) else "--try-on"
        raise InputError(
            error.code, "In the second file: {problem}", option=option, problem=error.message
        ) from error
    spellings = {class_key(name): name for name in second.targets}
    names = {name: spellings[class_key(name)] for name in first.targets if class_key(name) in spellings}
    frozen = {own: Decision(Rule(first.nearest_outcome(name).threshold)) for name, own in names.items()}
    problems = [finding.message for finding in second.predictions.findings if finding.rows is not None]
    problems += filter(None, (coarse_message(second.targets[own]) for own in names.values()))
    remarks = [Message("trial_notice", "In the second file: {problem}", problem=one) for one in problems]
    if lacking:
        template = N_(
            "The second file does not have {names}, so it is evaluated with the other columns only."
        )
        remarks.append(Message("trial_lacks_columns", template, names=listed(lacking)))
    second = second.with_thresholds(replace(second.choices, decisions=frozen))
    return SecondFile(first, second, names, tuple(remarks))


def _last_change(path: Path) -> int | None:
    """When the file was last written. A file that is replaced, such as this week's, is then read again."""
    try:
        return path.stat().st_mtime_ns
    except OSError:
        return None


def _choices_for(first: Choices, table: Table) -> tuple[Choices, list[str]]:
    """The choices that read another file as the first was read, and the columns that this file lacks."""
    present, lacking = {class_key(name) for name in table.names}, []

    def own(name: str | None) -> str | None:
        if name is None or class_key(name) in present:
            return name
        lacking.append(name)
        return None

    has_costs = all(own(cost) for cost in first.costs.values() if isinstance(cost, str))
    choices = Choices(table, is_resolved=True)
    for option in OPTIONS.values():
        if option.field and option.on_second_file != "no":
            value = option.value(first)
            if option.on_second_file == "if it has the column" and table.has_rows:
                value = own(value)
            if value != option.value(choices):
                choices = with_value(choices, option.field, value)
    roles = choices.roles if table.has_rows else Roles()
    # A model that came from a joined file is left out, unless the second file has its column.
    if first.roles.joined and any(class_key(name) in present for name in roles.scores):
        roles = replace(roles, scores=tuple(filter(own, roles.scores)))
    if roles.scores and not roles.confidence_of_predicted:
        roles = replace(roles, predicted=None)
    if all(class_key(name) in present for name in roles.labels):
        roles = replace(roles, truth=None)
    return replace(choices, roles=roles, costs=first.costs if has_costs else {}), lacking
