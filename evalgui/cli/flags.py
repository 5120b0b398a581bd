"""The flags. They are public: docs/reference.md lists them."""

import argparse
import re
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import NoReturn

from evalgui import __version__
from evalgui.core.metrics import METRICS
from evalgui.model.options import ALLOWED_VALUES
from evalgui.model.samples import SAMPLES

_NEGATIVE_NUMBER = re.compile(r"-(\.?\d|inf)", re.IGNORECASE)


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message} (see {self.prog} --help).\n")


def parse(arguments: Sequence[str]) -> argparse.Namespace:
    is_report = list(arguments[:1]) == ["report"]
    parser = _Parser(
        prog="evalgui report" if is_report else "evalgui",
        usage="%(prog)s FILE [options]" if is_report else "%(prog)s [FILE] [options]",
        description="Evaluate a file of labels and scores with no window."
        if is_report
        else "Judge a classifier and choose its threshold. `evalgui report` does it with no window.",
        epilog=f"Metrics: {', '.join(METRICS)}.",
        allow_abbrev=False,
    )
    parser.set_defaults(command="report" if is_report else "window")
    parser.add_argument("--version", action="version", version=f"evalgui {__version__}")
    data = parser.add_mutually_exclusive_group(required=is_report)
    data.add_argument("file", nargs="?", metavar="FILE", help="a table of labels and scores")
    data.add_argument("--sample", choices=SAMPLES, help="synthetic data in place of a file")
    if is_report:
        parser.add_argument("--format", choices=("text", "json"), help="what to print (default: text)")
        parser.add_argument(
            "-o", "--output", type=Path, metavar="PATH", help="write a file; its ending sets its kind"
        )
        parser.add_argument(
            "--include-rows", type=int, default=0, metavar="N", help="list up to N rows of each kind of error"
        )
    _add_reading(parser)
    _add_deciding(parser)
    _add_checking(parser)
    return parser.parse_args(_with_negative_values_attached(arguments[is_report:]))


def _with_negative_values_attached(arguments: Sequence[str]) -> list[str]:
    """argparse takes -1e-5 and -inf for flags."""
    joined: list[str] = []
    for argument in arguments:
        if joined and _NEGATIVE_NUMBER.match(argument) and re.fullmatch(r"--[a-z-]+", joined[-1]):
            joined[-1] += f"={argument}"
        else:
            joined.append(argument)
    return joined


def _add_reading(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("columns (those left out are inferred)").add_argument
    column = partial(add, metavar="COL")
    column("--label", action="append", help="the true class; repeat it for multilabel")
    column("--score", action="append", help="repeat it for several models, or one a class or label")
    column("--predicted", help="hard predictions")
    add("--positive", metavar="VALUE", help="the positive class")
    add("--task", choices=ALLOWED_VALUES["task"])
    add("--lower-is-positive", action="store_true", help="flag score <= threshold")
    column("--lower-is-positive-for", action="append", help="the same for one of several models")
    column("--count", help="each row stands for that many identical rows")
    column("--weight", help="sampling weights")
    column("--cluster", help="rows that share it are not independent, such as one patient's")

    add = parser.add_argument_group("reading").add_argument
    add("--encoding", metavar="NAME", help="of a text file (default: UTF-8)")
    add("--sheet", metavar="NAME", help="of a workbook")
    add("--truth", metavar="FILE", help="take the labels from a second file")
    add("--join", action="append", metavar="FILE", help="take further models' scores from another file")
    add("--on", metavar="COL", help="the ID that joins the files")
    add("--unmatched", choices=ALLOWED_VALUES["unmatched"], help="rows that the second file lacks")
    add("--other-classes", choices=ALLOWED_VALUES["other_classes"], help="rows in neither of two classes")
    add(
        "--score-is",
        choices=ALLOWED_VALUES["score_is"],
        help="of the predicted class, or of the positive one",
    )
    add("--first-of", metavar="COL", help="keep only the first row of each ID")


def _add_deciding(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("threshold").add_argument
    add("--threshold", action="append", metavar="[NAME=]T", help="for all, or for one model or label")
    add("--maximize", metavar="METRIC", help="choose the threshold that makes it highest")
    add("--minimize", metavar="METRIC", help="choose the threshold that makes it lowest")
    add("--require", action="append", metavar='"METRIC>=V"', help="or <=; with --threshold it only checks")
    add("--guarantee", action="store_true", help="requirements must hold in the long run, at --confidence")
    add("--min-confidence", metavar="T", help="multiclass: how sure the model must be to answer")

    add = parser.add_argument_group("review band (a second, looser threshold)").add_argument
    add("--review-threshold", metavar="T")
    add("--review-maximize", metavar="METRIC")
    add("--review-minimize", metavar="METRIC")
    add("--review-require", action="append", metavar='"METRIC>=V"')
    add("--review-capacity", metavar="N", help="fill this many reviews a day; needs --volume")

    add = parser.add_argument_group("circumstances").add_argument
    add("--cost", action="append", metavar="fp=1,fn=10", help="also tp and tn; a number or a column")
    add("--prevalence", metavar="P", help="rescale the classes to this share of positives")
    add("--volume", metavar="N", help="cases a day")
    add("--beta", metavar="B", help="for f_beta (default: 2)")


def _add_checking(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("uncertainty").add_argument
    add("--confidence", metavar="LEVEL", help="of intervals and guarantees (default: 0.95)")
    add("--bootstrap", metavar="N", help="resample this many times, for the intervals that need it")
    add("--seed", metavar="N", help="of the bootstrap (default: 0)")
    add("--partial-auc", metavar="specificity=0.9:1", help="or a range of recall")

    add = parser.add_argument_group("segments").add_argument
    add("--by", metavar="COL", help="split the rows by this column")
    add("--by-each", choices=ALLOWED_VALUES["by_each"], help="how to group its values (default: inferred)")
    add("--bins", metavar="N", help="how many bins a number is split into")
    add("--date-order", choices=ALLOWED_VALUES["date_order"], help="whether the day or the month comes first")
    add("--fixed-prevalence", metavar="P", help="also give each segment's precision and AP at this share")
    add("--segment", metavar="NAME", help="evaluate only this segment, at the overall threshold")
    add("--try-on", metavar="FILE", help="also try the threshold, frozen, on this file")
