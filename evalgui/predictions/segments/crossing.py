"""A segment for each pair of segments of two columns."""

from dataclasses import replace
from itertools import product

import numpy as np

from evalgui.messages import InputError, quoted
from evalgui.predictions.segments.column_codes import MOST_VALUES
from evalgui.predictions.segments.grouping import CROSS, Crossing, Segments


def crossed(first: Segments, second: Segments) -> Segments:
    size = len(first.names) * len(second.names)
    if size > MOST_VALUES:
        raise InputError(
            "too_many_pairs",
            "{first} and {second} give over {limit:,} pairs, too many for segments; choose another column.",
            option="--cross",
            first=quoted(first.column),
            second=quoted(second.column),
            limit=MOST_VALUES,
        )
    codes = first.codes.astype(np.min_scalar_type(size))
    codes *= len(second.names)
    codes += second.codes
    codes[(first.codes == len(first.names)) | (second.codes == len(second.names))] = size
    pairs: dict[str, tuple[int, int]] = {}
    for (one, first_name), (other, second_name) in product(enumerate(first.names), enumerate(second.names)):
        name = first_name + CROSS + second_name
        # Values may hold the sign themselves, and two pairs must never share a name.
        pairs[f"({first_name}){CROSS}({second_name})" if name in pairs else name] = one, other
    return replace(
        first,
        names=tuple(pairs),
        codes=codes,
        times=(),
        date_orders=first.date_orders or second.date_orders,
        remarks=(*first.remarks, *second.remarks),
        crossing=Crossing(first, second, pairs),
    )
