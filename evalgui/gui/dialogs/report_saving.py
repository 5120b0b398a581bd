"""Saves a report, the data with its decisions, or the rule as code."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QWidget

from evalgui.gui.dialogs.message_boxes import ask
from evalgui.gui.exporting import export
from evalgui.gui.view_state import ViewState
from evalgui.messages import _
from evalgui.progress import Progress
from evalgui.report import formats


def _export_decisions(parent: QWidget, view: ViewState, **changes: Any) -> None:
    analysis = view.session.analysis
    assert analysis is not None
    if changes:  # the session's analysis may lag behind its choices
        analysis = analysis.with_thresholds(replace(analysis.choices, **changes))
    export(
        parent, view, "decisions", dict.fromkeys(formats.DECIDED, partial(formats.save_decisions, analysis))
    )


def save_report(parent: QWidget, view: ViewState) -> None:
    from evalgui.gui.dialogs.report_dialog import ReportDialog  # it loads all that a report needs

    ReportDialog(parent, view).open()


def save_decisions(parent: QWidget, view: ViewState) -> None:
    """Save the data with decisions, after asking about any rows with no label."""
    analysis = view.session.analysis
    assert analysis is not None
    count = analysis.file_in_view.predictions.rows_lacking_a_label  # the export covers every set
    if not (analysis.whole.predictions.has_labels and count):
        _export_decisions(parent, view)
        return

    def save(decides_them: bool) -> None:
        choices = replace(view.session.choices, decide_unlabelled=decides_them)
        view.session.commit(choices, _("Change which rows are decided"))
        _export_decisions(parent, view, decide_unlabelled=decides_them)

    text = _("Some rows ({count:,}) have a score and no label. Should they get a decision too?")
    answers = {_("Decide them too"): partial(save, True), _("Leave them blank"): partial(save, False)}
    ask(parent, "unlabelled_question", text.format(count=count), answers)


def save_rule(parent: QWidget, view: ViewState, language: str, code: str) -> None:
    choices = view.session.choices

    def write(path: Path, progress: Progress) -> None:
        formats.save_code(f"{code}\n", choices, path)

    export(parent, view, "rule", dict.fromkeys(formats.rule_endings(language), write))
