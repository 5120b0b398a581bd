"""All that the window and a report show of the sets side by side, for one target or for all classes."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from evalgui.analysis.analysis import Analysis
from evalgui.analysis.assessment import Assessment, why_no_probabilities
from evalgui.analysis.lazy import lazy
from evalgui.analysis.segments.judged_sets import JudgedSet, judged_sets, set_tests
from evalgui.analysis.sets.second_file import lacks_target
from evalgui.analysis.subsets.partition import shown_name
from evalgui.analysis.uncertainty.tuning import curve_goal
from evalgui.messages import Message, _, quoted
from evalgui.progress import Progress, in_stages, stage, unwatched
from evalgui.views.grid import Grid
from evalgui.views.plot import Figure
from evalgui.views.segments.auc_differences import pair_sentences, pairs_table
from evalgui.views.sets.set_findings import set_findings, unlabelled_checks
from evalgui.views.sets.set_plots import calibration_plot, curves_plot, decisions_plot
from evalgui.views.sets.set_table import SetColumn, classes_column, side_by_side, target_column
from evalgui.views.wording import goal_text


@dataclass(frozen=True, eq=False)
class SetsView:
    columns: Sequence[SetColumn]
    notes: Sequence[Message]
    findings: Sequence[Message] = ()
    figures: Sequence[Figure] = ()
    pairs: Grid | None = None  # the tests of the AUC between each two sets
    differences: Sequence[Message] = ()  # those against the set that is chosen on, as sentences

    @lazy
    def grid(self) -> Grid:
        return side_by_side(self.columns)


def sets_view(analysis: Analysis, name: str | None, progress: Progress = unwatched) -> SetsView:
    """Give one target's view, or with no name that of all classes."""
    sets = judged_sets(analysis, stage(progress, 0, 0.4))
    rule = Message(
        "frozen_thresholds",
        "Thresholds are chosen on {set} only, and kept for the other sets. PSI is measured against it.",
        set=quoted(shown_name(sets[0].name)),
    )
    notes = [rule, *(analysis.sets.second_file().remarks if analysis.choices.second_file else ())]
    if name is None:
        return SetsView(
            [classes_column(one) for one, _part in in_stages(sets, stage(progress, 0.4, 1))], notes
        )
    if name not in sets[-1].analysis.targets and len(sets) == 2 and sets[-1].is_second_file:
        raise lacks_target(sets[-1].analysis.basis, name)
    sets = [one for one in sets if name in one.analysis.targets]
    assessments, columns = {}, []
    for one, part in in_stages(sets, stage(progress, 0.4, 1)):
        one.group(name, stage(part, 0, 0.6))
        if assessment := assessment_of(one, name):
            assessments[one.name] = assessment.compute("count", stage(part, 0.6, 1))
        columns.append(target_column(one, name, assessment))
    figures = []
    if sets[0].analysis.targets[name].has_scores:
        figures.append(Figure(_("ROC of each set"), curves_plot(sets, name, "roc")))
        figures.append(Figure(_("Precision–recall of each set"), curves_plot(sets, name, "pr")))
    if assessments:
        figures.append(Figure(_("Calibration of each set"), calibration_plot(sets, assessments)))
        figures.append(Figure(_("Decision curve of each set"), decisions_plot(sets, assessments)))
    tests, confidence = set_tests(sets, name), analysis.choices.uncertainty.confidence
    of_chosen = {pair: test for pair, test in tests.items() if pair[0].name == sets[0].name}
    differences = [*unlabelled_checks(sets, name), *pair_sentences(of_chosen, confidence)]
    findings = list(set_findings(sets, name))
    notes += _limits_of_intervals(sets, name)
    return SetsView(columns, notes, findings, figures, pairs_table(tests, confidence), differences)


def _limits_of_intervals(sets: Sequence[JudgedSet], name: str) -> Iterator[Message]:
    chosen = sets[0].analysis
    if goal := curve_goal(chosen, name):
        yield Message(
            "sets_fixed_threshold",
            "{goal}: in {set}, the interval here takes the threshold as fixed, and is too narrow for this "
            "claim.",
            set=quoted(shown_name(sets[0].name)),
            goal=goal_text(goal),
        )
    if len(sets) > 1 and (cluster := chosen.choices.roles.cluster):
        yield Message(
            "sets_taken_as_independent",
            "The tests take the sets as independent. If two sets share values of {column}, the intervals and "
            "p-values of their differences are only approximate.",
            column=quoted(cluster),
        )


def assessment_of(one: JudgedSet, name: str) -> Assessment | None:
    """The calibration of a target in one set. It is kept, since it does not move with the threshold."""
    analysis, target = one.analysis, one.analysis.targets[name]
    if why_no_probabilities(analysis, target):
        return None
    key = "assessment", name, analysis.choices.uncertainty.confidence
    # Not in the target's own memo, where the two would keep each other, and all the scores, in memory.
    return analysis.basis.memo(key, lambda: Assessment(analysis, target))
