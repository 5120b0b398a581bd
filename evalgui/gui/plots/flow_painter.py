"""Paints a flow of counts: its steps down the middle, those who leave to the right, and a tree below."""

from PySide6.QtCore import QLineF, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QPainter

from evalgui.gui.plots.look import CENTRED, Look, wrapped
from evalgui.views.plot import FlowFigure


def paint_flow(painter: QPainter, figure: FlowFigure, size: QSize, look: Look) -> None:
    width, line, metrics = size.width(), size.height() / figure.lines, painter.fontMetrics()
    painter.setPen(look.colour("ink"))

    def box(text: str, middle: float, top: float, across: float, lines: float) -> QRectF:
        frame = QRectF(middle - across / 2, top, across, lines * line)
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRect(frame)
        painter.drawText(frame, CENTRED, "\n".join(wrapped(metrics, text, across - 8, 2)))
        return frame

    def arrow(start: QPointF, end: QPointF) -> None:
        painter.drawLine(start, end)
        back = QLineF(end, start).unitVector()
        along, aside = QPointF(back.dx(), back.dy()) * 6, QPointF(back.dy(), -back.dx()) * 2.5
        painter.setBrush(look.colour("ink"))
        painter.drawPolygon([end, end + along + aside, end + along - aside])

    middle, top = width / 2, 0.0
    for index, (kept, gone) in enumerate(figure.steps):
        frame = box(kept, middle, top, 0.5 * width, figure.BOX)
        top = frame.bottom() + figure.gap(gone) * line
        if index + 1 < len(figure.steps):
            arrow(QPointF(middle, frame.bottom()), QPointF(middle, top))
        if gone:
            side = box(gone, 0.77 * width, frame.bottom() + line / 2, 0.45 * width, figure.gap(gone) - 1)
            arrow(QPointF(middle, side.center().y()), QPointF(side.left(), side.center().y()))
    parents = [frame]
    for level in figure.branches:
        share = width / len(level)
        frames = [
            box(text, (at + 0.5) * share, top, 0.23 * width, figure.BOX) for at, text in enumerate(level)
        ]
        for at, child in enumerate(frames):
            parent, x = parents[at // 2], child.center().x()
            fork = QPointF(parent.center().x(), parent.bottom() + line / 2)
            painter.drawPolyline([QPointF(fork.x(), parent.bottom()), fork, QPointF(x, fork.y())])
            arrow(QPointF(x, fork.y()), QPointF(x, top))
        parents, top = frames, frames[0].bottom() + figure.gap("") * line
