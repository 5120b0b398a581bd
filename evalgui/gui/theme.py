"""Light and dark colours. The class and series colours follow Okabe and Ito's colour-blind-safe set."""

from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path
from string import Template

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QGuiApplication, QPalette
from PySide6.QtWidgets import QWidget

from evalgui.views.heat import ON_WHITE, Inks
from evalgui.views.plot import Colour


@dataclass(frozen=True)
class Theme:
    window: str
    card: str
    line: str
    edge: str
    hover: str
    selected: str
    ink: str
    muted: str
    faint: str
    accent: str
    problem: str
    notice: str
    notice_line: str
    positive: str
    negative: str
    allowed: str
    near_best: str
    review: str
    guide: str
    series: tuple[str, ...]


LIGHT = Theme(
    window="#f2f4f8",
    card=ON_WHITE.ground,
    line="#e0e3ea",
    edge="#c9ceda",
    hover="#f0f2f8",
    selected="#e0e3f7",
    ink="#1c2130",
    muted="#596179",
    faint="#a2a8b8",
    accent="#3439b0",
    problem="#b3261e",
    notice="#fff6df",
    notice_line="#ecd59a",
    positive=ON_WHITE.wrong,
    negative=ON_WHITE.right,
    allowed="#009e73",
    near_best="#e6b800",
    review="#a8478a",
    guide="#9aa1b2",
    series=(
        "#3439b0",
        "#009e73",
        "#d55e00",
        "#cc79a7",
        "#56b4e9",
        "#e69f00",
        "#8c564b",
        "#7f8694",
        "#9a9a00",
    ),
)
DARK = Theme(
    window="#15171d",
    card="#1f222b",
    line="#30343f",
    edge="#464c5b",
    hover="#2a2e39",
    selected="#363b63",
    ink="#e9ebf2",
    muted="#a3aabd",
    faint="#666c7c",
    accent="#a0a6ff",
    problem="#ff9b92",
    notice="#38301b",
    notice_line="#66562a",
    positive="#f0863c",
    negative="#4aa8e0",
    allowed="#2fc79c",
    near_best="#f0e442",
    review="#e79cc6",
    guide="#747b8d",
    series=(
        "#a0a6ff",
        "#2fc79c",
        "#f0863c",
        "#e79cc6",
        "#56b4e9",
        "#f0c442",
        "#c49a8c",
        "#a3aabd",
        "#b5c94a",
    ),
)

_active = LIGHT
DIGITS_AS_ZERO = str.maketrans("123456789", "0" * 9)  # it keeps a text's width in `font`


def resource(name: str) -> Path:
    return Path(str(files("evalgui.resources") / name))


def apply_theme(window: QWidget, choice: str) -> None:
    """`choice` is light, dark or system. Only `window` is styled, since the application may be a host's."""
    global _active
    system_is_dark = QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
    _active = DARK if choice == "dark" or (choice == "system" and system_is_dark) else LIGHT
    palette = QPalette(QColor(_active.card), QColor(_active.window))
    role = QPalette.ColorRole
    for part, name in {
        role.Base: "card",
        role.Text: "ink",
        role.Highlight: "accent",
        role.Link: "accent",
    }.items():
        palette.setColor(part, colour(name))
    palette.setColor(role.PlaceholderText, colour("muted"))
    window.setPalette(palette)
    sheet = Template(resource("style.qss").read_text("utf-8"))
    images = {name: resource(f"{name}.svg").as_posix() for name in ("chevron", "tick")}
    window.setStyleSheet(sheet.safe_substitute(vars(_active) | images))


def colour(name: Colour | str, opacity: float = 1.0, theme: Theme | None = None) -> QColor:
    theme = theme or _active
    code = theme.series[name % len(theme.series)] if isinstance(name, int) else getattr(theme, name)
    result = QColor.fromRgb(int(code[1:], 16))  # quicker than from its text
    if opacity != 1:
        result.setAlphaF(opacity)
    return result


def inks() -> Inks:
    """The colours of a confusion matrix."""
    return Inks(_active.card, _active.negative, _active.positive)


def font(scale: float = 1.0, bold: bool = False) -> QFont:
    """The system's font, with digits of one width so that nothing jumps during a drag."""
    result = QGuiApplication.font()
    result.setPointSizeF((result.pointSizeF() if result.pointSizeF() > 0 else 9) * scale)
    result.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    result.setFeature(QFont.Tag.fromString("tnum"), 1)
    return result
