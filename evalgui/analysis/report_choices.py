"""The user's choices of what a report holds. They change no number."""

from dataclasses import dataclass

ONE_PAGE = "committee"  # the ready choice that is made to fit on a page


@dataclass(frozen=True)
class ReportChoices:
    title: str = ""  # without one, the report has the name of the data
    sections: tuple[str, ...] = ()  # keys of sections or of ready choices; with none, the field's own
    splits: tuple[str, ...] = ()  # further columns to split the rows by, each on its own

    @property
    def is_one_page(self) -> bool:
        return self.sections == (ONE_PAGE,)


def parse_sections(text: str) -> tuple[str, ...]:
    """Split a list of keys. The report checks them, since it has the table of sections."""
    return tuple(dict.fromkeys(key.strip().lower() for key in text.replace("，", ",").split(",")))
