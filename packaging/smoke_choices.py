"""The smoke script's checks of choices that load code of their own. Each answer is worked out again here."""

import json
import zipfile
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from installed import Installed, expect
from tools import run

Report = dict[str, Any]
_FILE, _THRESHOLD = "payments.csv", 0.5
_ROLES = ("--label", "label", "--score", "score")


def _payments(size: int = 1200) -> pd.DataFrame:
    """Synthetic. The score is blind to the positives that come by phone."""
    random = np.random.default_rng(0)
    label, channel = random.random(size) < 0.4, random.choice(["phone", "shop", "web"], size)
    return pd.DataFrame(
        {
            "id": [f"P{number}" for number in range(size)],
            "label": label.astype(int),
            "score": random.normal(2.0 * (label & (channel != "phone"))).round(6),
            "marker": random.normal(1.0 * label).round(6),
            "amount": random.integers(1, 500, size),
            "channel": channel,
            "part": random.choice(["train", "test"], size),
        }
    )


_ROWS = _payments()
_POSITIVES = _ROWS[_ROWS["label"] == 1]


def _is_fitted(report: Report) -> bool:
    """At the best fit, the residuals sum to zero and are unrelated to each marker."""
    fit, markers = report["combination"], _ROWS[["score", "marker"]]
    log_odds = fit["intercept"] + markers @ pd.Series(fit["coefficients"])
    residuals = _ROWS["label"] - 1 / (1 + np.exp(-log_odds))
    return np.allclose(residuals @ markers.assign(one=1), 0, atol=1e-3)


def _sums_money(report: Report) -> bool:
    caught = _POSITIVES[_POSITIVES["score"] >= _THRESHOLD]
    return report["models"]["score"]["amounts"]["tp"] == caught["amount"].sum()


def _has_quarters(report: Report) -> bool:
    quarters = _ROWS.sort_values("score", ascending=False)["label"].to_numpy().reshape(4, -1)
    return [band["positives"] for band in report["models"]["score"]["score_bands"]] == [*quarters.sum(axis=1)]


def _follows_each_threshold(report: Report) -> bool:
    model = report["models"]["score"]
    thresholds = _POSITIVES["channel"].map(model["segment_thresholds"])
    return thresholds.nunique() == 3 and model["counts"]["tp"] == (_POSITIVES["score"] >= thresholds).sum()


def _compares_with_web(report: Report) -> bool:
    passed = (_ROWS["score"] < _THRESHOLD).groupby(_ROWS["channel"]).mean()
    ratios = report["segments"]["phone"]["models"]["score"]["ratios"]
    return np.isclose(ratios["passed_share"], passed["phone"] / passed["web"])


def _finds_phone(report: Report) -> bool:
    worst = report["models"]["score"]["failures"][0]
    return worst["error"] == "fn" and worst["rows"] == (_POSITIVES["channel"] == "phone").sum()


def _caught(rows: pd.DataFrame, threshold: float = _THRESHOLD) -> int:
    return ((rows["label"] == 1) & (rows["score"] >= threshold)).sum()


def _filters(report: Report) -> bool:
    return report["models"]["score"]["counts"]["tp"] == _caught(
        _ROWS.query("amount >= 100 and channel != 'web'")
    )


def _keeps_threshold_for_test(report: Report) -> bool:
    """The highest threshold that catches every positive of the training rows is their lowest score."""
    model, lowest = report["models"]["score"], _POSITIVES.query("part == 'train'")["score"].min()
    return model["threshold"] == lowest and model["counts"]["tp"] == _caught(
        _ROWS.query("part == 'test'"), lowest
    )


def _crosses_bins(report: Report) -> bool:
    return report["segments"]["<100 × web"]["rows"] == len(_ROWS.query("amount < 100 and channel == 'web'"))


def _averages_folds(report: Report) -> bool:
    def area(rows: pd.DataFrame) -> float:
        positives, negatives = (rows["score"][rows["label"] == side].to_numpy() for side in (1, 0))
        return np.mean(positives[:, None] > negatives)

    mean = np.mean([area(rows) for _fold, rows in _ROWS.groupby("channel")])
    return np.isclose(report["models"]["score"]["folds"]["mean_roc_auc"], mean)


def _counts_swaps(report: Report) -> bool:
    only_score = _POSITIVES.query(f"score < {_THRESHOLD} <= marker")
    return report["swap_sets"][0]["only_a"]["positives"] == len(only_score)


# Flags, and what the JSON report must then hold.
CHOICE_CHECKS: dict[str, Callable[[Report], bool]] = {
    "--combine --score marker": _is_fitted,
    f"--amount amount --threshold {_THRESHOLD}": _sums_money,
    "--bands 4": _has_quarters,
    "--threshold-by channel --require recall>=0.8": _follows_each_threshold,
    f"--reference web --by channel --threshold {_THRESHOLD}": _compares_with_web,
    f"--find-failures --threshold {_THRESHOLD}": _finds_phone,
    f"--where amount>=100 --where channel!=web --threshold {_THRESHOLD}": _filters,
    "--sets part --choose-on train --show-set test --maximize specificity --require recall>=1": (
        _keeps_threshold_for_test
    ),
    "--by amount --edges 100 --cross channel": _crosses_bins,
    "--folds channel": _averages_folds,
    f"--score marker --threshold {_THRESHOLD}": _counts_swaps,
}


def answers_every_choice(program: Installed) -> None:
    _ROWS.to_csv(program.folder / _FILE, index=False)
    commands = (["report", _FILE, *_ROLES, *flags.split(), "--format", "json"] for flags in CHOICE_CHECKS)
    for (flags, is_right), report in zip(CHOICE_CHECKS.items(), program.outputs(commands), strict=True):
        expect(is_right(json.loads(report)), f"answers {flags}")


def writes_choices_to_word(program: Installed) -> None:
    _ROWS.to_csv(program.folder / _FILE, index=False)
    flags = "--score marker --combine --amount amount --bands 4 --threshold-by channel --find-failures"
    program.output("report", _FILE, *_ROLES, *flags.split(), "--language", "zh_CN", "-o", "全部.docx")
    with zipfile.ZipFile(program.folder / "全部.docx") as parts:
        text = parts.read("word/document.xml").decode()
    expect(all(word in text for word in ("marker", "phone", "阈值")), "writes them all to Word, in Chinese")


def writes_for_a_committee_and_a_paper(program: Installed) -> None:
    _ROWS.to_csv(program.folder / _FILE, index=False)
    command = ("report", _FILE, *_ROLES, "--sets", "part", "--choose-on", "train")
    program.output(*command, "--field", "credit", "--sections", "committee", "-o", "page.pdf")
    text = run("pdftotext", program.folder / "page.pdf", "-")
    expect(text.count("\f") == 1 and "Gini" in text, "writes one page for a credit committee")
    paper = program.output(*command, "--field", "medicine", "--sections", "paper")
    expect("Sensitivity" in paper and "DeLong" in paper, "writes for a paper, in the words of medicine")


def corrects_labels(program: Installed) -> None:
    _ROWS.to_csv(program.folder / _FILE, index=False)
    _POSITIVES[["id"]][:5].assign(label=0).to_csv(program.folder / "typed.csv", index=False)
    command = ("report", _FILE, *_ROLES, "--corrections")
    program.output(*command, "typed.csv", "--export-corrections", "-o", "corrections.csv")
    report = json.loads(program.output(*command, "corrections.csv", "--format", "json"))
    expect(report["positives"] == len(_POSITIVES) - 5, "applies, exports and reads corrected labels")


def takes_a_project_to_new_data(program: Installed) -> None:
    later = _ROWS[600:]
    for name, rows in {"first": _ROWS[:600], "later": later, "blank": later.drop(columns="label")}.items():
        rows.to_csv(program.folder / f"{name}.csv", index=False)
    program.output("report", "first.csv", *_ROLES, "--maximize", "f1", "--lock", "-o", "locked.evalgui")
    first, new = (
        json.loads(program.output("report", "locked.evalgui", "--data", data, "--format", "json"))
        for data in ("first.csv", "later.csv")
    )
    threshold = first["models"]["score"]["threshold"]
    is_kept = new["models"]["score"]["counts"]["tp"] == _caught(later, threshold)
    expect(is_kept and "then_and_now" in new, "keeps a locked threshold on new data")
    program.output("report", "locked.evalgui", "--data", "blank.csv", "-o", "decided.csv")
    flags = pd.read_csv(program.folder / "decided.csv")["decision"] == "flag"
    expect(list(flags) == list(later["score"] >= threshold), "decides rows that have no label")


def compares_models_of_many_classes(program: Installed) -> None:
    old = _ROWS["channel"].where(_ROWS["amount"] > 100, "web")
    _ROWS.assign(old=old, new=_ROWS["channel"]).to_csv(program.folder / "answers.csv", index=False)
    flags = "--label channel --predicted old --also-predicted new --format json"
    (pair,) = json.loads(program.output("report", "answers.csv", *flags.split()))["comparisons"]
    expect(pair["changed"]["mended"] == (old != _ROWS["channel"]).sum(), "compares models of many classes")


def plans_a_study(program: Installed) -> None:
    plan = json.loads(program.output("plan", "--sensitivity", "0.9", "--margin", "0.05", "--format", "json"))
    expect(plan["positives"] == np.ceil(1.96**2 * 0.9 * 0.1 / 0.05**2), "plans a study")
