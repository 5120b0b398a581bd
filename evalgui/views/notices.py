"""What the user should know before trusting the numbers, with a repair where there is one."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial

from evalgui.analysis.analysis import Analysis
from evalgui.analysis.choices import Choices
from evalgui.analysis.number_text import area_text, count_text, percent_text, share_text
from evalgui.analysis.overview import Overview
from evalgui.analysis.projects.project import data_changed
from evalgui.analysis.recorded import coarse_message, moved_to_limits
from evalgui.analysis.subsets.partition import shown_name
from evalgui.analysis.subsets.smallness import FEW_OF_A_CLASS
from evalgui.analysis.target import Target, no_rows_of
from evalgui.analysis.uncertainty.intervals import is_reversed, is_useless
from evalgui.messages import N_, Message, listed, quoted
from evalgui.predictions.left_out import ROWS_SKIPPED
from evalgui.predictions.predictions import Finding
from evalgui.predictions.verification import lacks_weights
from evalgui.views.combining.fit_notices import fit_notices
from evalgui.views.errors.corrections import correction_notices
from evalgui.views.money_notices import money_notices, unused_review_cost
from evalgui.views.notice import Notice
from evalgui.views.own_rows import more_rows_alone, rows_differ
from evalgui.views.partly_labelled import about_verification
from evalgui.views.segments.threshold_notices import threshold_by_notices
from evalgui.views.sides import sides_of
from evalgui.views.stacking_notices import with_stacking_notices
from evalgui.views.wording import shortfall_text

FEW_SCORES = 5
FEW_TO_TUNE_ON = 20
_NO_BETTER = N_("{name} has an AUC of {auc}, no better than chance on these rows.")
_REVERSE = Message("reverse", "Reverse the direction")


def data_notices(analysis: Analysis) -> list[Notice]:
    """The notices that moving a threshold cannot change."""
    notices = [Notice(data_changed(name, analysis.choices)) for name in analysis.choices.changed_data]
    notices += correction_notices(analysis)
    notices += [_from_finding(finding, analysis) for finding in analysis.predictions.findings]
    if analysis.choices.lower_is_positive is True and analysis.choices.roles.score_is != "logits":
        notices = [notice for notice in notices if notice.message.code != "logits"]  # they are distances
    if not analysis.predictions.has_labels:
        others = (notice for notice in notices if notice.message.code != ROWS_SKIPPED)
        return [*_without_labels(analysis), *others]
    if not analysis.predictions.scores:
        template = N_("The file has predicted classes and no class scores, so there are no curves.")
        notices.append(Notice(Message("no_scores", template)))
    if analysis.predictions.task == "binary":
        for target in analysis.targets.values():
            notices += _about_model(target, analysis)
        notices += fit_notices(analysis)
    else:
        notices += _about_classes(analysis)
    notices += [*_about_own_rows(analysis), *_about_missing_labels(analysis), *_about_sets(analysis)]
    notices += [*_about_prevalence(analysis), *money_notices(analysis)]
    notices = with_stacking_notices(analysis, notices)
    # Models share their rows, so a notice about the rows would come once for each.
    return list({str(notice.message): notice for notice in notices}.values())


def all_notices(analysis: Analysis) -> list[Notice]:
    notices = [*data_notices(analysis), *unused_review_cost(analysis.choices)]
    if analysis.basis.classes and (left_out := Overview(analysis).left_out()):
        notices.append(Notice(left_out))
    for name in analysis.decided:
        outcome = analysis.nearest_outcome(name)
        notices += limit_notices(analysis, name)
        said = {str(notice.message) for notice in notices} if outcome.main.own else set()
        notices += (Notice(one) for one in threshold_by_notices(analysis, name) if str(one) not in said)
        for point in (point for point in outcome.points if point.fails):
            code = "requirement_not_met" if point.is_reached else "goal_unreachable"
            is_review = point is outcome.review
            template = N_("{name}, review threshold: {text}") if is_review else N_("{name}: {text}")
            notices.append(
                Notice(
                    Message(code, template, name=analysis.title_of(name), text=shortfall_text(point, outcome))
                )
            )
    return notices


def limit_notices(analysis: Analysis, name: str) -> list[Notice]:
    if not analysis.targets[name].subject.terms:
        return []
    chosen = analysis.chosen_for(name)
    return list(map(Notice, moved_to_limits(analysis.nearest_outcome(name), chosen.nearest_outcome(name))))


def _from_finding(finding: Finding, analysis: Analysis) -> Notice:
    repair = partial(Choices.with_roles, roles=finding.repair) if finding.repair else None
    if finding.repair and finding.message.code == "possible_clusters":
        repair = partial(Choices.with_same_scores, cluster=finding.repair.cluster)
    message, is_part = finding.message, analysis.predictions is not analysis.file_in_view.predictions
    # It counted the file's rows as they were read. A part counts only its own rows again, used or left out.
    is_recounted = finding.counts_rows_used or message.code == ROWS_SKIPPED
    is_of_tally = message.code == ROWS_SKIPPED and not analysis.predictions.has_rows  # it cannot tell where
    if is_part and (is_of_tally or (finding.rows is not None and not is_recounted)):
        message = Message(message.code, "In the whole file: {problem}", problem=message)
    return Notice(message, finding.repair_name, repair, finding.rows)


def _about_own_rows(analysis: Analysis) -> Iterator[Notice]:
    turn_on, turn_off = (partial(Choices.with_same_scores, own_rows=is_on) for is_on in (True, False))
    if message := more_rows_alone(analysis):
        yield Notice(message, Message("use_own_rows", "Judge each on its own rows"), turn_on)
    if message := rows_differ(analysis):
        yield Notice(message, Message("use_shared_rows", "Use only shared rows"), turn_off)
    if analysis.choices.roles.own_rows and analysis.predictions.task == "multiclass":
        template = N_(
            "Classes cannot be judged on their own rows: a row needs every score to be given a class."
        )
        yield Notice(Message("own_rows_unused", template), Message("turn_off", "Turn it off"), turn_off)


def _about_sets(analysis: Analysis) -> Iterator[Notice]:
    if analysis.choices.sets.column and (shared := analysis.sets.rows_in_chosen_clusters()):
        sizes = (f"{quoted(shown_name(name))} ({count_text(count)})" for name, count in shared.items())
        message = Message(
            "sets_overlap",
            "Rows in other sets have the same {column} as rows in {chosen}: {sizes}. They are not new cases, "
            "so the results there may be too good.",
            column=quoted(analysis.first_file.predictions.roles.cluster),
            chosen=quoted(shown_name(analysis.sets.chosen)),
            sizes=listed(sizes, str),
        )
        yield Notice(message)


def reverse_direction(choices: Choices, name: str, targets: Iterable[str] = ()) -> Choices:
    """Reverse one model's direction, or that of all classes."""
    if choices.roles.task != "binary":
        return choices.with_direction(not choices.lower_is_positive)
    models = {*(targets if choices.roles.models_in else choices.roles.scores), name}
    lower = {model for model in models if choices.is_lower_positive(model)} ^ {name}
    return choices.with_direction(lower == models or frozenset(lower) or False)


def _without_labels(analysis: Analysis) -> Iterator[Notice]:
    predictions, choices = analysis.predictions, analysis.choices
    assert predictions.unlabelled is not None
    text = N_(
        "No row has a label, so each row only gets a decision. Every figure that needs labels is undefined."
    )
    if choices.has_sets and analysis.chosen.predictions.has_labels and not analysis.basis.focus:
        text = N_("No row in {set} has a label, so each only gets a decision.")
        yield Notice(Message("no_labels", text, set=quoted(shown_name(analysis.sets.in_view))))
    else:
        yield Notice(Message("no_labels", text), doubts_columns=not analysis.whole.predictions.has_labels)
    if choices.rule_chosen_on:
        text = N_("The thresholds came from a project on {file}. Its goals and filter are not used.")
        yield Notice(Message("project_rule", text, file=choices.rule_chosen_on))
    if count := predictions.rows_left_out - predictions.unlabelled.size:
        text = N_("Some rows ({count:,}) get no decision, because they have no score or are repeats.")
        yield Notice(Message("rows_undecided", text, count=count))
    has_segments = choices.report.splits or (choices.split and choices.split.reference is None)
    if has_segments or choices.roles.folds or choices.costs or choices.prevalence:
        text = N_(
            "Costs, a prevalence and folds need labels, so they are not applied. Segments have only the "
            "ratio of the shares passed."
        )
        yield Notice(Message("needs_labels", text))


def _about_missing_labels(analysis: Analysis) -> Iterator[Notice]:
    for name in analysis.targets:
        rows, found = analysis.whole.predictions.of(name), analysis.verification(name)
        if not (message := about_verification(rows, found)):
            continue
        if analysis.choices.roles.correct_verification:
            undo = Message("as_read", "Turn the correction off")
            yield Notice(message, undo, partial(Choices.with_same_scores, correct_verification=False))
        elif found and (found.gap or lacks_weights(rows)):
            yield Notice(message)
        else:
            repair = partial(Choices.with_same_scores, correct_verification=True)
            yield Notice(message, Message("correct", "Correct for it"), repair)


def _one_class(target: Target, choices: Choices) -> Message:
    ranking, (positive, negative) = target.ranking, sides_of(target.subject, choices)
    side = negative if ranking.positives.total else positive
    if side.name:
        template = N_("No row is {absent}, so anything that needs both classes is undefined.")
    else:
        template = N_("There are no {absent}, so anything that needs both classes is undefined.")
    weightless = target.subject.predictions.weightless
    is_binary = target.subject.predictions.task == "binary"
    if weightless and is_binary and (weightless.actual != bool(ranking.positives.total)).any():
        template = N_(
            "The rows of {absent} all count as 0, so anything that needs both classes is undefined."
        )
    return Message("one_class", template, absent=quoted(side.name) if side.name else side.phrase)


def _about_model(target: Target, analysis: Analysis) -> Iterator[Notice]:
    subject, ranking, name = target.subject, target.ranking, quoted(analysis.title_of(target.name))
    if not subject.predictions.size:
        yield Notice(no_rows_of(analysis.title_of(target.name)))
        return
    if not ranking.has_both_classes:
        message = _one_class(target, analysis.choices)
        if analysis.predictions.has_own_rows:
            message = Message(message.code, "{name}: {text}", name=name, text=message)
        yield Notice(message, doubts_columns=True)
    if not target.has_scores:
        return
    if coarse := coarse_message(target):
        yield Notice(coarse)
    auc, rows = target.areas.roc_auc, subject.predictions.rows_used
    confidence = analysis.choices.uncertainty.confidence
    if is_reversed(subject, confidence):
        message = Message(
            "worse_than_chance",
            "{name} has an AUC of {auc}, worse than chance: the direction of its scores may be reversed, or "
            "{positive} may not be the class that they predict.",
            name=name,
            auc=area_text(auc),
            positive=quoted(subject.positive),
        )
        yield Notice(
            message, _REVERSE, partial(reverse_direction, name=target.name, targets=[*analysis.targets])
        )
    elif auc < 0.5 - 1e-12:
        yield Notice(Message("worse_than_chance", _NO_BETTER, name=name, auc=area_text(auc)))
    # A good model often separates the few cases of a segment or of a further set.
    is_small_part = (
        analysis.chosen is not analysis and min(one.size for one in ranking.classes) < FEW_OF_A_CLASS
    )
    if auc in (0, 1) and not is_small_part:
        template = N_(
            "{name} separates all {rows:,} rows perfectly, which often means that the label leaked into the "
            "scores."
        )
        yield Notice(Message("perfect_separation", template, name=name, rows=rows), doubts_columns=True)
    distinct = ranking.distinct_scores(FEW_SCORES + 1)
    if distinct > 1 and analysis.chosen is analysis and is_useless(subject, confidence):
        yield Notice(Message("no_better_than_chance", _NO_BETTER, name=name, auc=area_text(auc)))
    if distinct == 1:
        template = N_("{name} is the same in every row, so it cannot rank the rows.")
        yield Notice(Message("few_distinct_scores", template, name=name), doubts_columns=True)
    elif analysis.predictions.is_combined(target.name):
        return
    elif distinct <= FEW_SCORES and rows >= 3 * distinct and not ranking.has_grades:
        message = Message(
            "few_distinct_scores",
            "{name} has only {distinct} different values in {rows:,} rows, so the curves are coarse; it may "
            "be a rating or a predicted class rather than the model's score.",
            name=name,
            distinct=distinct,
            rows=rows,
        )
        repair_name = repair = None
        if distinct == 2 and ranking.score_range == (0, 1) and analysis.predictions.classes == ("0", "1"):
            as_hard = replace(analysis.choices.roles, scores=(), predicted=target.name)
            repair_name = Message("as_hard", "Treat as predictions")
            repair = partial(Choices.with_roles, roles=as_hard)
        yield Notice(message, repair_name, repair, doubts_columns=True)


def _about_classes(analysis: Analysis) -> Iterator[Notice]:
    targets = [target for target in analysis.targets.values() if target.has_scores]
    confidence = analysis.choices.uncertainty.confidence
    under_half = [target for target in targets if target.areas.roc_auc < 0.5 - 1e-12]
    if backwards := [target.name for target in under_half if is_reversed(target.subject, confidence)]:
        message = Message(
            "worse_than_chance",
            "The AUC is under 0.5, worse than chance, for {names}.",
            names=listed(backwards),
        )
        if len(backwards) > len(targets) / 2:
            yield Notice(message, _REVERSE, partial(reverse_direction, name=backwards[0]))
        else:
            yield Notice(message)
    if useless := [target.name for target in under_half if target.name not in backwards]:
        template = N_("The AUC is no better than chance for {names}.")
        yield Notice(Message("worse_than_chance", template, names=listed(useless)))
    if targets and all(target.areas.roc_auc == 1 for target in targets):
        template = N_(
            "Every class is separated perfectly, which often means that the label leaked into the scores."
        )
        yield Notice(Message("perfect_separation", template), doubts_columns=True)
    few = [
        f"{quoted(analysis.title_of(target.name))} ({count_text(target.ranking.positives.size)})"
        for target in analysis.chosen.targets.values()
        if target.has_scores
        and analysis.choices.decision_for(target.name).goals
        and has_few_positives(target)
    ]
    if few:
        template = N_(
            "With fewer than {least} positives, a tuned threshold may not work on new data: {names}."
        )
        yield Notice(Message("few_positives", template, least=FEW_TO_TUNE_ON, names=listed(few, str)))


def has_few_positives(target: Target) -> bool:
    positives, counted = target.ranking.positives, target.subject.predictions.counts is not None
    return (positives.total if counted else positives.size) < FEW_TO_TUNE_ON


def _about_prevalence(analysis: Analysis) -> Iterator[Notice]:
    prevalence, task = analysis.choices.prevalence, analysis.predictions.task
    if prevalence is None:
        return
    code, words = "rescaled", {"share": percent_text(prevalence)}
    unscaled = [name for name, target in analysis.targets.items() if not target.is_rescaled]
    if task == "multiclass":
        text = N_("One class against the rest is rescaled to {share} positives; the table of classes is not.")
    elif task == "multilabel" and not unscaled:
        text = N_("Each label's counts are rescaled to {share} positives.")
    elif 0 < len(unscaled) < len(analysis.targets):
        text = N_("Counts are rescaled to {share} positives, except for {names}: that needs both classes.")
        words["names"] = listed(unscaled)
    elif not unscaled:
        text = N_("Counts are rescaled to {share} positives; the file has {own}.")
        words["own"] = share_text(analysis.basis.prevalence)
    else:
        code = "not_rescaled"
        text = N_("The prevalence is not applied, because that needs rows of both classes.")
    undo = partial(replace, prevalence=None)
    yield Notice(Message(code, text, **words), Message("own_mix", "Use the file's mix"), undo)
