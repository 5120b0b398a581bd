"""The synthetic populations that `coverage.py` draws its files from."""

from dataclasses import dataclass, replace

import numpy as np

from evalgui.analysis.analysing import analyse
from evalgui.analysis.analysis import Analysis
from evalgui.analysis.options import Options
from evalgui.analysis.subject import Subject
from evalgui.analysis.target import Target
from evalgui.predictions.column_roles import Roles
from evalgui.predictions.predictions import Predictions
from evalgui.tables.arrays_table import table_of_arrays

SHARE = 0.2  # of positives in a file; the smallest of three classes has the same
COSTS = {"fp": 1.0, "fn": 5.0}
_CLASS_SHARES = (0.5, 0.3, SHARE)
_TABLE = table_of_arrays({"unused": [0]})[0]


def subject_of(
    actual: np.ndarray,
    scores: np.ndarray,
    weights: np.ndarray | None = None,
    clusters: np.ndarray | None = None,
) -> Subject:
    roles = Roles(weight=None if weights is None else "weight", cluster=None if clusters is None else "id")
    read = _TABLE, roles, "binary", ("0", "1"), actual, {"score": scores}, np.empty(0, int)
    return Subject(Predictions(*read, weights=weights, clusters=clusters), 0, "score", False)


@dataclass(frozen=True)
class World:
    """Scores are unit normals, shifted by `separation` for positives."""

    separation: float = 1.8  # an AUC of 0.90
    threshold: float = 1.0
    has_ties: bool = False  # scores are rounded to whole numbers
    has_weights: bool = False  # log-normal, tied to the score, and five times as large for negatives
    has_clusters: bool = False  # of three rows on average, which share half of the score's variance
    prevalence: float | None = None

    def _rows(
        self, random: np.random.Generator, positives: int, columns: int
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray | None]:
        """Uniform numbers that settle the classes, (columns, rows) noise, and the clusters."""
        size = round(positives / SHARE)
        if not self.has_clusters:
            return random.random(size), random.standard_normal((columns, size)), None
        clusters = np.repeat(np.arange(size // 3), 1 + random.poisson(2, size // 3))
        shared, own = random.random(size // 3)[clusters], random.random(len(clusters))
        noise = random.standard_normal((columns, size // 3))[:, clusters]
        noise = (noise + random.standard_normal(noise.shape)) / np.sqrt(2)
        return np.where(random.random(len(own)) < 0.7, shared, own), noise, clusters

    def _weights(self, random: np.random.Generator, noise: np.ndarray, rare: np.ndarray) -> np.ndarray | None:
        if not self.has_weights:
            return None
        return np.exp(0.2 * noise + random.normal(0, 0.6, len(rare))) * np.where(rare, 1, 5)

    def target(self, random: np.random.Generator, positives: int) -> Target:
        """A file with about that many positives. It skips the reading, which would take most of the time."""
        lots, (noise,), clusters = self._rows(random, positives, 1)
        actual = lots < SHARE
        scores = noise + self.separation * actual
        weights = self._weights(random, noise, actual)
        subject = subject_of(actual, scores.round() if self.has_ties else scores, weights, clusters)
        return Target(subject, COSTS, self.prevalence)

    def classes(self, random: np.random.Generator, positives: int, **options: object) -> Analysis:
        """A file of three classes."""
        lots, scores, clusters = self._rows(random, positives, 3)
        actual = np.cumsum(_CLASS_SHARES)[:-1].searchsorted(lots)
        weights = self._weights(random, scores[2], actual == 2)
        scores[actual, np.arange(len(actual))] += self.separation
        named = {f"p_{k}": row.round() if self.has_ties else row for k, row in enumerate(scores)}
        table, names = table_of_arrays(
            {"label": actual, "score": named, "weight": weights, "cluster": clusters}
        )
        roles = {role: names[role][0] for role in ("weight", "cluster") if role in names}
        return analyse(Options(label=names["label"], score=names["score"], **roles, **options).choices(table))


PLAIN = World()
WORLDS = {
    "plain": PLAIN,
    "ties": replace(PLAIN, has_ties=True),
    "weights": replace(PLAIN, has_weights=True),
    "prevalence": replace(PLAIN, prevalence=0.02),
    "clusters": replace(PLAIN, has_clusters=True),
    "strong": World(separation=3.3, threshold=1.7),  # an AUC of 0.99
}
