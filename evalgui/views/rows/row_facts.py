"""What an analysis says of one row: its true class, its score and the decision about it."""

import numpy as np

from evalgui.analysis.analysis import Analysis
from evalgui.analysis.class_set import ClassSet
from evalgui.analysis.number_text import exact_text, score_text
from evalgui.analysis.outcome import Outcome
from evalgui.messages import _, listed
from evalgui.predictions.predictions import Predictions
from evalgui.views.sides import sides_of
from evalgui.views.wording import BAND_NAMES, WRONG_LABELS


def position_of(predictions: Predictions, number: int) -> int | None:
    """Return the position among the predictions of the table's row `number`, or None if it is left out."""
    if predictions.rows is None:
        return number
    if predictions.model_rows and (first := predictions.model_rows.first_of(number)) is not None:
        number = first
    rows = predictions.rows
    position = int(rows.searchsorted(rows.dtype.type(number)))
    return position if position < len(rows) and rows[position] == number else None


def row_facts(analysis: Analysis, position: int | None) -> dict[str, str]:
    """Return the facts by their names, for the row at this position among the rows in view."""
    if position is None:
        return {_("Decision"): _("none, because the row is left out")}
    facts = {_("True class"): _true_class(analysis, position)}
    target, classes = analysis.target, analysis.basis.classes
    if target:
        score = float(target.subject.scores[position])
        if target.has_scores:
            facts[_("Score")] = score_text(score, target.ranking)
        facts[_("Decision")] = _decision(analysis.outcome, position)
    elif classes and analysis.predictions.task == "multiclass":
        facts |= _answer(classes, analysis.choices.min_confidence, position)
    elif classes:
        facts |= _wrong_labels(analysis, position)
    return facts


def _wrong_labels(analysis: Analysis, position: int) -> dict[str, str]:
    """Name the labels that the model missed and those that it flagged wrongly, each with its score."""
    rows, found = analysis.predictions, dict[str, list[str]]()
    number = position if rows.rows is None else int(rows.rows[position])
    for name, target in analysis.targets.items():
        outcome, own = analysis.outcome_of(name), position_of(target.subject.predictions, number)
        if outcome is None or own is None:
            continue
        score, is_true = target.subject.scores[own], target.subject.actual[own]
        if target.ranking.flags(score, outcome.threshold) != is_true:
            text = f"{name} ({score_text(float(score), target.ranking)})" if target.has_scores else name
            found.setdefault(_(WRONG_LABELS["fn" if is_true else "fp"]), []).append(text)
    return {kind: _(", ").join(texts) for kind, texts in found.items()}


def unlabelled_facts(analysis: Analysis, number: int) -> dict[str, str] | None:
    """Return the facts of the table's row `number`, if it is one with a score and no label."""
    target = analysis.target
    rows = target and target.subject.predictions.unlabelled
    if not (target and rows) or (position := position_of(rows, number)) is None:
        return None
    facts, score = {_("True class"): _("no label")}, float(target.subject.on(rows).scores[position])
    if target.has_scores:
        facts[_("Score")] = score_text(score, target.ranking)
    return facts | {_("Decision"): _decision(analysis.outcome, position, is_labelled=False)}


def _true_class(analysis: Analysis, position: int) -> str:
    predictions = analysis.predictions
    if predictions.task == "multiclass":
        return predictions.classes[predictions.actual[position]]
    if analysis.target is None:
        names = [predictions.classes[index] for index in np.flatnonzero(predictions.actual[:, position])]
        return str(listed(names)) if names else _("no label")
    subject = analysis.target.subject
    positive, negative = sides_of(subject, analysis.choices)
    return (positive if subject.actual[position] else negative).word


def _decision(outcome: Outcome, position: int, is_labelled: bool = True) -> str:
    if not outcome.main.is_reached:
        return _("none, because no threshold meets the goal")
    (target, threshold), review = outcome.deciding, outcome.review
    subject, unlabelled = target.subject, target.subject.predictions.unlabelled
    score = (subject.on(unlabelled) if unlabelled and not is_labelled else subject).scores[position]
    if target.ranking.flags(score, threshold):
        return _(BAND_NAMES["flag"])
    if review and review.is_reached and target.ranking.flags(score, review.threshold):
        return _(BAND_NAMES["review"])
    return _(BAND_NAMES["pass"])


def _answer(classes: ClassSet, least: float | None, position: int) -> dict[str, str]:
    answers, confidence = classes.answers
    answer = classes.names[answers[position]]
    if confidence is None:
        return {_("Decision"): answer}
    if least is not None and not classes.sureness.flags(confidence[position], least):
        answer = _("none, because the model is not sure enough")
    return {_("Score"): exact_text(float(confidence[position])), _("Decision"): answer}
