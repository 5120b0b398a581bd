"""Synthetic models whose disagreements can be worked out by hand."""

from evalgui.analysis.comparison.swaps import SECOND_ONLY, Cutoff
from evalgui.views.rows.swap_rows import SwapRows

# At 0.5, old flags a b e f, and new flags a c d g. `falling` is old, upside down.
MODELS = """id,label,old,new,falling,ward
a,yes,0.9,0.95,0.1,x
b,yes,0.8,0.45,0.2,y
c,yes,0.4,0.7,0.6,x
d,yes,0.2,0.85,0.8,y
e,no,0.7,0.1,0.3,x
f,no,0.6,0.3,0.4,y
g,no,0.3,0.6,0.7,x
h,no,0.1,0.2,0.9,y
i,no,0.05,0.15,0.95,x
j,no,0.15,0.05,0.85,y
"""
BOTH = {"score": ["old", "new"]}


def flagged_only_by(flagger, other, among):
    return SwapRows((Cutoff(flagger), Cutoff(other)), SECOND_ONLY, among)


def scores_file(column="new", header="id,new", without=""):
    """One column as a file of its own, in another order."""
    names, *rows = (line.split(",") for line in MODELS.splitlines())
    lines = (f"{row[0]},{row[names.index(column)]}" for row in rows[::-1] if row[0] not in without)
    return "\n".join([header, *lines, ""])
