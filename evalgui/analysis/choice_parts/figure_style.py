"""How figures look on paper, in saved files and in reports alike."""

import csv
import io
from dataclasses import dataclass, fields
from typing import Any, Literal, get_args

from evalgui.analysis.parsing import check_among
from evalgui.messages import InputError, quoted

# The least and the most of each number. A width or a height of 0 leaves it to the figure.
LIMITS = {
    "text_size": (5, 18),
    "places": (2, 4),
    "dpi": (72, 1200),
    "width": (40, 300),
    "height": (30, 300),
}
_SWITCHES = {"yes": True, "true": True, "no": False, "false": False}


@dataclass(frozen=True)
class CurveName:
    key: str  # COLUMN:VALUE for a set or a class, such as cohort:2, and curve:NAME for any other curve
    name: str


@dataclass(frozen=True)
class FigureStyle:
    """Each field's name is also its key after `--figure`."""

    legend: Literal["auto", "inside", "below", "none"] = "auto"  # inside, unless it would hide a curve
    areas: Literal["interval", "value", "none"] = "interval"  # what the legend says of each curve's area
    places: int = 3  # of those numbers
    lines: Literal["dashes", "solid", "grey"] = "dashes"
    marks: Literal["auto", "all", "none"] = "auto"  # shapes along the curves; by default from the fifth
    thresholds: bool = True  # their dots on the curves, and the shading of the goal
    band: bool = True  # the bootstrap's, around ROC and precision–recall curves, in the window too
    axes: Literal["auto", "sensitivity", "rates"] = "auto"  # by default as the field has them
    grid: bool = True
    font: Literal["sans", "serif"] = "sans"
    text_size: int = 8  # points
    dot_axis: Literal["auto", "linear", "log"] = "auto"
    names: tuple[CurveName, ...] = ()
    # These are of saved figures. A report lays out its own.
    file: Literal["png", "tiff", "svg", "pdf"] = "png"
    width: int = 0  # millimetres
    height: int = 0
    dpi: int = 300
    title: bool = False

    def name_of(self, key: str, usual: str) -> str:
        return next((one.name for one in self.names if one.key == key), usual)


PLAIN = FigureStyle()
_KINDS = {one.name: one.type for one in fields(FigureStyle) if one.name != "names"}


def parse_style(text: str) -> FigureStyle:
    """Read settings such as `lines=grey,cohort:2=Validation`. One that holds a comma stands in quotes."""
    values, names = {}, {}
    for setting in next(csv.reader([" ".join(text.split())], skipinitialspace=True), []):
        key, _sign, value = (part.strip() for part in setting.partition("="))
        if ":" in key and value:
            names[key] = value
        elif key in _KINDS:
            values[key] = _parsed(key, value.lower())
        else:
            raise InputError(
                "bad_figure_setting",
                "{text} is not a setting of figures; write KEY=VALUE, with one of the keys {keys}.",
                text=quoted(setting),
                keys=", ".join(_KINDS),
            )
    return FigureStyle(**values, names=tuple(CurveName(*pair) for pair in names.items()))


def _parsed(key: str, text: str) -> Any:
    if key in LIMITS:
        least, most = LIMITS[key]
        if text.isdecimal() and len(text) < 5 and least <= int(text) <= most:
            return int(text)
        raise InputError(
            "bad_figure_number",
            "{key} must be a whole number from {least} to {most}.",
            key=quoted(key),
            least=least,
            most=most,
        )
    allowed = {word: word for word in get_args(_KINDS[key])} or _SWITCHES
    check_among(text, allowed)
    return allowed[text]


def style_text(style: FigureStyle) -> str:
    """Write what differs from the plain style, as `parse_style` reads it."""
    changed = {key: value for key in _KINDS if (value := getattr(style, key)) != getattr(PLAIN, key)}
    words = {
        key: ("no", "yes")[value] if isinstance(value, bool) else value for key, value in changed.items()
    }
    words |= {one.key: one.name for one in style.names}
    line = io.StringIO()
    csv.writer(line, lineterminator="").writerow(f"{key}={word}" for key, word in words.items())
    return line.getvalue()


def curve_key(column: str | None, value: str) -> str:
    """The key of a curve's name. A value is kept with its column, since 1 may be a set and a class too."""
    return f"{column or 'curve'}:{value}".replace("=", "＝").strip()
