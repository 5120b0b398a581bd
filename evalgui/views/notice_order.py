"""Which notices put the numbers in doubt, and which of them the window shows first."""

from dataclasses import replace

from evalgui.analysis.analysis import Analysis
from evalgui.analysis.projects.refresh import open_moves
from evalgui.messages import N_, Message, quoted
from evalgui.views.notice import Notice
from evalgui.views.notices import data_notices, limit_notices
from evalgui.views.segments.threshold_notices import threshold_by_notices
from evalgui.views.then_and_now import lost_targets, moved_notice
from evalgui.views.wording import shortfall_text

_WORST_FIRST = (
    "threshold_moved",
    "equation_kept",
    "approved_missing",
    "corrections_waiting",
    "corrections_held",
    "data_changed",
    "only_errors_read",
    "no_labels",
    "model_without_rows",
    "one_class",
    "order_differs",
    "index_order",
    "hidden_rows",
    "stacked_rows",
    "missing_code",
    "label_is_prediction",
    "may_lack_truth",
    "score_from_truth",
    "score_names_other_class",
    "several_levels",
    "class_order",
    "predicted_as",
    "logits",
    "worse_than_chance",
    "no_better_than_chance",
    "perfect_separation",
    "may_be_confidence",
    "goal_unreachable",
    "fitted_here",
    "mixed_sets",  # a set with no labels yet is often the cause of the next
    "partly_labelled",
    "verification_corrected",
    "sets_overlap",
    "repeated_folds",
    "unmatched_rows",
    "more_rows_alone",
    "rows_skipped",
    "weight_is_money",
    "unused_weights",
    "repeated_ids",
)
# These only inform. Any other code puts the numbers in doubt, so that a new one is never hidden.
_MILD = frozenset(
    {
        "repeats_clustered",
        "no_scores",
        "detection_limits",
        "order_unused",
        "other_scores",
        "rescaled",
        "class_without_rows",
        "tally_no_confusion",
        "unlabelled_unweighted",
        "own_rows",
        "common_fallback",
        "labels_corrected",
        "labels_given",
        "nothing_to_correct",
    }
)
_FEW_LEFT_OUT = 0.02  # of the rows


def casts_doubt(notice: Notice, analysis: Analysis) -> bool:
    if notice.message.code == "rows_skipped":
        return analysis.predictions.rows_left_out > _FEW_LEFT_OUT * analysis.predictions.rows_used
    if notice.message.code == "no_labels":
        return not analysis.chosen.predictions.has_labels
    return notice.message.code not in _MILD


def is_out_of_reach(analysis: Analysis) -> bool:
    return analysis.target is not None and not analysis.outcome.main.is_reached


def window_notices(analysis: Analysis) -> list[Notice]:
    """Return the notices for the window, worst first. Those about a model out of view come later."""
    # With one target in view, the matrix itself says that it is rescaled.
    notices = [one for one in data_notices(analysis) if one.message.code != "rescaled" or not analysis.target]
    if analysis.target:
        notices += limit_notices(analysis, analysis.target.name)
        notices += map(Notice, threshold_by_notices(analysis, analysis.target.name))
    notices += lost_targets(analysis)
    if moves := open_moves(analysis):
        notices.append(moved_notice(analysis, moves, is_brief=True))
    if is_out_of_reach(analysis):
        text = shortfall_text(analysis.outcome.main, analysis.outcome)
        notices.append(Notice(Message("goal_unreachable", "{text}", text=text)))
    return as_shown(notices, analysis)


def _with_unlabelled_apart(notice: Notice, analysis: Analysis) -> Notice:
    """JSON counts rows with no label as left out. A reader sees that they get a decision."""
    message, (unlabelled, others) = notice.message, analysis.predictions.rows_unused
    if message.code != "rows_skipped" or others or message.parameters.get("count") != unlabelled:
        return notice
    template = N_("Rows with a decision but no label: {count:,} of {total:,} ({why}).")
    return replace(notice, message=Message(message.code, template, **message.parameters))


def as_shown(notices: list[Notice], analysis: Analysis) -> list[Notice]:
    """Word the notices for a reader, and put the worst first."""
    out_of_view = {
        quoted(analysis.title_of(name)) for name in analysis.targets if name != analysis.choices.target
    }

    def place(notice: Notice) -> tuple[bool, bool, int]:
        code = notice.message.code
        rank = _WORST_FIRST.index(code) if code in _WORST_FIRST else len(_WORST_FIRST)
        if code == "more_rows_alone" and not analysis.predictions.size:
            rank = -1  # it is the cause of the others, and has the repair
        # That one names the model that loses most, but is about them all.
        is_elsewhere = code != "more_rows_alone" and notice.message.parameters.get("name") in out_of_view
        return not casts_doubt(notice, analysis), is_elsewhere, rank

    return sorted((_with_unlabelled_apart(one, analysis) for one in notices), key=place)
