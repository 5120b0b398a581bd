"""What the names and first rows of columns say about the layout of a study."""

import re
from collections.abc import Iterable, Sequence
from typing import Literal

import pyarrow as pa

from evalgui.predictions.column_roles import Roles
from evalgui.predictions.columns import Columns
from evalgui.predictions.reading import Reading
from evalgui.tables.name_hints import Hint, words_of

SetKind = Literal["training", "validation", "test"]


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


MOST_SETS = 12
_GLANCED_COLUMNS = 200  # at either end of a wide file
_ROW_WORDS = _words("row rowindex rownames index idx instance inst 序号 行号 索引")
_CASE_NAMES = _words(
    "patient subject sample case participant customer user item image file filename 患者 样本 姓名"
)
_FOLD_NAME = re.compile(r"\b(k ?|cv ?)?folds?\b|\bresample\b|^cv( split| id)?$|折")
_FOLD_VALUE = re.compile(r"(fold|resample|bootstrap)[ _.-]?\d+.*|rep.*fold[ _.-]?\d+", re.IGNORECASE)
_REPEAT_NAME = re.compile(
    r"(cv |n |random )?(rep|repeat|repetition|seed|run|iter|iteration)( id| no| number| index| idx)?|重复.*"
)
_REPEAT_VALUE = re.compile(r"(?<![a-z])rep(?:eat|etition)?[ _.-]?(\d+)", re.IGNORECASE)
_FILLERS = _words("id name type version no number key ml ai tuning 名称 编号 类型 版本")
_MODEL_WORDS = _words(
    "model models config configuration algorithm algo classifier estimator learner candidate wflow workflow "
    "params hyperparameters checkpoint 模型 算法"
)
_TASK_WORDS = _words("task tasks biomarker endpoint 任务 任务名称 标志物 终点")
_LOOSE_TASK_WORDS = _words(
    "marker gene outcome target label class category disease condition pathology finding assay trait "
    "phenotype drug horizon question topic policy 指标 结局 疾病 标签 类别"
)
_VISIT_WORDS = _words(
    "visit eye side laterality timepoint week hour period quarter wave session round phase slice view frame "
    "lesion reader rater annotator replicate measurement 随访 访视 眼别 侧别 时点"
)
_SET_NAMES = _words("split set subset dataset partition sample cohort phase 数据集 分组 队列 样本")
_SET_FILLERS = _words("set data cohort sample split internal")
_SET_WORDS: dict[SetKind, str] = {
    "training": "train training trn derivation development discovery 训练 訓練 建模 开发",
    "validation": "val valid validation validate dev tune tuning calibration 验证 驗證 内部验证",
    "test": "test testing tst holdout heldout eval evaluation oot outoftime external externalvalidation "
    "externaltest 测试 測試 外部验证",
}
_SET_KINDS = {word: kind for kind, words in _SET_WORDS.items() for word in words.split()}
_TRAINING_FLAGS = ("train", "training", "is train", "is training", "in train", "in training")
_FLAG_VALUES: dict[str, SetKind] = {
    **dict.fromkeys(("1", "true", "yes"), "training"),
    **dict.fromkeys(("0", "false", "no"), "test"),
}


def unused_columns(columns: Columns, roles: Roles) -> list[str]:
    """The columns of plain text or numbers that hold no truth, prediction or weight."""
    free = {*Reading(columns, roles).free_columns(), roles.cluster, roles.truth and roles.truth.on}
    names = [name for name in columns.names if name in free]
    if len(names) > 2 * _GLANCED_COLUMNS:
        names = names[:_GLANCED_COLUMNS] + names[-_GLANCED_COLUMNS:]
    kinds = {field.name: field.type for field in columns.table.head.schema}
    return [
        name for name in names if not (pa.types.is_nested(kinds[name]) or pa.types.is_temporal(kinds[name]))
    ]


def plain_name(name: str) -> str:
    return " ".join(words_of(name))


def first_texts(columns: Columns, name: str) -> list[str]:
    """Some of the column's first cells, if they are text."""
    return [cell.strip() for cell in columns.sketch(name).sample if isinstance(cell, str)]


def holds_folds(columns: Columns, name: str) -> bool:
    if _FOLD_NAME.search(plain_name(name)):
        return "change" not in words_of(name) and columns.sketch(name).classes is not None
    texts = first_texts(columns, name)
    return bool(texts) and all(map(_FOLD_VALUE.fullmatch, texts))


def holds_repeats(columns: Columns, name: str) -> bool:
    """Whether the column numbers the repeats of a cross-validation, and not its folds too."""
    if _REPEAT_NAME.fullmatch(plain_name(name)):
        return columns.sketch(name).classes is not None
    texts = first_texts(columns, name)
    return bool(texts) and all(map(_REPEAT_VALUE.fullmatch, texts))


def repeats_in(folds: Iterable[str]) -> list[int]:
    """The number of the repeat in each fold's name, such as caret's `Fold1.Rep02`; empty if one has none."""
    found = [_REPEAT_VALUE.search(fold) for fold in folds]
    return [int(one[1]) for one in found if one] if all(found) else []


def case_columns(columns: Columns, names: list[str]) -> list[str]:
    """Those of the columns that could identify a case, the ones with the most different values first."""

    def is_named_so(name: str) -> bool:
        is_index = columns.table.has_header and name == columns.names[0] == "column 1"
        has_words = _ROW_WORDS.intersection(words_of(name)) or plain_name(name) in _CASE_NAMES
        return bool(columns.hint(name) & Hint.ID or has_words or is_index)

    named = [name for name in names if is_named_so(name) and not columns.sketch(name).is_fractional]
    named = [name for name in named if not holds_folds(columns, name) and not holds_repeats(columns, name)]
    return sorted(named, key=lambda name: -len(columns.table.head[name].unique()))


def stacks_what(name: str) -> Literal["models", "tasks", "maybe_tasks"] | None:
    """What a column's name says that its values are. `payment_method` and `model_score` say nothing."""
    words = set(words_of(name)) - _FILLERS
    if words and words <= _MODEL_WORDS:
        return "models"
    if words and words <= _TASK_WORDS:
        return "tasks"
    return "maybe_tasks" if words & (_TASK_WORDS | _LOOSE_TASK_WORDS) else None


def describes_a_visit(columns: Columns, name: str) -> bool:
    """Whether the column tells one case's measurements apart, which makes them a cluster and no stack."""
    return bool(columns.hint(name) & Hint.TRAIT or _VISIT_WORDS.intersection(words_of(name)))


def usual_set_to_choose_on(column: str, names: Sequence[str]) -> str:
    """Propose a set by its name, the first of its kind. Validation rows are for that if test rows remain."""
    first = {set_kind(column, name): name for name in reversed(names)}
    tuning = first.get("validation") if "test" in first else None
    return tuning or first.get("training") or names[0]


def set_kind(column: str, value: str) -> SetKind | None:
    """Which of the usual sets a value names. `is_train` has yes and no in place of names."""
    if plain_name(column) in _TRAINING_FLAGS:
        return _FLAG_VALUES.get(value.casefold())
    words = "".join(word for word in words_of(value) if word not in _SET_FILLERS and not word.isdigit())
    return _SET_KINDS.get(
        words.removesuffix("集").removesuffix("组").removesuffix("队列").removesuffix("set")
    )


def is_named_as_sets(name: str) -> bool:
    return bool(_SET_NAMES.intersection(words_of(name))) or plain_name(name) in _TRAINING_FLAGS


def may_hold_sets(columns: Columns, name: str) -> bool:
    sketch = columns.sketch(name)
    values = sketch.class_names if is_named_as_sets(name) else first_texts(columns, name)
    return len(set(values)) <= MOST_SETS and any(set_kind(name, value[:40]) for value in set(values))
