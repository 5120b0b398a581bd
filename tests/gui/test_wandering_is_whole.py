"""A new flag, page, section or output fails here until the random test reaches it, or says why not."""

from contextlib import suppress
from dataclasses import replace

from evalgui.analysis.analysing import analyse
from evalgui.analysis.options.table import OPTIONS
from evalgui.gui.window.tabs import TABS
from evalgui.messages import InputError
from evalgui.report.formats import ENDINGS
from evalgui.report.sections import SECTIONS
from tests.gui.wandering.checks import OUTPUTS
from tests.gui.wandering.choices import CHOICES, NOT_CHOSEN, REACHED_BY_STEPS
from tests.gui.wandering.files import ROLES
from tests.gui.wandering.wanderer import first_choices, with_choice

EVERY_CHOICE = [choice for group in CHOICES.values() for choice in group]


def test_every_flag_is_chosen_or_has_a_reason():
    chosen = {keyword for choice in (*EVERY_CHOICE, *ROLES.values()) for keyword in choice}
    assert {option.keyword for option in OPTIONS.values()} - chosen == set(NOT_CHOSEN)


def test_every_kind_of_file_is_written():
    assert set(OUTPUTS) == set(ENDINGS)


def test_every_choice_suits_some_file_and_they_lead_to_every_page_and_section(tmp_path):
    starts = [analyse(first_choices(tmp_path, name)) for name in ROLES]
    starts += [analyse(replace(one.choices, target=next(iter(one.targets))), one) for one in starts]
    starts.append(analyse(with_choice(starts[0].choices, {"combine": True})))
    reached = list(starts)
    for choice in EVERY_CHOICE:
        for start in starts:
            with suppress(InputError):
                reached.append(analyse(replace(with_choice(start.choices, choice), is_resolved=False), start))
                break
        else:
            raise AssertionError(f"every file refuses {choice}")
    pages = {page.tab_name for tab in TABS for page in tab.pages if not any(map(page.applies, reached))}
    sections = {key for key, kind in SECTIONS.items() if not any(map(kind.is_offered, reached))}
    assert pages | sections == set(REACHED_BY_STEPS)
