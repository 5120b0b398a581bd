"""What holds for every record in the table of options."""

import json
import shlex
from dataclasses import fields, replace
from itertools import pairwise
from pathlib import Path

import pandas as pd
import pytest

import evalgui
from evalgui.analysis.analysing import analyse
from evalgui.analysis.choices import Choices
from evalgui.analysis.command import command_words
from evalgui.analysis.options import Options
from evalgui.analysis.options.table import OPTIONS, is_about_reading
from evalgui.analysis.projects.project_opening import analyse_project, read_project
from evalgui.cli import run
from evalgui.messages import InputError
from evalgui.predictions.column_roles import Joined, Roles, Truth
from evalgui.progress import unwatched
from evalgui.report.chapters.record import record
from evalgui.report.exports.project_file import save_project
from evalgui.report.json_report import json_report
from evalgui.tables.table import FileSource
from tests.examples import ANIMALS
from tests.running import analysed

ROWS = pd.DataFrame(
    {
        "id": [f"r{row}" for row in range(40)],
        "code": [f"c{row}" for row in range(40)],
        "label": ["yes" if row % 2 else "no" for row in range(40)],
        "guess": ["yes" if row % 4 else "no" for row in range(40)],
        "score": [(row + 20 * (row % 2)) / 60 for row in range(40)],
        "rival": [(row * 7 % 40) / 40 for row in range(40)],
        "amount": [1 + row % 3 for row in range(40)],
        "site": ["东" if row < 16 else "west" for row in range(40)],
        "day": [f"0{1 + row % 3}/0{1 + row // 20}/2025" for row in range(40)],
    }
)
ONE = "all.csv --score score"
TWO = "all.csv --score score --score rival"

# For each flag: a value as the printed command writes it, and the rest of a command that it fits.
EXAMPLES = {
    "--label": ("guess", ONE),
    "--no-labels": (None, ONE),
    "--correct-verification": (None, "scores.csv --truth labels.csv --on id"),
    "--decide-unlabelled": (None, ONE),
    "--score": ("rival", "all.csv"),
    "--predicted": ("guess", "all.csv"),
    "--also-predicted": ("new", "models.csv --predicted old"),
    "--view-model": ("new", "models.csv --predicted old --also-predicted new"),
    "--positive": ("no", ONE),
    "--negative": ("yes", ONE),
    "--task": ("multiclass", "animals.csv"),
    "--lower-is-positive": (None, ONE),
    "--lower-is-positive-for": ("rival", TWO),
    "--count": ("amount", ONE),
    "--weight": ("amount", ONE),
    "--cluster": ("day", ONE),
    "--models-in": ("model", "stacked.csv"),
    "--folds": ("amount", ONE),
    "--encoding": ("gb18030", "chinese.csv --score score"),
    "--sheet": ("Later", "book.xlsx --score score"),
    "--truth": ("labels.csv", "scores.csv --on id"),
    "--join": ("rival.csv", "scores.csv --truth labels.csv --on id"),
    "--on": ("code", "scores.csv --truth labels.csv"),
    "--match-by-position": (None, "scores.csv --truth all.csv --label label"),
    "--negatives": ("rival", ONE),
    "--per-file": ("truth:sheet=Labels", "book.xlsx --sheet Scores --truth book.xlsx --on id"),
    "--unmatched": ("negative", "scores.csv --truth labels.csv --on id"),
    "--other-classes": ("skip", "stray.csv --score score --positive yes"),
    "--score-is": ("confidence", f"{ONE} --predicted guess"),
    "--predicted-as": ("东=yes", "all.csv --predicted site"),
    "--class-order": ("no", "vectors.csv --class-order yes"),
    "--first-of": ("id", ONE),
    "--order": ("guess=no,yes", "all.csv --label label --score guess"),
    "--missing": ("score=0.35", ONE),
    "--skip-bad-cells": (None, ONE),
    "--where": ("site!=东", ONE),
    "--own-rows": (None, TWO),
    "--corrections": ("checked.csv", ONE),
    "--combine": (None, TWO),
    "--marker": ("rival", f"{TWO} --combine"),
    "--log": ("amount", f"{TWO} --score amount --combine"),
    "--log-odds": ("rival", f"{TWO} --where rival>0 --combine"),
    "--equation": ("-1.5,2,0.25", f"{TWO} --combine"),
    "--threshold": ("-inf", ONE),
    "--maximize": ("f1", ONE),
    "--minimize": ("fpr", ONE),
    "--require": ("recall>=0.6", ONE),
    "--guarantee": (None, f"{ONE} --require recall>=0.6"),
    "--threshold-by": ("site", ONE),
    "--share-budget": (None, f"{ONE} --threshold-by site"),
    "--segment-threshold": ("东=0.25", f"{ONE} --threshold-by site"),
    "--min-confidence": ("0.5", "animals.csv"),
    "--review-threshold": ("0.2", ONE),
    "--review-maximize": ("recall", ONE),
    "--review-minimize": ("fnr", ONE),
    "--review-require": ("recall>=0.9", ONE),
    "--review-capacity": ("20", f"{ONE} --volume 100"),
    "--cost": ("fp=1.5,fn=amount", ONE),
    "--prevalence": ("0.02", ONE),
    "--confirm-prevalence": (None, ONE),
    "--amount": ("amount", ONE),
    "--review-cost": ("2.5", f"{ONE} --review-threshold 0.2"),
    "--volume": ("1000", ONE),
    "--beta": ("0.5", ONE),
    "--class-name": ("yes=Paid late", ONE),
    "--figure": ("legend=below,grid=no,dpi=600,site:west=West", ONE),
    "--model-name": ("rival=CA19-9, serum", TWO),
    "--note": ("For March", ONE),
    "--confidence": ("0.9", ONE),
    "--bootstrap": ("100", ONE),
    "--seed": ("1", ONE),
    "--exact-binomial": (None, ONE),
    "--partial-auc": ("recall=0.5:1", ONE),
    "--by": ("site", ONE),
    "--by-each": ("values", f"{ONE} --by amount"),
    "--bins": ("3", f"{ONE} --by rival"),
    "--edges": ("-0.5,0.25", f"{ONE} --by rival"),
    "--merge": ("All=东", f"{ONE} --by site"),
    "--cross": ("day", f"{ONE} --by site --date-order mdy"),
    "--reference": ("东", f"{ONE} --by site"),
    "--against-all": ("negatives", f"{ONE} --by site"),
    "--date-order": ("mdy", f"{ONE} --by day"),
    "--fixed-prevalence": ("0.1", f"{ONE} --by site"),
    "--segment": ("东", f"{ONE} --by site"),
    "--sets": ("site", f"{ONE} --choose-on west"),
    "--choose-on": ("west", f"{ONE} --sets site"),
    "--show-set": ("东", f"{ONE} --sets site --choose-on west"),
    "--try-on": ("all.csv", ONE),
    "--try-as": ("Later on", f"{ONE} --try-on all.csv"),
    "--title": ("For the board", ONE),
    "--sections": ("committee,gains", ONE),
    "--bands": ("4", ONE),
    "--bands-of-equal": ("width", ONE),
    "--band-edges": ("0.3,0.6", ONE),
    "--also-by": ("site", ONE),
    "--find-failures": (None, ONE),
    "--by-where": ("site=东", ONE),
    "--table-columns": ("roc_auc,counts", ONE),
    "--table-places": ("2", ONE),
    "--table-rates": ("percent", ONE),
    "--compare-with": ("score", ONE),
    "--view": ("rival", TWO),
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("options")
    parts = {
        "all": ROWS,
        "scores": ROWS[["id", "code", "score"]],
        "labels": ROWS[["id", "code", "label"]][2:],
        "rival": ROWS[["id", "rival"]],
        "checked": ROWS[["id", "guess"]][:4],
        "by_code": ROWS[["code", "rival"]].rename(columns={"rival": "third"}),
        "stacked": pd.concat(
            ROWS[["id", "label"]].assign(model=n, score=ROWS[n]) for n in ("score", "rival")
        ),
        "vectors": ROWS[["label"]].assign(probability=[f"[{1 - one}, {one}]" for one in ROWS["score"]]),
        "models": pd.DataFrame({"label": [*"abcabc"], "old": [*"abcacb"], "new": [*"abcabb"]}),
        "stray": ROWS.assign(label=["unsure", *ROWS["label"][1:]]),
    }
    for name, rows in parts.items():
        rows.to_csv(folder / f"{name}.csv", index=False)
    ROWS.to_csv(folder / "chinese.csv", index=False, encoding="gb18030")
    (folder / "animals.csv").write_text(ANIMALS)
    sheets = {"Scores": parts["scores"], "Labels": parts["labels"], "Rival": parts["rival"]}
    with pd.ExcelWriter(folder / "book.xlsx", engine="xlsxwriter") as book:
        for name, rows in (sheets | {"Earlier": ROWS[:10], "Later": ROWS[10:]}).items():
            rows.to_excel(book, sheet_name=name, index=False)
    return folder


@pytest.fixture(autouse=True)
def in_folder(folder, monkeypatch):
    monkeypatch.chdir(folder)


def through_a_project(*words):
    assert run([*words, "-o", "saved.evalgui"]) == 0
    return analyse_project(read_project(Path("saved.evalgui").absolute())).compute()


def printed_json(capsys, *words):
    capsys.readouterr()
    assert run([*words, "--format", "json"]) == 0, capsys.readouterr().err
    return json.loads(capsys.readouterr().out)


# These act on a project, and are no choices.
OF_PROJECTS = ("--data", "--keep-threshold", "--move-threshold", "--refit", "--lock", "--unlock")


@pytest.mark.parametrize("flag", [flag for flag in OPTIONS if flag not in OF_PROJECTS])
def test_every_option_survives_the_project_and_the_printed_command(flag):
    value, rest = EXAMPLES[flag]
    given = flag if value is None else f"{flag}={value}"
    opened = through_a_project("report", *rest.split(), given)
    words = command_words(opened)
    if flag == "--note":  # it changes no number, so the command leaves it out
        assert opened.choices.note == value
        words.append(given)
    assert given in words or given in map("=".join, pairwise(words)), shlex.join(words)
    assert through_a_project(*words).choices == opened.choices


def book(sheet):
    return FileSource(Path("book.xlsx").absolute(), sheet=sheet)


def text(name, encoding=None):
    return FileSource(Path(name).absolute(), encoding)


READINGS = {
    "labels on another sheet": lambda: Choices(book("Scores"), Roles(truth=Truth(book("Labels"), "id"))),
    "labels in their own encoding": lambda: Choices(
        text("scores.csv"), Roles(labels=("label",), truth=Truth(text("chinese.csv", "gb18030"), "id"))
    ),
    "only the main file has an encoding": lambda: Choices(
        text("chinese.csv", "gb18030"), Roles(scores=("score",)), second_file=text("all.csv")
    ),
    "a second file on another sheet": lambda: Choices(
        book("Later"), Roles(scores=("score",)), second_file=book("Earlier")
    ),
    "joined on different IDs": lambda: Choices(
        text("scores.csv"),
        Roles(
            truth=Truth(text("labels.csv"), "id"),
            joined=(Joined(book("Rival"), "id"), Joined(text("by_code.csv"), "code")),
        ),
    ),
}


@pytest.mark.parametrize("reading", READINGS)
def test_the_command_reads_each_file_in_its_own_way(reading, capsys):
    analysis = analyse(READINGS[reading]()).compute()
    words = command_words(analysis)
    assert through_a_project(*words).choices == analysis.choices
    again = printed_json(capsys, *words)
    assert {**again, "notices": None} == {**json_report(analysis), "notices": None}


def recorded(analysis):
    return [(name.text, value.text) for name, value in record(analysis, unwatched).rows]


def test_the_record_names_the_sheet_of_a_further_file():
    lines = recorded(analyse(READINGS["labels on another sheet"]()).compute())
    assert [value for name, value in lines if name == "Sheet"] == ["Scores", "Labels"]


def test_a_sheet_given_with_a_project_replaces_the_saved_one(capsys):
    save_project(analyse(READINGS["a second file on another sheet"]()), Path("sheets.evalgui").absolute())
    assert printed_json(capsys, "report", "sheets.evalgui")["rows"] == 30
    assert printed_json(capsys, "report", "sheets.evalgui", "--sheet", "Earlier")["rows"] == 10
    opened = through_a_project("report", "sheets.evalgui", "--per-file", "try-on:sheet=Later")
    assert opened.choices.second_file.sheet == "Later"


@pytest.mark.parametrize(
    ("flags", "says"),
    [
        ("--per-file truth:sheet=Labels", "no other file"),
        ("--truth labels.csv --per-file join1:on=id", "“truth:sheet”, “truth:encoding”, “truth:on”"),
        ("--truth labels.csv --per-file truth:sheet", "NAME=VALUE"),
        ("--truth book.xlsx", "several sheets"),
        ("--truth labels.csv --on id --try-on book.xlsx", "several sheets"),
    ],
)
def test_a_further_file_that_cannot_be_read_so_points_to_its_flag(flags, says, capsys):
    assert run(["report", "scores.csv", *flags.split()]) == 2
    told = capsys.readouterr().err
    assert says in told and "--per-file" in told


def test_python_takes_a_files_own_settings_as_a_dict_and_has_no_sheet_of_its_own():
    choices = Options(truth="book.xlsx", per_file={"truth:sheet": "Labels"}).choices(text("scores.csv"))
    assert analyse(choices).predictions.rows_used == 38
    for keyword in ("sheet", "data", "view"):
        with pytest.raises(TypeError, match=keyword):
            evalgui.evaluate(ROWS["label"], ROWS["score"], **{keyword: "x"})


def test_the_second_file_is_judged_in_the_same_circumstances_but_is_not_split():
    same = {
        "prevalence": 0.1,
        "volume": 50,
        "beta": 3,
        "cost": "fp=1,fn=amount",
        "confidence": 0.9,
        "seed": 4,
    }
    same |= {"score": "score", "positive": "no", "lower_is_positive": True, "weight": "amount"}
    first = analysed(Path("all.csv"), **same, by="site", segment="west", note="x", try_on="all.csv")
    first.sets.second_file()
    ((second, _basis),) = first.first_file.read_cache.second_files.values()
    assert second == replace(analysed(Path("all.csv"), **same).choices, source=second.source)


def test_the_record_and_the_json_hold_the_settings():
    settings = {"prevalence": 0.025, "volume": 1200, "confidence": 0.9, "seed": 12345, "beta": 3}
    analysis = analysed(Path("all.csv"), score="score", cluster="day", cost="fp=2", **settings)
    assert json_report(analysis)["settings"] == {**settings, "bootstrap": None, "cost": {"fp": 2}}
    lines = set(map(" ".join, recorded(analysis)))
    expected = {"Prevalence 2.5%", "Cases a day 1,200", "Clusters day", "Confidence level 90%"}
    assert expected | {"Bootstrap samples 0", "Seed 12345"} <= lines


def test_errors_about_the_reading_go_to_the_columns_dialog():
    for advice in ("--label", "--sheet", "--on", "--join", "--unmatched skip", "--score-is probability"):
        assert is_about_reading(advice)
    for advice in (None, "--by", "--cost", "--try-on, --per-file", "--data", "--lower-is-positive", "-o"):
        assert not is_about_reading(advice)


@pytest.mark.parametrize("keyword", ["volume", "beta", "bins", "fixed_prevalence", "min_confidence", "task"])
def test_a_bad_value_is_refused_under_its_own_flag(keyword):
    with pytest.raises(InputError) as refusal:
        Options(by="site", **{keyword: "bad"}).choices(text("all.csv"))
    assert refusal.value.option == "--" + keyword.replace("_", "-")


def test_only_the_quick_choices_keep_the_analysis():
    analysis = analysed(Path("all.csv"), score="score", maximize="f1", volume=100)
    choices = analysis.choices

    def is_quick(**options):
        return analysis.covers(Options(**options).over(choices))

    assert analysis.covers(choices.with_threshold(0.3).with_pin("a", 0.2).with_threshold(0.1, review=True))
    assert is_quick(review_capacity=5, bootstrap=100, seed=3, partial_auc="recall=0.5:1", by="site", bins=2)
    assert not any(
        is_quick(**options)
        for options in ({"confidence": 0.9}, {"maximize": "mcc"}, {"review_maximize": "recall"})
    )
    plain = {field.name for field in fields(Choices)} - {"for_all", "decisions", "uncertainty", "split"}
    plain.remove("sets")
    assert not analysis.covers(choices.with_sets(column="site"))
    quick = {name for name in plain if analysis.covers(replace(choices, **{name: object()}))}
    assert quick == {
        "rival_rules",
        "bands",
        "min_confidence",
        "second_file",
        "note",
        "new_corrections",
        "report",
        "class_names",
        "model_names",
        "figures",
        "changed_data",
        "rule_chosen_on",
        "decide_unlabelled",
        "is_prevalence_confirmed",
        "is_resolved",
        "left_behind",
        "approval",
        "accepts_move",
    }

    focused = analysed(Path("all.csv"), score="score", by="site", segment="west")
    split = focused.choices.split
    assert focused.covers(replace(focused.choices, split=replace(split, fixed_prevalence=0.1)))
    assert not focused.covers(replace(focused.choices, split=replace(split, column="day")))
