"""The words, figures and goals of medicine and credit."""

import json
import re
from dataclasses import replace

import pytest

import evalgui
from evalgui import messages
from evalgui.analysis.command import command_words
from evalgui.cli import run
from evalgui.core.metrics import METRICS
from evalgui.glossary import Glossary, Replacer
from evalgui.report.formats import printed_report
from evalgui.report.json_report import json_report
from evalgui.views.fields import FIELDS
from evalgui.views.presets import presets
from evalgui.views.rows.selections import counted_title
from scripts.translations import general_texts
from tests.examples import PAYMENTS
from tests.field_words import GLOSSARIES, general_terms_in
from tests.running import analysed
from tests.test_translations import placeholders

each_glossary = pytest.mark.parametrize(("field", "language"), GLOSSARIES)


@pytest.fixture(scope="module")
def texts():
    return {language: general_texts(language) for language in messages.LANGUAGES}


@pytest.fixture
def reworded(texts, field, language):
    """The general wording and the field's, of every text."""
    glossary = Glossary(field, language)
    return [(general, glossary.reword(english, general)) for english, general in texts[language].items()]


def printed(capsys, *words):
    run(["report", *map(str, words)])
    return capsys.readouterr().out


@each_glossary
def test_placeholders_flags_and_menu_keys_are_unchanged(reworded, field):
    def fixed_parts(text):
        return placeholders(text), re.findall(r"--[a-z-]+|[a-z_]+[<>]?=|&\w", text.lower())

    changed = [text for general, text in reworded if fixed_parts(general) != fixed_parts(text)]
    # A lender declines, whatever the class is called.
    assert set(changed) <= {"Decline when score", "拒绝条件：评分"}


@each_glossary
def test_no_entry_is_stale(texts, field, language):
    parts, everything = Glossary(field, language).parts, "\n".join(texts[language].values()).lower()
    assert [english for english in parts["texts"] if english not in texts["en"]] == []
    phrases = [*parts["terms"], *parts["rows"], *parts["keep"]]
    assert [phrase for phrase in phrases if phrase.lower() not in everything.replace("&", "")] == []


@each_glossary
def test_no_text_keeps_a_general_term_or_doubles_a_word(reworded, field, language):
    assert [text for _general, text in reworded if general_terms_in(text, field, language)] == []
    doubled = re.compile(r"\b([a-z-]{3,}) \(?\1\b|([一-鿿]{3,})[（、]?\2", re.IGNORECASE)
    assert [text for general, text in reworded if doubled.search(text) and not doubled.search(general)] == []


@each_glossary
def test_no_two_metrics_share_a_name(field, language):
    messages.set_language(language)
    messages.set_field(field)
    assert len({messages._(metric.name) for metric in METRICS.values()}) == len(METRICS)


def test_terms_keep_capitals_and_mend_articles():
    terms = Replacer(
        {"row": "application", "header row": "header row", "NPV": "good rate", "recall": "catch"}
    )
    text = "A row, an NPV, a header row, Row, {row}, --row, arrow, recall>=0.9"
    assert terms.replace_in(text) == (
        "An application, a good rate, a header row, Application, {row}, --row, arrow, recall>=0.9"
    )


def test_rows_of_a_file_stay_rows():
    messages.set_field("medicine")
    assert messages._("row {number:,}") == "row {number:,}"
    assert messages._("The first row is read as data, not as column names.").startswith("The first row")
    assert messages.ngettext("{count:,} row", "{count:,} rows", 2) == "{count:,} patients"


def test_counted_rows_are_not_called_patients(capsys, write):
    path = write("label,score,n\n1,0.9,40\n0,0.9,5\n1,0.1,10\n0,0.1,45\n")
    report = printed(capsys, path, "--count", "n", "--field", "medicine")
    assert "4 rows · " in report
    assert "4 patients" not in report


@pytest.mark.parametrize(
    ("field", "language", "title"),
    [
        ("medicine", "en", "A: 2 patients"),
        ("credit", "en", "A: 2 applications"),
        ("medicine", "zh_CN", "A：2 例"),
    ],
)
def test_a_list_counts_in_the_words_of_the_field_unless_its_rows_are_counted(write, field, language, title):
    path = write("label,score,n\n1,0.9,40\n0,0.9,5\n1,0.1,10\n0,0.1,45\n")
    messages.set_language(language)
    messages.set_field(field)
    assert counted_title("A", 2, analysed(write(PAYMENTS, "other.csv"))) == title
    assert counted_title("A", 2, analysed(path, count="n")) in ("A: 2 rows", "A：2 行")


def test_a_metric_has_a_capital_only_where_it_stands_alone(capsys, write):
    report = printed(capsys, write(PAYMENTS), "--require", "npv>=0.5", "--field", "credit")
    assert " with good rate of the approved ≥ 50%" in report
    assert "\nGood rate of the approved  " in report


def test_the_users_own_words_stay(capsys, write):
    path = write(PAYMENTS.replace("score", "model threshold").replace("yes", "flag"))
    report = printed(capsys, path, "--score", "model threshold", "--positive", "flag", "--field", "medicine")
    assert "Classify as flag when model threshold ≥ 0.5." in report


@each_glossary
def test_a_report_speaks_the_field_throughout(capsys, write, field, language):
    path = write(PAYMENTS.replace("score", "risk").replace("amount", "other"))
    flags = "--score risk --score other --by label --review-threshold 0.2 --cost fp=1,fn=5 --volume 100"
    report = printed(capsys, path, *flags.split(), "--try-on", path, "--field", field, "--lang", language)
    assert general_terms_in(report, field, language) == []
    assert general_terms_in(printed(capsys, path, *flags.split(), "--lang", language), field, language)


@pytest.mark.parametrize(
    ("field", "first"),
    [
        ("general", ["Precision (PPV)", "Recall (sensitivity, TPR)", "Specificity"]),
        ("medicine", ["Sensitivity", "Specificity", "PPV †"]),
        ("credit", ["Approval rate", "Bad rate of the approved", "Bads caught"]),
    ],
)
def test_a_report_leads_with_the_figures_of_the_field(capsys, write, field, first):
    lines = printed(capsys, write(PAYMENTS), "--field", field).splitlines()
    start = next(index for index, line in enumerate(lines) if line.strip().startswith(f"{first[0]}  "))
    assert lines[start - 1].strip(" -─").startswith("Metric") or not lines[start - 1].strip(" -─")
    assert [line.strip().split("  ")[0] for line in lines[start : start + 3]] == first


@each_glossary
def test_json_is_the_same_in_every_field(capsys, write, field, language):
    path = write(PAYMENTS)
    flags = "--score score --score amount --by label --maximize f1 --require recall>=1 --require fpr<=0"
    words = [path, *flags.split(), "--try-on", path, "--format", "json", "--lang", language]
    general = printed(capsys, *words)
    assert json.loads(general)["notices"]
    assert printed(capsys, *words, "--field", field) == general


def test_json_is_general_after_the_same_analysis_was_read_in_a_field(write):
    options = {"score": ["score", "amount"], "by": "label", "require": ["recall>=1", "fpr<=0"]}
    general, analysis = (
        json_report(analysed(write(PAYMENTS), **options)),
        analysed(write(PAYMENTS), **options),
    )
    messages.set_field("credit")
    assert "cut-off" in printed_report(analysis, "text", 0)
    assert json_report(analysis) == general
    assert messages.field() == "credit"


def test_the_command_in_a_report_names_the_field(write):
    analysis = analysed(write(PAYMENTS))
    assert "--field" not in command_words(analysis)
    messages.set_field("credit")
    assert command_words(analysis)[-2:] == ["--field", "credit"]


def test_the_field_of_one_python_call_does_not_reach_the_next():
    def refusal(**options):
        with pytest.raises(evalgui.InputError) as raised:
            evalgui.evaluate([0, 1], [0.2, 0.7], threshold="high", **options)
        return raised.value

    error = refusal(field="medicine")
    assert "is not a cut-off" in str(error)
    assert (error.code, error.option) == (refusal().code, "--threshold")
    assert "is not a threshold" in str(refusal())
    assert refusal(field="law").option == "--field"


def test_a_tally_takes_the_field(capsys, write, tmp_path):
    path, output = write("a,b,label\n0.1,0.2,0\n0.7,0.6,1\n"), tmp_path / "tally.parquet"
    assert run(["tally", str(path), "-o", str(output), "--field", "medicine"]) == 2
    assert "could be the value" in capsys.readouterr().err
    with pytest.raises(evalgui.InputError, match="could be the score"):
        evalgui.tally(path, output)
    assert evalgui.tally(path, output, score="a", field="credit").exists()


@pytest.mark.parametrize("field", FIELDS)
def test_every_figure_and_goal_of_a_field_can_be_had(write, field):
    messages.set_field(field)
    analysis = analysed(write(PAYMENTS), cost="fp=1,fn=5", volume=1000)
    assert set(FIELDS[field].figures) <= set(METRICS)
    goals = presets(replace(analysis.choices, volume=50_000))
    for goal in goals.values():
        assert analysis.target.solve(goal, analysis.choices.parameters).threshold is not None
    assert any("flagged_per_day" in goal.metrics for goal in goals.values())


def test_a_lender_can_cap_the_bad_rate_of_the_approved(write):
    messages.set_field("credit")
    analysis = analysed(write(PAYMENTS))
    goal = presets(analysis.choices)["Approve the most, at a bad rate of 5% or less"]
    counts = analysis.target.ranking.counts(
        analysis.target.solve(goal, analysis.choices.parameters).threshold
    )
    assert (counts.fn, counts.tn) == (0, 3)


@pytest.mark.parametrize("field", FIELDS)
def test_no_space_stands_between_chinese_characters(texts, field):
    messages.set_language("zh_CN")
    messages.set_field(field)

    class Name:
        def __format__(self, _style):
            return "癌症"

    for english in texts["zh_CN"]:
        text = messages._(english)
        filled = text.format(**{name: Name() for name, _style in placeholders(text)[0]})
        # The help of a flag may quote a rule, such as "score <= threshold".
        assert "<=" in filled or not re.search("[一-鿿“”] [一-鿿“”]", filled), filled


@pytest.mark.parametrize(
    ("name", "text"), [("癌症", "预测为癌症"), ("fraud", "预测为 fraud"), ("张 三", "预测为张 三")]
)
def test_only_a_latin_name_is_set_off_by_spaces_in_chinese(name, text):
    messages.set_language("zh_CN")
    assert messages._("Predicted {name}").format(name=name) == text


def test_no_space_follows_a_chinese_full_stop(capsys, write):
    flags = "--score score --score amount --review-threshold 0.2 --require recall>=1 --require fpr<=0"
    assert not re.search(r"。 \S", printed(capsys, write(PAYMENTS), *flags.split(), "--lang", "zh_CN"))
    assert messages.paragraph(["甲。", "", "a. b.", None, "C。"]) == "甲。a. b. C。"
