"""The choices that a wanderer makes, as the keywords of flags. Every flag is here, or says why it is not."""

# A file is named by its version, and is of the kind that is open.
FILE_KEYWORDS = ("try_on",)
_SETS = {"sets": "part", "choose_on": "train"}
_EACH_REGION = {"threshold_by": "region"}

CHOICES = {
    "reading": [
        {"weight": "w"},
        {"count": "n"},
        {"cluster": "patient"},
        {"first_of": "patient"},
        {"folds": "fold"},
        {"positive": 0},
        {"positive": 1},
        {"positive": ["cat", "fox"], "negative": "dog"},
        {"positive": "cat", "negative": "dog", "other_classes": "negative"},
        {"lower_is_positive": True},
        {"lower_is_positive_for": "marker"},
        {"score": ["new", "old"]},
        {"own_rows": True},
        {"correct_verification": True},
        {"view_model": "q"},
        {"view_model": "second_guess"},
    ],
    "rows": [
        {"where": "amount>=40"},
        {"where": ["region!=west", "day<2026-04-01"]},
        {"where": "region=east|west"},
        {"where": "text!~thanks"},
        _SETS,
        _SETS | {"show_set": "test"},
        _SETS | {"show_set": "recent"},
        {"try_on": "new-"},
        {"try_on": "new-", "try_as": "later", "show_set": "later"},
        {"try_on": "blank-", "try_as": "later", "show_set": "later"},
    ],
    "combining": [
        {"combine": True},
        {"combine": True, "marker": ["new", "marker"], "log": "marker"},
        {"combine": True, "marker": "old", "log_odds": "old"},
        {"combine": True, "marker": ["old", "new"], "equation": "-2,1,3"},
        {"refit": True},
    ],
    "goals": [
        {"maximize": "f1"},
        {"maximize": "precision", "require": "recall>=0.8"},
        {"maximize": "recall", "require": "precision>=0.999"},
        {"maximize": "specificity", "require": "recall>=0.7", "guarantee": True},
        {"minimize": "cost", "cost": "fp=5,fn=amount"},
        {"maximize": "profit", "cost": "fn=0.45*amount,tn=-0.08*amount"},
        {"maximize": "approval_rate", "require": "bad_rate<=0.25"},
        {"maximize": "recall", "require": "flagged_per_day<=300", "volume": 1000},
        {"threshold": 0.6, "review_threshold": 0.3},
        {"review_maximize": "specificity", "review_require": "recall>=0.9"},
        {"review_minimize": "cost", "cost": "fp=4,fn=9", "review_cost": 1},
        {"review_capacity": 100, "volume": 1000},
        {"min_confidence": 0.7},
        _EACH_REGION | {"maximize": "youden"},
        _EACH_REGION | {"segment_threshold": "west=0.2"},
        _EACH_REGION
        | {"share_budget": True, "amount": "amount", "maximize": "amount_recall", "require": "fpr<=0.2"},
        {"unlock": True},
    ],
    "circumstances": [
        {"prevalence": 0.02},
        {"confirm_prevalence": True},
        {"cost": "fp=1,fn=8"},
        {"amount": "amount"},
        {"beta": 3},
        {"confidence": 0.9, "exact_binomial": True},
        {"bootstrap": 100, "seed": 3},
        {"partial_auc": "specificity=0.8:1"},
        {"decide_unlabelled": True},
    ],
    "segments": [
        {"by": "region"},
        {"by": "region", "segment": "east"},
        {"by": "region", "reference": "west", "fixed_prevalence": 0.1},
        {"by": "region", "merge": "sides=east|west", "segment": "sides"},
        {"by": "region", "against_all": "negatives", "segment": "west"},
        {"by": "region", "cross": "part"},
        {"by": "day", "by_each": "month"},
        {"by": "amount", "bins": 3},
        {"by": "amount", "edges": "50,100"},
        {"by_where": ["region=west", "amount>20"]},
    ],
    "report": [
        {"bands": 4, "bands_of_equal": "width"},
        {"band_edges": "0.3,0.6"},
        {"class_name": "1=Ill <b>"},
        {"model_name": "new=Our model"},
        {"figure": "lines=grey,axes=sensitivity"},
        {"note": "For March", "title": "A <title>"},
        {"sections": "committee"},
        {"sections": "paper", "table_columns": "n,roc_auc,p", "table_places": 2, "table_rates": "percent"},
        {"compare_with": "old"},
        {"find_failures": True},
        {"also_by": "part"},
    ],
}

_IS_A_STEP = "a step of the wanderer does the same in the window"
_IS_READING = "it only settles how cells are read, which tests/tables and tests/predictions try"
NOT_CHOSEN = {
    **dict.fromkeys(
        ("view", "lock", "data", "keep_threshold", "move_threshold", "corrections", "no_labels"), _IS_A_STEP
    ),
    **dict.fromkeys(
        (
            *("task", "encoding", "sheet", "per_file", "join", "match_by_position", "negatives", "unmatched"),
            *("score_is", "predicted_as", "class_order", "order", "date_order"),
        ),
        _IS_READING,
    ),
}

# The pages and sections that no file and no single choice above brings, each with the step that does.
REACHED_BY_STEPS = {
    "Then and now": "step_new_data",
    "then-and-now": "step_new_data",
    "corrections": "step_correct_labels",
    "summary": "step_field",
}
