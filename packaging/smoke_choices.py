"""The smoke script's checks of choices that load code of their own. Each answer is worked out again here."""

import json
import zipfile
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from installed import Installed, expect

Report = dict[str, Any]
_FILE, _THRESHOLD = "payments.csv", 0.5
_ROLES = ("--label", "label", "--score", "score")


def _payments(size: int = 1200) -> pd.DataFrame:
    """Synthetic. The score is blind to the positives that come by phone."""
    random = np.random.default_rng(0)
    label, channel = random.random(size) < 0.4, random.choice(["phone", "shop", "web"], size)
    return pd.DataFrame(
        {
            "label": label.astype(int),
            "score": random.normal(2.0 * (label & (channel != "phone"))).round(6),
            "marker": random.normal(1.0 * label).round(6),
            "amount": random.integers(1, 500, size),
            "channel": channel,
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


# Flags, and what the JSON report must then hold.
CHOICE_CHECKS: dict[str, Callable[[Report], bool]] = {
    "--combine --score marker": _is_fitted,
    f"--amount amount --threshold {_THRESHOLD}": _sums_money,
    "--bands 4": _has_quarters,
    "--threshold-by channel --require recall>=0.8": _follows_each_threshold,
    f"--reference web --by channel --threshold {_THRESHOLD}": _compares_with_web,
    f"--find-failures --threshold {_THRESHOLD}": _finds_phone,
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


def plans_a_study(program: Installed) -> None:
    plan = json.loads(program.output("plan", "--sensitivity", "0.9", "--margin", "0.05", "--format", "json"))
    expect(plan["positives"] == np.ceil(1.96**2 * 0.9 * 0.1 / 0.05**2), "plans a study")
