"""The colours and fonts that a picture is drawn with: the window's, or those for paper."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

from PySide6.QtGui import QColor, QFont

from evalgui.gui import theme

PIXELS_PER_INCH = 96  # a picture's own unit, whatever it is drawn on
PIXELS_PER_MM = PIXELS_PER_INCH / 25.4
# The Latin faces share their widths, so text stays in place when an SVG is opened on another system.
PAPER_FAMILIES = (
    *("Arial", "Helvetica", "Liberation Sans", "DejaVu Sans"),
    *("Microsoft YaHei", "PingFang SC", "Noto Sans CJK SC", "Source Han Sans SC"),
)
PAPER_TEXT_PIXELS = 12


@dataclass(frozen=True)
class Look:
    colour: Callable[..., QColor]  # of a name, and perhaps an opacity
    font: Callable[..., QFont]  # at a scale, and perhaps bold
    is_paper: bool = False


def _paper_font(scale: float = 1.0, bold: bool = False) -> QFont:
    """One size for all text: a journal sets a least size, and the whole picture is scaled to it."""
    result = QFont(list(PAPER_FAMILIES))
    result.setStyleHint(QFont.StyleHint.SansSerif)
    result.setPixelSize(PAPER_TEXT_PIXELS)
    result.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    result.setStyleStrategy(QFont.StyleStrategy.NoSubpixelAntialias)
    result.setBold(bold)
    return result


SCREEN = Look(theme.colour, theme.font)
PAPER = Look(partial(theme.colour, theme=replace(theme.LIGHT, muted=theme.LIGHT.ink)), _paper_font, True)
