import os

import pytest

from evalgui.gui.application import reach_fcitx

THROUGH_IBUS = {"QT_IM_MODULE": "ibus", "IBUS_USE_PORTAL": "1"}


@pytest.mark.parametrize(
    ("desktop", "changes"),
    [
        ({"QT_IM_MODULE": "fcitx"}, THROUGH_IBUS),
        ({"XMODIFIERS": "@im=fcitx"}, THROUGH_IBUS),
        ({"QT_IM_MODULE": "ibus", "XMODIFIERS": "@im=ibus"}, {}),
        ({}, {}),
    ],
)
def test_fcitx_is_reached_through_the_plugin_that_qt_has(monkeypatch, desktop, changes):
    monkeypatch.setattr(os, "environ", dict(desktop))
    reach_fcitx()
    assert os.environ == desktop | changes
