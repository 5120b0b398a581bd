"""What class names say by convention: which is positive, and which is no class at all."""

import re
from collections.abc import Container, Sequence
from functools import lru_cache
from itertools import compress, permutations

from evalgui.core.arrays import Booleans
from evalgui.messages import _
from evalgui.tables.class_columns import Classes
from evalgui.tables.values import class_key

# Negative, then positive. The first pair that holds a name supplies its absent partner.
_PAIRS = (
    ("0", "1"),
    ("-1", "1"),
    ("false", "true"),
    ("no", "yes"),
    ("n", "y"),
    ("f", "t"),
    ("negative", "positive"),
    ("neg", "pos"),
    ("-", "+"),
    ("absent", "present"),
    ("falsch", "wahr"),  # Excel writes FALSE and TRUE in its own language
    ("faux", "vrai"),
    ("falso", "verdadero"),
    ("否", "是"),
    ("阴性", "阳性"),
    ("陰性", "陽性"),
    ("阴", "阳"),
    ("无", "有"),
    ("负", "正"),
    ("负例", "正例"),
    ("负类", "正类"),
    ("负样本", "正样本"),
)
NEGATIVES = frozenset(negative for negative, _positive in _PAIRS)
POSITIVES = frozenset(positive for _negative, positive in _PAIRS)

# What classifiers are built to catch, and the all-clear.
_ALARM = re.compile(
    "fraud|fraudulent|chargeback|scam|spam|phishing|toxic|abusive|abuse|hate|offensive|unsafe|nsfw|violation"
    "|malicious|malware|attack|anomaly|anomalous|abnormal|malignant|cancer|tumou?r|diseased?|sick|case"
    "|欺诈|欺詐|诈骗|詐騙|垃圾|违规|違規|有害|恶意|惡意|恶性|惡性|异常|異常|患病"
)
_ALL_CLEAR = re.compile(
    "ok|okay|normal|legit|legitimate|genuine|valid|good|ham|clean|safe|sfw|benign|healthy|control"
    "|正常|合规|合規|合法|安全|无害|無害|良性|健康|对照|對照"
)
# Likely enough to start the dialog from, not to go on without asking.
_LIKELY_POSITIVE = re.compile(f"{_ALARM.pattern}|fake|dead|bad|poor|死亡")
_STRAY_WORD = re.compile(
    r"unknown|unk|unsure|uncertain|unclear|undetermined|indeterminate|inconclusive|equivocal|pending"
    r"|unlabell?ed|unreviewed|missing|tbd|abstain|skip|skipped|--?|—|\?+"
    r"|未知|不详|不明|不确定|待定|待审核?|未标注|缺失"
)
_STRAY_CODES = frozenset({"none", "-1", "-2", "-9", "-99", "-100", "-999", "9", "99", "999"})
RARE_SHARE = 0.05

_WEKA = re.compile(r"(\d+):(\D.*|\d+)")
_DECORATED = re.compile(
    r"label_(\d+)|__label__(.+)"  # Hugging Face, fastText
    r"|(?:tensor|np\.\w+)\((-?\d+|true|false)(?:\.0?)?(?:, [^()]*)?\)|\[([01])(?:\.0?)?\]|b'(.+)'"  # Python
    r"|=\"(.+)\"|'(\d+)"  # Excel's marks for text
    r"|([阴阳陰陽]性) ?\([-+]\)"
)


@lru_cache(maxsize=1 << 14)
def plain_key(name: str) -> str:
    """A class's key without a tool's decoration: Weka's `2:yes` is `yes`, and `LABEL_1` is `1`."""
    key = class_key(name)
    if found := _WEKA.fullmatch(key) or _DECORATED.fullmatch(key):
        return found[found.lastindex or 0]
    return key


def weka_position(name: str) -> int | None:
    found = _WEKA.fullmatch(class_key(name))
    return int(found[1]) - 1 if found else None


def polarity(name: str) -> bool | None:
    key = plain_key(name)
    return True if key in POSITIVES else False if key in NEGATIVES else None


def are_conventional(names: Sequence[str]) -> bool:
    """Whether these are a positive and a negative class, or one of the two."""
    if not 1 <= len(names) <= 2:
        return False
    sides = [polarity(name) for name in names]
    return None not in sides and len(set(sides)) == len(sides)


def opposite(name: str) -> str:
    """The name of the other class, where the file has no row of it."""
    key = plain_key(name)
    for pair in _PAIRS:
        if key in pair:
            other = pair[1 - pair.index(key)]
            return other.upper() if name.isupper() else other.title() if name.istitle() else other
    return all_but(name)


def all_but(name: str) -> str:
    return _("not {name}").format(name=name)


def is_all_but(name: str, other: str) -> bool:
    """Whether `name` says "not `other`", in either language."""
    return plain_key(name) in _negations(plain_key(other))


def _negations(key: str) -> set[str]:
    words = ("not", "non", "no", "非", "未", "不")
    return {f"{word}{gap}{key}" for word in words for gap in ("", " ", "_", "-")}


def alarm_among(names: Sequence[str]) -> str | None:
    """Pick the class that is looked for, of two such as fraud and ok."""
    for name, other in permutations(names) if len(names) == 2 else ():
        key, other_key = plain_key(name), plain_key(other)
        if _ALARM.fullmatch(key) and (_ALL_CLEAR.fullmatch(other_key) or other_key in _negations(key)):
            return name
    return None


def likely_positive(names: Sequence[str]) -> str | None:
    keys = {plain_key(name): name for name in names}
    for key, name in keys.items():
        if _LIKELY_POSITIVE.fullmatch(key) or _negations(key) & keys.keys():
            return name
    return None


def counterparts(names: Sequence[str], known: Sequence[str]) -> list[int | None]:
    """Find each name's class in `known`. Conventional classes match across spellings, as 1 and yes do."""
    exact = {class_key(name): index for index, name in enumerate(known)}
    plain = {plain_key(name): index for index, name in enumerate(known)}
    found = [exact.get(class_key(name), plain.get(plain_key(name))) for name in names]
    if all(index is None for index in found) and are_conventional(names):
        usual = [name for name in known if not is_stray_name(name) or len(known) <= 2]
        if are_conventional(usual):
            sides = {polarity(name): known.index(name) for name in usual}
            return [sides.get(polarity(name)) for name in names]
    return found


def respelt(names: Sequence[str], known: Sequence[str]) -> list[str]:
    """Spell each name as `known` does. One that is not among them stays as it is."""
    matches = counterparts(names, known)
    return [name if index is None else known[index] for name, index in zip(names, matches, strict=True)]


def unmatched(names: Sequence[str], known: Sequence[str]) -> list[str]:
    """Return the names that mean none of the `known` classes."""
    return [name for name, index in zip(names, counterparts(names, known), strict=True) if index is None]


def rows_meaning(column: Classes, known: Sequence[str], indexes: Container[int | None]) -> Booleans:
    """Mark the rows whose class is at one of these `indexes` of `known`, however the column spells it."""
    matches = counterparts(column.names, known)
    return column.rows_of(compress(column.names, (index in indexes for index in matches)))


def is_stray_word(name: str) -> bool:
    """Whether a name says that the class is not known. Among many classes, `none` is one like any other."""
    return _STRAY_WORD.fullmatch(plain_key(name)) is not None


def is_stray_name(name: str) -> bool:
    return is_stray_word(name) or plain_key(name) in _STRAY_CODES


def strays(label: Classes, *, or_rare: bool) -> list[str]:
    """The classes that keep a label from having two: those like `unknown`, and perhaps rare ones."""
    if len(label.names) <= 2:
        return []
    counts = dict(zip(label.names, label.counts, strict=True))
    rare = RARE_SHARE * sum(label.counts)
    rarest = min(counts, key=counts.__getitem__)
    if set(label.keys) == {"-1", "0", "1"} and class_key(rarest) == "0" and counts[rarest] <= rare:
        return [rarest]
    usual = [name for name in label.names if not is_stray_name(name)]
    if len(usual) < 2 or not are_conventional(usual):
        # Beside `mild` and `severe`, `none` is a class.
        usual = [name for name in label.names if not is_stray_name(name) or plain_key(name) == "none"]
    if len(usual) < 2:
        usual = [name for name in label.names if not is_stray_word(name)]
    if len(usual) > 2 and or_rare:
        pair = [name for name in usual if polarity(name) is not None]
        others = sum(counts[name] for name in usual if name not in pair)
        if len(pair) == 2 and are_conventional(pair) and others <= rare:
            usual = pair
    return [name for name in label.names if name not in usual] if len(usual) == 2 else []


def without_strays(label: Classes, *, or_rare: bool) -> list[str]:
    odd = set(strays(label, or_rare=or_rare))
    return [name for name in label.names if name not in odd]
