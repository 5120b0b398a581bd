"""The SQL that both engines run. It names only our own aliases: nothing of the user's goes into it.

An engine supplies the rows, once for each model, with these columns:

    model       its number
    label       the true class
    segment0…   the segment columns
    score       null where it is missing, and NaN where another model's is
    cell        the number of the score's group; only where scores are coarsened
    cases, weight, amount0…   NaN where the number is missing or not allowed
"""

from collections.abc import Sequence

from evalgui.tables.column_use import Use
from evalgui.tallying.recipe import Recipe

_SCORED = "FILTER (WHERE model = 0 AND NOT isnan(score) AND score IS NOT NULL)"


def segment_aliases(count: int) -> list[str]:
    return [f"segment{index}" for index in range(count)]


def _product(recipe: Recipe, *more: str) -> str:
    weights = [factor.alias for factor in recipe.factors if factor.use is not Use.AMOUNT]
    return " * ".join([*weights, *more]) or "1"


def survey(recipe: Recipe, rows: str, hash_function: str, estimate: bool) -> str:
    """Count each spelling of the label: its rows, and roughly the entries that an exact tally needs."""
    segments = segment_aliases(len(recipe.segments))
    entries = f"approx_count_distinct({hash_function}({', '.join(['model', 'score', *segments])}))"
    columns = [
        "label",
        "count(*) FILTER (WHERE model = 0) AS all_rows",
        f"count(*) {_SCORED} AS scored_rows",
        f"sum({_product(recipe)}) {_SCORED} AS total_weight",
        f"{entries if estimate else 0} AS entries",
        *(f"sum({factor.alias}) {_SCORED} AS {factor.alias}" for factor in recipe.factors),
        *(f"approx_count_distinct({alias}) AS {alias}" for alias in segments),
    ]
    return f"SELECT {', '.join(columns)} FROM {rows} GROUP BY label ORDER BY label"


def _grouped(
    rows: str, segments: int, is_coarse: bool, highest: str, sums: Sequence[str], weight: str | None
) -> str:
    """Rows with no `weight` get entries of their own, so that they can be left out on opening."""
    keys = ", ".join(["model", "label", *segment_aliases(segments)])
    totals = ", ".join(f"{total} AS total{index}" for index, total in enumerate(sums))
    parts = ("cell" if is_coarse else "score") + (f", {weight} = 0" if weight else "")
    return (
        f"SELECT {keys}, min(score) AS lowest, nullif(max({highest}), min(score)) AS highest, {totals} "
        f"FROM {rows} GROUP BY {keys}, {parts} ORDER BY {keys}, lowest"
    )


def count(recipe: Recipe, rows: str, is_coarse: bool) -> str:
    """Write the query that counts the entries, with the columns of the tally file in their order."""
    sums = ["cases"] if recipe.roles.count else []
    sums += [_product(recipe), _product(recipe, "weight")] if recipe.roles.weight else []
    sums += [_product(recipe, factor.alias) for factor in recipe.factors if factor.use is Use.AMOUNT]
    totals = ["count(*)", *(f"sum({term})" for term in sums)]
    weight = _product(recipe) if recipe.roles.count or recipe.roles.weight else None
    return _grouped(rows, len(recipe.segments), is_coarse, "score", totals, weight)


def add_up(rows: str, segments: int, sums: int, weight_at: int) -> str:
    """Write the query that adds up entries, which have `highest`, and their rows and sums as sum0…

    `weight_at` is the number of the sum that is their whole weight.
    """
    totals = ["CAST(sum(sum0) AS BIGINT)", *(f"sum(sum{index + 1})" for index in range(sums))]
    return _grouped(rows, segments, True, "highest", totals, f"sum{weight_at}")
