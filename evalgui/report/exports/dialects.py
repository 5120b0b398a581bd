"""How each database, and Excel, writes the few things that a rule needs."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import chain

from evalgui.messages import N_, InputError, quoted
from evalgui.report.exports.own_columns import OwnColumn

Branch = tuple[str, str]  # a condition or a value to match, and the result

_FEW_CLASSES = 12  # comparing each with each stays readable
_MOST_ARGUMENTS = 100  # of a function in SQLite
_LONGEST_FORMULA, _DEEPEST_FORMULA, _LONGEST_TEXT = 8192, 64, 120  # Excel counts an emoji twice, to 255


class Dialect:
    """Standard SQL. It keeps to what PostgreSQL, DuckDB and SQLite all have."""

    title = N_("Standard SQL, PostgreSQL")
    null, true, false = "NULL", "1 = 1", "1 = 0"
    reads_infinity = True  # from text
    _text_type, _number_type = "VARCHAR", "DOUBLE PRECISION"

    def name(self, name: str) -> str:
        return '"{}"'.format(name.replace('"', '""'))

    def text(self, text: str) -> str:
        return "'{}'".format(text.replace("'", "''"))

    def number(self, digits: str) -> str:
        # With an exponent a database reads a float at once, not a long decimal that it may convert inexactly.
        return f"{digits}e0" if len(digits) > 15 and "e" not in digits else digits

    def cell(self, column: OwnColumn) -> str:
        """With the table's letter before it, SQLite cannot take an unknown name for a text."""
        if column.twins:
            raise ambiguous(column)
        return f"t.{self.name(column.name)}"

    def as_text(self, cell: str) -> str:
        return f"CAST({cell} AS {self._text_type})"

    def as_number(self, cell: str, replacements: Iterable[tuple[str, str]] = ()) -> str:
        # Without the cast, a float32 column would have the threshold rounded to its own precision.
        return f"CAST({self._cleaned(cell, replacements)} AS {self._number_type})"

    def _cleaned(self, cell: str, replacements: Iterable[tuple[str, str]], function: str = "REPLACE") -> str:
        for index, (old, new) in enumerate(replacements):
            cell = f"{function}({cell if index else self.as_text(cell)}, {self.text(old)}, {self.text(new)})"
        return cell

    def is_empty(self, cell: str) -> str:
        return f"{cell} IS NULL"

    def lacks_number(self, cell: str, replacements: Sequence[tuple[str, str]], words: Collection[str]) -> str:
        """The condition that a cell holds no score. `words` are the file's ways of saying so."""
        # Most databases rank NaN above every number.
        texts = map(self.text, sorted({"", "nan", *(word.strip(" ").lower() for word in words)}))
        return f"{cell} IS NULL OR {self.among(f'LOWER(TRIM({self.as_text(cell)}))', list(texts))}"

    def among(self, value: str, literals: Sequence[str]) -> str:
        return f"{value} IN ({', '.join(literals)})" if literals else self.false

    def has_text(self, cell: str, texts: Iterable[str]) -> str:
        literals = dict.fromkeys(self.text(text.strip(" ")) for text in texts)
        return self.among(f"TRIM({self.as_text(cell)})", list(literals))

    def negated(self, condition: str) -> str:
        return f"NOT ({condition})"

    def all_of(self, conditions: Sequence[str]) -> str:
        return "\n      AND ".join(conditions)

    def either(self, condition: str, then: str, otherwise: str) -> str:
        return f"CASE WHEN {condition} THEN {then} ELSE {otherwise} END"

    def rounded(self, value: str) -> str:
        return f"ROUND({value})"

    def best(self, values: Sequence[str], is_lowest: bool) -> str | None:
        """The winning score, where none is missing. None means that the scores are compared in pairs."""
        return self._extreme(values, is_lowest) if len(values) > _FEW_CLASSES else None

    def _extreme(self, values: Sequence[str], is_lowest: bool) -> str:
        return ("LEAST" if is_lowest else "GREATEST") + "({})".format(",\n        ".join(values))

    def first_equal(self, value: str, branches: Sequence[Branch]) -> tuple[list[Branch], str]:
        """The branches and the last result of a `case` that picks the first branch equal to `value`."""
        lines = (f"      WHEN {match} THEN {result}" for match, result in branches)
        return [], "\n".join([f"CASE {value}", *lines, "    END"])

    def case(self, branches: Sequence[Branch], otherwise: str) -> str:
        """The result of the first condition that holds. Later ones are not evaluated."""
        lines = (f"    WHEN {condition} THEN {result}" for condition, result in branches)
        return "\n".join(["CASE", *lines, f"    ELSE {otherwise}", "  END"])

    def checks(self, columns: Iterable[OwnColumn]) -> list[Branch]:
        """Branches that stop the rule on the wrong columns. A database does that by itself."""
        return []

    def statement(self, source: str, columns: Mapping[str, str], remarks: Sequence[str]) -> str:
        selected = ",\n  ".join(["t.*", *(f"{code} AS {self.name(name)}" for name, code in columns.items())])
        comments = "".join(f"-- {remark}\n" for remark in remarks)
        return f"{comments}SELECT\n  {selected}\nFROM {self.name(source)} t;"


class _Sqlite(Dialect):
    title = "SQLite"
    reads_infinity = False
    _text_type, _number_type = "TEXT", "REAL"

    def lacks_number(self, cell: str, replacements: Sequence[tuple[str, str]], words: Collection[str]) -> str:
        # A cast makes 0 of any word. Only a number equals its own cast.
        cleaned = self._cleaned(cell, replacements)
        return f"{cell} IS NULL OR CAST({cleaned} AS NUMERIC) <> {cleaned}"

    def best(self, values: Sequence[str], is_lowest: bool) -> str:
        if len(values) > _MOST_ARGUMENTS:
            half = len(values) // 2
            values = [self.best(values[:half], is_lowest), self.best(values[half:], is_lowest)]
        return ("MIN" if is_lowest else "MAX") + "({})".format(",\n        ".join(values))


class _MySql(Dialect):
    title = "MySQL, MariaDB"
    reads_infinity = False
    _text_type, _number_type = "CHAR", "DOUBLE"

    def name(self, name: str) -> str:
        return "`{}`".format(name.replace("`", "``"))

    def text(self, text: str) -> str:
        return super().text(text.replace("\\", "\\\\"))

    def lacks_number(self, cell: str, replacements: Sequence[tuple[str, str]], words: Collection[str]) -> str:
        # A cast makes 0 of any word.
        number = "'^ *[-+]?[.]?[0-9][0-9.]*([eE][-+]?[0-9]+)? *$'"
        return f"{cell} IS NULL OR {self._cleaned(cell, replacements)} NOT REGEXP {number}"

    def best(self, values: Sequence[str], is_lowest: bool) -> str:
        return self._extreme(values, is_lowest)


class _Spark(_MySql):
    title = "Spark SQL"
    reads_infinity = True
    _text_type = "STRING"
    _safe_cast, _is_nan = "TRY_CAST", "ISNAN"

    def name(self, name: str) -> str:
        if "${" in name:
            raise InputError(
                "no_rule_code",
                "Spark would take part of the name {name} for a variable; rename it.",
                name=quoted(name),
            )
        return super().name(name)

    def text(self, text: str) -> str:
        return "'{}'".format(_escaped(text, "'").replace("${", "\\u0024{"))  # Spark would fill in ${name}

    def lacks_number(self, cell: str, replacements: Sequence[tuple[str, str]], words: Collection[str]) -> str:
        number = f"{self._safe_cast}({self._cleaned(cell, replacements)} AS {self._number_type})"
        return f"{number} IS NULL OR {self._is_nan}({number})"


class _BigQuery(_Spark):
    title = "BigQuery"
    _number_type = "FLOAT64"
    _safe_cast, _is_nan = "SAFE_CAST", "IS_NAN"

    def name(self, name: str) -> str:
        return f"`{_escaped(name, '`')}`"


def _escaped(text: str, quote: str) -> str:
    return text.translate({ord("\\"): "\\\\", ord(quote): f"\\{quote}", ord("\n"): "\\n", ord("\r"): "\\r"})


class Excel(Dialect):
    """A formula for the first row of data, with functions that Excel 2013 has."""

    title = N_("Excel formula")
    null, true, false = '""', "TRUE", "FALSE"
    reads_infinity = False

    def text(self, text: str) -> str:
        parts = [text[start : start + _LONGEST_TEXT] for start in range(0, len(text) or 1, _LONGEST_TEXT)]
        return "&".join(
            '"{}"'.format(part.replace('"', '""').replace("\n", '"&CHAR(10)&"')) for part in parts
        )

    def number(self, digits: str) -> str:
        return digits

    def cell(self, column: OwnColumn) -> str:
        return f"${_letters(column.position)}{column.row}"

    def as_text(self, cell: str) -> str:
        return f'{cell}&""'

    def as_number(self, cell: str, replacements: Iterable[tuple[str, str]] = ()) -> str:
        # Any text compares as higher than every number, so a number that is stored as text must be read.
        if (cleaned := self._cleaned(cell, replacements, "SUBSTITUTE")) == cell:
            return f"VALUE({cell})"
        return f'IF(ISNUMBER({cell}), {cell}, NUMBERVALUE({cleaned}, "."))'

    def is_empty(self, cell: str) -> str:
        return f"ISERROR({cell})"  # a blank is only a text that matches nothing

    def lacks_number(self, cell: str, replacements: Sequence[tuple[str, str]], words: Collection[str]) -> str:
        # A blank cell would be read as 0.
        if not replacements:
            return f"ISERROR(VALUE({self.as_text(cell)}))"
        is_word = self.has_text(cell, sorted({"", *words}))
        return f"IF(ISERROR({self.as_number(cell, replacements)}), TRUE, {is_word})"

    def among(self, value: str, literals: Sequence[str]) -> str:
        return _any_of([f"{value} = {literal}" for literal in literals] or [self.false])

    def has_text(self, cell: str, texts: Iterable[str]) -> str:
        return super().has_text(cell, map(_as_trimmed, texts))

    def negated(self, condition: str) -> str:
        return f"NOT({condition})"

    def either(self, condition: str, then: str, otherwise: str) -> str:
        return f"IF({condition}, {then}, {otherwise})"

    def rounded(self, value: str) -> str:
        return f"ROUND({value}, 0)"

    def best(self, values: Sequence[str], is_lowest: bool) -> str:
        return f"{'MIN' if is_lowest else 'MAX'}({', '.join(values)})"

    def first_equal(self, value: str, branches: Sequence[Branch]) -> tuple[list[Branch], str]:
        return [(f"{match} = {value}", result) for match, result in branches[:-1]], branches[-1][1]

    def checks(self, columns: Iterable[OwnColumn]) -> list[Branch]:
        """A formula finds a column by its place, so it first looks at the heading there."""
        others = [
            f"TRIM(${_letters(one.position)}${one.row - 1}) <> {self.text(_as_trimmed(one.heading))}"
            for one in columns
            if one.heading is not None
        ]
        return [(_any_of(others), "NA()")] if others else []

    def case(self, branches: Sequence[Branch], otherwise: str) -> str:
        lines = (f"IF({condition}, {result}," for condition, result in branches)
        formula = "\n ".join(chain(lines, [otherwise])) + ")" * len(branches)
        # A condition has a few levels of its own.
        if len(formula) >= _LONGEST_FORMULA or len(branches) > _DEEPEST_FORMULA - 8:
            raise InputError(
                "no_rule_code",
                "This rule is too long for an Excel formula; save the data with its decisions instead.",
            )
        return formula

    def statement(self, source: str, columns: Mapping[str, str], remarks: Sequence[str]) -> str:
        formulas = [f"{name}\n={code}" if len(columns) > 1 else f"={code}" for name, code in columns.items()]
        return "\n\n".join([*formulas, *remarks])


def _any_of(conditions: Sequence[str]) -> str:
    return conditions[0] if len(conditions) == 1 else f"OR({', '.join(conditions)})"


def _letters(position: int) -> str:
    rest, last = divmod(position - 1, 26)
    return (_letters(rest) if rest else "") + chr(ord("A") + last)


def _as_trimmed(text: str) -> str:
    """Excel's TRIM also makes one space of several between words."""
    return " ".join(filter(None, text.split(" ")))


def ambiguous(column: OwnColumn) -> InputError:
    return InputError(
        "no_rule_code",
        "Code could take column {column} for an earlier one of the same name; rename one of them.",
        column=quoted(column.name),
    )


STANDARD = Dialect()
DIALECTS = {
    "standard": STANDARD,
    "postgresql": STANDARD,
    "sqlite": _Sqlite(),
    "mysql": _MySql(),
    "spark": _Spark(),
    "bigquery": _BigQuery(),
    "excel": Excel(),
}
