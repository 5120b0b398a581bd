"""The small cards that take the user's own edges, and the values to merge."""

from collections.abc import Callable

from PySide6.QtWidgets import QLineEdit, QWidget

from evalgui.analysis.parsing import edges_text, parse_edges
from evalgui.analysis.subsets.partition import shown_name
from evalgui.gui.widgets.basics import STRETCH, Label, button, problem_label, row
from evalgui.gui.widgets.check_list import CheckList
from evalgui.gui.widgets.popup import Popup
from evalgui.messages import InputError, _, quoted
from evalgui.predictions.segments.grouping import Segments
from evalgui.predictions.segments.merging import Merge
from evalgui.tables.values import class_key

_WIDTH = 280


def ask_edges(anchor: QWidget, edges: tuple[float, ...], use: Callable[[tuple[float, ...]], None]) -> None:
    popup, problem = Popup(anchor), problem_label(objectName="edges_problem")
    box = QLineEdit(edges_text(edges) or "", placeholderText="40, 60")
    box.setObjectName("edges_edit")
    box.setAccessibleName(_("Edges"))

    def apply() -> None:
        try:
            typed = parse_edges(box.text())
        except InputError as error:
            problem.say(str(error))
            popup.adjustSize()
            return
        popup.accept()
        use(typed)

    hint = Label(_("A new bin starts at each of these numbers."), "muted", wrap=True)
    popup.fill(hint, box, problem, row(STRETCH, button(_("Apply"), apply, "primary", default=True)))
    _open(popup, anchor, box)


def ask_merge(
    anchor: QWidget, segments: Segments, merges: tuple[Merge, ...], use: Callable[[tuple[Merge, ...]], None]
) -> None:
    """Merge the segments that are ticked, of which some may be merged ones already."""
    popup, problem = Popup(anchor), problem_label(objectName="merge_problem")
    name_of = {shown_name(name): name for name in segments.names}
    values = CheckList(_("Values to merge"))
    values.setObjectName("merge_values")
    values.offer(list(name_of), ())
    box = QLineEdit(placeholderText=_("Name (optional)"))
    box.setObjectName("merge_name")
    box.setAccessibleName(_("Name"))

    def apply() -> None:
        ticked = [name_of[title] for title in values.checked]
        name = box.text().strip() or " + ".join(values.checked)
        others = {*segments.names, *segments.merged} - set(ticked)
        if len(ticked) < 2:
            problem.say(_("Tick two values or more."))
        elif class_key(name) in map(class_key, others):
            problem.say(
                _("There is already a segment {value}; give the merged values another name.").format(
                    value=quoted(name)
                )
            )
        else:
            inside = tuple(value for one in ticked for value in segments.merged.get(one, (one,)))
            popup.accept()
            use((*(one for one in merges if one.name not in ticked), Merge(name, inside)))
            return
        popup.adjustSize()

    popup.fill(values, box, problem, row(STRETCH, button(_("Merge"), apply, "primary", default=True)))
    _open(popup, anchor, values)


def _open(popup: Popup, anchor: QWidget, first: QWidget) -> None:
    popup.setFixedWidth(_WIDTH)
    popup.open_below(anchor)
    first.setFocus()
