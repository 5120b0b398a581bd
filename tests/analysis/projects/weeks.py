"""Two weeks of synthetic predictions, small enough to work out by hand."""

import json

from evalgui.cli import run

HEADER = "label,old,new,region,part,amount\n"
# Every positive is caught down to a `new` of 0.6 in the first week, and of 0.35 in the second.
FIRST = HEADER + (
    "1,0.7,0.9,North,train,5\n1,0.3,0.6,South,train,4\n0,0.4,0.5,North,train,3\n0,0.1,0.2,South,train,2\n"
    "1,0.8,0.8,South,test,1\n0,0.6,0.7,North,test,2\n1,0.5,0.65,North,test,3\n0,0.2,0.1,South,test,4\n"
)
SECOND = FIRST + "1,0.45,0.35,North,train,2\n0,0.15,0.3,South,test,1\n"
CATCH_ALL = ("--maximize", "precision", "--require", "recall>=1")


def with_recent(rows, passed):
    """Add 200 rows with no label, of which so many score under any threshold here."""
    return rows + "".join(f",0.5,{0.1 if row < passed else 0.95},North,recent,1\n" for row in range(200))


def saved(data, *flags, name="p.evalgui"):
    assert run(["report", str(data), *flags, "-o", str(data.with_name(name))]) in (0, 1)
    return data.with_name(name)


def report(capsys, *arguments, status=0):
    """The JSON report, or with status 2 the refusal."""
    capsys.readouterr()
    found = run(["report", *map(str, arguments), "--format", "json"])
    printed = capsys.readouterr()
    assert found == status, printed.err
    return printed.err if status == 2 else json.loads(printed.out)


def notices(found):
    return {notice["code"]: notice["message"] for notice in found["notices"]}
