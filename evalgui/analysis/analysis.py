"""Choices applied to data. The slow part is shared between analyses that differ only in thresholds."""

from dataclasses import replace
from functools import partial

from evalgui.analysis.basis import Basis
from evalgui.analysis.choices import Choices
from evalgui.analysis.file_basis import FileBasis
from evalgui.analysis.lazy import Memo, lazy
from evalgui.analysis.outcome import Outcome
from evalgui.analysis.sets.set_bases import SetBases
from evalgui.analysis.slow_part import slow_part
from evalgui.analysis.subsets.applied import AppliedOutcome
from evalgui.analysis.subsets.day_shares import unlabelled_day_shares
from evalgui.analysis.subsets.own_thresholds import outcome_for
from evalgui.analysis.subsets.unlabelled import UnlabelledOutcome
from evalgui.analysis.target import GOAL_NEEDS_LABELS, Target
from evalgui.core.arrays import Floats, in_parallel
from evalgui.messages import InputError
from evalgui.predictions.corrections.row_identity import positions_among
from evalgui.predictions.predictions import Predictions
from evalgui.predictions.verification import Verification
from evalgui.progress import Progress, stage, unwatched


class Analysis:
    def __init__(self, choices: Choices, basis: Basis, outcomes: dict[str, Outcome] | None = None) -> None:
        self.choices, self.basis = choices, basis
        self.predictions, self.targets = basis.predictions, basis.targets
        self._outcomes = {} if outcomes is None else outcomes
        self.memo = Memo()  # of results that depend on the thresholds

    def covers(self, choices: Choices) -> bool:
        """Whether `choices` differ from these in thresholds and pins alone, which take no time."""
        return slow_part(choices) == self._slow_part

    @lazy
    def _slow_part(self) -> object:
        return slow_part(self.choices)

    def with_thresholds(self, choices: Choices) -> "Analysis":
        return Analysis(choices, self.basis, dict(self._outcomes))

    @property
    def whole(self) -> "Analysis":
        """The analysis of all rows of the set in view, whichever segment they are in."""
        return self._unfocused or self

    @lazy
    def _unfocused(self) -> "Analysis | None":
        focus = self.basis.focus
        return Analysis(replace(self.choices, segment=None), focus.whole) if focus else None

    @property
    def chosen(self) -> "Analysis":
        """The analysis of the rows on which the thresholds are chosen."""
        return self._of_chosen_set or self.whole

    @lazy
    def _of_chosen_set(self) -> "Analysis | None":
        chosen = self.basis.place and self.basis.place.chosen
        return Analysis(self.choices.with_sets(shown=None), chosen) if chosen else None

    def chosen_for(self, name: str) -> "Analysis":
        """As `chosen`, but a class that only a second file has takes its threshold from the rows in view."""
        return self.chosen if name in self.chosen.targets else self

    @property
    def is_held_out(self) -> bool:
        """Whether the rows in view had no part in choosing the thresholds."""
        return self.chosen is not self.whole

    @property
    def first_file(self) -> Basis:
        """All rows of the file that was opened, whichever set or segment is in view."""
        basis = self.basis
        return basis.place.first_file if basis.place else basis.focus.whole if basis.focus else basis

    @property
    def file_in_view(self) -> Basis:
        """The basis of all rows of the file in view, which may be the second file."""
        return self.whole.basis if self.basis.place and self.basis.place.is_second_file else self.first_file

    @property
    def sets(self) -> SetBases:
        return SetBases(FileBasis(self.choices, self.first_file))

    def of_whole_file(self) -> "Analysis":
        """Apply the chosen thresholds to all rows of the file in view, as an export does."""
        place, chosen = self.basis.place, self.chosen.basis
        if place is None or place.is_second_file:
            return self.whole
        basis = replace(place.first_file.with_thresholds_of(chosen), place=replace(place, chosen=chosen))
        # A set with no labels is in view for the sake of its decisions.
        decides_all = self.choices.decide_unlabelled or not self.whole.predictions.has_labels
        return Analysis(replace(self.whole.choices, decide_unlabelled=decides_all), basis)

    @property
    def target(self) -> Target | None:
        """The target in view, or None in the overview of all classes."""
        return None if self.choices.target is None else self.targets[self.choices.target]

    def title_of(self, name: str) -> str:
        return self.choices.title_of(name)

    @property
    def rows_in_view(self) -> Predictions:
        """The rows of the target in view, or in the overview those of all targets."""
        return self.target.subject.predictions if self.target else self.predictions

    @lazy
    def outcome(self) -> Outcome:
        """The nearest outcome of the target in view."""
        assert self.choices.target is not None, "the overview has no single outcome"
        return self.nearest_outcome(self.choices.target)

    def outcome_of(self, name: str) -> Outcome | None:
        """What a target's rule comes to, or None where no threshold meets its goal."""
        outcome = self.nearest_outcome(name)
        return outcome if outcome.main.is_reached else None

    def nearest_outcome(self, name: str) -> Outcome:
        """As `outcome_of`, but for a goal out of reach it gives the threshold that comes nearest.

        It is for saying how near one gets, and for the controls that need a place to start from.
        """
        decision, known = self.choices.decision_for(name), self._outcomes.get(name)
        if known is None or known.decision is not decision:
            if (chosen := self.chosen_for(name)) is not self:
                known = AppliedOutcome(self.targets[name], chosen.nearest_outcome(name))
            else:
                known = outcome_for(
                    self.targets[name], decision, self.choices.parameters, self.choices.threshold_by
                )
            self._outcomes[name] = known
        return known

    def unlabelled_outcome(self, name: str) -> UnlabelledOutcome | None:
        """What a target's rule comes to on the rows with no label, if there are any."""
        if (rows := self.predictions.of(name).unlabelled) is None:
            return None
        reference = self.chosen_for(name).targets[name]
        volume, amounts = self._unlabelled_volume(name), self.unlabelled_amounts(name)
        return UnlabelledOutcome(rows, reference, self.nearest_outcome(name), volume, amounts)

    def unlabelled_amounts(self, name: str) -> Floats | None:
        """The money of each row with no label, if there are such rows and an amount column."""
        rows, column, file = self.predictions.of(name).unlabelled, self.choices.amount, self.file_in_view
        in_file = file.predictions.of(name).unlabelled
        if rows is None or in_file is None or column is None:
            return None

        def pick() -> Floats:
            values = file.read_cache.unlabelled_amounts(in_file, column).values
            return values if rows is in_file else values[positions_among(in_file, rows.all_rows)]

        return self.targets[name].memo(("unlabelled_amounts", column), pick)

    def _unlabelled_volume(self, name: str) -> float | None:
        """How many cases of a day the rows with no label stand for.

        It is all of them, unless the score decides which rows have a label, so that these are no fair sample.
        A segment has its own part of that.
        """
        focus, volume = self.basis.focus, self.choices.volume
        rows = self.whole.predictions.of(name).unlabelled
        if volume is None or rows is None:
            return volume
        if (found := self.verification(name)) and found.matters:
            volume *= found.unlabelled_share
        if focus is None:
            return volume
        shares = self.targets[name].memo("day_shares", partial(unlabelled_day_shares, focus.partition, rows))
        return volume * float(shares[focus.segment])

    def verification(self, name: str) -> Verification | None:
        """How having a label goes with the score, in the whole set that a target is judged on."""
        whole = self.whole
        return whole.basis.read_cache.verification(whole.predictions.of(name))

    @property
    def decided(self) -> list[str]:
        """The targets that are judged at a threshold: a class of many, only once it is given a rule."""
        if self.predictions.task != "multiclass":
            return list(self.targets)
        rules = {name: self.choices.decision_for(name) for name in self.targets if self.predictions.scores}
        return [name for name, d in rules.items() if d.rule.threshold is not None or d.rule.goal or d.review]

    def check_goals(self) -> None:
        """Refuse a threshold that cannot apply, which would pass unnoticed where nobody is watching."""
        self.choices.check_settings()
        decisions = (self.choices.for_all, *self.choices.decisions.values())
        if not self.predictions.scores and any(d.rule.threshold is not None or d.review for d in decisions):
            raise InputError(
                "no_scores",
                "A threshold needs scores, and there are only predicted classes.",
                option="--score",
            )
        if not self.predictions.scores and self.choices.bands:
            raise InputError(
                "no_scores", "Bands need scores, and there are only predicted classes.", option="--score"
            )
        own = map(self.choices.decision_for, self.targets)
        rules = (rule for decision in own for rule in (decision.rule, decision.review) if rule)
        if not self.chosen.predictions.has_labels and any(rule.needs_labels for rule in rules):
            raise InputError(GOAL_NEEDS_LABELS.code, GOAL_NEEDS_LABELS.template, option="--threshold")

    def compute(self, progress: Progress = unwatched) -> "Analysis":
        """Do the slow work for every target now, on all cores, rather than when it is first read."""
        targets = list(self.targets.values())
        if self.basis.classes:
            self.basis.classes.compute(stage(progress, 0, 0.4))
            progress = stage(progress, 0.4, 1)
        for target in targets:
            self.verification(target.name)
        decided = {*self.decided, self.choices.target}

        def compute_one(index: int) -> None:
            target, share = targets[index], index / len(targets)
            progress(share)
            if target.has_scores:
                _ = target.areas, target.axis_ranking
                for goal in self.choices.decision_for(target.name).goals:
                    target.solve(goal, self.choices.parameters, lambda _: progress(share))
            if target.name in decided:
                _ = target.default, self.nearest_outcome(target.name), self.unlabelled_outcome(target.name)

        work = self.predictions.size * len(targets) if len(targets) > 1 else 0
        in_parallel(compute_one, range(len(targets)), work)
        return self


def has_threshold(analysis: Analysis) -> bool:
    """Whether one target is in view, and has scores to set a threshold on."""
    return analysis.target is not None and analysis.target.has_scores
