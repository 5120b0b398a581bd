"""Random steps in the window, and what must hold after them. The parts are in `wandering`."""

import os
import random

import pytest

from tests.gui.wandering.checks import Checks
from tests.gui.wandering.files import ROLES
from tests.gui.wandering.wanderer import Wanderer, first_choices

SEEDS = range(*map(int, os.environ.get("EVALGUI_TEST_SEEDS", f"0:{len(ROLES)}").split(":")))
TURNS = int(os.environ.get("EVALGUI_TEST_TURNS", "4"))


@pytest.mark.parametrize("seed", SEEDS)
def test_after_any_steps_the_numbers_are_right_everywhere(user, tmp_path, seed):
    user.window.opener.start(first_choices(tmp_path, list(ROLES)[seed % len(ROLES)]))
    user.wait()
    wanderer = Wanderer(user, random.Random(seed))
    for turn in range(1, TURNS + 1):
        wanderer.wander()
        checks = Checks(user, wanderer.random)
        checks.window_agrees_with_a_fresh_report()
        checks.cells_hold_the_right_rows()
        if turn % 4 == 0:
            checks.project_gives_the_same_numbers()
            checks.command_gives_the_same_numbers()
            checks.exports_flag_the_same_rows()
            checks.report_is_written()
            checks.undo_and_redo_restore()
            checks.window_agrees_with_a_fresh_window()
