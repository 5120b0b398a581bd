"""Says which rows a threshold was chosen on, and which it is judged on."""

from evalgui.analysis.analysis import Analysis
from evalgui.analysis.subsets.partition import shown_name
from evalgui.messages import _, quoted


def set_caption(analysis: Analysis) -> str:
    """A few words for a title. They are empty where there is only one set."""
    if not analysis.choices.has_sets:
        return ""
    sets = analysis.sets
    names = {"chosen": quoted(shown_name(sets.chosen)), "shown": quoted(shown_name(sets.in_view))}
    if sets.in_view == sets.chosen:
        return _("chosen and judged on {chosen}").format(**names)
    return _("chosen on {chosen}, judged on {shown}").format(**names)


def captioned(title: str, analysis: Analysis) -> str:
    caption = set_caption(analysis)
    return _("{title} ({caption})").format(title=title, caption=caption) if caption else title


def set_sentence(analysis: Analysis) -> str:
    sets = analysis.sets
    names = {"chosen": quoted(shown_name(sets.chosen)), "shown": quoted(shown_name(sets.in_view))}
    if sets.in_view == sets.chosen:
        return _("The numbers are for {chosen}, the same rows that thresholds are chosen on.").format(**names)
    return _("The numbers are for {shown}; thresholds were chosen on {chosen}.").format(**names)
