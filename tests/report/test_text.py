import re

import pytest

from evalgui.report.writers.text_report import text_report
from tests.examples import ANIMALS, PAYMENTS, POSTS
from tests.running import analysed


@pytest.fixture
def report(write):
    return lambda text=PAYMENTS, **options: re.sub(" +", " ", text_report(analysed(write(text), **options)))


def test_it_gives_the_areas_the_rule_and_the_matrix_in_the_files_own_names(report):
    text = report()
    for part in ("ROC AUC 0.8333", "Flag as yes when score ≥ 0.5.", "Actual yes 3 1\nActual no 2 4"):
        assert part in text


def test_an_undefined_metric_is_a_dash_with_its_reason(report):
    text = report(threshold=2)
    assert re.search(r"Precision \(PPV\) —.* Nothing is flagged\.", text)
    assert not re.search(r"\b(nan|None)\b", text)


def test_a_goal_out_of_reach_shows_no_matrix(report):
    text = report(require=["recall>=1", "precision>=1"])
    assert "No threshold" in text and "Actual yes" not in text


def test_costs_and_bands_appear_only_when_asked_for(report):
    asked = report(threshold=0.8, review_threshold=0.3, cost="fn=amount", volume=1000)
    for part in ("Total cost 504", "Misses a day 200", "Review 0.5000 5 2 3 500"):
        assert part in asked
    assert "Total cost" not in report()


@pytest.mark.parametrize(
    ("table", "rule", "overall"),
    [
        (ANIMALS, "the highest score wins", "Accuracy 0.7143"),
        (POSTS, "its own threshold", "Exact match 0.6667"),
    ],
)
def test_many_classes_name_their_rule_and_give_the_averages(report, table, rule, overall):
    text = report(table)
    for part in (rule, overall, "Micro average", "Macro average", "Weighted average"):
        assert part in text


def test_chinese_names_keep_the_columns_in_line(write):
    lines = text_report(analysed(write(PAYMENTS.replace("yes", "欺诈")), positive="欺诈")).splitlines()
    matrix = [line.replace("欺诈", "four") for line in lines if line.startswith("Actual ")]
    assert len(matrix) == 2 and len(matrix[0]) == len(matrix[1])


def test_a_class_name_cannot_colour_the_terminal(report):
    assert "\x1b" not in report(PAYMENTS.replace(",no,", ",\x1b[31mno,"), positive="yes")
