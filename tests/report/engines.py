"""Runs exported rules on real engines. A server is started in a folder of its own, with no network.

Each engine takes jobs, which pair a table with its rule, and returns each job's decisions by column.
"""

import json
import os
import re
import shutil
import sqlite3
import subprocess
import tempfile
import time
from contextlib import closing, contextmanager
from pathlib import Path

import duckdb
import pandas as pd
import pyarrow as pa
import pytest
import xlsxwriter
from python_calamine import CalamineWorkbook

from evalgui.report.exports.dialects import DIALECTS

ROW = "row_order"


def _numbered(table):
    return table.append_column(ROW, pa.array(range(len(table))))


def _by_column(rule, rows):
    """Take the decisions from rows that end with their number and then the decisions."""
    count = len(rule.columns)
    rows = sorted(rows, key=lambda row: int(row[-count - 1]))
    return {name: [row[at - count] for row in rows] for at, name in enumerate(rule.columns)}


def in_pandas(jobs):
    for table, rule in jobs:
        frame = table.to_pandas()
        exec(rule.python, {"df": frame})
        yield {name: [None if pd.isna(word) else word for word in frame[name]] for name in rule.columns}


def in_duckdb(jobs):
    for table, rule in jobs:
        with duckdb.connect() as database:
            yield _by_column(rule, database.register(rule.source, _numbered(table)).sql(rule.sql).fetchall())


def in_sqlite(jobs, dialect="sqlite"):
    for table, rule in jobs:
        with closing(sqlite3.connect(":memory:")) as database:
            _numbered(table).to_pandas().to_sql(rule.source, database, index=False)
            yield _by_column(rule, database.execute(rule.code(dialect)).fetchall())


def in_spark(jobs, session):
    for table, rule in jobs:
        session.createDataFrame(_numbered(table)).createOrReplaceTempView(rule.source)
        yield _by_column(rule, session.sql(rule.code("spark")).collect())


def _program(*names):
    debian = sorted(map(str, Path("/usr/lib/postgresql").glob("*/bin")))
    path = os.pathsep.join([os.environ["PATH"], "/usr/sbin", *debian])
    found = next(filter(None, (shutil.which(name, path=path) for name in names)), None)
    return found if found and os.name == "posix" else pytest.skip(f"{names[0]} is not installed")


def _run(*command, text="", **options):
    done = subprocess.run(command, input=text, capture_output=True, encoding="utf-8", timeout=300, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


@contextmanager
def _server(command, client, **options):
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, **options) as server:
        try:
            deadline = time.monotonic() + 120
            while subprocess.run(client, input=b"SELECT 1;", capture_output=True).returncode:
                assert server.poll() is None and time.monotonic() < deadline, "the server did not start"
                time.sleep(0.2)
            yield
        finally:
            server.terminate()


def _loading(table, name, quote, types, text):
    """Statements that make the table. Texts go in as hexadecimal, so that no quoting of ours is trusted."""

    def quoted(word):
        return quote + word.replace(quote, 2 * quote) + quote

    def literal(cell):
        if isinstance(cell, str):
            return text.format(cell.encode().hex())
        return "NULL" if cell is None else f"'{cell!r}'" if isinstance(cell, float) else str(cell)

    fields = ", ".join(f"{quoted(one.name)} {types.get(str(one.type), 'TEXT')}" for one in table.schema)
    rows = ", ".join(f"({', '.join(map(literal, row.values()))})" for row in table.to_pylist())
    return f"CREATE TEMPORARY TABLE {quoted(name)} ({fields}); INSERT INTO {quoted(name)} VALUES {rows};\n"


_TYPES = {"double": "DOUBLE PRECISION", "int64": "BIGINT", "bool": "BOOLEAN"}


def in_postgresql(jobs):
    initdb, postgres, psql = map(_program, ("initdb", "postgres", "psql"))
    with tempfile.TemporaryDirectory() as folder:
        options = {"cwd": folder}
        if os.geteuid() == 0:  # it refuses to run as root
            shutil.chown(folder, "nobody")
            options["user"] = "nobody"
        _run(initdb, "-D", "data", "-U", "test", "-E", "UTF8", "--no-locale", "--no-sync", **options)
        client = [
            psql,
            "-XqAt",
            "-v",
            "ON_ERROR_STOP=1",
            "-h",
            folder,
            "-p",
            "5432",
            "-U",
            "test",
            "postgres",
        ]
        with _server([postgres, "-D", "data", "-k", folder, "-p", "5432", "-h", ""], client, **options):
            for table, rule in jobs:
                text = "convert_from('\\x{}', 'UTF8')"
                script = _loading(_numbered(table), rule.source, '"', _TYPES | {"float": "REAL"}, text)
                script += f"CREATE TEMPORARY TABLE decided AS\n{rule.code('postgresql')}\n"
                rows = json.loads(_run(*client, text=script + "SELECT json_agg(decided) FROM decided;"))
                yield _by_column(rule, [list(row.values()) for row in rows])


def in_mysql(jobs):
    """MariaDB will do."""
    server, program = _program("mysqld", "mariadbd"), _program("mysql", "mariadb")
    with tempfile.TemporaryDirectory() as folder:
        socket, data = f"--socket={folder}/socket", Path(folder, "data")
        data.mkdir()
        command = [server, "--no-defaults", f"--datadir={data}", *(["--user=root"] * (os.geteuid() == 0))]
        if "MariaDB" not in _run(server, "--version"):
            _run(*command, "--initialize-insecure")
            command.append("--mysqlx=OFF")
        client = [program, "--no-defaults", socket, "-uroot", "-N", "--default-character-set=utf8mb4"]
        with _server([*command, socket, "--skip-networking", "--skip-grant-tables"], client):
            _run(*client, text="CREATE DATABASE trial CHARACTER SET utf8mb4;")
            for table, rule in jobs:
                script = _loading(_numbered(table), rule.source, "`", _TYPES | {"float": "FLOAT"}, "X'{}'")
                script += f"CREATE TEMPORARY TABLE decided AS\n{rule.code('mysql')}\n"
                words = ", ".join("`{}`".format(name.replace("`", "``")) for name in rule.columns)
                script += f"SELECT JSON_ARRAY({ROW}, {words}) FROM decided;"
                lines = _run(*client, "--raw", "--binary-mode", "trial", text=script).splitlines()
                yield _by_column(rule, map(json.loads, lines))


def in_libreoffice(jobs):
    """All jobs are sheets of one workbook, since the program is slow to start."""
    program = _program("soffice")
    with tempfile.TemporaryDirectory() as folder:
        with xlsxwriter.Workbook(Path(folder, "in.xlsx"), {"use_future_functions": True}) as book:
            for table, rule in jobs:
                _fill(book.add_worksheet(), table, rule)
        profile = f"-env:UserInstallation={Path(folder, 'profile').as_uri()}"
        _run(program, profile, "--headless", "--convert-to", "ods", "in.xlsx", cwd=folder)
        with CalamineWorkbook.from_path(Path(folder, "in.ods")) as book:
            for index, (table, rule) in enumerate(jobs):
                rows = book.get_sheet_by_index(index).to_python()[1 : len(table) + 1]
                yield _by_column(rule, [[None if cell == "" else cell for cell in row] for row in rows])


def _fill(sheet, table, rule):
    formulas, table = rule.expressions(DIALECTS["excel"]), _numbered(table)
    for at, name in enumerate([*table.column_names, *formulas]):
        sheet.write_string(0, at, name)
    for row, cells in enumerate(table.to_pylist(), 1):
        for at, cell in enumerate(cells.values()):
            is_odd = isinstance(cell, float) and not abs(cell) < float("inf")
            sheet.write(row, at, str(cell) if is_odd else cell)
        for at, formula in enumerate(formulas.values(), table.num_columns):
            filled_down = re.sub(r"(\$[A-Z]+)2\b", rf"\g<1>{row + 1}", formula)
            sheet.write_formula(row, at, f"={filled_down}", None, "")
