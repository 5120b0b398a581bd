"""`evalgui plan`. Its flags are public: docs/planning.md lists them."""

import argparse
from collections.abc import Callable, Sequence

from evalgui.analysis.analysis import Analysis
from evalgui.analysis.options.option import given_among
from evalgui.analysis.options.table import GROUPS, OPTIONS, VIEW
from evalgui.analysis.planning.assumptions import ASSUMPTIONS, QUESTIONS, RATES, Values, flag_of
from evalgui.analysis.planning.pilot import Pilot, pairable_models, pilot_of
from evalgui.analysis.planning.study_plan import plan_study, written
from evalgui.analysis.samples import SAMPLES
from evalgui.cli.flags import Parser, with_negative_values_attached
from evalgui.cli.streams import show, tell
from evalgui.messages import GENERAL, N_, InputError, _, listed, quoted, set_field
from evalgui.report.json_report import as_text
from evalgui.report.plan_report import plan_json, plan_text
from evalgui.views.notices import data_notices

# A flag that only one question takes tells which is meant. The first that was given counts.
_TELLING = {
    "guarantee": ("min_sensitivity", "min_specificity"),
    "paired": ("second_auc", "correlation", "against"),
    "width": ("margin", "exact_binomial", *RATES),
}


def run_plan(arguments: Sequence[str], read: Callable[[argparse.Namespace], Analysis]) -> None:
    flags = _parser().parse_args(with_negative_values_attached(arguments))
    set_field(flags.field or GENERAL)
    typed = _typed(flags)
    given = {*typed, "against"} if flags.against else {*typed}
    told = (key for key, signs in _TELLING.items() if given & {*signs})
    question = flags.question or ("guarantee" if flags.guarantee else next(told, "auc"))
    _refuse_unused(question, given)
    pilot = None
    if flags.file or flags.sample:
        pilot = _pilot(read(flags), question, flags.against)
    else:
        flags.guarantee = False  # it has named the question
        _refuse_pilot_flags(flags)
    show(_printed(question, typed, pilot, flags.format))


def _printed(question: str, typed: Values, pilot: Pilot | None, form: str | None) -> str:
    # Whoever names one rate means that one, and not the pilot's other as well.
    if question == "width" and typed.keys() & {*RATES}:
        typed = dict.fromkeys(RATES) | typed
    plan = plan_study(question, typed, pilot)
    for key in RATES:
        if typed.get(key) and key not in plan.values:
            template = N_("Give a value for “{name}”.")
            name = _(ASSUMPTIONS[f"min_{key}"].name)
            raise InputError("no_assumption", template, option=flag_of(f"min_{key}"), name=name)
    return as_text(plan_json(plan), is_ascii=True) if form == "json" else plan_text(plan)


def _typed(flags: argparse.Namespace) -> Values:
    typed: Values = {}
    for key, assumption in ASSUMPTIONS.items():
        if (text := getattr(flags, key)) is None or text is False:
            continue
        try:
            typed[key] = assumption.parse(text) if assumption.parse else 1.0
        except InputError as error:
            error.option = flag_of(key)
            raise
        setattr(flags, key, None)  # it is about the next study, and not about how the pilot is read
    return typed


def _refuse_unused(question: str, given: set[str]) -> None:
    for key in sorted(given):
        if question not in (("paired",) if key == "against" else ASSUMPTIONS[key].questions):
            raise InputError(
                "plan_usage",
                "{flag} has no part in the question “{question}”; plan one question at a time.",
                flag=flag_of(key),
                question=_(QUESTIONS[question]),
            )


def _refuse_pilot_flags(flags: argparse.Namespace) -> None:
    for key in (
        *given_among([*OPTIONS.values(), VIEW], vars(flags)),
        *(["against"] if flags.against else []),
    ):
        raise InputError(
            "plan_usage",
            "{flag} is about a pilot, and no file was given; see `evalgui plan --help`.",
            flag=flag_of(key),
        )


def _pilot(analysis: Analysis, question: str, rival: str | None) -> Pilot:
    analysis.check_goals()
    if analysis.target is None:
        raise InputError("plan_usage", "A plan is for one class or label, so name one.", option="--view")
    if not analysis.rows_in_view.has_labels:
        raise InputError("plan_usage", "A pilot needs the true classes.", option="--label")
    rivals = pairable_models(analysis) if question == "paired" else []
    if (rival is not None and rival not in rivals) or (rival is None and len(rivals) > 1):
        raise InputError(
            "plan_usage",
            "Name the model to compare {model} with; the pilot can pair it with: {others}.",
            option="--against" if rivals else "--score",
            model=quoted(analysis.target.name),
            others=listed(rivals) or "—",
        )
    for notice in data_notices(analysis):
        tell(str(notice.message))
    return pilot_of(analysis, rival or next(iter(rivals), None))


def _parser() -> Parser:
    parser = Parser(
        prog="evalgui plan",
        usage="%(prog)s [FILE] [options]",
        description=_(
            "Find the size of the next study. A file serves as the pilot, and is read with the flags of "
            "`evalgui report`."
        ),
        allow_abbrev=False,
    )
    data = parser.add_mutually_exclusive_group().add_argument
    data("file", nargs="?", metavar="FILE", help=_("a table of labels and scores, a project or a tally"))
    data("--sample", choices=SAMPLES, help=_("synthetic data in place of a file"))
    add = parser.add_argument
    add("--question", choices=QUESTIONS, help=_("what to plan for (default: what the other flags suggest)"))
    for key, one in ASSUMPTIONS.items():
        meaning = _(one.meaning)
        if one.parse is None:
            add(flag_of(key), action="store_true", help=meaning)
            continue
        if one.default is not None:
            meaning = _("{meaning} (default: {value})").format(
                meaning=meaning, value=written(key, one.default)
            )
        parser.add_value(flag_of(key), "X", meaning.replace("%", "%%"))
    parser.add_value("--against", "NAME", _("the pilot's second model"))
    add("--format", choices=("text", "json"), help=_("what to print (default: text)"))
    parser.add_field()
    own = set(map(flag_of, ASSUMPTIONS))
    reading = (option for options in GROUPS.values() for option in options if option.flag not in own)
    parser.add_unlisted([VIEW, *reading])
    return parser
