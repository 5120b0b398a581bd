"""Which sheet of a workbook holds the predictions, and not a summary or notes."""

from collections.abc import Mapping, Sequence

from evalgui.tables.formats.header import Row, is_number
from evalgui.tables.name_hints import MODEL_OUTPUT, NEVER_INFERRED, Hint, hint_of

_FEWEST_ROWS = 4


class SheetSample:
    """What the first rows of a sheet show."""

    def __init__(self, header: Row, rows: Sequence[Row]) -> None:
        self.header = header
        self.has_truth = self.names_truth = self.has_output = self.has_numbers = False
        for at, title in enumerate(header):
            hint = hint_of(title)
            cells = [row[at] for row in rows if row[at].strip()]
            if hint & NEVER_INFERRED or not cells:
                continue
            # A table of figures for each class has a column of classes too, but they don't repeat.
            has_classes = len(cells) >= max(2 * len(set(cells)), _FEWEST_ROWS)
            is_numeric = 2 * sum(map(is_number, cells)) > len(cells)
            if has_classes and not hint & (MODEL_OUTPUT | Hint.TRAIT):
                self.has_truth = True
                self.names_truth |= bool(hint & (Hint.TRUTH | Hint.LABEL | Hint.OUTCOME))
            self.has_output |= bool(hint & MODEL_OUTPUT) and (is_numeric or has_classes)
            self.has_numbers |= is_numeric and not has_classes


def likely_sheets(samples: Mapping[str, SheetSample]) -> list[str]:
    """Return the only sheet with a truth and a score, or else all of them."""
    with_truth = [name for name, sample in samples.items() if sample.names_truth]
    with_truth = with_truth or [name for name, sample in samples.items() if sample.has_truth]
    complete = [name for name in with_truth if samples[name].has_output]
    if len(complete) == 1:
        header = samples[complete[0]].header  # another with the same columns may only be short
        return [name for name, sample in samples.items() if sample.header == header]
    # A marker's name tells nothing, so it counts only beside sheets that could hold neither role.
    marked = [name for name, sample in samples.items() if sample.has_numbers or sample.has_output]
    return with_truth if len(with_truth) == 1 and marked == with_truth else list(samples)
