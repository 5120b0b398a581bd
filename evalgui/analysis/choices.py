"""Everything the user decides, as one frozen value. Flags, dialogs and undo all produce it."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from evalgui.analysis.approval import Approval
from evalgui.analysis.choice_parts.banding import Banding
from evalgui.analysis.choice_parts.class_names import ClassName
from evalgui.analysis.choice_parts.combining_choice import Combining
from evalgui.analysis.choice_parts.figure_style import PLAIN, FigureStyle
from evalgui.analysis.choice_parts.model_names import ModelName
from evalgui.analysis.choice_parts.report_choices import ReportChoices
from evalgui.analysis.choice_parts.split import Sets, Split
from evalgui.analysis.choice_parts.threshold_by import SegmentThreshold, ThresholdBy
from evalgui.analysis.choice_parts.uncertainty_settings import Settings
from evalgui.core.counts import Cell
from evalgui.core.goals import Goal, Requirement
from evalgui.core.metrics import METRICS, Metric, Parameters
from evalgui.messages import InputError
from evalgui.predictions.column_roles import Roles
from evalgui.predictions.conditions import Condition
from evalgui.predictions.corrections.correction import Correction, merged
from evalgui.predictions.equation import COMBINED
from evalgui.tables.table import FileSource, Source, name_key


@dataclass(frozen=True)
class Rule:
    """How one threshold is set.

    A threshold set by hand wins over the goal, whose requirements are then only checked; clearing
    it returns to the goal. With neither, the default applies.
    """

    threshold: float | None = None
    goal: Goal | None = None
    capacity: float | None = None  # for a review threshold: fill this many reviews a day
    typed: str | None = field(default=None, compare=False)  # the threshold's text, until the data is read
    segments: tuple[SegmentThreshold, ...] = ()  # those whose own threshold is set by hand

    @property
    def requirements(self) -> tuple[Requirement, ...]:
        return self.goal.requirements if self.goal else ()

    @property
    def needs_labels(self) -> bool:
        if self.goal and (self.threshold is None or self.goal.is_guaranteed):
            return self.goal.needs_labels
        return any(METRICS[wanted.metric].needs_labels for wanted in self.requirements)


@dataclass(frozen=True)
class Pin:
    name: str
    threshold: float


@dataclass(frozen=True)
class Decision:
    """The choices about one target: a model, a class or a label."""

    rule: Rule = Rule()
    review: Rule | None = None  # the looser threshold of a review band
    pins: tuple[Pin, ...] = ()
    is_locked: bool = False  # both thresholds are then set by hand, and nothing may change them

    @property
    def thresholds(self) -> list[str]:
        """Those set by hand, as texts, since "flag nothing" is a NaN and so unequal to itself."""
        rules = (rule for rule in (self.rule, self.review) if rule)
        common = [str(None if rule.threshold is None else float(rule.threshold)) for rule in rules]
        return common + [f"{one.segment}={float(one.threshold)}" for one in self.rule.segments]

    @property
    def goals(self) -> tuple[Goal, ...]:
        return tuple(rule.goal for rule in (self.rule, self.review) if rule and rule.goal)

    def without_thresholds(self) -> "Decision":
        """Keep only the goals, which still make sense on other scores."""
        review = self.review and replace(self.review, threshold=None, typed=None)
        return Decision(replace(self.rule, threshold=None, typed=None, segments=()), review)


@dataclass(frozen=True)
class ModelRules:
    """The fields of `Choices` that each model of many classes or labels has for itself."""

    for_all: Decision = Decision()
    decisions: Mapping[str, Decision] = field(default_factory=dict)
    min_confidence: float | None = None

    def without_thresholds(self) -> "ModelRules":
        decisions = {name: one.without_thresholds() for name, one in self.decisions.items()}
        return ModelRules(self.for_all.without_thresholds(), decisions)


FURTHER_MODELS = ""  # in `rival_rules`, it stands for the models that are still to be read


@dataclass(frozen=True)
class Choices:
    source: Source
    roles: Roles = field(default_factory=Roles)
    lower_is_positive: bool | frozenset[str] = False  # for all targets, or for those named
    costs: Mapping[Cell, float | str] = field(default_factory=dict)  # a number, a column or "0.45*column"
    amount: str | None = None  # the column of money that is shown beside the counts
    review_cost: float | None = None  # of one row in the review band
    prevalence: float | None = None
    is_prevalence_confirmed: bool = False  # the file's own share of positives is the real one
    volume: float | None = None
    beta: float = Parameters.beta
    for_all: Decision = Decision()
    decisions: Mapping[str, Decision] = field(default_factory=dict)  # targets that differ from `for_all`
    target: str | None = None  # the one in view; None is the overview of all classes
    min_confidence: float | None = None  # multiclass: how sure the model must be to answer
    model: str | None = None  # the one in view, of several with many classes or labels
    rival_rules: Mapping[str, ModelRules] = field(default_factory=dict)  # of the others
    uncertainty: Settings = field(default_factory=Settings)
    sets: Sets = field(default_factory=Sets)
    combining: Combining = field(default_factory=Combining)
    threshold_by: ThresholdBy = field(default_factory=ThresholdBy)
    split: Split | None = None
    segment: str | None = None  # the segment of `split` that the whole workbench is focused on
    second_file: FileSource | None = None  # a second file on which the threshold is tried, frozen
    decide_unlabelled: bool = False  # the exported data has decisions for rows with no label too
    bands: Banding = field(default_factory=Banding)
    corrections: tuple[Correction, ...] = ()
    # Those of a reader who is still at work. They change no figure yet, so no list moves and no key waits.
    new_corrections: tuple[Correction, ...] = ()
    note: str = ""
    report: ReportChoices = field(default_factory=ReportChoices)
    class_names: tuple[ClassName, ...] = ()
    model_names: tuple[ModelName, ...] = ()
    figures: FigureStyle = PLAIN
    changed_data: tuple[str, ...] = field(default=(), compare=False)  # files unlike their project's
    rule_chosen_on: str = field(default="", compare=False)  # the data of a project whose rule was taken
    is_resolved: bool = False  # the names are as the data spells them, not as the user typed them
    # Names that may be missing from the data, since the user has asked for other models or classes.
    left_behind: frozenset[str] = field(default=frozenset(), compare=False)
    approval: Approval | None = field(default=None, compare=False)  # None where there is no project
    accepts_move: bool = False  # thresholds that the goals find on new data may replace the approved ones

    def may_drop(self, name: str) -> bool:
        """Whether a name that the data lacks is one that the user's own change has left behind."""
        return self.is_resolved or name in self.left_behind

    @property
    def parameters(self) -> Parameters:
        return Parameters(
            self.beta,
            self.volume,
            self.uncertainty.confidence,
            self.uncertainty.exact_binomial,
            self.review_cost,
        )

    @property
    def sources(self) -> list[Source]:
        """All the data that these choices read."""
        further = self.roles.truth, *self.roles.joined, self.roles.negative_scores
        joins = [one.source for one in further if one and one.source]
        files = [one for name, one in vars(self).items() if name != "source" and isinstance(one, FileSource)]
        return [self.source, *joins, *files]

    @property
    def all_corrections(self) -> tuple[Correction, ...]:
        return merged(self.corrections, self.new_corrections) if self.new_corrections else self.corrections

    @property
    def has_sets(self) -> bool:
        return bool(self.sets.column or self.second_file)

    @property
    def metrics(self) -> list[Metric]:
        """The metrics that these choices give a meaning."""
        return [metric for metric in METRICS.values() if self.supports(metric)]

    def supports(self, metric: Metric) -> bool:
        return metric.setting is None or bool(getattr(self, metric.setting))

    def missing_setting(self, goal: Goal) -> Metric | None:
        """The first metric of `goal` that needs costs, an amount or a volume that is not given."""
        return next((METRICS[key] for key in goal.metrics if not self.supports(METRICS[key])), None)

    def check_settings(self) -> None:
        """Refuse a rule that needs a missing setting. The window allows it, since the setting comes next."""
        models = self.rules, *self.rival_rules.values()
        decisions = [one for rules in models for one in (rules.for_all, *rules.decisions.values())]
        goals = (goal for decision in decisions for goal in decision.goals)
        lacking = {metric.setting for goal in goals if (metric := self.missing_setting(goal))}
        has_capacity = any(one.review and one.review.capacity is not None for one in decisions)
        if "costs" in lacking:
            raise InputError("no_costs", "A goal on cost needs costs, such as fp=1,fn=10.", option="--cost")
        if "amount" in lacking:
            raise InputError("no_amount", "A goal on money needs the column of amounts.", option="--amount")
        if lacking or (has_capacity and not self.volume):
            raise InputError(
                "no_volume",
                "A daily limit needs the number of cases a day, such as 200000.",
                option="--volume",
            )

    def title_of(self, target: str) -> str:
        """What people read for a model. Keys, flags and exported rules keep the name that the data has."""
        usual = self.combining.title if target == COMBINED and self.combining.is_on else target
        return next((one.name for one in self.model_names if one.model == target), usual)

    def is_lower_positive(self, target: str) -> bool:
        if target == COMBINED and self.combining.is_on:  # it is the probability of a positive
            return False
        lower = self.lower_is_positive
        return lower if isinstance(lower, bool) else target in lower

    def decision_for(self, target: str | None) -> Decision:
        return self.for_all if target is None else self.decisions.get(target, self.for_all)

    @property
    def decision(self) -> Decision:
        return self.decision_for(self.target)

    def rule(self, review: bool = False) -> Rule:
        return (self.decision.review or Rule()) if review else self.decision.rule

    @property
    def rules(self) -> ModelRules:
        return ModelRules(self.for_all, self.decisions, self.min_confidence)

    def with_rules(self, rules: ModelRules) -> "Choices":
        return replace(self, **vars(rules))

    def showing(self, model: str | None) -> "Choices":
        """Bring another model of many classes or labels into view, with its own thresholds."""
        if self.model is None or model is None or model not in self.rival_rules:
            return self
        rivals = {**self.rival_rules, self.model: self.rules}
        approval = self.approval and self.approval.turned(self.model, model)
        return replace(self.with_rules(rivals.pop(model)), model=model, rival_rules=rivals, approval=approval)

    def with_each_model(self, change: Callable[["Choices"], "Choices"]) -> "Choices":
        """Make a change to the rules of the model in view, and likewise to those of its rivals."""
        rivals = {name: change(self.with_rules(rules)).rules for name, rules in self.rival_rules.items()}
        return replace(change(self), rival_rules=rivals)

    def with_decision(self, **changes: Any) -> "Choices":
        """Change the decision of the target in view, or in the overview of all that are not locked."""
        if self.target is not None:
            decisions = {**self.decisions, self.target: replace(self.decision, **changes)}
            changed = object.__new__(Choices)  # `replace` is slow for a drag, with so many fields
            vars(changed).update(vars(self), decisions=decisions)
            return changed
        decisions = {
            name: one if one.is_locked else replace(one, **changes) for name, one in self.decisions.items()
        }
        return replace(self, for_all=replace(self.for_all, **changes), decisions=decisions)

    def with_rule(self, rule: Rule, review: bool = False) -> "Choices":
        return self.with_decision(review=rule) if review else self.with_decision(rule=rule)

    def with_threshold(self, threshold: float | None, review: bool = False) -> "Choices":
        """Set the threshold by hand, or with None return to the goal."""
        rule = replace(self.rule(review), threshold=threshold, typed=None)
        return self.with_rule(replace(rule, segments=()) if threshold is None else rule, review)

    def with_threshold_by(self, by: ThresholdBy) -> "Choices":
        """Thresholds that were set by hand for the segments of another column go."""

        def cleared(decision: Decision) -> Decision:
            return replace(decision, rule=replace(decision.rule, segments=()))

        if name_key(by.column or "") == name_key(self.threshold_by.column or ""):
            return replace(self, threshold_by=by)
        decisions = {name: cleared(one) for name, one in self.decisions.items()}
        return replace(self, threshold_by=by, for_all=cleared(self.for_all), decisions=decisions)

    def with_sets(self, **changes: str | None) -> "Choices":
        """Change the sets. A segment in view goes, since another set may not have it."""
        return replace(self, sets=replace(self.sets, **changes), segment=None)

    def with_combining(self, combining: Combining) -> "Choices":
        """Combine other markers, or none. Thresholds on the scores of the old equation go, and goals stay."""
        if not (self.combining.is_on or combining.is_on):
            return self
        decisions = {name: one for name, one in self.decisions.items() if name != COMBINED}
        if combining.is_on and (own := self.decision_for(COMBINED).without_thresholds()) != self.for_all:
            decisions[COMBINED] = own
        approval = self.approval and self.approval.keeping(self.approval.targets.keys() - {COMBINED})
        target = None if self.target == COMBINED and not combining.is_on else self.target
        return replace(self, combining=combining, decisions=decisions, approval=approval, target=target)

    def with_pin(self, name: str, threshold: float) -> "Choices":
        """Pin a threshold of the target in view. Without a name, the pin takes the first free number."""
        pins = self.decision.pins
        numbers = (str(number) for number in range(1, len(pins) + 2))
        name = name.strip() or next(number for number in numbers if all(pin.name != number for pin in pins))
        return self.with_decision(pins=(*(pin for pin in pins if pin.name != name), Pin(name, threshold)))

    @property
    def shared_rule(self) -> Rule:
        """The rule that every target follows; an empty one where they differ."""
        rule = self.for_all.rule
        return rule if all(decision.rule == rule for decision in self.decisions.values()) else Rule()

    def with_rule_for_all(self, rule: Rule) -> "Choices":
        return replace(replace(self, target=None).with_rule(rule), target=self.target)

    def with_same_scores(self, **roles: Any) -> "Choices":
        """Change roles that leave the scores as they are, such as the clusters, so that thresholds stay."""
        return replace(self, roles=replace(self.roles, **roles))

    def with_filter(self, where: Iterable[Condition]) -> "Choices":
        """Judge other rows of the same reading. Thresholds, pins and goals stay."""
        return self.with_same_scores(where=tuple(dict.fromkeys(where)))

    def with_roles(self, roles: Roles) -> "Choices":
        """Read the data another way. Goals stay, and so do the thresholds of scores that are unchanged."""
        if roles.where != self.roles.where and replace(roles, where=self.roles.where) == self.roles:
            return self.with_filter(roles.where)
        if _adds_class_models(self.roles, roles):
            further = {FURTHER_MODELS: self.rules.without_thresholds()}
            return replace(self, roles=roles, rival_rules={**self.rival_rules, **further})
        if self.model and not (
            _has_same_models(self.roles, roles) and _reads_scores_alike(self.roles, roles)
        ):
            alone = replace(self.with_rules(self.rules.without_thresholds()), model=None, rival_rules={})
            return replace(alone, approval=self.approval and self.approval.keeping(())).with_roles(roles)
        same_class = (roles.labels, roles.positives) == (self.roles.labels, self.roles.positives)
        same_class &= roles.negatives == self.roles.negatives
        same_labels = not self.roles.labels or roles.labels == self.roles.labels
        lower = self.lower_is_positive
        if roles.scores != self.roles.scores and not self.roles.models_in:
            named = frozenset(self.roles.scores if lower is True else lower or ())
            lower = named & set(roles.scores) or False
        changed = replace(
            self,
            roles=roles,
            lower_is_positive=lower,
            prevalence=self.prevalence if same_class else None,
            is_prevalence_confirmed=self.is_prevalence_confirmed and same_labels,
            class_names=self.class_names if same_labels else (),
        )
        if not _reads_scores_alike(self.roles, roles):
            approval = self.approval
            if approval and self.roles.task == "multiclass":
                had_rules = bool(approval.targets) or self.min_confidence is not None
                approval = replace(approval, lost_class_rules=had_rules)
            return replace(
                changed,
                for_all=self.decision.without_thresholds(),
                decisions={name: one.without_thresholds() for name, one in self.decisions.items()},
                min_confidence=None,
                combining=self.combining.refitted,
                approval=approval and approval.keeping(()),
            )
        if set(roles.scores) <= set(self.roles.scores):
            return changed
        staying = {name: self.for_all for name in roles.scores if name in self.roles.scores}
        staying |= {COMBINED: self.for_all} if self.combining.is_on else {}
        for_all = self.decision.without_thresholds()  # for the new models
        own = {name: one for name, one in {**staying, **self.decisions}.items() if one != for_all}
        return replace(changed, for_all=for_all, decisions=own)

    def with_direction(self, lower_is_positive: bool | frozenset[str]) -> "Choices":
        """Say where a lower score is positive. Thresholds and pins that were set the other way go."""
        if lower_is_positive == self.lower_is_positive:
            return self
        turned, decisions = replace(self, lower_is_positive=lower_is_positive), {}
        for name in {*self.decisions, *(self.roles.scores if self.roles.task == "binary" else ())}:
            stays = turned.is_lower_positive(name) == self.is_lower_positive(name)
            decisions[name] = (
                self.decision_for(name) if stays else self.decision_for(name).without_thresholds()
            )
        if approval := self.approval:
            same = [n for n in approval.targets if turned.is_lower_positive(n) == self.is_lower_positive(n)]
            approval = approval.keeping(same)
        rivals = {name: rules.without_thresholds() for name, rules in self.rival_rules.items()}
        turned = replace(turned, for_all=self.for_all.without_thresholds(), rival_rules=rivals)
        return replace(turned, decisions=decisions, approval=approval)

    def unlocked(self, names: Iterable[str]) -> "Choices":
        """The thresholds stay where they are."""
        freed = {name: replace(self.decisions[name], is_locked=False) for name in names}
        return replace(self, decisions={**self.decisions, **freed})

    def broken_lock(self, before: "Choices") -> str | None:
        """Name a target that is locked in `before`, and whose thresholds these choices would change."""
        models = before.model, *before.rival_rules
        locks = (self.showing(model)._own_broken_lock(before.showing(model)) for model in models)
        return next(filter(None, locks), None)

    def _own_broken_lock(self, before: "Choices") -> str | None:
        for name, one in before.decisions.items():
            if one.is_locked and name not in self.left_behind - self.decisions.keys():
                is_turned = self.is_lower_positive(name) != before.is_lower_positive(name)
                is_refitted = name == COMBINED and self.combining != before.combining
                if is_turned or is_refitted or self.decision_for(name).thresholds != one.thresholds:
                    return name
        return None


DEFAULT_CHOICES = Choices(FileSource(Path()))
_AS_WRITTEN = ("raw", "probability")


def _has_same_models(old: Roles, new: Roles) -> bool:
    fields = ("scores", "predicted", "also_predicted", "joined", "models_in")
    return all(getattr(old, name) == getattr(new, name) for name in fields)


def _adds_class_models(old: Roles, new: Roles) -> bool:
    """Whether all that changes is that further models of many classes or labels follow the earlier ones."""
    lists = {name: getattr(new, name)[: len(getattr(old, name))] for name in ("also_predicted", "joined")}
    earlier = replace(new, scores=new.scores[: len(old.scores) or None], **lists)
    return old.task in ("multiclass", "multilabel") and new != old and earlier == old


def _reads_scores_alike(old: Roles, new: Roles) -> bool:
    """Whether a threshold still flags the same rows, in the score columns that both readings have."""
    kept = set(old.scores) & set(new.scores)
    if (old.scores and not kept) or new.task not in (None, old.task):
        return False
    if old.task == "multiclass" and (old.scores, old.labels) != (new.scores, new.labels):
        return False
    is_other_class = old.positives and new.positives and not set(old.positives) & set(new.positives)
    if is_other_class or (set(new.negatives) & set(old.positives) and not new.positives):
        return False
    grades = [{one for one in roles.orders if one.column in kept} for roles in (old, new)]
    stays_as_written = old.score_is in (None, *_AS_WRITTEN) and new.score_is in _AS_WRITTEN
    is_same_scale = stays_as_written or old.score_is == new.score_is
    is_same_order = new.class_order in ((), old.class_order)
    return is_same_order and grades[0] == grades[1] and is_same_scale and old.models_in == new.models_in
