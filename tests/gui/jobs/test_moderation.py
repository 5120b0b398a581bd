"""Moderation: read the worst errors, correct labels, compare old with new, and hand over the thresholds."""

import re

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QPlainTextEdit
from sklearn.metrics import f1_score, roc_auc_score

from evalgui.messages import _
from tests.gui.user import Keyboard

LABELS = {"toxic": 0.2, "spam": 0.1, "threat": 0.06}
Key = Qt.Key


@pytest.fixture
def posts():
    """Synthetic comments, some long and some Chinese, scored for each label by two models."""
    random, size = np.random.default_rng(1), 900
    sayings = random.choice(
        ["I see the point of that, but\n" * 20, "我不太同意楼主的看法，不过值得讨论。"], size
    )
    frame = pd.DataFrame({"id": [f"c{row}" for row in range(size)], "text": sayings})
    for name, share in LABELS.items():
        frame[name] = (random.random(size) < share).astype(int)
    for model, skill in (("old", 2.4), ("new", 3.4)):
        for name in LABELS:
            log_odds = skill * frame[name] - 2 + random.normal(size=size)
            frame[f"{model}_{name}"] = (1 / (1 + np.exp(-log_odds))).round(6)
    return frame


def best_threshold(truth, scores):
    """Of the thresholds with 90% precision, the highest that catches the most."""
    allowed = [cut for cut in scores.unique() if truth[scores >= cut].mean() >= 0.9 - 1e-12]
    return max(allowed, key=lambda cut: (truth[scores >= cut].sum(), cut))


def thresholds(posts, model):
    return [best_threshold(posts[name], posts[f"{model}_{name}"]) for name in LABELS]


def flags(posts, model):
    return posts[[f"{model}_{name}" for name in LABELS]].to_numpy() >= thresholds(posts, model)


def being_read(worker):
    return int(re.search(r"^id: c(\d+)", worker["reading_text"].toPlainText(), re.MULTILINE)[1])


def test_with_several_labels(worker, posts):
    posts.to_csv(worker.folder / "posts.csv", index=False)
    worker.open(worker.folder / "posts.csv")
    worker.click("Compare them")
    assert worker.page == "Models"
    worker.choose("models_in_view", "new")
    worker.goal("High precision", name="goal_for_all")
    assert worker.text("models_verdict").startswith("This is not an equal comparison")
    worker.click("Give all models this goal")
    assert worker.text("models_verdict").startswith("“new” is better")
    assert not worker.shown(name="models_same_goal")

    worker.tab("Worst errors")
    scores = posts[[f"new_{name}" for name in LABELS]].set_axis(list(LABELS), axis=1)
    alarms = scores.where(flags(posts, "new") & (posts[list(LABELS)] == 0)).dropna(how="all")
    worst = alarms.max(axis=1).sort_values(ascending=False).index
    worker.read_row("worst_fp_table", 0)
    for row in worst[:3]:
        name = alarms.loc[row].idxmax()
        assert being_read(worker) == row
        assert f"{name} ({scores[name][row]})" in worker.text("reading_facts").partition("Wrongly flagged")[2]
        worker.press(Key(Key.Key_1 + list(LABELS).index(name)))
        posts.loc[row, name] = 1
    worker.press(Key.Key_R)
    worker.press(Key.Key_Escape)

    worker.tab("Models")
    old, new = (f1_score(posts[list(LABELS)], flags(posts, one), average="macro") for one in ("old", "new"))
    assert f"“new” is better than “old”. Macro F1: {new:.4f} against {old:.4f}" in worker.text(
        "models_verdict"
    )
    path = worker.save_as("thresholds.csv")
    worker.click("Export “new”…")
    worker.finish()
    saved = pd.read_csv(path, encoding="utf-8-sig")
    assert list(saved.Label) == list(LABELS) and set(saved.Model) == {"new"}
    assert list(saved.Threshold) == thresholds(posts, "new")
    assert list(saved.Support) == list(posts[list(LABELS)].sum())
    assert list(saved.F1) == pytest.approx(f1_score(posts[list(LABELS)], flags(posts, "new"), average=None))


def test_with_two_classes(worker, posts):
    truth, old, new = posts.toxic.copy(), posts.old_toxic, posts.new_toxic
    frame = posts[["id", "text"]].assign(label=np.where(truth, "toxic", "ok"), old_score=old, new_score=new)
    frame.to_csv(worker.folder / "comments.csv", index=False)
    worker.open(worker.folder / "comments.csv")
    worker.click("Tick all numeric")
    worker.click("Show the result")
    assert not worker.window.session.analysis.predictions.findings  # the positive class was on show
    worker.choose("target_choice", "new_score")
    worker.goal("High precision")

    worker.tab("Worst errors")
    worst = new[(truth == 0) & (new >= best_threshold(truth, new))].sort_values(ascending=False).index
    worker.read_row("worst_fp_table", 0)
    for row, key in zip(worst, (Key.Key_W, Key.Key_R, Key.Key_W), strict=False):
        assert being_read(worker) == row
        worker.press(key)
        truth[row] = int(key == Key.Key_W)
    worker.press(Key.Key_Escape)

    worker.tab("Models")
    areas = f"AUC {roc_auc_score(truth, new):.4f} against {roc_auc_score(truth, old):.4f}"
    assert f"“new_score” ranks better than “old_score”: {areas}" in worker.text("models_verdict")
    worker.pick(worker.window.menuBar().actions()[0].menu(), "The r&ule as code")
    code = " ".join(box.toPlainText() for box in worker.shown(QPlainTextEdit))
    worker.click("Copy")
    worker.finish()
    handed = float(re.search(r'"new_score" AS DOUBLE PRECISION\) >= ([\d.]+)', code)[1])
    assert ((new >= handed) == (new >= best_threshold(truth, new))).all()
    assert f">= {handed}" in QApplication.clipboard().text()
    assert "old_score" not in QApplication.clipboard().text()


def test_confirming_the_columns_ends_the_notice_about_the_positive_class(worker, posts):
    frame = pd.DataFrame({"label": np.where(posts.toxic, "toxic", "ok"), "score": posts.new_toxic})
    frame.to_csv(worker.folder / "comments.csv", index=False)
    worker.open(worker.folder / "comments.csv")
    offer = worker.button("Make “ok” the positive class").text()
    worker.click("Columns…")
    worker.click("Show the result")
    assert offer not in [one.text() for one in worker.shown(QAbstractButton)]


def test_a_label_out_of_reach_is_named_and_the_areas_decide(worker, posts):
    posts.loc[posts.old_threat.nlargest(15).index, "threat"] = 0
    posts.to_csv(worker.folder / "posts.csv", index=False)
    worker.open(worker.folder / "posts.csv")
    worker.click("Compare them")
    worker.goal("High precision", name="goal_for_all")
    worker.click("Give all models this goal")
    scores = (posts[[f"{model}_{name}" for name in LABELS]] for model in ("old", "new"))
    old, new = (roc_auc_score(posts[list(LABELS)], one) for one in scores)
    verdict = worker.text("models_verdict")
    assert verdict.startswith("No threshold of “old” meets the goal for “threat”. To compare")
    assert f"better than “old”. Macro AUC, which needs no threshold: {new:.4f} against {old:.4f}" in verdict


@pytest.mark.parametrize("model", ["old", "new"])
def test_next_weeks_posts_with_no_labels_take_the_approved_thresholds(worker, posts, model):
    posts.to_csv(worker.folder / "posts.csv", index=False)
    later = posts[:300].drop(columns=list(LABELS))
    later = later.assign(**dict.fromkeys(LABELS)) if model == "old" else later
    later.loc[0, f"{model}_spam"] = np.nan
    later.to_csv(worker.folder / "later.csv", index=False)
    worker.open(worker.folder / "posts.csv")
    worker.click("Compare them")
    worker.choose("models_in_view", model)
    worker.goal("High precision", name="goal_for_all")
    worker.save_as("posts.evalgui")
    worker.command("File", "Save the project")
    worker.browse_to(worker.folder / "later.csv")
    worker.command("File", "Use a new data file")
    path = worker.save_as("decided.csv")
    worker.command("File", "Save the data with decisions")
    worker.finish()
    decided = pd.read_csv(path).filter(like="decision")
    assert list(decided) == [f"decision_{model}_{name}" for name in LABELS]
    wanted = later[[f"{model}_{name}" for name in LABELS]].to_numpy() >= thresholds(posts, model)
    assert ((decided == "flag").to_numpy() == wanted).all()
    assert decided.isna().sum().tolist() == [0, 1, 0]


def test_in_chinese_by_keyboard(user, posts):
    """The file is as a Chinese Excel saves it."""
    names = dict(zip(LABELS, ("辱骂", "广告", "威胁"), strict=True))
    frame = pd.DataFrame({"内容": [f"第{row}条帖子" for row in posts.index]})
    for label, name in names.items():
        frame[name], frame[f"{name}_概率"] = np.where(posts[label], "是", "否"), posts[f"new_{label}"]
    frame.to_csv(user.folder / "审核.csv", index=False, encoding="gb18030")
    user.window.set_preference("language", "zh_CN")
    user.wait()
    user.browse_to(user.folder / "审核.csv")
    user.press(Key.Key_O, Qt.KeyboardModifier.ControlModifier)
    user.choose("encoding_choice", "GB18030")
    user.click("显示结果")
    keys = Keyboard(user)
    menu = keys.tab_to(_("Choose a goal for each")).menu()
    menu.popup(user.window.pos())  # the button's own pop-up would run an event loop inside the test
    place = [one.text().startswith("高精确率") for one in menu.actions()].index(True)
    for key in (*[Key.Key_Down] * (place + 1), Key.Key_Return):
        QTest.keyClick(menu, key)
    user.wait()
    keys.tab_to("class_table")
    user.press(Key.Key_Return)
    assert QApplication.focusWidget() is user["threshold_slider"]
    keys.tab_to("cell_fp")
    user.press(Key.Key_Space)
    assert user.text("rows_title").startswith("假阳性（误报）")
    assert set(user.column(0)) == set(frame["内容"][flags(posts, "new")[:, 0] & (posts.toxic == 0)])
    user.press(Key.Key_Left, Qt.KeyboardModifier.AltModifier)
    assert QApplication.focusWidget() is user["class_table"]
    path = user.save_as("阈值.csv")
    keys.tab_to("class_export")
    user.press(Key.Key_Space)
    saved = pd.read_csv(path, encoding="utf-8-sig").set_index("标签")["阈值"]
    assert list(saved[list(names.values())]) == thresholds(posts, "new")
    user.click_row("class_table", 1)
    user.tab(_("Pins"))
    assert {"精确率", "召回率"} <= set(user["pin_table"].headers)
