"""Every command of the menus, as records in one table."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QApplication, QMainWindow, QMenu

from evalgui.analysis.analysis import Analysis, has_threshold
from evalgui.analysis.comparison.pairs import has_models
from evalgui.analysis.locks import can_lock
from evalgui.analysis.projects.project import is_project
from evalgui.analysis.samples import SAMPLES
from evalgui.gui import preferences
from evalgui.gui.dialogs.about import show_about
from evalgui.gui.dialogs.note import edit_note
from evalgui.gui.dialogs.report_saving import save_decisions, save_report
from evalgui.gui.panels.comparison.models_tab import ModelsPanel
from evalgui.gui.panels.panel import Panel
from evalgui.gui.panels.planning.plan_page import plan_next_study
from evalgui.gui.panels.segments.segments_tab import SegmentsPanel
from evalgui.gui.panels.sets.second_file_controls import ask_second_file
from evalgui.gui.panels.sets.sets_tab import SetsPanel
from evalgui.gui.session import Session
from evalgui.gui.view_state import Drawer, ViewState
from evalgui.gui.widgets.basics import caption
from evalgui.gui.widgets.dialog import HELP_KEY
from evalgui.gui.widgets.menus import add_tick
from evalgui.gui.window.opener import Opener
from evalgui.gui.window.project_saver import ProjectSaver
from evalgui.messages import LANGUAGES, N_, _, field
from evalgui.tables.table import FileSource
from evalgui.views.fields import FIELDS


class Window(QMainWindow):
    """What the commands need of the main window."""

    session: Session
    view: ViewState
    saver: ProjectSaver
    opener: Opener
    preference_chosen = Signal(str, str)  # its key and its value


@dataclass(frozen=True)
class Command:
    text: str
    run: Callable[[Window], object]
    keys: str | QKeySequence.StandardKey = ""
    needs: Callable[[Analysis], bool] | None = None  # None: it works with nothing open


@dataclass(frozen=True)
class Submenu:
    text: str
    fill: Callable[[Window, QMenu], None]  # each time that it opens


def _anything(analysis: Analysis) -> bool:
    return True


def _is_unlabelled_file(analysis: Analysis) -> bool:
    return isinstance(analysis.choices.source, FileSource) and not analysis.first_file.predictions.has_labels


def _has_rows(analysis: Analysis) -> bool:
    return analysis.predictions.has_rows


def _can_lock(analysis: Analysis) -> bool:
    return analysis.target is not None and can_lock(analysis, analysis.target.name)


def _is_a_class(analysis: Analysis) -> bool:
    return bool(analysis.basis.classes and analysis.target)


def _is_a_segment(analysis: Analysis) -> bool:
    return analysis.basis.focus is not None


def _show_tab(panel: type[Panel]) -> Callable[[Window], None]:
    return lambda window: window.view.tab_asked.emit(panel.tab_name)


def _toggle_drawer(state: Drawer, otherwise: Drawer) -> Callable[[Window], None]:
    return lambda window: window.view.set_drawer(otherwise if window.view.drawer == state else state)


def _try_second_file(window: Window) -> None:
    _show_tab(SetsPanel)(window)
    ask_second_file(window, window.session)


def _show_rule(window: Window) -> None:
    from evalgui.gui.dialogs.rule_dialog import RuleDialog  # not on the way to the first picture

    RuleDialog(window, window.view).open()


def _show_manual(window: Window) -> None:
    from evalgui.gui.dialogs.manual import page_for, show_manual  # not on the way to the first picture

    show_manual(window, page_for(QApplication.focusWidget() or QApplication.activeWindow()))


def _recent_files(window: Window, menu: QMenu) -> None:
    for wants_projects in (True, False):
        for source in preferences.recent_files():
            if is_project(source.path) == wants_projects:
                menu.addAction(caption(str(source.path)), partial(window.opener.open_source, source))
        menu.addSeparator()
    menu.addAction(_("Clear the list"), preferences.forget_files)


def _samples(window: Window, menu: QMenu) -> None:
    for key, sample in SAMPLES.items():
        menu.addAction(_(sample.title), partial(window.opener.open_sample, key))


def _themes(window: Window, menu: QMenu) -> None:
    names = {"system": _("Same as the system"), "light": _("Light"), "dark": _("Dark")}
    _offer_preference(window, menu, "theme", names, preferences.read("theme", "system"))


def _languages(window: Window, menu: QMenu) -> None:
    names = {"system": _("Same as the system"), **LANGUAGES}
    _offer_preference(window, menu, "language", names, preferences.read("language", "system"))


def _fields(window: Window, menu: QMenu) -> None:
    _offer_preference(window, menu, "field", {key: _(one.name) for key, one in FIELDS.items()}, field())


def _rates(window: Window, menu: QMenu) -> None:
    names = {"decimals": _("Decimals (0.9515)"), "percentages": _("Percentages (95.15%)")}
    _offer_preference(window, menu, "rates", names, preferences.read("rates", "decimals"))


def _offer_preference(window: Window, menu: QMenu, key: str, names: dict[str, str], current: str) -> None:
    for value, name in names.items():
        add_tick(menu, name, value == current, partial(window.preference_chosen.emit, key, value))


# A command that needs one of these is left out of its menu until it can be used. Others are greyed.
RARE_NEEDS = (_is_unlabelled_file, _is_a_class, _is_a_segment)
Key = QKeySequence.StandardKey
MENUS: dict[str, tuple[Command | Submenu | None, ...]] = {
    N_("&File"): (
        Command(N_("&Open…"), lambda w: w.opener.browse(), Key.Open),
        Command(N_("Open a &folder of Parquet parts…"), lambda w: w.opener.browse_folder()),
        Submenu(N_("Open &recent"), _recent_files),
        Submenu(N_("Open a &sample (synthetic)"), _samples),
        Command(N_("&Paste a table"), lambda w: w.opener.paste(), Key.Paste),
        Command(N_("Read the file &again"), lambda w: w.opener.reload(), "F5", _anything),
        Command(N_("Use a ne&w data file…"), lambda w: w.opener.use_new_data(), "", _anything),
        Command(N_("&Make a tally…"), lambda w: w.opener.make_tally()),
        Command(N_("Plan a study's sample si&ze…"), lambda w: plan_next_study(w, w.view)),
        None,
        Command(N_("Sa&ve the project"), lambda w: w.saver.save(), Key.Save, _anything),
        Command(N_("Save the projec&t as…"), lambda w: w.saver.save_as(), "Ctrl+Shift+S", _anything),
        None,
        Command(N_("&Columns…"), lambda w: w.opener.ask_columns(), "Ctrl+L", _anything),
        None,
        Command(N_("Try on a seco&nd file…"), _try_second_file, "", _anything),
        Command(N_("Ta&ke a project's rule…"), lambda w: w.opener.take_rule(), "", _is_unlabelled_file),
        Command(N_("Save a r&eport…"), lambda w: save_report(w, w.view), "Ctrl+R", _anything),
        Command(N_("Save the data with &decisions…"), lambda w: save_decisions(w, w.view), "", _has_rows),
        Command(N_("The r&ule as code…"), _show_rule, "", _anything),
        None,
        Command(N_("&Quit"), lambda w: w.close(), "Ctrl+Q"),
    ),
    N_("&Edit"): (
        Command(N_("&Pin this threshold"), lambda w: w.view.pin(), "Ctrl+P", has_threshold),
        Command(N_("&Lock or unlock the threshold"), lambda w: w.view.toggle_lock(), "", _can_lock),
        Command(
            N_("&Costs and prevalence…"), lambda w: w.view.settings_asked.emit(True), "Ctrl+K", _anything
        ),
        Command(N_("&Note…"), lambda w: edit_note(w, w.session), "Ctrl+Shift+N", _anything),
        Command(N_("&Search the rows"), lambda w: w.view.search_asked.emit(), Key.Find, _has_rows),
    ),
    N_("&View"): (
        Command(N_("O&verview of all classes"), lambda w: w.view.show_target(None), "Alt+Left", _is_a_class),
        Command(N_("Compare &models"), _show_tab(ModelsPanel), "Ctrl+D", has_models),
        Command(N_("Se&gments and time"), _show_tab(SegmentsPanel), "Ctrl+G", _anything),
        Command(N_("Back to &all rows"), lambda w: w.view.focus_on(None), "Alt+Up", _is_a_segment),
        Command(N_("&Open or close the rows"), _toggle_drawer("shut", "few"), "Ctrl+J", _has_rows),
        Command(N_("Rows at &full height"), _toggle_drawer("full", "few"), "Ctrl+E", _has_rows),
        Command(N_("Show dismissed &notices"), lambda w: w.view.restore_notices(), "", _anything),
        None,
        Submenu(N_("&Words for"), _fields),
        Submenu(N_("&Rates as"), _rates),
        Submenu(N_("&Theme"), _themes),
        Submenu(N_("&Language (语言)"), _languages),
    ),
    N_("&Help"): (
        Command(N_("&Manual"), _show_manual, HELP_KEY),
        Command(N_("&About and licences"), show_about),
    ),
}


def build_menus(window: Window) -> list[tuple[QAction, Callable[[Analysis], bool]]]:
    """Fill the menu bar, and return the actions that depend on what is open."""
    dependent = []
    for name, entries in MENUS.items():
        menu = window.menuBar().addMenu(_(name))
        if name == "&Edit":
            _add_undo(window, menu)
        for entry in entries:
            if entry is None:
                menu.addSeparator()
            elif isinstance(entry, Submenu):
                submenu = menu.addMenu(_(entry.text))
                submenu.aboutToShow.connect(partial(_refill, entry, window, submenu))
            else:
                action = menu.addAction(_(entry.text), partial(entry.run, window))
                action.setShortcut(QKeySequence(entry.keys))
                if entry.needs:
                    dependent.append((action, entry.needs))
    return dependent


def _refill(entry: Submenu, window: Window, menu: QMenu) -> None:
    menu.clear()
    entry.fill(window, menu)


def _add_undo(window: Window, menu: QMenu) -> None:
    history = window.session.history
    undo, redo = history.createUndoAction(menu, _("&Undo:")), history.createRedoAction(menu, _("&Redo:"))
    undo.setShortcuts(Key.Undo)
    redo.setShortcuts([QKeySequence("Ctrl+Y"), QKeySequence("Ctrl+Shift+Z")])
    menu.addActions([undo, redo])
    menu.addSeparator()
