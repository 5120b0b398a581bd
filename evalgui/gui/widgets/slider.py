"""A slider that lines up with the plot above it and can shade or bracket stretches of its track."""

from collections.abc import Sequence
from typing import Any

from PySide6.QtCore import QPointF, QRectF, QSignalBlocker, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QSlider

from evalgui.gui.theme import colour

POSITIONS = 4000
_KNOB = 7.5
_REACH = 11  # pixels from the middle of the knob that it may paint


class Slider(QSlider):
    """Positions are shares from 0 to 1. Showing a position never reports it back."""

    moved = Signal(float, bool)  # the share, and whether the move is complete

    def __init__(self, name: str, **properties: Any) -> None:
        super().__init__(Qt.Orientation.Horizontal, **properties)
        self.setAccessibleName(name)
        self.setFixedHeight(22)
        self._insets = (_KNOB + 2, _KNOB + 2)
        self._shaded: Sequence[tuple[float, float]] = ()
        self._fills_right = False
        self.bracket: tuple[float, float] | None = None
        self._knob_share = 0.0
        self.setRange(0, POSITIONS)
        self.setSingleStep(POSITIONS // 200)
        self.setPageStep(POSITIONS // 20)
        self.valueChanged.connect(lambda: self.moved.emit(self.share, not self.isSliderDown()))
        self.sliderReleased.connect(lambda: self.moved.emit(self.share, True))

    @property
    def share(self) -> float:
        return self.value() / POSITIONS

    def show_share(self, share: float, may_touch_ends: bool = True) -> None:
        if not self.isSliderDown():
            gap = 0 if may_touch_ends else 1
            with QSignalBlocker(self):
                self.setValue(min(max(round(share * POSITIONS), gap), POSITIONS - gap))

    def set_track(self, shaded: Sequence[tuple[float, float]], fills_right: bool) -> None:
        self._shaded, self._fills_right = shaded, fills_right
        self.update()

    def set_bracket(self, span: tuple[float, float] | None) -> None:
        if span != self.bracket:
            self.bracket = span
            self.update()

    def set_insets(self, left: float, right: float) -> None:
        self._insets = (left, right)
        self.update()

    def x_of(self, share: float) -> float:
        return self._insets[0] + share * (self.width() - sum(self._insets))

    def sliderChange(self, change: QSlider.SliderChange) -> None:
        """Repaint only the stretch that the knob has passed."""
        before, self._knob_share = self._knob_share, self.share
        left, right = sorted(round(self.x_of(share)) for share in (before, self._knob_share))
        self.update(left - _REACH, 0, right - left + 2 * _REACH, self.height())

    def _drag_to(self, event: QMouseEvent) -> None:
        share = (event.position().x() - self.x_of(0)) / (self.x_of(1) - self.x_of(0))
        self.setValue(round(POSITIONS * share))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self.setSliderDown(True)
            self._drag_to(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.isSliderDown():
            self._drag_to(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.setSliderDown(False)

    def paintEvent(self, event: QPaintEvent) -> None:
        middle = self.height() / 2

        def stretch(start: float, stop: float, height: float) -> QRectF:
            left, right = self.x_of(max(start, 0)), self.x_of(min(stop, 1))
            return QRectF(left, middle - height / 2, right - left, height)

        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            for span in self._shaded:
                painter.fillRect(stretch(*span, 14), colour("allowed", 0.3))
            painter.setBrush(colour("edge"))
            painter.drawRoundedRect(stretch(0, 1, 4), 2, 2)
            painter.setBrush(colour("accent" if self.isEnabled() else "faint"))
            start, stop = (self.share, 1) if self._fills_right else (0, self.share)
            painter.drawRoundedRect(stretch(start, stop, 4), 2, 2)
            if self.bracket:
                painter.setPen(QPen(colour("ink"), 1.2))
                painter.setBrush(Qt.BrushStyle.NoBrush)
                painter.drawRoundedRect(stretch(*self.bracket, 19).adjusted(-1, 0, 1, 0), 3, 3)
            painter.setBrush(colour("card"))
            painter.setPen(QPen(colour("accent"), 2.5) if self.hasFocus() else QPen(colour("muted"), 1.2))
            painter.drawEllipse(QPointF(self.x_of(self.share), middle), _KNOB, _KNOB)
