import numpy as np
import pytest
from scipy import stats

from evalgui.core.goals import Goal, Requirement
from evalgui.core.metrics import Parameters
from evalgui.core.ranking import Ranking
from evalgui.core.uncertainty.guarantees import best_within, certify_all


def draw(seed, size, places=9):
    random = np.random.default_rng(seed)
    actual = random.random(size) < 0.3
    return actual, (random.normal(size=size) + 2 * actual).round(places)


def guaranteed(ranking, metric, *wanted, prevalence=None, confidence=0.95):
    allowed = certify_all(ranking, wanted, prevalence, Parameters(confidence=confidence)).allowed
    return best_within(allowed, ranking, Goal(metric, True, wanted, True), Parameters())


def rank_by_the_rule(size, rate, confidence):
    return max(k for k in range(size + 1) if stats.binom.cdf(k - 1, size, 1 - rate) <= 1 - confidence)


@pytest.mark.parametrize("places", [1, 9])
@pytest.mark.parametrize(("rate", "confidence"), [(0.9, 0.95), (0.8, 0.99), (0.5, 0.8)])
def test_recall_and_specificity_follow_the_order_statistic_rule(places, rate, confidence):
    actual, scores = draw(0, 400, places)
    ranking, turned = Ranking.build(actual, scores), Ranking.build(actual, -scores, None, True)
    lowest = np.sort(scores[actual])[rank_by_the_rule(actual.sum(), rate, confidence) - 1]
    recall = Requirement("recall", True, rate)
    assert certify_all(ranking, [recall], None, Parameters(confidence=confidence)).allowed[0, 1] == lowest
    found = guaranteed(ranking, "specificity", recall, confidence=confidence)
    assert ranking.counts(found).fp == ranking.counts(lowest).fp
    assert guaranteed(turned, "specificity", recall, confidence=confidence) == -found

    highest = np.sort(scores[~actual])[-rank_by_the_rule((~actual).sum(), rate, confidence)]
    found = guaranteed(ranking, "recall", Requirement("specificity", True, rate), confidence=confidence)
    assert found > highest
    assert ranking.counts(found).tp == (scores[actual] > highest).sum()


@pytest.mark.parametrize(("positives", "is_given"), [(58, False), (59, True)])
def test_a_recall_of_95_percent_takes_59_positives(positives, is_given):
    ranking = Ranking.build(np.arange(100) < positives, -np.arange(100.0))
    wanted = Requirement("recall", True, 0.95)
    found = certify_all(ranking, [wanted], None, Parameters())
    assert (bool(len(found.allowed)), found.certificates[wanted].needed) == (is_given, 59)


def test_counts_are_certified_as_the_rows_that_they_stand_for():
    actual, scores = draw(1, 200, 1)
    counts = np.random.default_rng(1).integers(1, 5, 200)
    counted = Ranking.build(actual, scores, counts * 1.0)
    repeated = Ranking.build(actual.repeat(counts), scores.repeat(counts))
    for metric, wanted in (("specificity", "recall"), ("recall", "precision")):
        requirement = Requirement(wanted, True, 0.7)
        assert guaranteed(counted, metric, requirement) == guaranteed(repeated, metric, requirement)
        assert guaranteed(counted, metric, requirement) is not None


@pytest.mark.parametrize(
    ("wanted", "prevalence"),
    [({"precision": 0.7}, None), ({"precision": 0.2}, 0.05), ({"recall": 0.7, "specificity": 0.8}, None)],
)
def test_a_guarantee_holds_in_the_population(wanted, prevalence):
    requirements = [Requirement(key, True, value) for key, value in wanted.items()]
    rankings = (Ranking.build(*draw(seed, 500)) for seed in range(60))
    found = [guaranteed(ranking, "recall", *requirements, prevalence=prevalence) for ranking in rankings]
    given, share = np.array([one for one in found if one is not None]), prevalence or 0.3
    recall, fpr = stats.norm.sf(given - 2), stats.norm.sf(given)
    precision = recall * share / (recall * share + fpr * (1 - share))
    true = {"recall": recall, "specificity": 1 - fpr, "precision": precision}
    assert len(given) >= 50
    assert np.any([true[key] < value for key, value in wanted.items()], axis=0).sum() <= 5
