"""What a column's name says of its role, in English and Chinese."""

import re
import unicodedata
from enum import Flag, auto
from functools import lru_cache


class Hint(Flag):
    NONE = 0
    TRUTH = auto()  # says outright that it is the truth
    LABEL = auto()  # usually the truth, sometimes the prediction
    OUTCOME = auto()  # names something that is often predicted
    PREDICTED = auto()
    PROBABILITY = auto()
    CONFIDENCE = auto()
    SCORE = auto()
    ID = auto()
    BOOKKEEPING = auto()  # row numbers, folds and the like
    TRAIT = auto()  # describes the case: a label or a score only if the user says so
    MONEY_OR_TIME = auto()  # traits that, unlike an age, nobody ranks cases by
    COUNT = auto()
    WEIGHT = auto()


ANY_SCORE = Hint.PROBABILITY | Hint.CONFIDENCE | Hint.SCORE
MODEL_OUTPUT = ANY_SCORE | Hint.PREDICTED
NEVER_INFERRED = Hint.ID | Hint.BOOKKEEPING | Hint.COUNT | Hint.WEIGHT

_AMOUNTS = "amount amt 金额 金額 交易额"
_WORDS = {
    Hint.TRUTH: "true truth actual actuals gold gt groundtruth ytrue ytest obs observed reference real "
    "expected ground human manual expert 真实 真實 实际 實際 真值 金标准 金標準 病理 人工",
    Hint.LABEL: "label labels lbl target targets y class classes outcome "
    "标签 標籤 标注 类别 類別 分类 目标 结局",
    Hint.OUTCOME: "fraud fraudulent chargeback churn default spam toxic disease diseased diagnosis cancer "
    "malignant death died survived event response status result category sentiment tags "
    "是否 结果 結果 诊断 欺诈 患病 违规 违约 逾期",
    Hint.PREDICTED: "pred preds predict predicted prediction predictions ypred yhat hat assigned estimate "
    "guess scored fitted 预测 預測 模型 机审 算法",
    Hint.PROBABILITY: "p pr prob probs proba probas probability probabilities yprob phat posterior softmax "
    "sigmoid likelihood 概率 機率 几率 可能性",
    Hint.CONFIDENCE: "confidence conf certainty 置信度 置信 可信度",
    Hint.SCORE: "score scores yscore logit logits logprob logprobs risk rating output "
    "得分 分数 分數 评分 評分 分值 打分 风险值 风险分 模型分",
    Hint.ID: "id ids uid uuid guid identifier mrn 编号 編號 单号 流水号 住院号 病历号 病案号 账号",
    Hint.BOOKKEEPING: "index idx row rownames rowname unnamed instance inst fold folds kfold resample repeat "
    "split seed epoch iteration threshold cutoff loss error residual residuals resid "
    "cooksd entropy logloss 残差 "
    "序号 序號 索引 行号 折 阈值",
    Hint.TRAIT: "age sex gender race country region site city height "
    "年龄 年齡 性别 性別 地区 地區 身高 体重 體重",
    Hint.TRAIT | Hint.MONEY_OR_TIME: f"{_AMOUNTS} price cost fee balance revenue usd eur cny rmb "
    "year month day date time timestamp "
    "价格 價格 单价 成本 费用 費用 余额 餘額 年份 月份 日期 时间 時間",
    Hint.COUNT: "count counts cnt freq frequency 频数 例数 数量 人数 计数",
    Hint.WEIGHT: "weight weights wt wgt 权重 權重",
}
_HINT_OF = {word: hint for hint, words in _WORDS.items() for word in words.split()}
_WHOLE_NAMES = {
    "n": Hint.COUNT,
    "w": Hint.WEIGHT,
    "no": Hint.BOOKKEEPING,
    "hat": Hint.BOOKKEEPING,  # R's leverage, unlike `y_hat`
    "correct": Hint.BOOKKEEPING,
    "is correct": Hint.BOOKKEEPING,
    "是否 正确": Hint.BOOKKEEPING,
    "y test": Hint.TRUTH,
    "decision function": Hint.SCORE,
    "decision value": Hint.SCORE,
    "预测 值": Hint.PREDICTED,
}
_FILLERS = frozenset({"of", "is", "the", "for", "raw", "value", "standard", "为", "的", "值", "类", "情况"})

_CHINESE = "\u3400-\u9fff"
_KNOWN_CHINESE = "|".join(sorted((w for w in _HINT_OF if not w.isascii()), key=len, reverse=True))
_WORD = re.compile(rf"{_KNOWN_CHINESE}|(?:(?!{_KNOWN_CHINESE})[{_CHINESE}])+|\d+|[^\W\d_{_CHINESE}]+")
_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
_NUMBERED_P = re.compile(r"\bp (?=\d+ (true|truth|actual|label|pred|predicted)$)")  # a name, as in P1_true
_FROM_TRUTH = re.compile(  # such as the probability of the true class
    r"\b((true|actual|gold|correct) (class|label)|brier)\b|(真实|正确) ?(类别|标签)"
)
_LONE_P = re.compile(r"(?<![a-z0-9])p(?![a-z0-9])", re.IGNORECASE)
_GLUED_ID = re.compile(r"(patient|user|case|subject|sample|record|customer|order|item|image|transaction)id")


@lru_cache(maxsize=1 << 14)
def words_of(name: str) -> tuple[str, ...]:
    return tuple(_WORD.findall(_HUMP.sub(" ", unicodedata.normalize("NFKC", name)).casefold()))


def hint_of(name: str) -> Hint:
    words = words_of(name)
    if whole := _WHOLE_NAMES.get(" ".join(words)):
        return whole
    hint = Hint.NONE
    for word in _NUMBERED_P.sub("", " ".join(words)).split():
        hint |= Hint.ID if _GLUED_ID.fullmatch(word) else _HINT_OF.get(word, Hint.NONE)
    if hint & ANY_SCORE and _FROM_TRUTH.search(" ".join(words)):
        return Hint.BOOKKEEPING
    if {"model", "ai"} & set(words) and hint & (Hint.LABEL | Hint.OUTCOME):
        hint |= Hint.PREDICTED
    if hint & Hint.ID and hint & (Hint.TRUTH | Hint.LABEL | Hint.PREDICTED):
        return hint & ~Hint.ID  # label_id and predicted_class_id hold classes
    if hint & (ANY_SCORE | Hint.TRUTH) and not {"threshold", "cutoff", "loss", "error", "阈值"} & set(words):
        return hint & ~NEVER_INFERRED | hint & Hint.ID  # fold1_score and risk_index are still scores
    if hint & Hint.LABEL and {"index", "idx"} & set(words):
        return hint & ~Hint.BOOKKEEPING
    return hint


def names_an_amount(name: str) -> bool:
    return not set(_AMOUNTS.split()).isdisjoint(words_of(name))


def has_only_glued_p(name: str) -> bool:
    """Whether all that speaks of a score is a letter p inside a word, as in `p1`, `p53` and `PhyloP`."""
    words = words_of(name)
    if "p" not in words or _LONE_P.search(name):
        return False
    return not hint_of(" ".join(word for word in words if word != "p")) & MODEL_OUTPUT


def subject_of(name: str, also: Hint = Hint.NONE) -> str:
    """A name without the words for its role: `prob_toxic` and `Toxic (true)` are both about `toxic`."""
    roles = MODEL_OUTPUT | Hint.TRUTH | Hint.LABEL | also
    return "".join(w for w in words_of(name) if w not in _FILLERS and not _HINT_OF.get(w, Hint.NONE) & roles)
