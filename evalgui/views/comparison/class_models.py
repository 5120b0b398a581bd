"""Models of many classes or labels against each other: the verdict, the tables and their notes."""

import math

from evalgui.analysis.analysis import Analysis
from evalgui.analysis.class_comparison import paired
from evalgui.analysis.class_comparison.changes import CHANGES, Decided, changes_between, decisions_compared
from evalgui.analysis.class_comparison.figures import Scope
from evalgui.analysis.class_comparison.models import analysis_of
from evalgui.analysis.class_comparison.paired import FIGURES, WHOLE_ROWS, Compared
from evalgui.analysis.comparison.pairs import NO_THRESHOLD
from evalgui.analysis.comparison.shared_rows import Pair
from evalgui.analysis.number_text import UNDEFINED, value_text
from evalgui.analysis.overview import AVERAGES, CLASS_AREAS, OVERALL
from evalgui.analysis.quantities import short_name_of
from evalgui.core.goals import Goal
from evalgui.messages import N_, Message, _, listed, paragraph, quoted
from evalgui.progress import Progress, stage, unwatched
from evalgui.tables.name_hints import words_of
from evalgui.views.difference_table import p_clause, with_tests
from evalgui.views.grid import NO_NUMBER, Entry, Grid, count_entry, number_entry
from evalgui.views.rows.class_selections import CHANGE_NAMES, ChangedAnswers
from evalgui.views.wording import TARGET_NAMES

_AGES = {"old": 1, "previous": 1, "baseline": 1, "旧": 1, "旧模型": 1, "new": -1, "新": -1, "新模型": -1}
RowsBehind = list[list[ChangedAnswers | None]]  # the rows behind each entry of a grid


def lead_figure(analysis: Analysis) -> str:
    """The figure by which the verdict names single classes or labels."""
    return "recall" if analysis.predictions.task == "multiclass" else "f1"


def shown_figures(analysis: Analysis) -> list[str]:
    rows = analysis.predictions
    have_scores = sum(bool(model.scores) for model in (rows.answers, *rows.rivals.values())) > 1
    return [key for key in FIGURES if have_scores or key not in CLASS_AREAS]


def whole_figure(analysis: Analysis) -> str:
    return OVERALL[analysis.predictions.task]["accuracy"]


def verdict(analysis: Analysis, pair: Pair, progress: Progress = unwatched) -> Message:
    """Go by one test: of the accuracy for classes, and of the macro average of F1 for labels."""
    if analysis.predictions.task == "multiclass":
        key, found = "accuracy", paired.compare_whole_rows(analysis, progress)[pair, WHOLE_ROWS]
        figure = short_name_of(key)
    else:
        key, found = "f1", paired.compare(analysis, "f1", progress)[pair, "macro"]
        figure = _("Macro F1")
    return _verdict_by(analysis, pair, found, key, figure)


def _verdict_by(analysis: Analysis, pair: Pair, found: Compared, key: str, figure: str) -> Message:
    test, confidence = found.test, analysis.choices.uncertainty.confidence
    sides = [
        (quoted(analysis.title_of(name)), value_text(key, one))
        for name, one in zip(pair, found[:2], strict=True)
    ]
    (best, high), (other, low) = sides[::-1] if test.value < 0 else sides
    words = {"best": best, "other": other}
    if math.isnan(test.p):
        return Message("not_tested", "{best} and {other} cannot be compared. {why}", why=test.reason, **words)
    words |= {"figure": figure, "high": high, "low": low, "p": p_clause(test.p_holm, confidence)}
    if test.is_significant(confidence):
        return Message(
            "better", "{best} is better than {other}. {figure}: {high} against {low} ({p}).", **words
        )
    template = N_("{best} and {other} are too close to tell. {figure}: {high} against {low} ({p}).")
    return Message("too_close", template, **words)


def verdict_text(analysis: Analysis, pair: Pair, progress: Progress = unwatched) -> str:
    """The verdict, and the classes in which the second model is worse or better."""
    key, confidence = lead_figure(analysis), analysis.choices.uncertainty.confidence
    tests = paired.compare(analysis, key, stage(progress, 0, 0.5))
    sentences: list[object] = [_unequal_goals(analysis, pair)]
    if analysis.predictions.task == "multilabel" and tests[pair, "macro"].test.reason is NO_THRESHOLD:
        sentences += _out_of_reach(analysis, pair, stage(progress, 0.5, 1))
    else:
        sentences.append(verdict(analysis, pair, stage(progress, 0.5, 1)))
    found = {
        _name_of(analysis, subject): one.test
        for (own, subject), one in tests.items()
        if own == pair and isinstance(subject, Decided) and one.test.is_significant(confidence)
    }
    words = {"figure": short_name_of(key), "model": quoted(analysis.title_of(pair[1]))}
    texts = (
        _("{figure} is lower with {model} for {names}."),
        _("{figure} is higher with {model} for {names}."),
    )
    for text, is_lower in zip(texts, (True, False), strict=True):
        if names := [name for name, test in found.items() if (test.value > 0) == is_lower]:
            sentences.append(text.format(names=listed(names), **words))
    return paragraph(sentences)


def _unequal_goals(analysis: Analysis, pair: Pair) -> str:
    """Warn where a goal sets a threshold of one model, and the other's is set in another way."""

    def goal_of(model: str, name: str) -> Goal | None:
        rule = analysis.choices.showing(model).decision_for(name).rule
        return rule.goal if rule.threshold is None else None

    names = [name for name in analysis.targets if goal_of(pair[0], name) != goal_of(pair[1], name)]
    text = _("This is not an equal comparison: the two models do not follow the same goal for {names}.")
    return text.format(names=listed(names)) if names else ""


def _out_of_reach(analysis: Analysis, pair: Pair, progress: Progress) -> list[object]:
    """Name the labels that have no threshold, and go by a figure that needs none."""
    sentences: list[object] = []
    for name in pair:
        model = analysis_of(analysis, name)
        if labels := [one for one in model.decided if not model.nearest_outcome(one).main.is_reached]:
            text = _("No threshold of {model} meets the goal for {names}.")
            sentences.append(text.format(model=quoted(analysis.title_of(name)), names=listed(labels)))
    sentences.append(_("To compare average F1, open such a label and change its goal or type a threshold."))
    areas = paired.compare(analysis, "roc_auc", progress)[pair, "macro"]
    if not math.isnan(areas.test.p):
        figure = _("Macro AUC, which needs no threshold")
        sentences.append(_verdict_by(analysis, pair, areas, "roc_auc", figure))
    return sentences


def _name_of(analysis: Analysis, subject: Scope) -> str:
    if not isinstance(subject, Decided):
        return short_name_of(whole_figure(analysis)) if subject == WHOLE_ROWS else _(AVERAGES[subject])
    is_usual = subject.at_threshold == (analysis.predictions.task == "multilabel")
    return subject.name if is_usual else _("{name}, at its threshold").format(name=subject.name)


def figure_table(analysis: Analysis, pair: Pair, key: str, progress: Progress = unwatched) -> Grid:
    """The averages of one figure, and then each class. The lead figure has the accuracy on top."""
    tests = paired.compare(analysis, key, progress)
    own = {subject: one for (of, subject), one in tests.items() if of == pair}
    order: dict[Scope, Compared] = {}
    if key == lead_figure(analysis):
        order[WHOLE_ROWS] = paired.compare_whole_rows(analysis)[pair, WHOLE_ROWS]
    order |= {kind: own[kind] for kind in AVERAGES}
    order |= own
    old, new = map(analysis.title_of, pair)
    headers = [short_name_of(key), f"A: {old}", f"B: {new}"]
    confidence, grids = analysis.choices.uncertainty.confidence, []
    for subject, one in order.items():
        figure = whole_figure(analysis) if subject == WHOLE_ROWS else key
        row = [Entry(_name_of(analysis, subject)), *(number_entry(figure, value) for value in one[:2])]
        test = {(old, new): one.test}
        grids.append(with_tests(Grid(headers, [row]), test, figure, confidence, False, one.caveat))
    headers = [*headers, "A − B", *grids[0].headers[len(headers) + 1 :]]
    return Grid(headers, [grid.rows[0] for grid in grids], short_name_of(key))


def _older_first(analysis: Analysis, pair: Pair) -> Pair:
    """Go by names such as `old` and `new`, and otherwise by the order of the columns."""
    first, second = (sum(_AGES.get(word, 0) for word in words_of(analysis.title_of(name))) for name in pair)
    return (pair[1], pair[0]) if second > first else pair


def changes_table(analysis: Analysis, pair: Pair, progress: Progress = unwatched) -> tuple[Grid, RowsBehind]:
    pair = _older_first(analysis, pair)
    models, task = paired.all_models(analysis, stage(progress, 0, 0.5)), analysis.predictions.task
    subjects: list[Decided | None] = [None, *decisions_compared(list(models.values()))]
    rows, behind = [], RowsBehind()
    whole = _("All classes") if task == "multiclass" else _("Whole answer")
    for index, decided in enumerate(subjects):
        progress(0.5 + index / len(subjects) / 2)
        changes = changes_between(models[pair[0]], models[pair[1]], decided)
        rows.append([Entry(_name_of(analysis, decided) if decided else whole)])
        behind.append([None])
        for change in CHANGES:
            if changes and change in changes.marks:
                rows[-1].append(count_entry(changes.weight(change)))
                behind[-1].append(ChangedAnswers(pair, change, decided))
            else:
                rows[-1].append(NO_NUMBER if changes else Entry(UNDEFINED, math.nan, str(NO_THRESHOLD)))
                behind[-1].append(None)
    headers = [
        _("True class") if task == "multiclass" else _(TARGET_NAMES[task]),
        *map(_, CHANGE_NAMES.values()),
    ]
    return Grid(headers, rows, _("Rows that changed")), behind


def changes_note(analysis: Analysis, pair: Pair) -> str:
    old, new = (quoted(analysis.title_of(name)) for name in _older_first(analysis, pair))
    text = _("Mended: {old} is wrong and {new} is right. Broken: the reverse.").format(old=old, new=new)
    is_multilabel = analysis.predictions.task == "multilabel"
    return paragraph([text, is_multilabel and _("A whole answer is right when all its labels are.")])


def rule_note(analysis: Analysis) -> str:
    """Say which choices the comparison follows, and which it does not."""
    choices, models = analysis.choices, paired.all_models(analysis).values()
    has_thresholds = any(model.decided and model.predictions.scores for model in models)
    return paragraph(
        [
            has_thresholds and _("Each model is at its own thresholds."),
            paired.is_tuned(*models) and _("The tests allow for thresholds that were tuned on these rows."),
            choices.prevalence and _("The comparison counts the file's own rows, with no prevalence."),
            any(model.choices.min_confidence is not None for model in models)
            and _("Every row is answered here, however unsure the model is."),
            _("Holm's adjustment covers all classes or labels within one figure."),
        ]
    )


def method(analysis: Analysis) -> str:
    return _(
        "All models are evaluated on the same rows. For a class or label, AUC is compared by DeLong's test, "
        "and recall and specificity by McNemar's, as is the accuracy. The other figures, the averages and "
        "tuned thresholds use a paired bootstrap ({samples:,} samples), which tunes them again in each "
        "sample. The p-values are two-sided, and the intervals are not adjusted."
    ).format(samples=paired.plan_of(analysis).samples)
