"""The table of score bands. A click lists a band's rows, or in one column moves the threshold to its edge."""

import math
from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QCheckBox

from evalgui.analysis.analysis import Analysis, has_threshold
from evalgui.analysis.assessment import BINNINGS
from evalgui.analysis.choice_parts.banding import (
    USUAL_BANDS,
    Banding,
    Binning,
    parse_band_count,
    parse_band_edges,
)
from evalgui.analysis.parsing import edges_text
from evalgui.analysis.score_bands import ScoreBand, band_edges, score_bands
from evalgui.gui.panels.panel import Panel
from evalgui.gui.view_state import ViewState
from evalgui.gui.widgets.basics import STRETCH, Choice, FixedSpace, Label, ShortLabel, column, row, tip
from evalgui.gui.widgets.grid_view import GridView
from evalgui.gui.widgets.number_box import NumberBox
from evalgui.messages import N_, _, paragraph
from evalgui.views.bands.score_bands import AMOUNTS, ScoreBandRows, band_columns, band_grid, band_notes
from evalgui.views.computation import Computation
from evalgui.views.grid import doubt_note

_BESIDE_AMOUNTS = ("range", "edge", "rows", "total", "unlabelled", "positives", "prevalence", "approval_rate")


def _bands(analysis: Analysis) -> Computation[list[ScoreBand]]:
    work = partial(score_bands, analysis, analysis.outcome.target.name)
    return Computation(work, (analysis.basis, analysis.choices.target, analysis.choices.bands))


class ScoreBandsPanel(Panel):
    tab_name = N_("Score bands")
    applies = staticmethod(has_threshold)
    needs_labels = False

    def __init__(self, view: ViewState) -> None:
        super().__init__(view)
        self._bands: list[ScoreBand] = []
        self._keys: list[str] = []  # of the table's columns
        self._banding: Banding | None = None  # as the controls show it
        self._kind = Choice(_("Kind of bands"), self._choose_kind, objectName="bands_kind")
        self._kind.offer([*((_(BINNINGS[key]), key) for key in ("count", "width")), (_("Own edges"), None)])
        self._count = NumberBox(_("Number of bands"), self._type_count, 44, objectName="bands_count")
        self._edges = NumberBox(_("Edges"), self._type_edges, 150, objectName="bands_edges")
        self._edges.setPlaceholderText("590, 630, 670")
        self._hint = ShortLabel(role="muted", scale=0.95, objectName="bands_hint")
        self._notes = ShortLabel(role="muted", scale=0.95, objectName="bands_notes")
        for box in (self._count, self._edges):
            box.complained.connect(self._say)
        self._say("")
        self._table = GridView(_("Score bands"), objectName="score_bands")
        self._table.wrap_headers()
        self._amounts = QCheckBox(_("Amounts"))
        self._amounts.setObjectName("bands_amounts")
        self._amounts.hide()
        self._amounts.toggled.connect(self._show_again)
        self._table.cell_picked.connect(self._pick)
        controls = row(self._kind, self._count, Label(_("Edges")), self._edges, self._amounts, STRETCH)
        beneath = row(self._hint, FixedSpace(self._notes))
        self.setLayout(column(controls, self._table, beneath, spacing=4, margins=(10, 6)))
        self.watch(_bands, self._show, lambda _task: self.forget())

    def follow(self, analysis: Analysis) -> None:
        if (banding := analysis.choices.bands) != self._banding:
            self._banding = banding
            self._kind.set_value(None if banding.edges else banding.equal or "count")
            self._count.show_text(
                str(len(banding.edges) + 1 if banding.edges else banding.count or USUAL_BANDS)
            )
            self._edges.show_text(edges_text(banding.edges) or "")

    def forget(self) -> None:
        self._bands = []
        self._table.show_grid(None)
        self._notes.setText("")

    def _show(self, bands: list[ScoreBand]) -> None:
        analysis, name = self.analysis, self.analysis.outcome.target.name
        columns = band_columns(analysis, name, bands)
        self._amounts.setVisible("passed" in columns)
        if "passed" in columns and self._amounts.isChecked():
            self._keys = [key for key in columns if key in (*_BESIDE_AMOUNTS, *AMOUNTS)]
        else:
            self._keys = [key for key in columns if key not in (*AMOUNTS, "youden")]  # KS has its own page
        self._bands, grid = bands, band_grid(columns, self._keys)
        self._table.show_grid(grid)
        self._notes.setText(paragraph([*band_notes(analysis, name, bands), doubt_note(grid.rows)]))

    def _show_again(self) -> None:
        if self._bands:
            self._show(self._bands)

    def _say(self, problem: str) -> None:
        self._hint.setText(problem or _("Click a band or a threshold."))
        self._hint.set_role("problem" if problem else "muted")
        self._hint.setToolTip(tip(problem or _("Click a band to list its rows, or its threshold to use it.")))

    def _pick(self, line: int, place: int) -> None:
        band, key = self._bands[line], self._keys[place]
        subject = self.analysis.outcome.target.subject
        if key == "edge" and math.isfinite(band.edge):
            self.session.move_threshold(band.edge)
        else:
            ends = band.before, band.edge
            is_unlabelled = key in ("unlabelled", "unlabelled_amount") and subject.predictions.has_labels
            self.view.select(ScoreBandRows(subject.name, subject.lower_is_positive, *ends, is_unlabelled))

    def _use(self, banding: Banding) -> None:
        self.session.commit(replace(self.session.choices, bands=banding), _("Change the score bands"))

    def _choose_kind(self, equal: Binning | None) -> None:
        banding = self.session.choices.bands
        if equal:
            self._use(Banding(banding.count, equal))
            return
        # The edges on show are something to start from.
        if edges := band_edges(self.analysis.chosen.outcome.target.ranking, banding):
            self._use(Banding(edges=tuple(sorted(edges))))
        self._edges.setFocus()
        self._edges.selectAll()

    def _type_count(self, text: str) -> None:
        self._use(Banding(parse_band_count(text), self.session.choices.bands.equal))

    def _type_edges(self, text: str) -> None:
        self._use(Banding(edges=parse_band_edges(text)) if text.strip() else Banding())
