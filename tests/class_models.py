"""Synthetic files with an old and a new model of three classes or labels."""

import numpy as np
import pandas as pd

CLASSES = ("cat", "cow", "dog")
MODELS = ("old", "new")


def _shares(signal, random):
    powers = np.exp(signal + random.normal(size=signal.shape))
    return powers / powers.sum(axis=1, keepdims=True)


def _frame(truth, scores, random):
    size = len(next(iter(truth.values())))
    columns = {f"{model}_{name}": scores[model][:, at] for model in MODELS for at, name in enumerate(CLASSES)}
    further = {"site": random.choice(["a", "b"], size), "w": random.integers(1, 4, size)}
    return pd.DataFrame({"id": [f"r{row}" for row in range(size)], **truth, **columns, **further})


def multiclass(size=300, seed=0):
    random = np.random.default_rng(seed)
    actual = random.integers(0, 3, size)
    scores = {
        model: _shares(np.eye(3)[actual] * skill, random) for model, skill in zip(MODELS, (1, 2), strict=True)
    }
    return _frame({"label": np.array(CLASSES)[actual]}, scores, random)


def multilabel(size=300, seed=0):
    random = np.random.default_rng(seed)
    actual = random.random((size, 3)) < 0.3
    logits = [(actual - 0.5) * skill + random.normal(size=actual.shape) for skill in (1, 2.5)]
    scores = {model: 1 / (1 + np.exp(-own)) for model, own in zip(MODELS, logits, strict=True)}
    return _frame(dict(zip(CLASSES, actual.T.astype(int), strict=True)), scores, random)


def columns_of(*models):
    return [f"{model}_{name}" for model in models for name in CLASSES]


def answers(frame, model):
    return np.array(CLASSES)[frame[columns_of(model)].to_numpy().argmax(axis=1)]
