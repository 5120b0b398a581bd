"""A part of the rows knows its own left-out rows."""

from evalgui.analysis.analysing import analyse
from evalgui.analysis.choice_parts.split import Split
from evalgui.analysis.choices import Choices
from evalgui.tables.table import FileSource

SITES = "site,label,score\na,1,0.9\na,0,0.2\na,,0.5\nb,1,\nc,1,0.8\nc,0,\nc,,0.1\nc,0,0.3\n"


def test_a_segment_counts_only_its_own_left_out_rows(write):
    def in_site(name):
        return analyse(Choices(FileSource(write(SITES)), split=Split("site"), segment=name)).predictions

    assert (in_site("a").skipped.tolist(), in_site("c").skipped.tolist()) == ([2], [5, 6])
    assert str(in_site("a").findings[0].message) == "Rows left out: 1 of 3 (1 with no value in “label”)."
