"""The controls of the Uncertainty tab: confidence, clusters, the partial area and the bootstrap."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtWidgets import QCheckBox, QWidget

from evalgui.analysis.analysis import Analysis
from evalgui.analysis.choice_parts import uncertainty_settings
from evalgui.analysis.choice_parts.uncertainty_settings import cluster_columns
from evalgui.analysis.number_text import percent_text
from evalgui.core.uncertainty.partial import PartialMetric, PartialRange
from evalgui.gui.session import Session
from evalgui.gui.widgets.basics import RIGHT, Choice, Label, column, holder, problem_label, row, tip
from evalgui.gui.widgets.flow_layout import FlowLayout
from evalgui.gui.widgets.number_box import NumberBox
from evalgui.messages import _
from evalgui.tables.tally_table import NO_CLUSTERS


def _labelled(field: QWidget) -> tuple[QWidget, QWidget]:
    return Label(field.accessibleName(), "muted"), field


def _group(*parts: QWidget, hint: str = "") -> QWidget:
    layout = row(*parts, spacing=5)
    layout.setContentsMargins(0, 0, 10, 0)
    group = holder(layout)
    group.setToolTip(tip(hint))
    return group


class UncertaintyControls(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._shown: object = None
        self._problem = problem_label(objectName="uncertainty_problem")
        self._confidence = self._box("confidence_level_edit", _("Confidence level"), self._set_confidence)
        self._cluster = Choice(_("Clusters"), self._set_cluster, widest=130, objectName="cluster_choice")
        self._exact = QCheckBox(_("Exact binomial"))
        self._exact.setObjectName("exact_tick")
        self._exact.clicked.connect(self._set_exact)
        self._partial = Choice(_("Partial AUC"), self._set_partial, objectName="partial_choice")
        self._partial.offer([(_("none"), None), (_("specificity"), "specificity"), (_("recall"), "recall")])
        self._low = self._box("partial_from_edit", _("Start of the range"), self._set_range)
        self._high = self._box("partial_to_edit", _("End of the range"), self._set_range)
        self._range = holder(row(self._low, Label("–"), self._high, spacing=3))
        self._bootstrap = QCheckBox(_("Bootstrap"))
        self._bootstrap.setObjectName("bootstrap_tick")
        self._bootstrap.clicked.connect(self._set_bootstrap)
        self._samples = self._box("samples_edit", _("Samples"), self._set_samples)
        self._seed = self._box("seed_edit", _("Seed"), self._set_seed)
        self._band = QCheckBox(_("Bands on the curves"))
        self._band.setObjectName("band_tick")
        self._band.clicked.connect(self._set_band)
        self._plan = _group(*_labelled(self._samples), *_labelled(self._seed), self._band)
        about_ids = _("The column shared by rows that belong together, such as a patient's or a card's ID.")
        about_exact = _(
            "Give rates Clopper–Pearson limits, which are a little wider than Wilson's. With weights or"
            " clusters they use the effective sample size, and are no longer exact."
        )
        about_area = _("The area under the part of the ROC curve in which you will work.")
        about_bootstrap = _(
            "Resample the rows for the remaining intervals, for bands on the curves and for what to expect "
            "from a tuned threshold."
        )
        self._partial_group = _group(*_labelled(self._partial), self._range, hint=about_area)
        flow = FlowLayout(
            _group(*_labelled(self._confidence)),
            _group(*_labelled(self._cluster), hint=about_ids),
            self._partial_group,
            _group(self._exact, hint=about_exact),
            _group(self._bootstrap, self._plan, hint=about_bootstrap),
        )
        self.setLayout(column(flow, self._problem, spacing=3))

    def _box(self, name: str, label: str, apply: Callable[[str], None]) -> NumberBox:
        width = self.fontMetrics().horizontalAdvance("0") * 5 + 18
        box = NumberBox(label, apply, width, objectName=name, alignment=RIGHT)
        box.complained.connect(self._problem.say)
        return box

    def show_columns(self, analysis: Analysis) -> None:
        names = cluster_columns(analysis.predictions)
        self._cluster.offer_names(names, none=_("none"))
        self._cluster.setEnabled(bool(names))
        self._cluster.setToolTip("" if analysis.predictions.has_rows else tip(str(NO_CLUSTERS)))
        self._partial_group.setVisible(bool(analysis.predictions.scores))
        self._band.setVisible(bool(analysis.predictions.scores))

    def show_settings(self) -> None:
        choices = self._session.choices
        chosen, span = choices.uncertainty, choices.uncertainty.partial
        self._cluster.set_value(choices.roles.cluster)
        self._band.setChecked(choices.figures.band)
        if chosen == self._shown:
            return
        self._shown = chosen
        self._problem.say("")
        self._confidence.show_text(percent_text(chosen.confidence))
        self._exact.setChecked(chosen.exact_binomial)
        self._partial.set_value(span and span.metric)
        self._range.setVisible(span is not None)
        self._low.show_text(percent_text(span.low) if span else "")
        self._high.show_text(percent_text(span.high) if span else "")
        self._bootstrap.setChecked(chosen.bootstrap is not None)
        self._plan.setVisible(chosen.bootstrap is not None)
        self._samples.show_text(str(chosen.bootstrap or ""))
        self._seed.show_text(str(chosen.seed))

    def _set_confidence(self, text: str) -> None:
        confidence = uncertainty_settings.parse_confidence(text)
        self._session.change_uncertainty(_("Change the confidence level"), confidence=confidence)

    def _set_exact(self, is_on: bool) -> None:
        self._session.change_uncertainty(_("Change the limits of rates"), exact_binomial=is_on)

    def _set_band(self, is_on: bool) -> None:
        choices = self._session.choices
        figures = replace(choices.figures, band=is_on)
        self._session.commit(replace(choices, figures=figures), _("Change the figures"))

    def _set_cluster(self, name: str | None) -> None:
        self._session.commit(self._session.choices.with_same_scores(cluster=name), _("Change the clusters"))

    def _set_partial(self, metric: PartialMetric | None) -> None:
        span = self._session.choices.uncertainty.partial or PartialRange("specificity", 0.9, 1.0)
        self._use_range(replace(span, metric=metric) if metric else None)

    def _set_range(self, _text: str) -> None:
        span = uncertainty_settings.parse_range(self._partial.value, self._low.text(), self._high.text())
        self._use_range(span)

    def _use_range(self, span: PartialRange | None) -> None:
        self._session.change_uncertainty(_("Change the partial AUC"), partial=span)

    def _set_bootstrap(self, is_on: bool) -> None:
        self._use_samples(uncertainty_settings.USUAL_SAMPLES if is_on else None)

    def _set_samples(self, text: str) -> None:
        self._use_samples(uncertainty_settings.parse_bootstrap(text))

    def _use_samples(self, samples: int | None) -> None:
        self._session.change_uncertainty(_("Change the bootstrap"), bootstrap=samples)

    def _set_seed(self, text: str) -> None:
        self._session.change_uncertainty(_("Change the seed"), seed=uncertainty_settings.parse_seed(text))
