"""The general terms that a reader in another field should never meet."""

import re

from evalgui.messages import GENERAL, LANGUAGES
from evalgui.views.fields import FIELDS

GLOSSARIES = [(field, language) for field in FIELDS if field != GENERAL for language in LANGUAGES]

_IN_ENGLISH = r"thresholds?|recall|precision|models?|flag\w*|false alarms?|true class|review band"
_IN_CHINESE = "阈值|召回率|精确率|模型|标记|误报|漏报|真实类别|正例|负例|复核"
_TERMS = {
    ("medicine", "en"): rf"\b({_IN_ENGLISH}|confusion matrix|segments?)\b",
    ("credit", "en"): rf"\b({_IN_ENGLISH}|positives|negatives|specificity|prevalence|NPV|PPV)\b",
    ("medicine", "zh_CN"): f"{_IN_CHINESE}|混淆矩阵",
    ("credit", "zh_CN"): f"{_IN_CHINESE}|特异度|阳性预测值|阴性预测值",
}
# What is typed, and names that every field uses.
_ALLOWED = re.compile(
    r"\{[^}]*\}|--[a-z-]+|[a-z_]+[<>]?=|range of specificity or recall|average precision|risk threshold"
    r"|flags of|other flags|no flags|平均精确率|阈值概率",
    re.IGNORECASE,
)


def general_terms_in(text: str, field: str, language: str) -> list[str]:
    return re.findall(_TERMS[field, language], _ALLOWED.sub("", text.replace("&", "")), re.IGNORECASE)
