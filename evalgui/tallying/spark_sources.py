"""A Spark session, and the user's paths or table as a DataFrame in it."""

import glob
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path, PurePosixPath
from typing import Any

from py4j.protocol import Py4JError  # type: ignore[import-untyped]
from pyspark.errors import PySparkException
from pyspark.sql import SparkSession

from evalgui.messages import InputError, _
from evalgui.tables.access import no_rows
from evalgui.tables.formats.text import Text, codec_name
from evalgui.tables.formats.text_layout import find_layout
from evalgui.tables.limits import MEGABYTE
from evalgui.tables.opening import open_table
from evalgui.tables.table import FileSource
from evalgui.tables.tally_format import description_of
from evalgui.tallying.request import Request
from evalgui.tallying.sources import find_paths, refuse_overwriting

_TEXT = (".csv", ".tsv", ".tab", ".txt", ".psv", ".dat")
_JSON_LINES = (".jsonl", ".ndjson", ".json")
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
            frame = _read(spark, paths, request) if paths else spark.read.table(request.sources[0])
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
    if path.exists() or (glob.has_magic(source) and glob.glob(str(path))):  # noqa: PTH207
        here = find_paths([source])
        refuse_overwriting(output, here)
        if description_of(here[0]):
            raise InputError(
                "spark_tallies", "Tallies are small, and are combined without Spark.", option="--engine"
            )
        if here[0].is_dir():
            open_table(FileSource(here[0]))  # refuses a folder that is unfinished or holds old versions
    return str(path)


def start_session(request: Request) -> Any:
    master = request.master or "local[*]"
    settings = {
        "spark.ui.enabled": "false",
        "spark.ui.showConsoleProgress": "false",
        "spark.log.level": "OFF",
        "spark.sql.caseSensitive": "true",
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


def _read(spark: Any, paths: Sequence[str], request: Request) -> Any:
    files = sorted(spark.read.text(list(paths)).inputFiles())
    if not files:
        raise no_rows(PurePosixPath(paths[0]).name)
    suffixes = PurePosixPath(files[0].lower()).suffixes[-2:]
    if any(suffix in _TEXT for suffix in suffixes):
        return _read_text(spark, paths, request)
    if any(suffix in _JSON_LINES for suffix in suffixes):
        return spark.read.json(list(paths), primitivesAsString=True, mode="FAILFAST")
    return spark.read.load(list(paths), format="orc" if ".orc" in suffixes else "parquet")


def _read_text(spark: Any, paths: Sequence[str], request: Request) -> Any:
    """Every cell as text, with the separator and the header found as for any file."""
    name = PurePosixPath(paths[0]).name
    lines = [row[0] for row in spark.read.text(list(paths)).select("value").limit(_FIRST_LINES).collect()]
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
    frame = spark.read.csv(
        list(paths),
        sep=layout.dialect.separator,
        header=layout.has_header,
        quote='"' if layout.dialect.quotes else "",
        escape="\\" if layout.dialect.backslashes else '"',
        multiLine=True,
        enforceSchema=not layout.has_header,
        mode="FAILFAST",
    )
    return frame.toDF(*layout.names, *frame.columns[len(layout.names) :])
