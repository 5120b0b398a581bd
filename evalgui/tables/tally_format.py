"""The tally file. Its layout is public: docs/tally.md describes it, and format 1 must always open."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import IO, Any

import pyarrow as pa

from evalgui.core.counts import CELLS, Cell
from evalgui.messages import InputError
from evalgui.tables.access import damaged, first_bytes, reading

FORMAT = 1
_KEY = b"evalgui.tally"

MODEL, LABEL, SCORE, HIGHEST = "tally_model", "tally_label", "tally_score", "tally_score_highest"
ROWS, COUNT, WEIGHT, SQUARES = "tally_rows", "tally_count", "tally_weight", "tally_weight_squared"


def segment_column(name: str) -> str:
    return f"by:{name}"


def amount_column(name: str) -> str:
    return f"sum:{name}"


@dataclass(frozen=True)
class Description:
    """What was counted, under the names of the source's columns."""

    label: str
    scores: tuple[str, ...]
    positive: str  # the name of the positive side
    classes: tuple[str, ...] = ()  # where the scores are one model's for many classes: each one's class
    other_classes: Any = None
    count: str | None = None
    weight: str | None = None
    segments: tuple[str, ...] = ()
    amounts: tuple[str, ...] = ()
    lower_is_positive: tuple[str, ...] = ()
    costs: Mapping[Cell, float | str] = field(default_factory=dict)
    parts: tuple[str, ...] = ()  # a mark for each counting that went into it, so that none is added twice
    # Each side's classes, where `positive` against the rest does not describe them.
    positives: tuple[str, ...] = ()
    negatives: tuple[str, ...] = ()
    where: tuple[str, ...] = ()  # the filter that the counted rows met, as `--where` takes it
    rows_filtered: int = 0

    @property
    def positive_classes(self) -> tuple[str, ...]:
        return self.positives or (self.positive,)

    @property
    def sums(self) -> list[str]:
        """The columns beside the rows that add up when two entries become one."""
        counted = [COUNT] if self.count else []
        weighted = [WEIGHT, SQUARES] if self.weight else []
        return [*counted, *weighted, *map(amount_column, self.amounts)]

    @property
    def schema(self) -> pa.Schema:
        texts = [MODEL, LABEL, *map(segment_column, self.segments)]
        scores = dict.fromkeys((SCORE, HIGHEST), pa.float64())
        totals = {ROWS: pa.int64()} | dict.fromkeys(self.sums, pa.float64())
        return pa.schema(dict.fromkeys(texts, pa.string()) | scores | totals)


def description_of(path: Path) -> Description | None:
    """Read a tally's description. Returns None for any other file."""
    with reading(path.name):
        if not path.is_file() or first_bytes(path, 4) != b"PAR1":
            return None
        import pyarrow.parquet as pq

        with path.open("rb") as file:
            written = (pq.read_metadata(file).metadata or {}).get(_KEY)
        if written is None:
            return None
        facts = json.loads(written)
        if facts["format"] > FORMAT:
            raise InputError(
                "newer_tally",
                "{file} is a tally of format {found}, and this evalgui reads up to format {known}; "
                "install a newer evalgui.",
                file=path.name,
                found=facts["format"],
                known=FORMAT,
            )
        from cattrs.preconf.json import make_converter

        description = make_converter().structure(facts, Description)
    is_whole = description.scores and len(description.classes) in (0, len(description.scores))
    if not is_whole or not set(description.costs) <= set(CELLS):
        raise damaged(path.name)
    return description


def write_tally(file: IO[bytes], description: Description, entries: Iterable[pa.Table]) -> None:
    import pyarrow.parquet as pq

    facts = json.dumps({"format": FORMAT, **asdict(description)}, allow_nan=False)
    schema = description.schema.with_metadata({_KEY: facts})
    with pq.ParquetWriter(file, schema, compression="zstd", write_page_checksum=True) as writer:
        for part in entries:
            writer.write_table(part.select(schema.names).cast(schema))
