"""The entries of a context menu that keep some rows only, or leave them out."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMenu

from evalgui.gui.session import Session
from evalgui.gui.widgets.basics import caption
from evalgui.messages import _
from evalgui.predictions.conditions import conditions_text
from evalgui.views.filters import Conditions, Picked, narrowed

_WIDEST = 420


def add_filter_actions(menu: QMenu, session: Session, picked: Picked) -> None:
    def narrow(added: Conditions) -> None:
        choices = session.choices.with_filter(narrowed(session.choices.roles.where, added))
        session.commit(choices, _("Change the filter"))

    for title, added in ((_("Only these"), picked.only), (_("Leave these out"), picked.without)):
        line = " ".join(conditions_text(added).split())
        text = menu.fontMetrics().elidedText(line, Qt.TextElideMode.ElideRight, _WIDEST)
        action = menu.addAction(f"{title}\t{caption(text)}", partial(narrow, added))
        action.setEnabled(bool(added))
