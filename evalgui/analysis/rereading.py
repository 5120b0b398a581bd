"""Reading a file again with the roles that were settled for it."""

from contextlib import suppress
from dataclasses import replace

from evalgui.analysis.analysis import Analysis, analyse
from evalgui.analysis.choices import Choices
from evalgui.messages import InputError
from evalgui.predictions.predictions import Roles
from evalgui.progress import Progress


def analyse_again(choices: Choices, given_roles: Roles | None, progress: Progress) -> Analysis:
    """Analyse `choices`. If `given_roles` still lead to the same roles, their notices are given again."""
    if given_roles is not None and given_roles != choices.roles:
        with suppress(InputError):
            analysis = analyse(replace(choices, roles=given_roles), None, progress)
            if analysis.choices.roles == choices.roles:
                return analyse(choices, analysis)
            del analysis  # a large file must not be held twice
    return analyse(choices, None, progress)
