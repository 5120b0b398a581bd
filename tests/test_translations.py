import ast
import re
from string import Formatter

import pytest

from evalgui import messages
from evalgui.core.metrics import METRICS
from scripts.translations import CATALOGUES, MARKERS, compiled, marked, read, source_nodes, source_texts

each_catalogue = pytest.mark.parametrize("path", CATALOGUES, ids=lambda path: path.stem)


def placeholders(text):
    braces = {(name, style) for _text, name, style, _kind in Formatter().parse(text) if name is not None}
    return braces, set(re.findall(r"%(?:\(\w+\))?[sr]\b", text))


def forms(value):
    return [value] if isinstance(value, str) else list(value)


def test_every_language_offered_has_a_catalogue():
    assert {path.stem for path in CATALOGUES} == set(messages.LANGUAGES) - {"en"}


@each_catalogue
def test_every_text_is_translated(path):
    translated = {m.id for m in read(path) if m.id and all(forms(m.string)) and not m.fuzzy}
    assert translated == {m.id for m in source_texts() if m.id}, "run python scripts/translations.py"


@each_catalogue
def test_translations_keep_their_placeholders(path):
    pairs = [(forms(m.id)[-1], text) for m in read(path) if m.id for text in forms(m.string) if text]
    assert [pair for pair in pairs if placeholders(pair[0]) != placeholders(pair[1])] == []


@each_catalogue
def test_the_compiled_catalogue_is_current(path):
    assert path.with_suffix(".mo").read_bytes() == compiled(read(path)), "run python scripts/translations.py"


def test_no_text_escapes_the_catalogue():
    """A subclass that the extraction does not know, or an f-string, would stay English unnoticed."""
    nodes = [node for _name, node in source_nodes()]
    classes = [node for node in nodes if isinstance(node, ast.ClassDef)]
    assert {c.name for c in classes if any(ast.unparse(base) in MARKERS for base in c.bases)} <= set(MARKERS)
    forms = [form for node in nodes for form in marked(node)]
    branches = [part for form in forms if isinstance(form, ast.IfExp) for part in (form.body, form.orelse)]
    assert [ast.unparse(form) for form in forms if isinstance(form, ast.JoinedStr | ast.BinOp)] == []
    assert [ast.unparse(part) for part in branches if isinstance(part, ast.Constant)] == []


@pytest.mark.parametrize(
    ("metric", "names"),
    [
        ("precision", "精确率 查准率 阳性预测值"),
        ("recall", "召回率 查全率 灵敏度 真阳性率"),
        ("fpr", "假阳性率 误诊率"),
        ("fnr", "假阴性率 漏诊率"),
    ],
)
def test_a_metric_gives_its_other_chinese_names(metric, names):
    messages.set_language("zh_CN")
    shown = messages._(METRICS[metric].name) + messages._(METRICS[metric].meaning)
    assert all(name in shown for name in names.split())
