"""Every code that the manual lists is raised through the public commands, and tells the right facts."""

import json
import re
from functools import cache
from pathlib import Path

import pandas as pd
import pytest

import evalgui
from evalgui.cli import run
from tests.notice_cases import (
    ANIMALS,
    CASES,
    FINDING,
    METHOD,
    NOTE,
    NOTICE,
    PLAIN,
    REFUSAL,
    VERDICT,
    WEAKER,
    WITH_IDS,
    months,
    scored,
)

DOCS = Path(__file__).parents[1] / "docs"
ANY = "any"  # the table of what a tally cannot offer mixes notices, notes and refusals

CODE_COLUMNS = {"Code": NOTICE, "Notice": NOTICE, "Notice code": NOTICE, "In JSON": METHOD}
SECTIONS = {"Findings": FINDING, "What a tally cannot offer": ANY}
# Codes that are listed in a sentence or in one cell, and not in a column of their own.
LISTS = [
    (NOTICE, r"\bnotices? (?:are |says so \()?(`[^.]+)"),
    (NOTE, r"\| `interval_notes` \|([^|]+)"),
    (METHOD, r"`method` \(([^)]+)"),
    (VERDICT, r"`verdict` has [^:.]+:([^.]+)"),
]


def in_backticks(text):
    return re.findall(r"`([a-z_]+)`", text)


def codes_in(text):
    """The codes on a page of the manual, each as (kind, code)."""
    found = set()
    for section in re.split(r"^#+ ", text, flags=re.MULTILINE):
        heading = section.partition("\n")[0]
        for table in re.findall(r"(?:^\|.*\n)+", section, re.MULTILINE):
            rows = [re.split(r" *(?<!\\)\| *", line) for line in table.splitlines()]
            for title, *cells in zip(*rows, strict=False):
                if title in CODE_COLUMNS:
                    kind = SECTIONS.get(heading, CODE_COLUMNS[title])
                    found |= {(kind, code) for code in in_backticks(" ".join(cells))}
    for kind, pattern in LISTS:
        listed = re.findall(pattern, text.replace("\n", " "))
        found |= {(kind, code) for code in in_backticks(" ".join(listed))}
    return found


@cache
def documented():
    return set().union(*(codes_in(page.read_text("utf-8")) for page in DOCS.glob("*.md")))


def undocumented(codes, manual):
    return {(kind, code) for kind, code in codes if not {(kind, code), (ANY, code)} & manual}


def without_a_case(codes, manual):
    return manual - codes - {(ANY, code) for _, code in codes}


WITH_A_CASE = {(kind, case.code) for kind, cases in CASES.items() for case in cases}


def test_every_documented_code_has_a_case():
    assert without_a_case(WITH_A_CASE, documented()) == set()


def test_every_case_is_of_a_documented_code():
    """This also fails when a page is rewritten so that `codes_in` no longer finds its codes."""
    assert undocumented(WITH_A_CASE, documented()) == set()


@pytest.mark.parametrize(
    ("page", "kind", "code"),
    [
        ("reference", NOTICE, "not_rescaled"),
        ("columns", NOTICE, "unmatched_labels"),
        ("uncertainty", NOTICE, "possible_clusters"),
        ("uncertainty", NOTE, "no_spread"),
        ("uncertainty", METHOD, "mover"),
        ("uncertainty", METHOD, "learn_then_test"),
        ("models", NOTICE, "labels_differ"),
        ("models", VERDICT, "not_tested"),
        ("rows-in-use", NOTICE, "trial_mix"),
        ("segments", FINDING, "scores_shift"),
        ("tally", NOTICE, "threshold_moved"),
        ("tally", ANY, "tally_roles"),
        ("projects", NOTICE, "data_changed"),
    ],
)
def test_a_new_code_in_any_list_of_the_manual_needs_a_case(page, kind, code):
    text = (DOCS / f"{page}.md").read_text("utf-8").replace(f"`{code}`", f"`{code}`, `brand_new`")
    assert without_a_case(WITH_A_CASE, codes_in(text)) == {(kind, "brand_new")}


def figure_codes(part, path=""):
    """The notes and methods of all figures below `part`, each as (kind, code, path to the figure)."""
    for key, value in part.items():
        if key in ("interval_notes", "interval_methods"):
            kind = NOTE if key == "interval_notes" else METHOD
            yield from ((kind, code, f"{path}{figure}") for figure, code in value.items())
        elif key == "guarantee" and value["method"]:
            yield METHOD, value["method"], f"{path}{key}"
        elif isinstance(value, dict) and key != "calibration":  # the manual does not list calibration's codes
            yield from figure_codes(value, f"{path}{key}/")


def messages(report):
    """The notices, findings and verdict of a report, each as (kind, code, message)."""
    found = [(NOTICE, notice) for notice in report["notices"]]
    for findings in report.get("split", {}).get("findings", {}).values():
        found += [(FINDING, finding) for finding in findings]
    if "verdict" in report:
        found.append((VERDICT, report["verdict"]))
    return [(kind, one["code"], one["message"]) for kind, one in found]


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def written(case):
    """Write the files of a case, and return the name of the one to report on."""
    if case.saved_with is not None:
        case.saved_with.to_csv("in.csv", index=False)
        assert run(["report", "in.csv", *case.saved_by.split(), "--output", "saved.evalgui"]) == 0
    case.rows.to_csv("in.csv", index=False)
    if case.hidden:
        with pd.ExcelWriter("in.xlsx", engine="xlsxwriter") as book:
            case.rows.to_excel(book, sheet_name="rows", index=False)
            for row in range(case.hidden):
                book.sheets["rows"].set_row(1 + row, options={"hidden": True})
        return "in.xlsx"
    if case.other is not None:
        case.other.to_csv("other.csv", index=False)
    if case.tally is not None:
        assert run(["tally", "in.csv", "--output", "counts.parquet", *case.tally.split()]) == 0
        return "counts.parquet"
    return "in.csv" if case.saved_with is None else "saved.evalgui"


def holds(text, pattern):
    """Whether the pattern matches whole words and whole numbers: 5 is not in 50, nor in 0.5."""
    return bool(re.search(rf"(?<![\w.])(?:{pattern})(?!\w|\.\d)", text, re.IGNORECASE))


@pytest.mark.parametrize(
    ("kind", "case"),
    [pytest.param(kind, case, id=f"{kind}-{case.code}") for kind, cases in CASES.items() for case in cases],
)
def test_the_code_is_raised_and_tells_the_facts(kind, case, capsys):
    name = written(case)
    capsys.readouterr()
    status = run(["report", name, *case.flags.split(), "--format", "json"])
    printed = capsys.readouterr()
    assert status == case.status, printed.err
    if kind == REFUSAL:
        text = printed.err.splitlines()[-1]
    else:
        report = json.loads(printed.out)
        raised = [*messages(report), *figure_codes(report)]
        assert undocumented({one[:2] for one in raised}, documented()) == set()
        text = "\n".join(words for *which, words in raised if which == [kind, case.code])
    assert text, printed.err
    assert [fact for fact in case.says if not holds(text, fact)] == [], text
    assert [fact for fact in case.omits if holds(text, fact)] == [], text


@pytest.mark.parametrize(
    ("rows", "flags", "codes"),
    [
        (PLAIN, "", []),
        (WITH_IDS, "--maximize f1 --require recall>=0.5 --bootstrap 100 --try-on in.csv", []),
        (PLAIN, "--cost fp=1,fn=2 --minimize cost --volume 900", []),
        (ANIMALS, "", []),
        (WEAKER, "--score old --score new", ["better"]),
        (months(PLAIN), "--by day --by-each month --threshold 0.5 --require recall>=0.7", ["ranks_alike"]),
    ],
    ids=["plain", "goal", "costs", "classes", "models", "months"],
)
def test_an_ordinary_file_raises_no_notice(rows, flags, codes, capsys):
    rows.to_csv("in.csv", index=False)
    assert run(["report", "in.csv", *flags.split(), "--format", "json"]) == 0
    printed = capsys.readouterr()
    assert [code for _, code, _ in messages(json.loads(printed.out))] == codes
    assert printed.err == ""


def test_a_second_file_that_ranks_better_is_not_said_to_rank_worse():
    weak = scored(gap=0.3)
    PLAIN.to_csv("other.csv", index=False)
    report = evalgui.evaluate(weak.label, weak.score, try_on="other.csv").report()
    assert report["second_file"]["models"]["score"]["roc_auc"] > report["models"]["score"]["roc_auc"] + 0.2
    assert "trial_ranks_worse" not in [notice["code"] for notice in report["notices"]]
