"""What the two classes are called: codes read as positives and negatives, and can be given names."""

import json
from dataclasses import replace

import pytest

import evalgui
from evalgui import messages
from evalgui.analysis.analysing import analyse
from evalgui.analysis.choice_parts.class_names import ClassName, parse_class_name
from evalgui.cli import run
from evalgui.report.formats import printed_report
from evalgui.views.notices import data_notices
from evalgui.views.wording import rule_lead_in, sides_text
from tests.examples import ANIMALS, PAYMENTS
from tests.running import analysed

CODED = PAYMENTS.replace("yes", "1").replace("no,", "0,")


@pytest.mark.parametrize(("positive", "negative"), [("1", "0"), ("1", "-1"), ("True", "False")])
def test_codes_read_as_positives_and_negatives(write, positive, negative):
    analysis = analysed(write(PAYMENTS.replace("yes", positive).replace("no,", f"{negative},")))
    assert sides_text(analysis).lower() == f"positives ({positive}) against negatives ({negative})".lower()
    report = printed_report(analysis, "text", 0)
    assert "Flag as positive when score ≥ 0.5." in report
    assert "Catches 3 of 4 positives;" in report
    assert "Predicted negative" in report
    assert f"“{positive}”" not in report


@pytest.mark.parametrize(
    ("field", "sides", "lead_in"),
    [
        ("general", "Positives (0) against negatives (1)", "Flag as positive when score"),
        ("medicine", "Cases (0) against controls (1)", "Test positive when value"),
        ("credit", "Bads (0) against goods (1)", "Decline when score"),
    ],
)
def test_zero_can_be_the_positive_class(write, field, sides, lead_in):
    messages.set_field(field)
    analysis = analysed(write(CODED), positive="0")
    assert (sides_text(analysis), rule_lead_in(analysis)) == (sides, lead_in)


def test_real_names_and_numbered_classes_stay(write):
    assert sides_text(analysed(write(PAYMENTS))) == "yes against no"
    numbered = analysed(write(ANIMALS.replace("cat", "0").replace("dog", "1").replace("fox", "2")))
    assert sides_text(analyse(replace(numbered.choices, target="1"), numbered)) == "1 against not 1"


def test_a_missing_class_is_told_by_its_side(write):
    notices = data_notices(analysed(write("label,score\n0,0.2\n0,0.7\n")))
    assert any(str(notice.message).startswith("There are no positives (1),") for notice in notices)


def test_names_are_quick_and_follow_their_values(write):
    named = analysed(write(CODED), class_name={"1.0": "Cancer", 0: "Healthy"})
    assert sides_text(named) == "Cancer against Healthy"
    assert named.covers(replace(named.choices, class_names=()))
    swapped = analyse(named.choices.with_roles(replace(named.choices.roles, positives=("0",))), named)
    assert sides_text(swapped) == "Healthy against Cancer"


def test_names_do_not_carry_to_another_column(write):
    path = write("a,b,score\n1,0,0.9\n0,1,0.2\n1,1,0.6\n0,0,0.4\n")
    choices = analysed(path, label="a", class_name="1=Cancer").choices
    assert choices.class_names == (ClassName("1", "Cancer"),)
    assert choices.with_roles(replace(choices.roles, labels=("b",))).class_names == ()


@pytest.mark.parametrize(
    ("text", "value", "name"), [(">=50K=High", ">=50K", "High"), (" 1 = PSA>=4", "1", "PSA>=4")]
)
def test_a_value_or_a_name_can_hold_a_comparison(text, value, name):
    assert parse_class_name(text) == ClassName(value, name)


@pytest.mark.parametrize(
    ("table", "text", "code"),
    [
        (CODED, "Cancer", "bad_class_name"),
        (CODED, "1= ", "bad_class_name"),
        (CODED, "2=Cancer", "unknown_class_name"),
        (ANIMALS, "cat=Cat", "class_name_not_binary"),
    ],
)
def test_a_name_that_cannot_apply_is_refused(write, table, text, code):
    with pytest.raises(evalgui.InputError) as raised:
        analysed(write(table), class_name=text)
    assert (raised.value.code, raised.value.option) == (code, "--class-name")


def test_a_project_keeps_names_and_needs_no_key_without_them(write, tmp_path, capsys):
    path, project = str(write(CODED)), tmp_path / "saved.evalgui"
    run(["report", path, "-o", str(project)])
    assert "class_names" not in project.read_text("utf-8")
    assert run(["report", str(project), "--class-name", "7=Cancer"]) == 2
    run(["report", path, "--class-name", "1=Cancer", "-o", str(project)])
    run(["report", str(project)])
    assert "Catches 3 of 4 “Cancer” rows" in capsys.readouterr().out


def test_json_and_exported_data_keep_the_values_of_the_file(write, tmp_path, capsys):
    def outputs(*flags):
        run(["report", str(write(CODED)), *flags, "-o", str(tmp_path / "decided.csv")])
        run(["report", str(write(CODED)), *flags, "--format", "json"])
        return (tmp_path / "decided.csv").read_bytes(), capsys.readouterr().out

    plain = outputs()
    assert json.loads(plain[1])["positive"] == "1"
    assert outputs("--class-name", "1=Cancer", "--field", "credit") == plain


THREE_GROUPS = "label,score\n" + "a,0.1\nb,0.4\nc,0.8\nc,0.3\n" * 3


def test_the_rest_is_called_so_in_the_language_of_the_moment(write):
    of_three = analysed(write(THREE_GROUPS), positive="c")
    of_two = analysed(write(THREE_GROUPS.replace("a,", "not c,").replace("b,", "not c,")), positive="c")
    messages.set_language("zh_CN")
    assert sides_text(of_three) == "c 对非 c"
    assert sides_text(of_two) == "c 对 not c"


def test_the_name_of_the_rest_is_kept_in_another_language(write, tmp_path, capsys):
    flags, project = ["--positive", "c", "--class-name", "not c=Others"], str(tmp_path / "work.evalgui")
    path = str(write(THREE_GROUPS))
    assert run(["report", path, *flags, "-o", project]) == 0
    for words in ([project], [path, *flags]):
        assert run(["report", *words, "--lang", "zh_CN"]) == 0
        assert "预测为 Others" in capsys.readouterr().out
