"""The table of options: one record for each flag of the window and of `evalgui report`.

The flags, the Python keywords, the printed command, a project's keys and checks, the JSON settings and the
report's record all come from here. A new choice needs its record here and its field in `Choices`.
"""

from typing import get_args

from evalgui.analysis import parsing
from evalgui.analysis import uncertainty_settings as uncertainty
from evalgui.analysis.class_names import parse_class_name, parse_predicted_as
from evalgui.analysis.combining_choice import equation_text, parse_equation
from evalgui.analysis.figure_style import parse_style, style_text
from evalgui.analysis.model_names import parse_model_name
from evalgui.analysis.number_text import count_text, percent_text
from evalgui.analysis.options.option import SWITCH, Line, Option
from evalgui.analysis.report_choices import parse_sections
from evalgui.analysis.split import DateOrder, Grouping, SharedClass
from evalgui.messages import N_, listed
from evalgui.predictions.column_roles import ScoreKind, Task
from evalgui.predictions.conditions import parse_condition
from evalgui.predictions.grade_order import parse_order
from evalgui.predictions.segments.merging import parse_merge

# Each record reads: the flag, what it takes, its help; then its field, its parser and where else it shows.
# fmt: off
VIEW = Option("--view", "NAME", N_("the model, class or label to show first"),
              "target", together=True, is_keyword=False, saved_as="target", on_second_file="no")
LOCK = Option("--lock", SWITCH, N_("lock the thresholds, in the project that is saved"),
              together=True, is_keyword=False)

GROUPS: dict[str, list[Option]] = {
    N_("columns (those not given are found automatically)"): [
        Option("--label", "COL", N_("the true class; repeat it for multilabel"),
               "roles.labels", repeats=True, saved_as="labels", in_json="columns.labels"),
        Option("--no-labels", SWITCH, N_("no column holds the true class, so each row only gets a decision"),
               "roles.no_labels", is_saved_if_used=True, on_second_file="no"),
        Option("--score", "COL", N_("repeat it for several models, or one per class or label"),
               "roles.scores", repeats=True, saved_as="scores", in_json="columns.scores"),
        Option("--predicted", "COL", N_("the predicted class"),
               "roles.predicted", in_json="columns.predicted"),
        Option("--positive", "VALUE", N_("the positive class; repeat it for several"),
               "roles.positives", repeats=True, saved_as="positives"),
        Option("--negative", "VALUE", N_("the negative class (default: all the rest); repeat it for several"),
               "roles.negatives", repeats=True, saved_as="negatives"),
        Option("--task", get_args(Task), "",
               "roles.task", write=lambda task: None if task == "binary" else task),
        Option("--lower-is-positive", SWITCH, N_("flag score <= threshold"),
               "lower_is_positive", together=True),
        Option("--lower-is-positive-for", "COL", N_("the same, but only for this model"),
               repeats=True, together=True),
        Option("--count", "COL", N_("how many identical rows each row represents"),
               "roles.count", in_json="columns.count", on_second_file="if it has the column"),
        Option("--weight", "COL", N_("sampling weights"),
               "roles.weight", in_json="columns.weight", on_second_file="if it has the column"),
        Option("--correct-verification", SWITCH,
               N_("weigh labelled rows to stand for the unlabelled ones of similar score"),
               "roles.correct_verification", is_saved_if_used=True),
        Option("--cluster", "COL",
               N_("rows with the same value are not independent, such as one patient's rows"),
               "roles.cluster", in_json="columns.cluster", on_second_file="if it has the column",
               in_record=Line(N_("Clusters"))),
        Option("--models-in", "COL", N_("the column that names the model, where models are stacked"),
               "roles.models_in", together=True, is_saved_if_used=True),
        Option("--folds", "COL", N_("the folds of a cross-validation"),
               "roles.folds", is_saved_if_used=True, in_record=Line(N_("Folds")), on_second_file="no"),
    ],
    N_("reading"): [
        Option("--encoding", "NAME", N_("of a text file (default: UTF-8)"),
               "source.encoding", together=True, on_second_file="no"),
        Option("--sheet", "NAME", N_("of a workbook"),
               "source.sheet", together=True, is_keyword=False, on_second_file="no"),
        Option("--data", "FILE", N_("with a project: where its data is now"),
               together=True, is_keyword=False),
        Option("--truth", "FILE", N_("take the labels from a second file"),
               "roles.truth", together=True),
        Option("--join", "FILE", N_("take the scores of more models from another file"),
               "roles.joined", repeats=True, together=True, saved_as="joined", on_second_file="no"),
        Option("--on", "COL", N_("the ID that joins the files, or pairs stacked models"),
               "roles.truth.on", together=True),
        Option("--match-by-position", SWITCH, N_("join files that have no ID row by row"),
               "roles.truth.by_position", together=True, is_saved_if_used=True, on_second_file="no"),
        Option("--negatives", "FILE|COL", N_("the negatives' scores; the other scores are the positives'"),
               "roles.negative_scores", together=True, saved_as="negative_scores", is_saved_if_used=True),
        Option("--per-file", "truth:sheet=NAME",
               N_("set sheet, encoding or on for one file only (truth, try-on, join1, join2)"),
               repeats=True, together=True),
        Option("--unmatched", ("negative", "skip"),
               N_("what to do with rows that are not in the second file"),
               "roles.truth.unmatched", together=True),
        Option("--other-classes", ("negative", "skip"),
               N_("what to do with rows that are in neither of the two classes"),
               "roles.other_classes"),
        Option("--score-is", get_args(ScoreKind),
               N_("a confidence is of the predicted class; logits get a softmax; others are used as written"),
               "roles.score_is"),
        Option("--predicted-as", "A=B", N_("the prediction A means the class B; repeatable"),
               "roles.predicted_as", parse_predicted_as, write=str, repeats=True, is_saved_if_used=True),
        Option("--class-order", "VALUE", N_("the class of each score in a vector; repeat it, in their order"),
               "roles.class_order", repeats=True, is_saved_if_used=True),
        Option("--order", "COL=low,medium,high", N_("a score's grades in words, from lowest to highest"),
               "roles.orders", parse_order, write=str, repeats=True, saved_as="orders", is_saved_if_used=True,
               in_record=Line(N_("Order of grades"), lambda orders: listed(orders, str))),
        Option("--missing", "[COL=]V", N_("a value that means missing, such as 9999; repeatable"),
               "roles.missing", repeats=True, is_saved_if_used=True,
               in_record=Line(N_("Missing values"), lambda values: listed(values, str))),
        Option("--skip-bad-cells", SWITCH, N_("leave out the rows whose score cannot be read"),
               "roles.skips_bad_cells", is_saved_if_used=True),
        Option("--first-of", "COL", N_("keep only the first row of each ID"),
               "roles.first_of", on_second_file="if it has the column"),
        Option("--own-rows", SWITCH, N_("judge each model or label on every row that it has"),
               "roles.own_rows", is_saved_if_used=True),
    ],
    N_("which rows"): [
        Option("--where", '"COL>=V"', N_("keep the rows that meet it; also =, !=, <, <=, > and COL=a|b"),
               "roles.where", parse_condition, write=str, repeats=True, is_saved_if_used=True,
               on_second_file="no"),  # each condition goes there if its column does
    ],
    N_("combining markers"): [
        Option("--combine", SWITCH, N_("add the model \"combined\": a logistic regression on the scores"),
               "combining.is_on", on_second_file="no"),
        Option("--marker", "COL", N_("combine only these scores; repeat it for each"),
               "combining.markers", repeats=True, saved_as="markers", on_second_file="no"),
        Option("--log", "COL", N_("use this marker's natural logarithm; repeatable"),
               "combining.logged", repeats=True, on_second_file="no"),
        Option("--log-odds", "COL", N_("use this probability's log-odds, as to recalibrate it"),
               "combining.as_log_odds", repeats=True, on_second_file="no"),
        Option("--equation", "B0,B1,B2", N_("use this intercept and these coefficients, and fit nothing"),
               "combining.kept", parse_equation, write=equation_text, repeats=True, joined_by=",",
               is_saved_if_used=True, on_second_file="no"),
        Option("--refit", SWITCH, N_("with a project: fit its equation again on the data as it is now"),
               together=True, is_keyword=False),
    ],
    N_("threshold"): [
        Option("--threshold", "[NAME=]T", N_("for all, or for one model or label"),
               repeats=True, together=True),
        Option("--maximize", "METRIC", N_("choose the threshold that makes it highest"),
               together=True),
        Option("--minimize", "METRIC", N_("choose the threshold that makes it lowest"),
               together=True),
        Option("--require", '"METRIC>=V"', N_("or <=; with --threshold it only checks"),
               repeats=True, together=True),
        Option("--guarantee", SWITCH, N_("the true values must meet the requirements, at --confidence"),
               together=True),
        Option("--keep-threshold", SWITCH, N_("with a project: use the thresholds that it had when saved"),
               together=True, is_keyword=False),
        Option("--move-threshold", SWITCH, N_("with a project: approve where its goals put the thresholds"),
               together=True, is_keyword=False),
        Option("--unlock", SWITCH, N_("with a project: let its locked thresholds be changed"),
               together=True, is_keyword=False),
        Option("--min-confidence", "T", N_("multiclass: how sure the model must be to answer"),
               "min_confidence", parsing.parse_threshold, on_second_file="no"),
        Option("--decide-unlabelled", SWITCH, N_("exported data has decisions for rows with no label too"),
               "decide_unlabelled", is_saved_if_used=True, on_second_file="no"),
    ],
    N_("review band (a second, less strict threshold)"): [
        Option("--review-threshold", "[NAME=]T", repeats=True, together=True),
        Option("--review-maximize", "METRIC", together=True),
        Option("--review-minimize", "METRIC", together=True),
        Option("--review-require", '"METRIC>=V"', repeats=True, together=True),
        Option("--review-capacity", "N", N_("fill this many reviews a day; needs --volume"),
               parse=parsing.above_zero(example="500"), together=True),
    ],
    N_("costs and prevalence"): [
        Option("--cost", "fp=1,fn=10", N_("also tp and tn; a number, a column or 0.45*COL"),
               "costs", parsing.parse_costs, write=parsing.costs_text, repeats=True, joined_by=",",
               check=lambda costs: [parsing.parse_cost(cost) for cost in costs.values()],
               saved_as="costs", in_json="settings.cost"),
        Option("--amount", "COL", N_("show this column's money beside the counts; it is not a weight"),
               "amount", is_saved_if_used=True, in_record=Line(N_("Amount")), on_second_file="no"),
        Option("--prevalence", "P", N_("rescale the classes to this share of positives"),
               "prevalence", parsing.parse_prevalence,
               in_json="settings.prevalence", in_record=Line(N_("Prevalence"), percent_text)),
        Option("--confirm-prevalence", SWITCH, N_("the file's share of positives is the real one"),
               "is_prevalence_confirmed", is_saved_if_used=True),
        Option("--volume", "N", N_("cases a day"),
               "volume", parsing.above_zero(example="200000"),
               in_json="settings.volume", in_record=Line(N_("Cases a day"), count_text)),
        Option("--beta", "B", N_("for f_beta (default: 2)"),
               "beta", parsing.above_zero(example="2"), in_json="settings.beta"),
        Option("--class-name", "VALUE=NAME", N_("what to call one of two classes, such as 1=Cancer"),
               "class_names", parse_class_name, write=str, repeats=True, saved_as="class_names",
               is_saved_if_used=True,
               in_record=Line(N_("Class names"), lambda names: listed(names, str)), on_second_file="no"),
        Option("--model-name", "MODEL=NAME", N_("what to call a model in legends, tables and sentences"),
               "model_names", parse_model_name, write=str, repeats=True, saved_as="model_names",
               is_saved_if_used=True, on_second_file="no",
               in_record=Line(N_("Model names"), lambda names: "; ".join(map(str, names)))),
        Option("--figure", "KEY=VALUE", N_("how figures look, such as lines=grey,axes=sensitivity"),
               "figures", parse_style, write=style_text, repeats=True, joined_by=",", saved_as="figures",
               is_saved_if_used=True, on_second_file="no"),
        Option("--note", "TEXT", N_("your reasons, kept in projects and reports"),
               "note", write=lambda _note: None, on_second_file="no"),
    ],
    N_("uncertainty"): [
        Option("--confidence", "LEVEL", N_("of intervals and guarantees (default: 0.95)"),
               "uncertainty.confidence", uncertainty.parse_confidence,
               check=lambda level: uncertainty.parse_confidence(percent_text(level)),
               in_json="settings.confidence", in_record=Line(N_("Confidence level"), percent_text)),
        Option("--bootstrap", "N", N_("resample this many times, for the intervals that need it"),
               "uncertainty.bootstrap", uncertainty.parse_bootstrap,
               in_json="settings.bootstrap", in_record=Line(N_("Bootstrap samples"), count_text, if_unset=0)),
        Option("--seed", "N", N_("of the bootstrap (default: 0)"),
               "uncertainty.seed", uncertainty.parse_seed,
               in_json="settings.seed", in_record=Line(N_("Seed"))),
        Option("--partial-auc", "specificity=0.9:1", N_("or a range of recall"),
               "uncertainty.partial", uncertainty.parse_partial, write=uncertainty.partial_text,
               saved_as="partial"),
        Option("--exact-binomial", SWITCH, N_("Clopper–Pearson limits for rates, in place of Wilson's"),
               "uncertainty.exact_binomial", is_saved_if_used=True),
    ],
    N_("sets, such as training and validation rows"): [
        Option("--sets", "COL", N_("the column that says which set a row is in"),
               "sets.column", saved_as="column", on_second_file="no"),
        Option("--choose-on", "SET", N_("choose thresholds on this set, and keep them for the others"),
               "sets.chosen", on_second_file="no"),
        Option("--show-set", "SET", N_("evaluate this set (default: the one that is chosen on)"),
               "sets.shown", on_second_file="no"),
        Option("--try-on", "FILE", N_("also try the same threshold on this file"),
               "second_file", parsing.parse_file, saved_as="trial", on_second_file="no"),
        Option("--try-as", "NAME", N_("what to call that file, as a set"),
               "sets.second_name", on_second_file="no"),
    ],
    N_("segments"): [
        Option("--by", "COL", N_("split the rows by this column"),
               "split.column", saved_as="column", on_second_file="no"),
        Option("--by-each", get_args(Grouping), N_("how to group its values (default: automatic)"),
               "split.grouping", saved_as="grouping", on_second_file="no"),
        Option("--bins", "N", N_("how many bins a number is split into"),
               "split.bins", parsing.parse_bins, on_second_file="no"),
        Option("--edges", "40,60", N_("your own edges of the bins"),
               "split.edges", parsing.parse_edges, write=parsing.edges_text, repeats=True, joined_by=",",
               is_saved_if_used=True, on_second_file="no"),
        Option("--merge", '"NAME=A|B"', N_("make these values one segment; repeatable"),
               "split.merges", parse_merge, write=str, repeats=True, saved_as="merges",
               is_saved_if_used=True, in_record=Line(N_("Merged values"), lambda merges: listed(merges, str)),
               on_second_file="no"),
        Option("--cross", "COL", N_("split each segment again by this column"),
               "split.cross", is_saved_if_used=True, on_second_file="no"),
        Option("--against-all", get_args(SharedClass), N_("give every segment all rows of this class"),
               "split.against_all", is_saved_if_used=True, on_second_file="no"),
        Option("--date-order", get_args(DateOrder), N_("whether the day or the month comes first"),
               "split.date_order", on_second_file="no"),
        Option("--fixed-prevalence", "P", N_("also give each segment's precision and AP at this share"),
               "split.fixed_prevalence", parsing.parse_prevalence, on_second_file="no"),
        Option("--segment", "NAME", N_("evaluate only this segment, at the overall threshold"),
               "segment", on_second_file="no"),
    ],
    N_("what a report holds"): [
        Option("--title", "TEXT", N_("of the report (default: the name of the data)"),
               "report.title", is_saved_if_used=True, on_second_file="no"),
        Option("--sections", "LIST", N_("committee (one page), paper, everything, or names of sections"),
               "report.sections", parse_sections, write=",".join, repeats=True, joined_by=",",
               is_saved_if_used=True, on_second_file="no"),
        Option("--also-by", "COL", N_("a further split of the rows, on its own; repeatable"),
               "report.splits", repeats=True, is_saved_if_used=True, on_second_file="no"),
    ],
}
# fmt: on

OPTIONS = {option.flag: option for group in (*GROUPS.values(), [VIEW, LOCK]) for option in group}
PLAIN_OPTIONS = [option for option in OPTIONS.values() if not option.together]


def is_about_reading(advice: str | None) -> bool:
    """Whether an error's `option`, such as "--unmatched skip", is one that the columns dialog sets."""
    option = OPTIONS.get((advice or "").partition(" ")[0].rstrip(","))
    return option is not None and option.field.startswith(("source.", "roles.")) and option.flag != "--where"
