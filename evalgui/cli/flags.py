"""The flags. They are public: docs/reference.md lists them."""

import argparse
import re
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import NoReturn

from evalgui import __version__
from evalgui.analysis.options import ALLOWED_VALUES
from evalgui.analysis.samples import SAMPLES
from evalgui.core.metrics import METRICS
from evalgui.messages import LANGUAGES, N_, _, language_for, set_language, system_language

_NEGATIVE_NUMBER = re.compile(r"-(\.?\d|inf)", re.IGNORECASE)


# argparse looks its own words up in the system's catalogues, so they are marked for ours.
_ARGPARSE_TEXTS = (
    N_("usage: "),
    N_("options"),
    N_("positional arguments"),
    N_("show this help message and exit"),
    N_("unrecognized arguments: %s"),
    N_("argument %(argument_name)s: %(message)s"),
    N_("expected one argument"),
    N_("invalid choice: %(value)r (choose from %(choices)s)"),
    N_("invalid %(type)s value: %(value)r"),
    N_("not allowed with argument %s"),
    N_("one of the arguments %s is required"),
    N_("the following arguments are required: %s"),
)


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        text = _("{program}: {problem} (see {program} --help).").format(program=self.prog, problem=message)
        self.exit(2, f"{text}\n")


def apply_language(arguments: Sequence[str]) -> tuple[str | None, list[str]]:
    """Before anything is worded. Returns the language that a flag asks for, and the other arguments."""
    set_language(system_language())
    vars(argparse)["_"] = _
    parser = Parser(prog="evalgui", add_help=False, allow_abbrev=False)
    _add_language(parser)
    flags, others = parser.parse_known_args(arguments)
    if flags.language:
        set_language(flags.language)
    return flags.language, others


def _add_language(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--language",
        "--lang",
        type=lambda tag: language_for(tag) or tag,
        choices=LANGUAGES,
        help=_("of all text (default: the system's)"),
    )


def parse(arguments: Sequence[str]) -> argparse.Namespace:
    is_report = list(arguments[:1]) == ["report"]
    parser = Parser(
        prog="evalgui report" if is_report else "evalgui",
        usage="%(prog)s FILE [options]" if is_report else "%(prog)s [FILE] [options]",
        description=_("Evaluate a file of labels and scores with no window.")
        if is_report
        else _(
            "Judge a classifier and choose its threshold. `evalgui report` does it with no window,"
            " and `evalgui tally` reduces a table that is too large to open."
        ),
        epilog=_("Metrics: {keys}.").format(keys=", ".join(METRICS)),
        allow_abbrev=False,
    )
    parser.set_defaults(command="report" if is_report else "window")
    parser.add_argument(
        "--version", action="version", version=f"evalgui {__version__}", help=_("show the version and exit")
    )
    _add_language(parser)
    data = parser.add_mutually_exclusive_group(required=is_report)
    data.add_argument(
        "file", nargs="?", metavar="FILE", help=_("a table of labels and scores, a project or a tally")
    )
    data.add_argument("--sample", choices=SAMPLES, help=_("synthetic data in place of a file"))
    if is_report:
        parser.add_argument("--format", choices=("text", "json"), help=_("what to print (default: text)"))
        parser.add_argument(
            "-o", "--output", type=Path, metavar="PATH", help=_("write a file; its ending sets its kind")
        )
        parser.add_argument(
            "--include-rows",
            type=int,
            default=0,
            metavar="N",
            help=_("list up to N rows of each kind of error"),
        )
        parser.add_argument("--view", metavar="NAME", help=_("the model, class or label to lead with"))
    _add_reading(parser)
    _add_deciding(parser)
    _add_checking(parser)
    if not is_report and (flag := next((a for a in arguments if a in ("-o", "--output", "--format")), None)):
        parser.error(_("{flag} belongs to `evalgui report`").format(flag=flag))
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
    add = parser.add_argument_group(_("columns (those left out are inferred)")).add_argument
    column = partial(add, metavar="COL")
    column("--label", action="append", help=_("the true class; repeat it for multilabel"))
    column("--score", action="append", help=_("repeat it for several models, or one per class or label"))
    column("--predicted", help=_("hard predictions"))
    add("--positive", metavar="VALUE", help=_("the positive class"))
    add("--task", choices=ALLOWED_VALUES["task"])
    add("--lower-is-positive", action="store_true", help=_("flag score <= threshold"))
    column("--lower-is-positive-for", action="append", help=_("the same for one of several models"))
    column("--count", help=_("each row stands for that many identical rows"))
    column("--weight", help=_("sampling weights"))
    column("--cluster", help=_("rows that share it are not independent, such as one patient's"))

    add = parser.add_argument_group(_("reading")).add_argument
    add("--encoding", metavar="NAME", help=_("of a text file (default: UTF-8)"))
    add("--sheet", metavar="NAME", help=_("of a workbook"))
    add("--data", type=Path, metavar="FILE", help=_("with a project: where its data is now"))
    add("--truth", metavar="FILE", help=_("take the labels from a second file"))
    add("--join", action="append", metavar="FILE", help=_("take further models' scores from another file"))
    add("--on", metavar="COL", help=_("the ID that joins the files"))
    add("--unmatched", choices=ALLOWED_VALUES["unmatched"], help=_("rows that the second file lacks"))
    add("--other-classes", choices=ALLOWED_VALUES["other_classes"], help=_("rows in neither of two classes"))
    add(
        "--score-is",
        choices=ALLOWED_VALUES["score_is"],
        help=_("of the predicted class, or of the positive one"),
    )
    add("--first-of", metavar="COL", help=_("keep only the first row of each ID"))


def _add_deciding(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group(_("threshold")).add_argument
    add("--threshold", action="append", metavar="[NAME=]T", help=_("for all, or for one model or label"))
    add("--maximize", metavar="METRIC", help=_("choose the threshold that makes it highest"))
    add("--minimize", metavar="METRIC", help=_("choose the threshold that makes it lowest"))
    add("--require", action="append", metavar='"METRIC>=V"', help=_("or <=; with --threshold it only checks"))
    add("--guarantee", action="store_true", help=_("requirements must hold in the long run, at --confidence"))
    add("--min-confidence", metavar="T", help=_("multiclass: how sure the model must be to answer"))

    add = parser.add_argument_group(_("review band (a second, looser threshold)")).add_argument
    add("--review-threshold", action="append", metavar="[NAME=]T")
    add("--review-maximize", metavar="METRIC")
    add("--review-minimize", metavar="METRIC")
    add("--review-require", action="append", metavar='"METRIC>=V"')
    add("--review-capacity", metavar="N", help=_("fill this many reviews a day; needs --volume"))

    add = parser.add_argument_group(_("circumstances")).add_argument
    add("--cost", action="append", metavar="fp=1,fn=10", help=_("also tp and tn; a number or a column"))
    add("--prevalence", metavar="P", help=_("rescale the classes to this share of positives"))
    add("--volume", metavar="N", help=_("cases a day"))
    add("--beta", metavar="B", help=_("for f_beta (default: 2)"))
    add("--note", metavar="TEXT", help=_("your reasons, kept in projects and reports"))


def _add_checking(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group(_("uncertainty")).add_argument
    add("--confidence", metavar="LEVEL", help=_("of intervals and guarantees (default: 0.95)"))
    add("--bootstrap", metavar="N", help=_("resample this many times, for the intervals that need it"))
    add("--seed", metavar="N", help=_("of the bootstrap (default: 0)"))
    add("--partial-auc", metavar="specificity=0.9:1", help=_("or a range of recall"))

    add = parser.add_argument_group(_("segments")).add_argument
    add("--by", metavar="COL", help=_("split the rows by this column"))
    add("--by-each", choices=ALLOWED_VALUES["by_each"], help=_("how to group its values (default: inferred)"))
    add("--bins", metavar="N", help=_("how many bins a number is split into"))
    add(
        "--date-order",
        choices=ALLOWED_VALUES["date_order"],
        help=_("whether the day or the month comes first"),
    )
    add("--fixed-prevalence", metavar="P", help=_("also give each segment's precision and AP at this share"))
    add("--segment", metavar="NAME", help=_("evaluate only this segment, at the overall threshold"))
    add("--try-on", metavar="FILE", help=_("also try the threshold, frozen, on this file"))
