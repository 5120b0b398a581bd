"""Synthetic files of a lender and of a card issuer, and what is right for them, by brute force."""

import numpy as np
import pandas as pd

RARE = 0.001  # the false positive rate of the fraud jobs


def applications(seed, size=6000):
    """Low scores are the bads. Recent applicants score lower, and have no outcome yet."""
    random = np.random.default_rng(seed)
    sample = random.choice(["train", "test", "recent"], size, p=[0.4, 0.35, 0.25])
    quality = random.normal(size=size) - 0.25 * (sample == "recent")
    is_bad = random.random(size) < 1 / (1 + np.exp(2.9 + 1.2 * quality))
    columns = {
        "application_id": [f"A{number:05}" for number in range(size)],
        "sample": sample,
        "product": random.choice(["card", "auto", "personal"], size),
        "loan_amount": random.integers(10, 300, size) * 100,
        "credit_score": (650 + 55 * quality).round().astype(int),
        "bad": pd.Series(is_bad, dtype="Int64").mask(sample == "recent"),
    }
    return pd.DataFrame(columns)


def cut_off(rows):
    """The lowest score to decline at, so that at most 5% of the approved are bad."""
    scores = rows.credit_score
    return next(score for score in sorted(set(scores)) if rows.bad[scores > score].mean() <= 0.05)


def payments(seed, size=24_000):
    """The model misses fraud by phone, and test accounts score high."""
    random = np.random.default_rng(seed)
    channel = random.choice(["app", "phone", "web"], size, p=[0.4, 0.2, 0.4])
    is_test, is_fraud = random.random(size) < 0.02, random.random(size) < 0.02
    signal = random.normal(size=size) + is_fraud * np.where(channel == "phone", 1.8, 3.6)
    signal += 0.4 * (channel == "web") + 3 * is_test
    columns = {
        "payment_id": np.arange(size),
        "is_test_account": is_test,
        "channel": channel,
        "amount": random.lognormal(4 + 0.8 * is_fraud, 1).round(2),
        "fraud_score": (1 / (1 + np.exp(4 - 1.3 * signal))).round(7),
        "is_fraud": is_fraud.astype(int),
    }
    return pd.DataFrame(columns)


def rare_threshold(rows):
    """The strictest threshold that catches all the fraud that can be caught at that rate."""
    rows = rows.sort_values("fraud_score", ascending=False)
    is_within = (1 - rows.is_fraud).cumsum() <= RARE * (rows.is_fraud == 0).sum()
    return rows.fraud_score[is_within & (rows.is_fraud == 1)].min()


def channel_thresholds(rows):
    return {name: rare_threshold(own) for name, own in rows.groupby("channel")}


def flags_at(rows, thresholds):
    return rows.fraud_score >= rows.channel.map(thresholds)


def cells_of(rows, flags):
    """TP, FP, FN and TN."""
    is_fraud = rows.is_fraud == 1
    return tuple((flagged & own).sum() for flagged in (flags, ~flags) for own in (is_fraud, ~is_fraud))


def money_caught(rows, flags):
    stolen = rows.amount * rows.is_fraud
    return stolen[flags].sum() / stolen.sum()
