"""Asks where to save a file that has only one format."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

from evalgui.gui.dialogs.message_boxes import ask, show_problem
from evalgui.messages import InputError, _
from evalgui.report.saving import refuse_other_ending
from evalgui.tables.places import exists


def ask_where_to_save(
    parent: QWidget,
    caption: str,
    usual: Path,
    kind: str,
    endings: Sequence[str],
    save: Callable[[Path], object],
    own: Path | None = None,
) -> None:
    """Call `save` with the chosen path. A name with no ending gets the first of `endings`.

    The system's dialog did not ask about replacing that file, so that is asked here, unless it is `own`.
    """
    name = QFileDialog.getSaveFileName(parent, caption, str(usual), f"{kind} (*{endings[0]})")[0]
    if not name:
        return
    try:
        refuse_other_ending(Path(name), endings)
    except InputError as error:
        show_problem(parent, str(error))
        return
    path = Path(name if Path(name).suffix.lower() in endings else name + endings[0])
    if path not in (Path(name), own) and exists(path):
        text = _("{name} already exists. Replace it?").format(name=path.name)
        ask(parent, "replace_question", text, {_("Replace"): partial(save, path)})
    else:
        save(path)
