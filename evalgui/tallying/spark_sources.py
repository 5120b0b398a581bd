"""A Spark session, and the user's paths or table as a DataFrame in it."""

import re
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path, PurePosixPath
from typing import Any
from urllib.parse import unquote

from py4j.protocol import Py4JError  # type: ignore[import-untyped]
from pyspark.errors import PySparkException
from pyspark.sql import SparkSession
from pyspark.sql import functions as sql

from evalgui.messages import InputError, _
from evalgui.tables.access import no_rows
from evalgui.tables.formats.text import Text, codec_name
from evalgui.tables.formats.text_layout import find_layout
from evalgui.tables.limits import MEGABYTE
from evalgui.tables.opening import open_table
from evalgui.tables.places import refuse_overwriting
from evalgui.tables.table import FileSource
from evalgui.tables.tally_format import description_of
from evalgui.tallying.request import Request
from evalgui.tallying.sources import find_paths, split_pattern
from evalgui.tallying.spark_times import on_written_clocks

_TEXT = (".csv", ".tsv", ".tab", ".txt", ".psv", ".dat")
_JSON_LINES = (".jsonl", ".ndjson", ".json")
_CASE_MATTERS = "spark.sql.caseSensitive"
_NOT_EXCELS_LOCKS = "{[!~]*,~[!$]*}"
_PATTERN_SIGNS = re.compile(r"[][{}*?\\]")
_FIRST_LINES = 200
_LEAST_MEMORY = 512 * MEGABYTE  # Spark does not start with less
_LONGEST_CAUSE = 300


@contextmanager
def spark_frame(request: Request, output: Path) -> Iterator[tuple[Any, str]]:
    """The DataFrame and its name. Spark's errors within the context become sentences."""
    with ExitStack() as stack:
        try:
            if request.frame is not None:
                yield request.frame, _("Data from Spark")
                return
            paths = [] if request.is_table else [_path(source, output) for source in request.sources]
            spark = SparkSession.getActiveSession()
            if spark is None:
                spark = start_session(request)
                stack.callback(spark.stop)
            frame = _read(spark, paths, request, stack) if paths else spark.read.table(request.sources[0])
            yield frame, PurePosixPath(request.sources[0]).name
        except (PySparkException, Py4JError) as error:
            if "JAVA_GATEWAY_EXITED" in str(error):
                raise InputError(
                    "no_java", "Spark did not start; install Java 17 or later, or use the default engine."
                ) from error
            raise InputError(
                "spark_failed", "Spark could not make the tally: {cause}", cause=_cause(error)
            ) from error


def _cause(error: Exception) -> str:
    lines = [line.strip(": \t") for line in str(error).splitlines() if line.strip()] or [type(error).__name__]
    # Py4J's own first line only names the method that failed.
    return next((line for line in lines if not line.startswith("An error occurred")), lines[0])[
        :_LONGEST_CAUSE
    ]


def _path(source: str, output: Path) -> str:
    if "://" in source:
        return source
    path = Path(source).expanduser().absolute()
    start, pattern = split_pattern(path)
    literal = _literal(start.as_posix())
    if here := _found_here(source):
        refuse_overwriting(output, here)
        if description_of(here[0]):
            raise InputError(
                "spark_tallies", "Tallies are small, and are combined without Spark.", option="--engine"
            )
        if here[0].is_dir():
            open_table(FileSource(here[0]))  # refuses a folder that is unfinished or holds old versions
    return str(PurePosixPath(literal, pattern))


def _literal(path: str) -> str:
    """Spark takes every path for a pattern."""
    return _PATTERN_SIGNS.sub(r"\\\g<0>", path)


def _found_here(source: str) -> list[Path]:
    try:
        return find_paths([source])
    except InputError as error:
        if error.code != "no_file":  # the cluster may have it, and Spark has patterns of its own
            raise
        return []


def start_session(request: Request) -> Any:
    master = request.master or "local[*]"
    settings = {
        "spark.ui.enabled": "false",
        "spark.ui.showConsoleProgress": "false",
        "spark.log.level": "OFF",
        _CASE_MATTERS: "true",
        "spark.sql.session.timeZone": "UTC",
        # As in a file opened directly: the folder day=01 is not the day 1, and a ragged line is an error.
        "spark.sql.sources.partitionColumnTypeInference.enabled": "false",
        "spark.sql.csv.parser.columnPruning.enabled": "false",
    }
    if master.startswith("local"):
        settings |= dict.fromkeys(("spark.driver.host", "spark.driver.bindAddress"), "127.0.0.1")
    if request.memory_limit:
        size = f"{max(request.memory_limit, _LEAST_MEMORY) // MEGABYTE}m"
        settings |= dict.fromkeys(("spark.driver.memory", "spark.executor.memory"), size)
    if request.temp_dir:
        settings["spark.local.dir"] = str(request.temp_dir)
    return SparkSession.builder.master(master).appName("evalgui tally").config(map=settings).getOrCreate()


def _reader(spark: Any) -> Any:
    return spark.read.option("pathGlobFilter", _NOT_EXCELS_LOCKS)


def _read(spark: Any, paths: list[str], request: Request, stack: ExitStack) -> Any:
    files = sorted(_reader(spark).text(paths).inputFiles())
    if not files:
        raise no_rows(PurePosixPath(request.sources[0]).name)
    first = unquote(files[0])
    suffixes = PurePosixPath(first.lower()).suffixes[-2:]
    if any(suffix in _JSON_LINES for suffix in suffixes):
        return _read_json(spark, paths, first)
    if any(suffix in _TEXT for suffix in suffixes):
        frame = _read_text(spark, paths, request)
    elif ".orc" in suffixes:
        frame = _reader(spark).orc(paths)
    else:
        frame = on_written_clocks(_reader(spark).parquet(*paths), first)
    # The other parts may spell a name in another case, and would then count as empty.
    if len({name.lower() for name in frame.columns}) == len(frame.columns):
        stack.callback(spark.conf.set, _CASE_MATTERS, spark.conf.get(_CASE_MATTERS))
        spark.conf.set(_CASE_MATTERS, "false")
    return frame


def _read_json(spark: Any, paths: list[str], first: str) -> Any:
    """A key that other files spell in another case than the `first` is the same column."""
    frame = _reader(spark).json(paths, primitivesAsString=True, mode="FAILFAST")
    names = frame.columns
    if len({name.lower() for name in names}) == len(names):
        return frame
    own = spark.read.json(_literal(first), primitivesAsString=True).columns
    spellings: dict[str, list[str]] = {}
    for index, name in enumerate(names):
        usual = name if name in own else next((one for one in own if one.lower() == name.lower()), name)
        spellings.setdefault(usual, []).append(str(index))
    numbered = frame.toDF(*map(str, range(len(names))))
    return numbered.select(*(sql.coalesce(*columns).alias(name) for name, columns in spellings.items()))


def _read_text(spark: Any, paths: list[str], request: Request) -> Any:
    """Every cell as text, with the separator and the header found as for any file."""
    name = PurePosixPath(request.sources[0]).name
    lines = [row[0] for row in _reader(spark).text(paths).select("value").limit(_FIRST_LINES).collect()]
    start = "\n".join([*lines, ""]).encode()
    layout = find_layout(Text(name, start))
    lines_above = len(start[: layout.start].strip().splitlines())
    if (
        codec_name(request.encoding) != "utf-8"
        or "\ufffd" in start.decode()
        or lines_above > layout.has_header
    ):
        raise InputError(
            "not_for_spark",
            "Spark reads only plain tables in UTF-8 with at most one line of names, and {file} is not one; "
            "use the default engine, or save it as Parquet.",
            file=name,
        )
    read = partial(
        _reader(spark).csv,
        paths,
        sep=layout.dialect.separator,
        header=layout.has_header,
        quote='"' if layout.dialect.quotes else "",
        escape="\\" if layout.dialect.backslashes else '"',
        enforceSchema=not layout.has_header,
        mode="FAILFAST",
    )
    # To find the columns of rows that span lines, Spark takes the names that it found for patterns again.
    files = map(unquote, _reader(spark).text(paths).inputFiles())
    schema = read().schema if any(map(_PATTERN_SIGNS.search, files)) else None
    frame = read(schema=schema, multiLine=True)
    return frame.toDF(*layout.names, *frame.columns[len(layout.names) :])
