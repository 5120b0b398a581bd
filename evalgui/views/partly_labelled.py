"""What to say where having a label depends on the score."""

import numpy as np

from evalgui.analysis.number_text import count_text, exact_text, share_text
from evalgui.core.labelling import ScoreRange
from evalgui.messages import N_, Message, quoted
from evalgui.predictions.predictions import Predictions
from evalgui.predictions.verification import Verification, lacks_weights

CODE = "partly_labelled"
_DIGITS = 6


def _rows_in(scores: ScoreRange, found: Verification, rows: Predictions) -> Message:
    """Name the rows of a range, as in `“p” is under 0.5`."""
    column = quoted(found.column)
    if not rows.scores:
        side = rows.classes[0 if scores.start == -np.inf else 1]
        return Message("range", "{column} predicts {side}", column=column, side=quoted(side))
    start, stop = (exact_text(float(f"{end:.{_DIGITS}g}")) for end in (scores.start, scores.stop))
    if (terms := rows.terms_of(found.column)) and terms.grades:
        start, stop = (str(terms.grade_reaching(end, False)) for end in (scores.start, scores.stop))
    if scores.start == -np.inf:
        template = N_("{column} is under {stop}")
    elif np.isnan(scores.stop):
        template = N_("{column} is {start} or more")
    else:
        template = N_("{column} is from {start} to {stop}")
    return Message("range", template, column=column, start=start, stop=stop)


def about_verification(rows: Predictions, found: Verification | None) -> Message | None:
    """Say that labels depend on the score, or what has come of the correction that was asked for."""
    is_asked = rows.roles.correct_verification
    if found and (gap := found.gap):
        return Message(
            CODE,
            "No row has a label where {rows} ({count} rows), so recall cannot be known, and no correction "
            "can give it. The figures describe the labelled rows only.",
            rows=_rows_in(gap, found, rows),
            count=count_text(gap.total),
        )
    if found and rows.correction is not None:
        return Message(
            "verification_corrected",
            "Labelled rows are weighted to stand for the unlabelled ones with a similar {column}. This "
            "assumes that nothing else decided which rows have a label.",
            column=quoted(found.column),
        )
    if is_asked and rows.task != "binary":
        return Message(
            "not_corrected", "The correction for missing labels needs two classes, so it is not applied."
        )
    if is_asked and found and lacks_weights(rows):
        text = N_("The correction is not applied, because the rows with no label have no counts or weights.")
        return Message("not_corrected", text)
    if is_asked:
        return Message(
            "nothing_to_correct", "There are no scores of unlabelled rows here, so nothing is corrected."
        )
    if not (found and found.matters):
        return None
    most, least = (pick(found.labelling.ranges, key=lambda one: one.share) for pick in (max, min))
    return Message(
        CODE,
        "Having a label depends on the score: {high} of the rows have one where {most}, but {low} where "
        "{least}. Recall, specificity and AUC of the labelled rows can be far from those of all rows.",
        high=share_text(most.share),
        most=_rows_in(most, found, rows),
        low=share_text(least.share),
        least=_rows_in(least, found, rows),
    )
