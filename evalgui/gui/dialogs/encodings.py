"""The list of encodings, named as users know them."""

from collections.abc import Callable

from evalgui.gui.widgets.basics import Choice
from evalgui.messages import N_, _
from evalgui.tables.opening import ENCODINGS

_KNOWN_AS = {
    "gb18030": N_("Simplified Chinese, GBK"),
    "utf-16": N_("Excel's Unicode text"),
    "big5": N_("Traditional Chinese"),
    "cp1252": N_("Western European"),
    "shift_jis": N_("Japanese"),
    "cp949": N_("Korean"),
    "cp1250": N_("Central European"),
    "cp1251": N_("Cyrillic"),
}


def encoding_choice(chosen: Callable[[str], object]) -> Choice:
    choice = Choice(_("Encoding"), chosen, widest=300)
    names = (
        f"{name.upper()} ({_(_KNOWN_AS[name])})" if name in _KNOWN_AS else name.upper() for name in ENCODINGS
    )
    choice.offer(zip(names, ENCODINGS, strict=True), ENCODINGS[0])
    return choice
