"""For each code in the manual, a small synthetic file and the flags that raise it."""

from dataclasses import dataclass, field
from statistics import NormalDist

import numpy as np
import pandas as pd

from tests import stacked_examples as stacked
from tests.combining_examples import markers

# Where in a JSON report a code stands. A refusal has no report: it is exit status 2 and a sentence.
NOTICE, FINDING, VERDICT, NOTE, METHOD, REFUSAL = "notice", "finding", "verdict", "note", "method", "refusal"


@dataclass
class Case:
    """`says` and `omits` are patterns for whole words of the message.

    Notes and methods have no message, so theirs match the path to the figure, such as `models/p/recall`.
    """

    code: str
    rows: pd.DataFrame  # written as in.csv
    flags: str = ""
    says: list[str] = field(default_factory=list)
    omits: list[str] = field(default_factory=list)
    other: pd.DataFrame | None = None  # written as other.csv
    tally: str | None = None  # report on a tally of the rows, made with these flags
    saved_with: pd.DataFrame | None = None  # report on a project that was saved when in.csv held these rows
    saved_by: str = ""  # the flags that it was saved with
    status: int = 0
    hidden: int = 0  # report on a workbook of the rows, with so many of them hidden


def scored(positives=100, negatives=100, gap=1.5, shift=0.0, **columns):
    """Positives and then negatives, whose log-odds are evenly spread normal quantiles `gap` apart."""
    logits = [
        NormalDist(centre + shift).inv_cdf((row + 0.5) / size)
        for size, centre in ((positives, gap / 2), (negatives, -gap / 2))
        for row in range(size)
    ]
    labels, scores = [1] * positives + [0] * negatives, 1 / (1 + np.exp(-np.array(logits)))
    return pd.DataFrame({"label": labels, "score": scores.round(6), **columns})


def changed(rows, column, value, first):
    """The rows with `value` in the `first` few cells of a column."""
    return rows.assign(**{column: [value] * first + list(rows[column][first:])})


def reviewed(rows, every=None):
    """Only the rows that score over a half keep their label, and one in `every` of the others."""
    is_sampled = every is not None and rows.index % every == 0
    return rows.assign(label=rows["label"].astype("Int64").where((rows["score"] > 0.5) | is_sampled))


def renamed(rows, **names):
    return rows.rename(columns=names)


def split(column, **parts):
    return pd.concat(rows.assign(**{column: name}) for name, rows in parts.items())


def sites(west):
    return split("site", north=PLAIN, south=PLAIN, west=west)


def months(march):
    return split("day", **{"2025-01-15": PLAIN, "2025-02-15": PLAIN, "2025-03-15": march})


def animals(cats=60, dogs=60, owls=60):
    """Three classes with a probability for each, which is most often highest for the true one."""
    random, names = np.random.default_rng(0), np.array(["cat", "dog", "owl"])
    actual = np.repeat(range(3), [cats, dogs, owls])
    odds = np.exp(random.normal(np.eye(3)[actual]))
    rows = pd.DataFrame(odds / odds.sum(axis=1, keepdims=True), columns=[f"p_{name}" for name in names])
    return rows.assign(label=names[actual])


PLAIN = scored()
ROW = np.arange(len(PLAIN))
HARD = pd.DataFrame({"label": PLAIN.label, "predicted": (PLAIN.score >= 0.5).astype(int)})
CONFIDENT = HARD.assign(confidence=np.maximum(PLAIN.score, 1 - PLAIN.score))
FRAUD = PLAIN.assign(label=PLAIN.label.map({1: "fraud", 0: "ok"}))
WITH_IDS = PLAIN.assign(id=[f"r{row}" for row in ROW])
TRUTH, SCORES = WITH_IDS[["id", "label"]], WITH_IDS[["id", "score"]]
SEPARATED = scored(gap=8)
NEARLY_SEPARATED = scored(gap=4.5)
WEIGHTED = scored(w=1 + ROW % 2)
ONE_HEAVY_ROW = scored(w=np.where(ROW == 50, 20, 1))
TEN_WARDS = scored(ward=ROW % 10)
ANIMALS = animals()
TAGS = pd.DataFrame(
    {
        "spam": PLAIN.label,
        "abuse": np.roll(PLAIN.label, 50),
        "spam_score": PLAIN.score,
        "abuse_score": np.roll(PLAIN.score, 50),
        "threat_score": np.roll(PLAIN.score, 25),
    }
)


def models(new, old=PLAIN):
    return renamed(old, score="old").assign(new=new)


BOTH = "--score old --score new"
WEAKER = models(scored(gap=0.5).score)
# A little better than PLAIN, with each class in the opposite order, so that the two err on different rows.
UNRELATED = scored(gap=1.6).sort_values(["label", "score"], ascending=False)
WITH_GAPS = changed(WEAKER, "new", None, 40)
JOINED = "--join other.csv --on id"
LABELLED = "--truth other.csv --on id"
TRIED = "--try-on other.csv"

ABOUT_RESULTS = [
    Case("one_class", FRAUD[100:], "--positive fraud", ["fraud"], ["ok"]),
    Case("one_class", FRAUD.assign(w=(ROW >= 100) * 2), "--weight w", ["fraud", "count as 0"], ["No row"]),
    Case("more_rows_alone", WITH_GAPS, BOTH, ["160", "old", "200"], ["new"]),
    Case("own_rows", WITH_GAPS, f"{BOTH} --own-rows", ["160 to 200"]),
    Case("own_rows_unused", ANIMALS, "--own-rows", ["every score"]),
    Case(
        "model_without_rows",
        WITH_GAPS.assign(site=np.where(ROW < 40, "east", "west")),
        f"{BOTH} --own-rows --by site --segment east",
        ["new"],
        ["old"],
    ),
    Case("no_scores", HARD, "", ["curves"]),
    Case("worse_than_chance", scored(gap=-1.5), "", ["score", r"0\.14\d*"]),
    Case("no_better_than_chance", scored(gap=0.1), "", ["score", r"0\.52\d*"]),
    Case("worse_than_chance", ANIMALS.assign(p_owl=1 - ANIMALS.p_owl), "", ["owl"], ["cat", "dog"]),
    Case("perfect_separation", SEPARATED, "", ["score", "200"]),
    Case("few_distinct_scores", PLAIN.assign(score=(PLAIN.score * 4).round() / 4), "", ["score", "5"]),
    Case("few_positives", animals(dogs=20, owls=19), "--maximize f1", ["owl", "19"], ["cat", "dog"]),
    Case("left_out_of_average", animals(owls=0), "", ["owl"], ["cat", "dog"]),
    Case("free_errors", PLAIN, "--cost fn=1 --minimize cost", ["false alarms"], ["misses"]),
    Case("free_errors", PLAIN, "--cost fp=1 --minimize cost", ["misses"], ["false alarms"]),
    Case("weight_is_money", PLAIN.assign(loan=5), "--weight loan --cost fn=0.4*loan,fp=1", ["loan"]),
    Case("weight_is_money", PLAIN.assign(loan=5), "--count loan --amount loan", ["loan"]),
    Case("blank_amounts", PLAIN.assign(loan=[None] * 3 + [5] * 197), "--amount loan", ["loan", "3"]),
    Case("negative_amounts", PLAIN.assign(loan=[-1] + [5] * 199), "--amount loan", ["loan"]),
    Case("review_cost_unused", PLAIN, "--review-cost 5", ["review band"]),
    Case("rescaled", PLAIN, "--prevalence 2%", [r"2%.*50(\.0+)?%"]),
    Case("not_rescaled", PLAIN[100:], "--positive 1 --prevalence 2%", ["prevalence"]),
    Case("goal_unreachable", PLAIN, "--require recall>=0.99 --require fpr<=0.01", ["score"], status=1),
    Case("goal_unreachable", scored(30), "--require recall>=0.95 --guarantee", ["59"], status=1),
    Case(
        "requirement_not_met",
        PLAIN,
        "--threshold 0.5 --require recall>=0.9",
        ["recall", r"0\.770*"],
        status=1,
    ),
    Case(
        "labels_corrected",
        WITH_IDS,
        "--corrections other.csv",
        ["3"],
        other=WITH_IDS[["id"]][:3].assign(label=0),
    ),
    Case(
        "only_errors_read",
        WITH_IDS,
        "--corrections other.csv",
        ["blind"],
        other=WITH_IDS[["id"]][:3].assign(label=0),
    ),
    Case(
        "filter_uncorrected",
        WITH_IDS,
        "--corrections other.csv --where label>=0",
        ["label"],
        other=WITH_IDS[["id"]][:3].assign(label=0),
    ),
    Case(
        "corrections_held",
        PLAIN,
        "--corrections other.csv",
        ["3"],
        other=WITH_IDS[["id"]][:3].assign(label=0),
    ),
    Case(
        "labels_given",
        changed(WITH_IDS, "label", None, 2),
        "--corrections other.csv",
        ["2"],
        other=WITH_IDS[["id"]][:3].assign(label=1),
    ),
    Case("data_changed", PLAIN, "", ["in.csv"], saved_with=scored(gap=1)),
    Case(
        "threshold_moved", PLAIN, "--maximize f1 --prevalence 1%", [r"was 0\.5, and is now"], saved_with=PLAIN
    ),
    Case(
        "approved_missing",
        stacked.two_models().replace("net", "deep"),
        "",
        ["net"],
        saved_with=stacked.two_models(),
        saved_by="--models-in model",
    ),
    Case("threshold_not_saved", PLAIN, "--lower-is-positive", ["score"], saved_with=PLAIN),
]

ABOUT_READING = [
    Case("rows_skipped", changed(PLAIN, "score", None, 7), "", ["7", "200", "score"]),
    Case("confidence_of_predicted", CONFIDENT, "", ["confidence.*predicted"]),
    Case("missing_code", changed(PLAIN, "score", 9999, 3), "", ["score", "9999", "3"]),
    Case("detection_limits", changed(PLAIN, "score", "<0.2", 4), "", ["score", "4", "0.2"]),
    Case("threshold_at_limit", changed(PLAIN, "score", "<0.2", 4), "--threshold 0.1", ["0.1.*0.2"]),
    Case("order_unused", PLAIN.assign(stage="a"), "--score score --order stage=a,b", ["stage"]),
    Case("logits", PLAIN[["label"]].assign(logit_0=-PLAIN.score, logit_1=3 * PLAIN.score), "", ["softmax"]),
    Case("class_order", HARD.assign(p0=PLAIN.score, p1=1 - PLAIN.score), "", ["p0", "1.*0.*predicted"]),
    Case("predicted_as", HARD.assign(predicted=2 * HARD.predicted - 1), "", ["predicted", "1.*0"]),
    Case("several_levels", PLAIN.assign(_LEVEL_=[0, 1] * 100)[["label", "_LEVEL_", "score"]], "", ["score"]),
    Case("unused_choice", PLAIN, "--score-is logits", ["logits"]),
    Case("may_be_confidence", PLAIN.assign(score=0.5 + PLAIN.score / 2), "", ["score"]),
    Case("label_is_prediction", PLAIN.assign(truth=PLAIN.label, label=HARD.predicted), "", ["label.*truth"]),
    Case("may_lack_truth", PLAIN.assign(label=HARD.predicted), "", ["label", "no true class"]),
    Case("score_from_truth", HARD.assign(score=(PLAIN.score - 0.5) * (2 * PLAIN.label - 1)), "", ["score"]),
    Case(
        "other_scores",
        renamed(PLAIN, label="churn", score="churn_prob").assign(usage_score=PLAIN.score.to_numpy()[::-1]),
        "",
        ["churn_prob.*usage_score"],
    ),
    Case("positive_from_predictions", (HARD + 1).assign(score=PLAIN.score), "", ["2.*predicted.*score"]),
    Case("label_guessed", renamed(WITH_IDS, label="zork"), "", ["zork"]),
    Case("stray_class", changed(PLAIN, "label", "unknown", 3), "", ["unknown", "3", "left out"]),
    Case("stray_class", changed(FRAUD, "label", "late", 30), "--positive fraud", ["late", "30", "negatives"]),
    Case("positive_from_name", PLAIN[["label"]].assign(p0=1 - PLAIN.score), "", ["0", "p0"], ["1"]),
    Case("positive_from_meaning", FRAUD, "", ["fraud.*ok"]),
    Case("score_names_other_class", renamed(FRAUD, score="p_ok"), "--positive fraud", ["p_ok", "ok.*fraud"]),
    Case("repeated_ids", changed(WITH_IDS, "id", "twin", 4), "", ["id", "twin", "3"]),
    Case("repeated_ids", changed(WITH_IDS, "id", "twin", 4), "--first-of id", ["id", "3", "left out"]),
    Case("hidden_rows", PLAIN, says=["hidden", "7"], hidden=7),
    Case("unused_weights", renamed(WEIGHTED, w="sample_weight"), "", ["sample_weight"]),
    Case(
        "unlabelled_unweighted",
        changed(changed(WEIGHTED, "label", None, 3), "w", None, 3),
        "--weight w",
        ["w"],
    ),
    Case("no_labels", PLAIN[["score"]]),
    Case("project_rule", PLAIN[["score"]], "--threshold 0.4", ["in.csv"], saved_with=PLAIN),
    Case("needs_labels", PLAIN[["score"]], "--prevalence 1%"),
    Case("rows_undecided", changed(WITH_IDS, "score", None, 3).assign(label=None), "", ["3"]),
    Case("partly_labelled", reviewed(PLAIN, every=5), "", ["score", "100.0%"], ["cannot"]),
    Case("partly_labelled", reviewed(PLAIN), "--correct-verification", ["100", "recall cannot be known"]),
    Case("verification_corrected", reviewed(PLAIN, every=5), "--correct-verification", ["score"]),
    Case("not_corrected", animals(), "--correct-verification", ["two classes"]),
    Case("nothing_to_correct", PLAIN, "--correct-verification"),
    Case("unmatched_rows", SCORES, LABELLED, ["other.csv", "6", "left out"], other=TRUTH[6:]),
    Case("unmatched_rows", SCORES, f"{LABELLED} --unmatched negative", ["6", "negatives"], other=TRUTH[6:]),
    Case("unmatched_labels", SCORES[4:], LABELLED, ["other.csv.*in.csv", "4", "r0"], other=TRUTH),
    Case("class_without_rows", animals(owls=0), "", ["owl"], ["cat", "dog"]),
    Case(
        "class_only_predicted",
        ANIMALS[["label"]].assign(pred=["yak", *ANIMALS.label[:-1]]),
        "",
        ["yak"],
        ["cat"],
    ),
    Case("unused_scores", TAGS, "", ["threat_score"], ["spam_score", "abuse_score"]),
    Case(
        "unscored_labels",
        TAGS.assign(hate=TAGS.abuse[::-1].to_numpy(), mobile=TAGS.spam[::-1].to_numpy())[
            ["spam", "hate", "abuse", "mobile", "spam_score", "abuse_score"]
        ],
        "",
        ["hate"],
        ["mobile"],
    ),
]

ABOUT_INTERVALS = [
    Case("few_errors", models(NEARLY_SEPARATED.score), BOTH, ["new"], ["old"]),
    Case("few_errors", models(SEPARATED.score), BOTH, ["new", "AUC"], ["old"]),
    Case("few_clusters", TEN_WARDS, "--cluster ward", ["score", "clusters"]),
    Case("uneven_weights", ONE_HEAVY_ROW, "--weight w", ["score", "weights"]),
    Case("uneven_weights", scored(20, 20, w=np.where(ROW[:40] == 5, 500, 1)), "--weight w", ["score"]),
    Case("possible_clusters", scored(patient_id=ROW // 2), "", ["patient_id"]),
]

ABOUT_MODELS = [
    Case("few_errors_to_compare", models(scored(gap=9).score, scored(gap=3.4)), BOTH, ["new"], ["old"]),
    Case("few_to_compare", models(scored(49, gap=1).score, scored(49)), BOTH, ["50"]),
    Case("unscored_rows", WITH_IDS, JOINED, ["other.csv", "6"], other=SCORES[6:]),
    Case("unmatched_scores", WITH_IDS[4:], JOINED, ["other.csv.*in.csv", "4", "r0"], other=SCORES),
    Case(
        "order_differs",
        WITH_IDS,
        "--join other.csv --match-by-position",
        ["id", "other.csv", "line 2"],
        other=WITH_IDS[::-1],
    ),
    Case("renamed_scores", WITH_IDS, JOINED, [r"score \(other.csv\)"], other=SCORES),
    Case(
        "labels_differ",
        WITH_IDS,
        JOINED,
        ["other.csv", "5", "line 2"],
        other=changed(WITH_IDS, "label", 0, 5),
    ),
]

STAGED = sites(PLAIN).assign(site=lambda rows: rows.site.where(rows.label == 1))

ABOUT_SEGMENTS = [
    Case("small_segments", sites(scored(29)), "--by site", ["1", "3", "30"]),
    Case("unread_dates", changed(months(PLAIN), "day", "soon", 2), "--by day", ["day", "soon"]),
    Case("segments_rescaled", sites(PLAIN), "--by site --prevalence 2%", ["2%"]),
    Case("class_in_one_segment", STAGED, "--by site", ["negatives", "missing", "site"]),
    Case(
        "class_shared", STAGED, "--by site --against-all negatives", ["all the negatives", "not independent"]
    ),
    Case("one_segment", sites(PLAIN), "--by site --segment south", ["site", "south"], ["north"]),
    Case("segment_volume", sites(PLAIN), "--by site --segment south --volume 900", ["day"]),
    Case(
        "trial_requirement_not_met",
        PLAIN,
        f"{TRIED} --threshold 0.5 --require recall>=0.7",
        ["recall", r"0\.40*"],
        other=scored(shift=-1),
    ),
    Case("trial_ranks_worse", PLAIN, TRIED, ["score", "worse"], other=scored(gap=0.3)),
    Case("trial_shift", PLAIN, TRIED, ["score"], other=scored(shift=1.5)),
    Case("trial_mix", PLAIN, TRIED, [r"20[.0]*%.*50[.0]*%"], other=scored(50, 200)),
    Case("trial_small", PLAIN, TRIED, ["30"], other=scored(29, 29)),
    Case("trial_not_filtered", WEIGHTED, f"{TRIED} --where w>0", ["w > 0"], other=PLAIN),
    Case("trial_lacks_columns", WEIGHTED, f"{TRIED} --weight w", ["w"], other=PLAIN),
    Case("trial_notice", PLAIN, TRIED, ["7", "200"], other=changed(PLAIN, "score", None, 7)),
]

ABOUT_TALLIES = [
    Case("tally_no_pairs", WEAKER, "", ["tally"], tally=BOTH),
    Case("tally_no_confusion", ANIMALS, "--positive dog", ["dog"], ["cat", "owl"], tally=""),
    Case("tally_coarse", scored(500, 500), "", ["score", r"0\.8\d+.*0\.8\d+"], tally="--coarsen 100"),
    Case(
        "threshold_moved", scored(500, 500), "--threshold 0.51", [r"0\.51\b.*0\.5\d+"], tally="--coarsen 100"
    ),
]

FINDINGS = [
    Case("ranks_worse", sites(scored(gap=0.3)), "--by site", ["west", r"0\.58\d*.*0\.85\d*"], ["north"]),
    Case("ranks_better", sites(scored(gap=3.5)), "--by site", ["west", r"0\.99\d*.*0\.85\d*"], ["north"]),
    Case(
        "many_false_alarms",
        sites(scored(0, 40, shift=5)),
        "--by site --threshold 0.8",
        ["40", "west"],
        ["north"],
    ),
    Case(
        "many_misses", sites(scored(20, 0, shift=-5)), "--by site --threshold 0.2", ["20", "west"], ["north"]
    ),
    Case(
        "segment_loses_rows",
        sites(changed(PLAIN, "score", None, 80)),
        "--by site",
        ["west", "80 of 200"],
        ["north"],
    ),
    Case("ranks_alike", sites(scored(9)), "--by site", ["2"], ["3"]),
    Case("ranks_differ", sites(scored(29, gap=0.1)), "--by site", [r"0\.52\d* in .west"]),
    Case("ranks_unclear", sites(scored(9, gap=-1.5)), "--by site", ["west"]),
    Case("recall_lower", sites(scored(shift=-1)), "--by site", ["west", r"0\.40*.*0\.770*"], ["north"]),
    Case(
        "segment_requirement_not_met",
        sites(scored(shift=-1)),
        "--by site --threshold 0.5 --require recall>=0.6",
        ["west", "recall"],
        ["north"],
    ),
    Case("ratio_differs", sites(scored(shift=-1)), "--by site", ["west", "beyond chance"]),
    Case(
        "more_ratios_differ",
        pd.concat(scored(shift=-shift).assign(site=f"site{shift}") for shift in range(4)),
        "--by site --threshold 0.5",
        ["site1"],
        ["site[023]"],
    ),
    Case("mix_changes", months(scored(40, 160)), "--by day --by-each month", ["2025-03"], ["2025-0[12]"]),
    Case("scores_shift", months(scored(shift=1.5)), "--by day --by-each month", ["2025-03"], ["2025-0[12]"]),
]

VERDICTS = [
    Case("better", WEAKER, "--score new --score old", ["old.*new", r"0\.85\d*.*0\.63\d*"]),
    Case("too_close", models(UNRELATED.score.to_numpy()), BOTH, ["new.*old"]),
    Case("alike", models(PLAIN.score / 2), BOTH, ["old", "new", r"0\.85\d*"]),
    Case("direction_reversed", models(1 - PLAIN.score), BOTH, ["new", r"0\.14\d*"], ["old"]),
    Case("not_tested", WEAKER, "", ["tally"], tally=BOTH),
]

REST_SAMPLED = pd.DataFrame(
    {"label": [0, 1] * 50 + [0] * 50, "score": np.linspace(0.55, 0.025, 150), "w": [1] * 100 + [50] * 50}
)
NOTES = [
    Case("near_chance", stacked.in_folds(scored(gap=0)), "--folds fold", ["mean_roc_auc"]),
    Case("few_errors", NEARLY_SEPARATED, "", ["recall", "roc_auc"]),
    Case("few_rows", PLAIN, "--threshold 0.95", ["recall"]),
    Case("few_clusters", TEN_WARDS, "--cluster ward", ["recall"]),
    Case("uneven_weights", ONE_HEAVY_ROW, "--weight w", ["roc_auc_logit"]),
    Case("few_dominate", ONE_HEAVY_ROW, "--cost fp=w,fn=w,tp=w,tn=w --bootstrap 100", ["cost"], ["f1"]),
    Case("auc_interval_narrow", scored(30, gap=0.5), "", ["roc_auc"], ["roc_auc_logit"]),
    Case("undefined", PLAIN, "--threshold inf", ["precision"], ["recall"]),
    Case("too_little", PLAIN[99:], "", ["roc_auc"], ["specificity"]),
    Case("no_spread", PLAIN.assign(score=0.3), "", ["roc_auc"], ["recall"]),
    Case("no_method", ANIMALS, "--bootstrap 100", ["roc_auc_hand_till"], ["accuracy"]),
    Case("tally_no_cost_interval", WEIGHTED, "--bootstrap 100", ["cost"], ["f1"], tally="--cost fp=1,fn=w"),
]

METHODS = [
    Case("wilson", PLAIN, "", ["recall", "precision"], ["roc_auc"]),
    Case("wilson_effective", WEIGHTED, "--weight w", ["recall", "specificity"], ["roc_auc"]),
    Case("clopper_pearson", PLAIN, "--exact-binomial", ["recall", "precision"], ["roc_auc"]),
    Case("clopper_pearson_effective", WEIGHTED, "--weight w --exact-binomial", ["recall"]),
    Case("mover_exact", PLAIN, "--exact-binomial", ["youden"], ["recall"]),
    Case("unseen_rows", REST_SAMPLED, "--weight w --threshold 0.2", ["recall", "roc_auc_recommended"]),
    Case("bootstrap_t", WEIGHTED, "--cost fp=1,fn=w --bootstrap 100", ["cost"], ["f1"]),
    Case("hall", scored(w=np.where(ROW % 7, 3, -1)), "--amount w", ["amount_recall"], ["recall"]),
    Case("hall_wilson", WEIGHTED, "--amount w", ["amount_recall"], ["recall"]),
    Case("bootstrap_t_wilson", WEIGHTED, "--amount w --bootstrap 100", ["amount_recall"], ["recall"]),
    Case("log", PLAIN, "", ["lr_positive", "lr_negative"], ["recall"]),
    Case("mover", PLAIN, "", ["balanced_accuracy", "youden"], ["recall"]),
    Case("delong", PLAIN, "", ["roc_auc"], ["roc_auc_logit"]),
    Case("delong_weighted", WEIGHTED, "--weight w", ["roc_auc"]),
    Case("delong_clustered", TEN_WARDS, "--cluster ward", ["roc_auc"]),
    Case("delong_logit", PLAIN, "", ["roc_auc_logit"], ["roc_auc"]),
    Case("logit_newcombe", scored(30, gap=0.5), "", ["roc_auc_recommended"], ["roc_auc"]),
    Case("ledell_logit", stacked.in_folds(), "--folds fold", ["mean_roc_auc"]),
    Case("separation_bound", SEPARATED, "", ["roc_auc"]),
    Case("bootstrap_percentile", PLAIN, "--bootstrap 100", ["f1", "mcc"], ["average_precision"]),
    Case("bootstrap_widened", NEARLY_SEPARATED, "--bootstrap 100", ["f1", "mcc"]),
    Case("bootstrap_logit", PLAIN, "--bootstrap 100", ["average_precision"], ["f1"]),
    Case("order_statistic", PLAIN, "--require recall>=0.7 --guarantee", ["guarantee"]),
    Case("learn_then_test", PLAIN, "--require precision>=0.6 --guarantee", ["guarantee"]),
]

UNNAMED_MODELS = pd.concat(stacked.cases().drop(columns="patient_id").assign(model=name) for name in "ab")
ABOUT_STACKS = [
    Case(
        "sets_overlap",
        stacked.in_sets("train", "test").assign(patient=[0] * 10 + list(range(1, 111))),
        "--sets split --choose-on train --cluster patient",
        ["patient", "train", "test", "5"],
    ),
    Case("mixed_sets", stacked.in_sets("train", "test", "test"), "", ["split", "train", "40", "test", "80"]),
    Case("stacked_rows", stacked.two_models(), "", ["patient_id", "2", "forest", "net", "models"], ["tasks"]),
    Case("stacked_rows", stacked.two_tasks(), "", ["patient_id", "G1", "G2", "tasks"], ["models"]),
    Case("repeated_folds", stacked.repeated(), "", ["fold", "patient_id", "3"]),
    Case("paired_by_order", UNNAMED_MODELS, "--models-in model", ["order"]),
    Case("repeats_clustered", stacked.repeated(), "--folds fold", ["patient_id", "cluster"]),
    Case(
        "folds_left_out",
        changed(stacked.in_folds(), "fold", "Fold9", 1),
        "--folds fold",
        ["Fold9"],
        ["Fold1"],
    ),
]

REFUSALS = [
    Case("tally_no_rows", PLAIN, "--output rows.csv", ["tally", "rows"], tally="", status=2),
    Case("tally_no_clusters", TEN_WARDS, "--cluster ward", ["tally", "clusters"], tally="", status=2),
    Case("not_in_tally", TEN_WARDS, "--by ward", ["tally", "ward", "--by"], tally="", status=2),
    Case("tally_roles", WEIGHTED, "--weight w", ["tally", "--weight"], tally="", status=2),
]

COMBINED = "--label label --score a --score b --combine"
ABOUT_COMBINING = [
    Case("fitted_here", markers(), COMBINED, ["combined", "cross-validated"]),
    Case("few_cases_to_combine", markers(45), COMBINED, ["15", "20"]),
    Case("markers_collinear", markers().eval("b = a + noise / 10"), COMBINED, ["a", "b"]),
    Case("equation_kept", markers(), f"{COMBINED} --equation=-1,1,0.01", ["combined"]),
]

BY_SITE = scored(site=["east", "west"] * 98 + ["north"] * 4)
OWN = "--threshold-by site --maximize recall"
ABOUT_OWN_THRESHOLDS = [
    Case("segment_thresholds", BY_SITE, OWN, ["site", "common", "unlawful"]),
    Case("common_fallback", BY_SITE, OWN, ["north", "30"], ["east"]),
    Case("budget_not_shared", BY_SITE, f"{OWN} --require precision>=0.6 --share-budget", ["alone"]),
    Case("segment_not_found", BY_SITE, f"{OWN} --segment-threshold wets=0.4", ["wets"]),
]

CASES = {
    NOTICE: ABOUT_RESULTS
    + ABOUT_READING
    + ABOUT_INTERVALS
    + ABOUT_MODELS
    + ABOUT_COMBINING
    + ABOUT_SEGMENTS
    + ABOUT_OWN_THRESHOLDS
    + ABOUT_TALLIES
    + ABOUT_STACKS,
    FINDING: FINDINGS,
    VERDICT: [*VERDICTS, Case("markers_add", markers(), COMBINED, ["combined", "cross-validated"])],
    NOTE: NOTES,
    METHOD: METHODS,
    REFUSAL: REFUSALS,
}
