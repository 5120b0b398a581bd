"""Choices applied to data. The slow part is shared between analyses that differ only in thresholds."""

from contextlib import suppress
from dataclasses import replace

from evalgui.analysis.basis import Basis, ReadCache, class_set_of
from evalgui.analysis.choices import Choices, slow_part
from evalgui.analysis.known_names import with_known_names
from evalgui.analysis.lazy import Memo, lazy
from evalgui.analysis.outcome import Outcome
from evalgui.analysis.recorded import with_recorded
from evalgui.analysis.subject import Subject
from evalgui.analysis.subsets.applied import AppliedOutcome
from evalgui.analysis.subsets.unlabelled import UnlabelledOutcome
from evalgui.analysis.target import Target
from evalgui.core.arrays import in_parallel
from evalgui.core.counts import Costs
from evalgui.messages import InputError, listed, quoted
from evalgui.predictions.loading import load_predictions, read_cost
from evalgui.predictions.predictions import Predictions, Roles
from evalgui.progress import Progress, stage, unwatched
from evalgui.tables.opening import open_table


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
        """The analysis of all rows, on which the thresholds are chosen."""
        return self._unfocused or self

    @lazy
    def _unfocused(self) -> "Analysis | None":
        focus = self.basis.focus
        return Analysis(replace(self.choices, segment=None), focus.whole) if focus else None

    @property
    def target(self) -> Target | None:
        """The target in view, or None in the overview of all classes."""
        return None if self.choices.target is None else self.targets[self.choices.target]

    @property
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
            if self.basis.focus:
                known = AppliedOutcome(self.targets[name], self.whole.nearest_outcome(name))
            else:
                known = Outcome(self.targets[name], decision, self.choices.parameters)
            self._outcomes[name] = known
        return known

    def unlabelled_outcome(self, name: str) -> UnlabelledOutcome | None:
        """What a target's rule comes to on the rows with no label, if there are any."""
        rows = self.predictions.of(name).unlabelled
        return rows and UnlabelledOutcome(rows, self.whole.targets[name], self.nearest_outcome(name))

    @property
    def decided(self) -> list[str]:
        """The targets that are judged at a threshold: a class of many, only once it is given a rule."""
        if self.predictions.task != "multiclass":
            return list(self.targets)
        rules = {name: self.choices.decision_for(name) for name in self.targets if self.predictions.scores}
        return [name for name, d in rules.items() if d.rule.threshold is not None or d.rule.goal or d.review]

    def check_goals(self) -> None:
        """Refuse a threshold that cannot apply, which would pass unnoticed where nobody is watching."""
        decisions = (self.choices.for_all, *self.choices.decisions.values())
        if not self.predictions.scores and any(d.rule.threshold is not None or d.review for d in decisions):
            raise InputError(
                "no_scores",
                "A threshold needs scores, and there are only predicted classes.",
                option="--score",
            )

    def compute(self, progress: Progress = unwatched) -> "Analysis":
        """Do the slow work for every target now, on all cores, rather than when it is first read."""
        targets = list(self.targets.values())
        if self.basis.classes:
            self.basis.classes.compute(stage(progress, 0, 0.4))
            progress = stage(progress, 0.4, 1)
        decided = {*self.decided, self.choices.target}

        def compute_one(index: int) -> None:
            target, share = targets[index], index / len(targets)
            progress(share)
            if target.has_scores:
                _ = target.areas
                for goal in self.choices.decision_for(target.name).goals:
                    target.solve(goal, self.choices.parameters, lambda _: progress(share))
            if target.name in decided:
                _ = target.default, self.nearest_outcome(target.name), self.unlabelled_outcome(target.name)

        work = self.predictions.size * len(targets) if len(targets) > 1 else 0
        in_parallel(compute_one, range(len(targets)), work)
        return self


def reads_again(choices: Choices, previous: Analysis | None) -> bool:
    before = previous.choices if previous else None
    return before is None or (choices.source, choices.roles) != (before.source, before.roles)


def analyse(choices: Choices, previous: Analysis | None = None, progress: Progress = unwatched) -> Analysis:
    """Read what `choices` need, keeping what still holds of `previous`. The numbers come when asked for."""
    if choices.segment is None:
        return _of_all_rows(choices, previous and previous.whole, progress)
    whole = _of_all_rows(choices, previous and previous.whole, stage(progress, 0, 0.7))
    split, earlier = whole.choices.split, previous.basis if previous else None
    partition = whole.basis.read_cache.partition(split, stage(progress, 0.7, 1)) if split else None
    segment = partition.find(choices.segment) if partition else None
    if partition is None or segment is None:
        if partition and not choices.is_resolved:
            raise InputError(
                "unknown_segment",
                "There is no segment {name}; choose one of {names}.",
                option="--segment",
                name=quoted(choices.segment),
                names=listed(partition.names),
            )
        return Analysis(replace(whole.choices, segment=None), whole.basis)
    weights = whole.predictions.weights
    if not partition.members(whole.predictions).sizes[segment]:
        if choices.is_resolved:  # another reading of the file has left it no rows
            return Analysis(replace(whole.choices, segment=None), whole.basis)
        raise InputError(
            "empty_segment",
            "Every row of segment {name} is left out; choose another.",
            option="--segment",
            name=quoted(choices.segment),
        )
    if weights is not None and not weights[partition.members(whole.predictions)[segment]].any():
        raise InputError(
            "weightless_segment",
            "Every row of segment {name} has a weight of zero; choose another.",
            option="--segment",
            name=quoted(choices.segment),
        )
    focus = earlier.focus if earlier else None
    is_same = focus and (focus.partition, focus.segment) == (partition, segment)
    basis = whole.basis.within(partition, segment, earlier if is_same else None)
    return Analysis(replace(whole.choices, segment=partition.names[segment]), basis)


def analyse_again(choices: Choices, given_roles: Roles | None, progress: Progress) -> Analysis:
    """Analyse `choices`. If `given_roles` still lead to the same roles, their notices are given again."""
    if given_roles is not None and given_roles != choices.roles:
        with suppress(InputError):
            analysis = analyse(replace(choices, roles=given_roles), None, progress)
            if analysis.choices.roles == choices.roles:
                return analyse(choices, analysis)
            del analysis  # a large file must not be held twice
    return analyse(choices, None, progress)


def _of_all_rows(choices: Choices, previous: Analysis | None, progress: Progress) -> Analysis:
    if previous and previous.choices.source == choices.source:
        table = previous.basis.table
    else:
        table = open_table(choices.source, stage(progress, 0, 0.1))
    if previous is None or reads_again(choices, previous):
        previous, predictions = None, load_predictions(table, choices.roles, stage(progress, 0.1, 0.9))
    else:
        predictions = previous.predictions
    names = list(predictions.scores) or (
        [str(predictions.roles.predicted)] if predictions.task == "binary" else list(predictions.classes)
    )
    choices = with_known_names(with_recorded(choices, predictions), predictions, names)

    same_costs = previous is not None and previous.choices.costs == choices.costs
    costs: dict[Predictions, Costs] = {}  # targets on the same rows share theirs
    targets = {}
    for index, name in enumerate(names):
        rows, lower = predictions.of(name), choices.is_lower_positive(name)
        old = previous.targets[name] if previous else None
        if rows not in costs:
            costs[rows] = old.costs if old and same_costs else _read_costs(choices, rows, progress)
        if old is None or old.subject.lower_is_positive != lower:
            targets[name] = Target(Subject(rows, index, name, lower), costs[rows], choices.prevalence)
        elif previous and same_costs and previous.choices.prevalence == choices.prevalence:
            targets[name] = old
        else:
            targets[name] = Target(old.subject, costs[rows], choices.prevalence, old if same_costs else None)

    classes = class_set_of(predictions, targets, previous.basis if previous else None)
    read_cache = previous.basis.read_cache if previous else ReadCache(predictions)
    return Analysis(choices, Basis(table, predictions, targets, classes, read_cache))


def _read_costs(choices: Choices, predictions: Predictions, progress: Progress) -> Costs:
    columns = {}
    for name in dict.fromkeys(choices.costs.values()):
        if isinstance(name, str):
            cells = [cell for cell, cost in choices.costs.items() if cost == name]
            columns[name] = read_cost(predictions, name, cells, stage(progress, 0.9, 1))
    return {cell: columns[cost] if isinstance(cost, str) else cost for cell, cost in choices.costs.items()}
