"""Spark forgets the zone that a Parquet column was written in, and would cut days at another midnight."""

import base64
from typing import Any

import pyarrow as pa
from pyspark.sql import functions as sql
from pyspark.sql import types


def on_written_clocks(frame: Any, file: str) -> Any:
    """Give each moment as the time on its column's clock in `file`, as the default engine reads it."""
    fields = frame.schema.fields
    if not any(isinstance(field.dataType, types.TimestampType) for field in fields):
        return frame
    zones, epoch = _zones(frame.sparkSession, file), sql.expr("TIMESTAMP_NTZ '1970-01-01 00:00:00'")
    numbered = frame.toDF(*map(str, range(len(fields))))  # Spark would parse the user's names
    columns = []
    for index, field in enumerate(fields):
        cell = sql.col(str(index))
        if isinstance(field.dataType, types.TimestampType):
            # Not a cast, which would go by the session's zone.
            in_utc = sql.timestamp_add("MICROSECOND", sql.unix_micros(cell), epoch)
            cell = sql.convert_timezone(sql.lit("UTC"), sql.lit(zones.get(field.name, "UTC")), in_utc)
        columns.append(cell.alias(field.name))
    return numbered.select(*columns)


def _zones(spark: Any, file: str) -> dict[str, str]:
    """Arrow notes them in the file's footer, which only Spark's own Java may be able to reach."""
    if hasattr(spark, "_jvm"):
        java = spark._jvm.org.apache
        settings, path = spark._jsparkSession.sessionState().newHadoopConf(), java.hadoop.fs.Path(file)
        footer = java.parquet.hadoop.ParquetFileReader.readFooter(settings, path)
        if note := footer.getFileMetaData().getKeyValueMetaData().get("ARROW:schema"):
            schema = pa.ipc.read_schema(pa.py_buffer(base64.b64decode(note)))
            return {field.name: field.type.tz for field in schema if getattr(field.type, "tz", None)}
    return {}
