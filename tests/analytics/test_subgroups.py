import math
from functools import partial

import numpy as np
import pandas as pd
import pytest
from fairlearn.metrics import MetricFrame, count
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn import metrics as sk

from analytics.metrics import subgroups
from tests.analytics.test_metrics import close

RATES = {
    "n": count,
    "accuracy": sk.accuracy_score,
    "recall": partial(sk.recall_score, zero_division=np.nan),
    "precision": partial(sk.precision_score, zero_division=np.nan),
}


@settings(max_examples=8)
@given(st.integers(0, 10**6), st.sampled_from([12, 60, 4_000]))
def test_groups_intersections_and_gaps_agree_with_fairlearn(seed, rows):
    random = np.random.default_rng(seed)
    labels, predicted = random.integers(2, size=(2, rows))
    groups = pd.DataFrame({"site": random.choice(["b", "a", "c"], rows), "tier": random.integers(2, size=rows)})
    found = subgroups(labels, predicted, groups, intersections=True)
    for columns in (["site"], ["tier"], ["site", "tier"]):
        peer = MetricFrame(metrics=RATES, y_true=labels, y_pred=predicted, sensitive_features=groups[columns])
        ours = found.groups[found.groups.column == (name := " × ".join(columns))]
        assert ours.n.tolist() == peer.by_group["n"].fillna(0).tolist()
        for rate in ("accuracy", "recall", "precision"):
            assert getattr(ours, rate) == close(peer.by_group[rate].to_numpy())
            assert getattr(found.overall, rate) == close(peer.overall[rate])
            if peer.by_group[rate].count() > 1:
                assert found.gap(rate, name) == close(peer.difference()[rate])


def test_a_group_with_one_class_or_no_rows_leaves_the_rest_of_the_table_whole():
    labels, scores = np.array([1, 0, 1, 0, 0, 0]), np.array([0.9, 0.2, 0.7, 0.6, 0.8, 0.1])
    groups = pd.DataFrame({"g": pd.Categorical(list("AAAABB"))})
    found = subgroups(labels, scores >= 0.5, groups, scores=scores)
    g = found.groups
    assert [*g.tpr, *g.fpr, *g.roc_auc] == close([1, math.nan, 0.5, 0.5, 1, math.nan])
    assert "fewer than two groups" in found.gap("tpr").reason
    assert g.row(1).tpr.reason == "there are no positives"
    without_b = subgroups(labels[:4], scores[:4] >= 0.5, groups[:4], scores=scores[:4])
    assert (without_b.unmeasured.value.tolist(), without_b.unmeasured.n.tolist()) == (["B"], [0])


def test_a_small_group_is_listed_but_left_out_of_the_gap():
    found = subgroups([1, 0, 0, 0, 1], [1, 0, 0, 1, 0], {"g": list("aabbc")}, min_size=2)
    assert (found.gap("accuracy"), found.unmeasured.value.tolist()) == (0.5, ["c"])
    assert (found.groups.baseline.tolist(), found.groups.own_baseline.tolist()) == ([0.5, 1, 0], [0.5, 1, 1])
    assert found.to_frame()["measured"].tolist() == [True, True, False]


@pytest.mark.parametrize("kind", [object, "str", "string", "category"])
def test_rows_with_no_group_are_counted_as_a_group(kind):
    found = subgroups([1, 0, 1], [1, 0, 0], pd.DataFrame({"g": ["a", None, None]}, index=[9, 3, 1], dtype=kind))
    assert dict(zip(found.groups.value, found.groups.n, strict=True)) == {"a": 1, "(blank)": 2}


def test_many_groups_do_not_overflow_their_codes():
    rows = np.arange(40_000)
    found = subgroups(
        rows % 2, rows % 2, {"a": pd.Categorical(rows % 100), "b": rows // 100}, intersections=[["a", "b"]]
    )
    assert set(found.groups.n[500:]) == {1}


@pytest.mark.parametrize(
    ("predicted", "groups", "words"),
    [
        ([0.7, 0.2], {"g": [1, 2]}, "predictions must be 0 or 1"),
        ([1, 0], {"g": [1]}, "'g' has 1 rows"),
        ([1, 0], {}, "at least one"),
    ],
)
def test_bad_input_is_refused_by_name(predicted, groups, words):
    with pytest.raises(ValueError, match=words):
        subgroups([1, 0], predicted, groups)
