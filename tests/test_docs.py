"""The manual keeps up with the product."""

import json
import re
import shlex
from pathlib import Path

import numpy as np
import pytest

import evalgui
from evalgui.analysis.projects import document
from evalgui.cli import run
from evalgui.cli.flags import parse
from evalgui.core.metrics import METRICS_BY_ANY_NAME

ROOT = Path(__file__).parents[1]
PAGES = sorted([*ROOT.glob("README*.md"), *ROOT.glob("docs/**/*.md")])
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())


def read(page):
    return (page if isinstance(page, Path) else ROOT / "docs" / f"{page}.md").read_text("utf-8")


def words_in_code(text):
    return set(re.findall(r"[\w-]+", " ".join(re.findall(r"`([^`\n]+)`", text))))


def anchors(page):
    headings = re.findall(r"^#+ (.+)", read(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def commands(page):
    lines = re.findall(r"^    evalgui (.+)", read(page).replace("\\\n", ""), re.MULTILINE)
    return [shlex.split(line, comments=True) for line in lines]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", read(page), re.DOTALL)


@each_page
def test_links_and_named_source_files_exist(page):
    for link in re.findall(r"\]\((?!https?:)([^)]+)\)", read(page)):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        assert target.exists(), link
        assert not anchor or anchor in anchors(target), link
    for name in re.findall(r"\b(?:evalgui|tests|scripts|benchmarks|packaging)/[\w/]+\.py", read(page)):
        assert (ROOT / name).exists(), name


def test_the_readme_lists_every_page():
    readme = read(ROOT / "README.md")
    assert not [page.name for page in ROOT.glob("docs/*.md") if f"(docs/{page.name})" not in readme]


def flags_of(command, capsys):
    with pytest.raises(SystemExit):
        run([command, "--help"])
    return set(re.findall(r"(?:^  |, )(--[a-z][a-z-]*)", capsys.readouterr().out, re.MULTILINE))


def test_the_reference_lists_exactly_the_flags(capsys):
    listed = {word for word in words_in_code(read("reference")) if word.startswith("--")}
    assert listed == flags_of("report", capsys)


@pytest.mark.parametrize(("command", "page"), [("tally", "tally"), ("plan", "planning")])
def test_every_flag_of_another_command_is_documented(command, page, capsys):
    assert flags_of(command, capsys) - words_in_code(read(page)) <= {"--help"}


@each_page
def test_the_commands_shown_have_valid_flags(page):
    for arguments in commands(page):
        if arguments[0] not in ("tally", "plan"):
            assert parse(arguments).command in ("report", "window")


def test_every_metric_and_python_name_is_documented():
    assert set(METRICS_BY_ANY_NAME) <= words_in_code(read("metrics"))
    assert set(evalgui.__all__) <= words_in_code(read("reference"))


@pytest.mark.parametrize("page", [ROOT / "README.md", "reference"], ids=["readme", "reference"])
def test_the_python_example_prints_what_it_says(page, capsys):
    (example,) = blocks(page, "python")
    exec(example, {})
    assert capsys.readouterr().out == example.rpartition("# ")[2]


def test_the_guide_quotes_the_thresholds_that_its_commands_give(capsys):
    walks = [arguments for arguments in commands("guide") if arguments[:2] == ["report", "--sample"]]
    assert walks
    for arguments in walks:
        assert run([*arguments, "--format", "json"]) == 0
        (model,) = json.loads(capsys.readouterr().out)["models"].values()
        assert str(model["threshold"]) in read("guide")


def keys_in(value):
    if isinstance(value, dict):
        yield from value
        value = list(value.values())
    for part in value if isinstance(value, list) else ():
        yield from keys_in(part)


@pytest.mark.parametrize(
    "scores",
    [["--score", "p_a", "--score", "p_b", "--positive", "a"], ["--min-confidence", "0.5"]],
    ids=["models", "classes"],
)
def test_every_json_key_is_documented(scores, write, capsys):
    random = np.random.default_rng(0)
    rows = (
        f"{'abc'[row % 3]},{a},{b},{c},{'ab'[row % 2]}\n"
        for row in range(300)
        for a, b, c in [random.dirichlet(1 + 2 * np.eye(3)[row % 3])]
    )
    path = str(write("label,p_a,p_b,p_c,site\n" + "".join(rows)))
    flags = (
        "--minimize cost --require recall>=0.5 --guarantee --cost fp=1,fn=3 --volume 900 --review-capacity 50"
        " --by site --fixed-prevalence 0.1 --bootstrap 100 --partial-auc recall=0.5:1 --format json"
    )
    assert run(["report", path, *scores, *flags.split(), "--try-on", path]) == 0
    documented = set().union(*(words_in_code(read(page)) for page in PAGES))
    names = {"a", "b", "c", "p_a", "p_b", "in.csv", "in.csv (2)"}
    assert set(keys_in(json.loads(capsys.readouterr().out))) - documented <= names


def test_the_project_shown_opens(write, capsys):
    write("label,score\n0,0.1\n1,0.35\n0,0.4\n1,0.8\n", "predictions.csv")
    (example,) = blocks("projects", "json")
    assert run(["report", str(write(example, "shown.evalgui")), "--format", "json"]) == 0
    assert json.loads(capsys.readouterr().out)["models"]["score"]["cost"]["total"] == 1


def test_every_key_of_a_project_is_documented():
    keys = {key for own in document._KEYS.values() for key in own.values() if key}
    assert keys - words_in_code(read("projects")) == set()
