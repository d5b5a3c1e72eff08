import doctest
import math
import pickle
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn import metrics as sk
from sklearn.calibration import calibration_curve

from analytics import metrics
from analytics.metrics import Undefined, confusion, sweep
from tests.files import ROOT

# Scores drawn from a few values tie with each other and with the threshold.
SCORES = st.sampled_from([-1.0, -0.0, 0.0, 0.25, 0.5, 1.0]) | st.floats(-1e6, 1e6, allow_subnormal=False)
ROWS = st.lists(st.tuples(st.integers(0, 1), SCORES), min_size=1, max_size=30)
BOTH_CLASSES = st.builds(lambda rows, a, b: [*rows, (0, a), (1, b)], ROWS, SCORES, SCORES)
ENDS = st.sampled_from(["high", "low"])
quick = settings(max_examples=40)


def close(expected):
    return pytest.approx(expected, rel=0, abs=1e-12, nan_ok=True)


def cells(m):
    return np.array([m.tn, m.fp, m.fn, m.tp]).tolist()


def turned(scores, positive):
    return np.array(scores) * (1 if positive == "high" else -1)


@quick
@given(ROWS, SCORES, ENDS)
def test_a_matrix_and_its_rates_agree_with_scikit_learn(rows, threshold, positive):
    labels, scores = zip(*rows, strict=True)
    predicted = (turned(scores, positive) >= turned(threshold, positive)).astype(int)
    m = confusion(labels, scores, threshold, positive=positive)
    precision, recall, f1, _ = sk.precision_recall_fscore_support(
        labels, predicted, labels=[0, 1], zero_division=np.nan
    )
    assert cells(m) == sk.confusion_matrix(labels, predicted, labels=[0, 1]).ravel().tolist()
    assert [m.precision, m.recall, m.tpr, m.f1] == close([precision[1], recall[1], recall[1], f1[1]])
    assert [m.specificity, m.fpr] == close([recall[0], 1 - recall[0]])
    assert m.accuracy == close(sk.accuracy_score(labels, predicted))


@quick
@given(BOTH_CLASSES, ENDS)
def test_a_sweep_and_its_areas_agree_with_scikit_learn(rows, positive):
    labels, scores = zip(*rows, strict=True)
    s, ranked = sweep(labels, scores, positive=positive), turned(scores, positive)
    fpr, tpr, cuts = sk.roc_curve(labels, ranked, drop_intermediate=False)
    assert turned(s.thresholds, positive).tolist() == cuts[1:].tolist()
    assert turned(s.roc.thresholds, positive).tolist() == cuts.tolist()
    assert (s.roc.x, s.roc.y) == (close(fpr), close(tpr))
    assert s.precision_recall.y == close(sk.precision_recall_curve(labels, ranked)[0][-2::-1])
    assert s.roc_auc == close(sk.roc_auc_score(labels, ranked))
    assert s.average_precision == close(sk.average_precision_score(labels, ranked))


@quick
@given(ROWS, st.lists(SCORES | st.sampled_from([math.inf, -math.inf]), min_size=1, max_size=5), ENDS)
def test_a_sweep_read_at_any_threshold_equals_a_count_made_there(rows, cuts, positive):
    labels, scores = zip(*rows, strict=True)
    s = sweep(labels, scores, positive=positive)
    counted = [cells(confusion(labels, scores, cut, positive=positive)) for cut in cuts]
    assert [cells(s.at(cut)) for cut in cuts] == counted
    assert np.transpose(cells(s.at_each(cuts))).tolist() == counted


@quick
@given(BOTH_CLASSES, st.randoms(), st.sampled_from([bool, float, np.int8, np.uint8, np.float32, object]))
def test_row_order_and_label_type_never_matter(rows, random, kind):
    before = sweep(*zip(*rows, strict=True))
    labels, scores = zip(*random.sample(rows, len(rows)), strict=True)
    after = sweep(np.array(labels).astype(kind), scores)
    assert cells(after) == cells(before)
    assert (after.roc_auc, after.average_precision) == (before.roc_auc, before.average_precision)
    assert cells(confusion(np.array(labels).astype(kind), scores, 0.5)) == cells(before.at(0.5))


def test_a_sweep_leaves_its_input_alone():
    scores = np.array([0.2, 0.9, 0.5])
    sweep([0, 1, 1], scores)
    assert scores.tolist() == [0.2, 0.9, 0.5]


@pytest.mark.parametrize(
    ("labels", "scores", "average_precision"),
    [([1, 0, 0, 0], [0.5] * 4, 0.25), ([1, 0, 1, 0], [0.9, 0.9, 0.5, 0.5], 0.5), ([1] + [0] * 9999, [0] * 10**4, 1e-4)],
)
def test_tied_scores_earn_no_more_than_chance(labels, scores, average_precision):
    s = sweep(labels, scores)
    assert (s.average_precision, s.roc_auc) == (average_precision, 0.5)


@pytest.mark.parametrize(("labels", "reason"), [([1, 1, 1], "no negatives"), ([0, 0, 0], "no positives")])
def test_the_auc_of_one_class_is_undefined_with_its_reason(labels, reason):
    auc = sweep(labels, [0.2, 0.6, 0.9]).roc_auc
    assert reason in auc.reason
    assert math.isnan(np.mean([auc, 0.8]))


def test_no_rows_give_zero_counts_and_undefined_rates():
    for m in (confusion([], [], 0.5), sweep([], []).at(0.5)):
        assert cells(m) == [0, 0, 0, 0]
        assert m.accuracy.reason == "there are no rows"
    assert math.isnan(sweep([], []).average_precision)


def test_an_undefined_value_keeps_its_reason_through_a_cache():
    assert pickle.loads(pickle.dumps(Undefined("why"))).reason == "why"


def test_cost_prices_each_kind_of_mistake():
    s = sweep([1, 0, 0, 1], [0.9, 0.8, 0.7, 0.1])
    assert s.at(0.7).cost(fp=1, fn=10) == 12
    assert s.cost(fp=1, fn=10).tolist() == [10, 11, 12, 2]


@pytest.mark.parametrize("measure", [sweep, lambda labels, scores: confusion(labels, scores, 0.5)])
@pytest.mark.parametrize(
    ("labels", "scores", "words"),
    [
        ([1, 0], [0.5], "2 labels but 1 scores"),
        ([1, 0], [0.5, math.nan], "index 1 is nan"),
        ([1, 0], [math.inf, 0.5], "index 0 is inf"),
        ([1, 0], [0.5, None], "index 1 is nan"),
        ([1, 2], [0.5, 0.5], "0 or 1, but the one at index 1 is 2"),
        ([-1, 1], [0.5, 0.5], "index 0 is -1"),
        ([1, math.nan], [0.5, 0.5], "index 1 is nan"),
        (["yes", "no"], [0.5, 0.5], "labels must be numbers"),
        ([1, 0], [[0.5, 0.5], [0.1, 0.9]], "scores must be one column"),
        ([1, 0], [0.5j, 1], "scores must be real numbers"),
        ([1, 0], np.ma.array([0.5, 0.1], mask=[0, 1]), "scores have masked values"),
    ],
)
def test_bad_input_is_refused_by_name(measure, labels, scores, words):
    with pytest.raises(ValueError, match=words):
        measure(labels, scores)


def test_an_undefined_threshold_and_an_unknown_end_are_refused():
    with pytest.raises(ValueError, match="threshold is undefined"):
        confusion([1], [0.5], math.nan)
    with pytest.raises(ValueError, match="threshold is undefined"):
        sweep([1], [0.5]).at(math.nan)
    with pytest.raises(ValueError, match="not 'up'"):
        sweep([1], [0.5], positive="up")


@pytest.mark.parametrize(
    "name", ["baselines", "breakdown", "costs", "counts", "intervals", "probabilities", "thresholds"]
)
def test_the_docstring_examples_run(name):
    failed, attempted = doctest.testmod(getattr(metrics, name))
    assert attempted
    assert not failed


def test_importing_the_metrics_loads_no_django():
    code = "import sys, analytics.metrics; print({'django', 'plotly', 'courseware', 'pandas'} & sys.modules.keys())"
    assert subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True) == "set()\n"


@quick
@given(
    BOTH_CLASSES, ENDS, st.integers(0, 9), st.integers(0, 9), st.none() | st.integers(0, 9), st.none() | st.floats(0, 1)
)
def test_the_cheapest_thresholds_are_those_that_a_search_finds(rows, positive, fp, fn, cap, floor):
    labels, scores = zip(*rows, strict=True)
    costs = {}
    for cut in {*turned(scores, positive).tolist(), math.inf}:
        flagged = [label for label, score in zip(labels, turned(scores, positive), strict=True) if score >= cut]
        if (cap is None or len(flagged) <= cap) and sum(flagged) / sum(labels) >= (floor or 0):
            costs[cut] = fp * flagged.count(0) + fn * (sum(labels) - sum(flagged))
    # In tenths, so that prices which tie on paper differ as floats.
    prices = {"fp": fp / 10, "fn": fn / 10}
    found = metrics.cheapest(sweep(labels, scores, positive=positive), **prices, max_flagged=cap, min_recall=floor)
    least = min(costs.values(), default=math.nan)
    assert found.cost == close(least / 10)
    assert turned(found.thresholds, positive).tolist() == sorted((c for c in costs if costs[c] == least), reverse=True)


@quick
@given(st.integers(0, 10**6), st.integers(1, 12), st.sampled_from(["uniform", "quantile"]))
def test_brier_and_calibration_agree_with_scikit_learn(seed, bins, strategy):
    random = np.random.default_rng(seed)
    scores = random.random(97)
    labels = random.random(97) < scores
    found = metrics.calibration(labels, scores, bins=bins, strategy=strategy)
    observed, predicted = calibration_curve(labels, scores, n_bins=bins, strategy=strategy)
    if strategy == "uniform" or math.gcd(96, bins) == 1:
        # Otherwise an edge is one of the scores, and rounding decides which side it falls.
        assert (found.observed[found.n > 0], found.predicted[found.n > 0]) == (close(observed), close(predicted))
    assert found.n.sum() == 97
    assert metrics.brier(labels, scores) == close(sk.brier_score_loss(labels, scores))
    assert metrics.brier(labels, 1 - scores, positive="low") == close(sk.brier_score_loss(labels, scores))


def test_scores_that_are_not_probabilities_have_no_brier_score():
    assert "between 0 and 1" in metrics.brier([1, 0], [2.5, 0.1]).reason
    with pytest.raises(ValueError, match="between 0 and 1"):
        metrics.calibration([1, 0], [2.5, 0.1])


@pytest.mark.parametrize("positive", ["high", "low"])
def test_the_baselines_score_chance_and_perfection(positive):
    labels = np.arange(20_000) % 5 == 0
    assert metrics.majority(labels).accuracy == metrics.majority(~labels).accuracy == 0.8
    assert sweep(labels, metrics.random_scores(labels, seed=1)).roc_auc == pytest.approx(0.5, abs=0.02)
    assert sweep(labels, metrics.ideal_scores(labels, positive=positive), positive=positive).roc_auc == 1


def test_the_manuals_example_runs():
    failed, attempted = doctest.testfile(str(ROOT / "docs/metrics.md"), module_relative=False)
    assert (failed, attempted) == (0, 5)
