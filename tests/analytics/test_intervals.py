import itertools
import math

import numpy as np
import pytest
from hypothesis import given, settings
from scipy import stats
from sklearn.metrics import roc_auc_score

from analytics import metrics
from analytics.metrics import resampling
from tests.analytics.test_metrics import BOTH_CLASSES, ENDS, close, turned

TRUE_AUC = stats.norm.cdf(1 / math.sqrt(2))


def binormal(random, rows, shift=1):
    labels = random.random(rows) < 0.3
    return labels, random.normal(shift * labels)


def options(random):
    # One seed for all the trials would repeat its own error in each of them.
    return {"resamples": 400, "level": 0.9, "seed": random.integers(2**32)}


def paired(random):
    labels, scores = binormal(random, 300)
    # The added noise makes the difference of two rows' scores vary by 2, not by the root of 2.
    return metrics.bootstrap_auc_difference(labels, scores, random.normal(scores), **options(random))


def rates(random):
    matrix = metrics.confusion(*binormal(random, 600), 0.5)
    return metrics.bootstrap_metrics(matrix, fn=5, **options(random))


COVERED = {
    "mean": (lambda random: metrics.bootstrap_mean(random.gamma(4, size=200), **options(random)), 4),
    "auc": (lambda random: metrics.bootstrap_auc(*binormal(random, 300), **options(random)), TRUE_AUC),
    "recall": (lambda random: rates(random)["recall"], stats.norm.cdf(0.5)),
    "cost": (lambda random: rates(random)["cost"], 600 * stats.norm.cdf(-0.5) * (0.7 + 5 * 0.3)),
    "difference": (
        lambda random: metrics.bootstrap_difference((u := random.random(400)) < 0.8, u < 0.7, **options(random)),
        0.1,
    ),
    "auc difference": (paired, TRUE_AUC - stats.norm.cdf(0.5)),
}


@pytest.mark.parametrize("name", COVERED)
def test_intervals_cover_the_truth_at_their_stated_rate(name):
    (interval, truth), random = COVERED[name], np.random.default_rng(0)
    found = [interval(random) for _ in range(600)]
    # Three standard errors of 600 trials.
    assert np.mean([one.low <= truth <= one.high for one in found]) == pytest.approx(0.9, abs=0.037)


@pytest.mark.parametrize(
    "sizes",
    [[40, 0, 100, 60, 0], [1, 0, 3, 2, 0], [1] * 70_000 + [0, 5, 80_000]],
    ids=["by cell", "by row", "by piece"],
)
def test_every_route_draws_multinomial_counts(sizes):
    sizes, resamples = np.array(sizes), 400
    total, tails = np.zeros(len(sizes)), []
    for counts in resampling.resampled_counts(sizes, resamples, 0, None):
        assert (counts.sum(axis=1) == sizes.sum()).all()
        total += counts.sum(axis=0)
        tails.extend(counts[:, -3:].sum(axis=1))
    share = sizes[-3:].sum() / sizes.sum()
    assert (len(tails), total[sizes == 0].sum()) == (resamples, 0)
    assert stats.chisquare(total[sizes > 0], resamples * sizes[sizes > 0]).pvalue > 0.001
    assert np.var(tails) == pytest.approx(sizes.sum() * share * (1 - share), rel=0.25)


def test_the_resampled_aucs_follow_the_exact_bootstrap_distribution():
    labels, scores = np.array([1, 0, 1, 0, 1]), np.array([0.9, 0.9, 0.5, 0.2, 0.7])
    every = [list(rows) for rows in itertools.product(range(5), repeat=5) if 0 < labels[list(rows)].sum() < 5]
    aucs = [
        stats.mannwhitneyu(*(scores[r][labels[r] == k] for k in (1, 0)), method="asymptotic").statistic
        / labels[r].sum()
        / (5 - labels[r].sum())
        for r in every
    ]
    found = metrics.bootstrap_auc(labels, scores, resamples=100_000)
    (values, exact), (drawn, counts) = (np.unique(np.round(x, 9), return_counts=True) for x in (aucs, found.samples))
    assert drawn.tolist() == values.tolist()
    assert stats.chisquare(counts, exact * counts.sum() / exact.sum()).pvalue > 0.001
    assert found.undefined / 100_000 == pytest.approx(1 - len(every) / 5**5, abs=0.003)


@settings(max_examples=30)
@given(BOTH_CLASSES, ENDS)
def test_a_paired_estimate_is_the_difference_of_the_aucs(rows, positive):
    labels, scores = zip(*rows, strict=True)
    found = metrics.bootstrap_auc_difference(labels, scores, scores[::-1], resamples=5, positive=positive)
    first, second = (roc_auc_score(labels, turned(one, positive)) for one in (scores, scores[::-1]))
    assert found.estimate == close(first - second)
    assert not metrics.bootstrap_auc_difference(labels, scores, scores, resamples=5).samples.any()


def test_a_seed_fixes_an_interval_whatever_the_order_of_the_rows():
    labels, scores = binormal(np.random.default_rng(0), 200)
    one, same = (
        metrics.bootstrap_auc(labels, scores, seed=3),
        metrics.bootstrap_auc(labels[::-1], -scores[::-1], seed=3, positive="low"),
    )
    assert one.samples.tolist() == same.samples.tolist() != metrics.bootstrap_auc(labels, scores).samples.tolist()


def test_an_interval_that_cannot_exist_is_undefined_with_its_reason():
    assert metrics.bootstrap_auc([1, 1, 1], [0.2, 0.6, 0.9]).low.reason == "there are no negatives"
    assert metrics.bootstrap_mean([]).high.reason == "there are no rows"
    assert metrics.bootstrap_metrics(metrics.confusion([], [], 0.5))["recall"].low.reason == "there are no positives"
    lone = metrics.bootstrap_auc([1] + [0] * 99, range(100))
    assert (lone.estimate, "too few rows" in lone.low.reason) == (0, True)


@pytest.mark.parametrize(("options", "words"), [({"level": 95}, "such as 0.95"), ({"resamples": 0}, "from 1 to")])
def test_a_bad_option_is_refused(options, words):
    with pytest.raises(ValueError, match=words):
        metrics.bootstrap_mean([1, 2], **options)


def test_random_pairs_converge_on_the_auc():
    labels, scores = binormal(np.random.default_rng(0), 500)
    found = metrics.pair_auc(labels, -scores.round(), pairs=200_000, positive="low")
    assert found.estimate == pytest.approx(roc_auc_score(labels, scores.round()), abs=0.003)
    assert (found.pairs[-1], found.running[-1]) == (200_000, found.estimate)
    assert metrics.pair_auc([1], [0.5]).estimate.reason == "there are no negatives"
