"""The user's choice of how the scores are cut into bands."""

from dataclasses import dataclass, replace
from typing import Any, Literal

from evalgui.analysis.parsing import parse_edges, parse_number, refusal
from evalgui.messages import N_, InputError

Binning = Literal["width", "count"]
USUAL_BANDS, MOST_BANDS = 10, 100


@dataclass(frozen=True)
class Banding:
    count: int | None = None
    equal: Binning | None = None
    edges: tuple[float, ...] = ()  # the user's own, ascending

    def __bool__(self) -> bool:
        """Whether bands are asked for."""
        return bool(self.count or self.equal or self.edges)

    def revised(self, **given: Any) -> "Banding":
        """Edges take the place of an earlier number and kind of bands, and the other way round."""
        is_other_way = given and ("edges" in given) != bool(self.edges)
        revised = replace(Banding() if is_other_way else self, **given)
        revised.check()
        return revised

    def check(self) -> None:
        if self.edges and (self.count or self.equal):
            raise InputError(
                "bands_and_edges",
                "Your own edges settle the bands; leave out either them, or the number and kind of bands.",
                option="--band-edges",
            )


def parse_band_count(text: object) -> int:
    number = parse_number(text)
    if number is None or not 2 <= number <= MOST_BANDS or not number.is_integer():
        template = N_("{text} is not a number of bands; give a whole number from 2 to {most}.")
        raise refusal(text, "bad_bands", template, "--bands", most=MOST_BANDS)
    return int(number)


def parse_band_edges(text: object) -> tuple[float, ...]:
    if len(edges := parse_edges(text)) >= MOST_BANDS:
        raise InputError("bad_edges", "There can be at most {most} bands.", most=MOST_BANDS)
    return edges
