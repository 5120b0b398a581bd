"""Seeded synthetic data to try the application on. No row describes a real person or event."""

from __future__ import annotations  # naming np.random at import would load it on every start

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pyarrow as pa

from evalgui.analysis.choice_parts.split import Sets
from evalgui.analysis.choices import Choices
from evalgui.analysis.options import Options
from evalgui.core.arrays import Floats
from evalgui.messages import N_, _
from evalgui.predictions.column_roles import Roles
from evalgui.tables.table import MemoryTable

Columns = dict[str, Any]


def _probability(log_odds: Floats) -> Floats:
    return (1 / (1 + np.exp(-log_odds))).round(8)


def _calibrated(signal: Floats, separation: float, share: float) -> Floats:
    """The true probability where `signal` is a unit normal, shifted by `separation` for positives."""
    return _probability(separation * signal - separation**2 / 2 + np.log(share / (1 - share)))


def _screening(random: np.random.Generator) -> Columns:
    size = 2000
    ill = random.random(size) < 0.12
    signal = random.normal(size=size) + 1.9 * ill
    return {
        "patient": [f"P{number:04}" for number in range(1, size + 1)],
        "diagnosis": np.where(ill, "disease", "healthy"),
        "risk": _calibrated(signal, 1.9, 0.12),
        "marker": np.exp(1.2 + 0.3 * signal + 0.3 * random.normal(size=size)).round(2),
        "age": (random.normal(56, 11, size) + 6 * ill).clip(25, 92).astype(int),
        "sex": random.choice(["female", "male"], size),
    }


def _fraud(random: np.random.Generator) -> Columns:
    size = 120_000
    month = np.sort(random.integers(0, 12, size))
    # An attack in May and June changes only the mix. From October the model loses its edge: ordinary
    # payments drift upwards, and fraud learns to look like them.
    fraud = random.random(size) < np.where(np.isin(month, (4, 5)), 0.022, 0.008)
    drift = np.array([0.0] * 9 + [0.35, 0.45, 0.6])[month]
    signal = random.normal(size=size) + np.where(fraud, 3.0 - 1.5 * drift, drift)
    older = 0.75 * signal + 0.66 * random.normal(size=size)
    return {
        "transaction": np.arange(500_001, 500_001 + size),
        "label": np.where(fraud, "fraud", "ok"),
        "score": _calibrated(signal, 2.9, 0.01),
        "old_score": _calibrated(older, 2.1, 0.01),
        "amount": random.lognormal(3.6 + 1.1 * fraud, 1.0).round(2),
        "month": np.array([f"2025-{number:02}" for number in range(1, 13)])[month],
        "channel": random.choice(["online", "shop", "cash machine"], size, p=[0.55, 0.38, 0.07]),
    }


def _credit(random: np.random.Generator) -> Columns:
    size = 12_000
    sample = np.repeat(["train", "test", "recent"], [6000, 3600, 2400])
    is_recent, is_online = sample == "recent", random.random(size) < 0.6
    sex = random.choice(["female", "male"], size)
    # The log-odds of a default. The recent applicants are riskier, and have had no time to default.
    risk = random.normal(-3.1, 1.3, size) + 0.4 * is_online + 0.25 * (sex == "male") + 0.35 * is_recent
    outcome = np.where(random.random(size) < _probability(risk), "bad", "good")

    def points(noise: float) -> Floats:
        """Twenty-five more points halve the odds of a default."""
        return (560 - 25 / np.log(2) * (risk + random.normal(0, noise, size))).round().astype(int)

    return {
        "application": np.arange(100_001, 100_001 + size),
        "sample": sample,
        "outcome": pa.array(outcome, mask=is_recent),
        "new_score": points(0.4),
        "old_score": points(1.0),
        "amount": random.lognormal(8.3, 0.6, size).round(-1),
        "channel": np.where(is_online, "online", "branch"),
        "sex": sex,
    }


_SUBJECTS = (
    "the town council",
    "a regional hospital",
    "the water company",
    "a local school",
    "the rail operator",
)
_TOPICS = (
    "tap water",
    "bus fares",
    "school meals",
    "the new bridge",
    "flu jabs",
    "parking fees",
    "phone masts",
)
_SOBER = (
    "Annual report from {subject} reviews {topic}",
    "Consultation on {topic} opened by {subject}",
    "Small change to {topic} confirmed by {subject} after a review that began last spring",
    "Audit of {subject} finds no fault with {topic}",
)
_LURID = (
    "What {subject} does not want you to know about {topic}",
    "Leaked memo shows {subject} has hidden the truth about {topic} for years, yet nobody will say so",
    "Share before it is deleted: {subject} and the secret of {topic}",
    "Insiders at {subject} stunned by {topic} cover-up",
)


def _news(random: np.random.Generator) -> Columns:
    size = 5000
    fake = random.random(size) < 0.25
    signal = random.normal(size=size) + 2.2 * fake
    headlines = [
        str(random.choice(_LURID if lurid else _SOBER)).format(
            subject=random.choice(_SUBJECTS), topic=random.choice(_TOPICS)
        )
        for lurid in signal + random.normal(0, 0.4, size) > 1.3
    ]
    return {
        "label": np.where(fake, "fake", "real"),
        "score": _calibrated(signal, 2.2, 0.25),
        "headline": headlines,
    }


_QUEUES = ("billing", "delivery", "returns", "account", "technical", "complaint")


def _tickets(random: np.random.Generator) -> Columns:
    size, shares = 6000, np.array([0.32, 0.27, 0.16, 0.13, 0.09, 0.03])
    queue = random.choice(len(_QUEUES), size, p=shares)
    likeness = np.eye(len(_QUEUES))
    likeness[1, 2] = likeness[2, 1] = likeness[3, 4] = likeness[4, 3] = 0.45
    odds = shares * np.exp(2.0 * (2.4 * likeness[queue] + random.normal(size=(size, len(_QUEUES)))))
    scores = (odds / odds.sum(axis=1, keepdims=True)).round(6)
    columns = {f"p_{name}": scores[:, index] for index, name in enumerate(_QUEUES)}
    return {"ticket": np.arange(1, size + 1), "queue": np.array(_QUEUES)[queue], **columns}


_RULES = {
    "spam": (0.15, 3.2),
    "insult": (0.08, 2.4),
    "scam": (0.03, 2.9),
    "adult": (0.02, 3.4),
    "threat": (0.002, 2.8),
}
_BREACHES = {
    "spam": " Cheap watches on my page!",
    "insult": " Only an idiot would post it.",
    "scam": " Send me your card number to claim a prize.",
    "adult": " Explicit videos in my profile.",
    "threat": " I know where you live.",
}


def _moderation(random: np.random.Generator) -> Columns:
    size = 8000
    labels, scores = {}, {}
    for name, (share, separation) in _RULES.items():
        labels[name] = (random.random(size) < share).astype(int)
        signal = random.normal(size=size) + separation * labels[name]
        scores[f"{name}_score"] = _calibrated(signal, separation, share)
    for name, (share, separation) in _RULES.items():
        older = separation * (1.1 if name == "scam" else 0.8)  # the new model lost ground on one label
        scores[f"old_{name}"] = _calibrated(random.normal(size=size) + older * labels[name], older, share)
    said = {}
    for name, label in labels.items():  # half of the surest errors are slips of the labeller
        is_slip = (abs(scores[f"{name}_score"] - label) > 0.97) & (random.random(size) < 0.5)
        said[name] = label != is_slip
    starts, things = (random.choice(_REMARKS["en"][part], size).tolist() for part in (0, -1))
    texts = [
        start.format(thing=thing) + "".join(_BREACHES[name] for name in _RULES if said[name][row])
        for row, (start, thing) in enumerate(zip(starts, things, strict=True))
    ]
    return {"post": np.arange(1, size + 1), **labels, **scores, "text": texts}


_REMARKS = {  # what anyone may write; then what is added to it: nothing, an insult, sarcasm or praise
    "en": (
        (
            "I saw your {thing}.",
            "The {thing} could be clearer.",
            "Where is the rest of the {thing}?",
            "Not sure about this {thing}.",
            "Another {thing} already?",
        ),
        ("",),
        (" Only an idiot would post it.", " It is trash, and so are you.", " Shut up, clown."),
        (" Did a toddler help you, genius?", " Nobody wants you here, genius."),
        (" Pure genius, well done.",),
        ("recipe", "guide", "video", "review", "photo", "map", "answer"),
    ),
    "zh": (
        (
            "看了你的{thing}。",
            "这个{thing}可以再清楚一点。",
            "{thing}的下半部分在哪里？",
            "又发新{thing}了？",
        ),
        ("",),
        ("只有白痴才发这个。", "垃圾，你也是。", "闭嘴吧，小丑。"),
        ("用脚做的吧，真是人才。", "人才啊，这里没人欢迎你。"),
        ("做得真好，人才！",),
        ("菜谱", "攻略", "视频", "评测", "照片", "地图", "回答"),
    ),
}


def _comments(random: np.random.Generator) -> Columns:
    """Sarcasm is missed, talk in the games forum is flagged in the app, and a few labels are wrong."""
    size = 6000
    toxic, is_sly = random.random(size) < 0.15, random.random(size) < 0.12
    language = random.choice(["en", "zh"], size, p=[0.7, 0.3])
    forum = random.choice(["cooking", "games", "travel", "news", "sport"], size)
    device = random.choice(["app", "web", "tablet"], size, p=[0.45, 0.45, 0.1])
    kinds = np.where(is_sly, np.where(toxic, 3, 4), 1 + toxic)
    texts = []
    for code, kind in zip(language.tolist(), kinds.tolist(), strict=True):
        start, end, thing = (str(random.choice(_REMARKS[code][part])) for part in (0, kind, -1))
        texts.append(start.format(thing=thing) + end)
    signal = random.normal(size=size) + np.where(toxic, 3.3 - 2.2 * is_sly, 0.0)
    signal += 1.4 * (~toxic & (forum == "games") & (device == "app"))
    return {
        "id": np.arange(1, size + 1),
        "label": np.where(toxic ^ (random.random(size) < 0.004), "toxic", "ok"),
        "score": _calibrated(signal, 2.8, 0.15),
        "text": texts,
        "forum": forum,
        "device": device,
        "account_days": random.lognormal(5, 1.2, size).astype(int),
        "posted": (np.datetime64("2025-01-01") + np.sort(random.integers(0, 181, size))).astype(str),
        "old_score": _calibrated(random.normal(size=size) + 2.0 * toxic, 2.0, 0.15),
    }


class SampleTable(MemoryTable):
    key: str  # in SAMPLES


@dataclass(frozen=True)
class SyntheticSample:
    title: str
    description: str
    make: Callable[[np.random.Generator], Columns]
    roles: Roles
    lower_is_positive: bool = False
    sets: Sets | None = None

    def choices(self, options: Options | None = None) -> Choices:
        name = _("{title} (synthetic)").format(title=_(self.title))
        table = SampleTable(name, pa.table(self.make(np.random.default_rng(7))))
        table.key = next(key for key, sample in SAMPLES.items() if sample is self)
        options, base = options or Options(), Choices(table)
        if self.sets and options.given.keys().isdisjoint(("label", "try_on")):
            base = replace(base, sets=self.sets)
        choices = options.over(base)
        given = {role: value for role, value in vars(choices.roles).items() if value}
        if "labels" in given:
            return choices
        lower = choices.lower_is_positive or self.lower_is_positive
        return replace(choices, roles=replace(self.roles, **given), lower_is_positive=lower)


SAMPLES = {
    "screening": SyntheticSample(
        N_("Disease screening"),
        N_("2,000 patients and a risk score"),
        _screening,
        Roles(labels=("diagnosis",), scores=("risk",), positives=("disease",)),
    ),
    "fraud": SyntheticSample(
        N_("Card fraud"),
        N_("1% fraud, with amounts and months"),
        _fraud,
        Roles(labels=("label",), scores=("score",), positives=("fraud",)),
    ),
    "credit": SyntheticSample(
        N_("Loan applications"),
        N_("Two scorecards, three sets"),
        _credit,
        Roles(labels=("outcome",), scores=("new_score", "old_score"), positives=("bad",)),
        lower_is_positive=True,
        sets=Sets("sample", "train"),
    ),
    "news": SyntheticSample(
        N_("Fake news"),
        N_("5,000 headlines to read"),
        _news,
        Roles(labels=("label",), scores=("score",), positives=("fake",)),
    ),
    "comments": SyntheticSample(
        N_("Toxic comments"),
        N_("Weak spots and a few wrong labels"),
        _comments,
        Roles(labels=("label",), scores=("score",), positives=("toxic",)),
    ),
    "tickets": SyntheticSample(
        N_("Support tickets"),
        N_("Six classes, one per ticket"),
        _tickets,
        Roles("multiclass", ("queue",), tuple(f"p_{name}" for name in _QUEUES)),
    ),
    "moderation": SyntheticSample(
        N_("Content moderation"),
        N_("Five labels, several per post"),
        _moderation,
        Roles("multilabel", tuple(_RULES), tuple(f"{name}_score" for name in _RULES)),
    ),
}
