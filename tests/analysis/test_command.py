"""The command must give the view again."""

from dataclasses import replace

from evalgui.analysis.analysing import analyse
from evalgui.analysis.choices import Rule
from evalgui.analysis.command import command_words
from evalgui.cli import run
from evalgui.report.writers.text_report import text_report
from evalgui.views.wording import review_text
from tests.examples import ANIMALS, PAYMENTS, POSTS
from tests.running import analysed


def printed(capsys, analysis):
    capsys.readouterr()
    assert run(command_words(analysis, full_paths=True)) in (0, 1)
    return capsys.readouterr().out


def test_the_class_in_view_leads_the_report(write, capsys):
    overview = analysed(write(ANIMALS))
    analysis = analyse(replace(overview.choices, target="dog"), overview)
    assert printed(capsys, analysis) == text_report(analysis)
    assert "Flag as dog when" in text_report(analysis)
    assert "--view" not in command_words(overview)


def test_a_name_to_view_is_matched_loosely_or_refused(write, capsys):
    flags = ["report", str(write(PAYMENTS)), "--score", "score", "--score", "amount", "--view"]
    assert run([*flags, " Amount"]) == 0
    assert "when amount ≥" in capsys.readouterr().out.splitlines()[2]
    assert run([*flags, "id"]) == 2
    assert "--view" in capsys.readouterr().err


def test_one_labels_goal_out_of_reach_does_not_become_a_threshold(write, capsys):
    strict = analysed(write(POSTS), require=["recall>=1", "precision>=1"])
    choices = replace(replace(strict.choices, target="rude").with_threshold(0.25), target="spam")
    analysis = analyse(choices, strict)
    assert printed(capsys, analysis).splitlines()[2] == "No threshold meets the goal."
    assert "rude=0.25" in command_words(analysis)


def test_a_review_band_that_was_never_moved_is_in_the_command(write, capsys):
    plain = analysed(write(PAYMENTS))
    analysis = analyse(plain.choices.with_rule(Rule(), review=True), plain)
    band = review_text(analysis.outcome)
    assert band in printed(capsys, analysis) and band not in printed(capsys, plain)
    assert "Set by hand" not in text_report(analysis)


def test_flags_without_effect_are_named_and_a_negative_count_is_refused(write, tmp_path, capsys):
    flags = ["report", str(write(PAYMENTS))]
    assert run([*flags, "--format", "json", "-o", str(tmp_path / "out.sql"), "--include-rows", "2"]) == 0
    told = capsys.readouterr().err
    assert "--format is ignored" in told and "--include-rows is ignored" in told
    assert run([*flags, "--format", "json", "-o", str(tmp_path / "out.json")]) == 0
    assert "ignored" not in capsys.readouterr().err
    assert run([*flags, "--include-rows", "-3"]) == 2
