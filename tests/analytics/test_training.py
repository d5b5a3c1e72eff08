import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn import datasets
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import KFold, StratifiedKFold, train_test_split
from sklearn.tree import DecisionTreeClassifier

from analytics import metrics
from analytics.jobs.simulations.training import Train
from analytics.jobs.trial import output_of
from tests.files import outside, reference_figures


def mixed(seed=0, rows=500):
    random = np.random.default_rng(seed)
    table = pd.DataFrame({"x": random.normal(size=rows), "z": random.normal(size=rows)})
    table["kind"], table["site"] = random.choice(list("abc"), rows), random.choice(list("pqrs"), rows)
    return table, (table.x - table.z / 2 + (table.kind == "a") > random.logistic(size=rows)).to_numpy()


def tables():
    table, labels = mixed()
    cancer = datasets.load_breast_cancer(as_frame=True)
    return {
        "mixed": (table, labels),
        "separable": (table, (table.x + table.z > 0).to_numpy()),
        "badly scaled": (table.assign(x=table.x * 1e5 + 1e6, z=table.z * 1e-3), labels),
        "only text, so that scores tie": (table[["kind", "site"]], labels),
        "repeated and constant columns": (table.assign(again=table.x, one=1, same=table.kind, word="w"), labels),
        "values unseen in training": (table[["kind"]].assign(id=table.index.astype(str)), labels),
        "breast cancer": (cancer.data, cancer.target.to_numpy()),
    }


@pytest.mark.parametrize("name", tables())
@pytest.mark.parametrize("stratified", [False, True])
def test_fold_aucs_agree_with_a_converged_scikit_learn_fit(name, stratified):
    (table, labels), c_values = tables()[name], [1, 0.001, 100]
    matrix, expected = pd.get_dummies(table, dtype=float).to_numpy(float), []
    for train, test in (StratifiedKFold if stratified else KFold)(3, shuffle=True, random_state=4).split(
        matrix, labels
    ):
        # Centring changes no model, since the intercept is free, and it lets scikit-learn converge.
        centred = matrix - matrix[train].mean(axis=0) * (matrix.max(axis=0) > 1)
        fits = [
            LogisticRegression(C=c, solver="newton-cholesky", tol=1e-12, max_iter=1000).fit(
                centred[train], labels[train]
            )
            for c in c_values
        ]
        expected.append(
            [roc_auc_score(labels[test], (centred[test] * fit.coef_).sum(axis=1).round(12)) for fit in fits]
        )
    found = metrics.cross_validate(table, labels, c_values=c_values, folds=3, seed=4, stratified=stratified)
    np.testing.assert_allclose(found.auc, np.transpose(expected), atol=1e-4)
    np.testing.assert_allclose(found.spread, np.std(found.auc, axis=1))


@settings(max_examples=40)
@given(st.integers(0, 2**32 - 1), st.integers(12, 80), st.integers(2, 4), st.floats(0.05, 0.9))
def test_splits_and_folds_are_scikit_learns(seed, rows, folds, share):
    labels = np.random.default_rng(seed).permutation(np.arange(rows) % 3 == 0)
    expected = train_test_split(np.arange(rows), test_size=share, random_state=seed)
    assert [side.tolist() for side in metrics.split(rows, share, seed=seed)] == [side.tolist() for side in expected]
    for stratified, kind in enumerate([KFold, StratifiedKFold]):
        assigned = metrics.assign_folds(labels, folds, seed=seed, stratified=stratified)
        for fold, (_, test) in enumerate(kind(folds, shuffle=True, random_state=seed).split(labels, labels)):
            assert np.flatnonzero(assigned == fold).tolist() == test.tolist()


def test_a_fold_with_one_label_is_undefined_and_left_out_of_the_mean():
    table, _ = mixed(rows=40)
    labels = np.zeros(40)
    labels[[np.argmax(metrics.assign_folds(labels, 4) == fold) for fold in (0, 1)]] = 1
    found = metrics.cross_validate(table, labels, c_values=[1], folds=4, seed=0)
    assert np.isnan(found.auc[0]).tolist() == [False, False, True, True]
    assert found.mean[0] == found.auc[0, :2].mean()


def test_a_model_scores_new_rows_as_scikit_learn_does_after_being_stored():
    (table, labels), (new, _) = mixed(), mixed(1, 50)
    new.loc[0, "kind"] = "unseen"
    model = metrics.Logistic.from_weights(metrics.fit_logistic(table, labels, c=0.5).weights())
    encoded = pd.get_dummies(table, dtype=float)
    peer = LogisticRegression(C=0.5, solver="newton-cholesky", tol=1e-12).fit(encoded, labels)
    expected = peer.predict_proba(pd.get_dummies(new, dtype=float)[encoded.columns])[:, 1]
    np.testing.assert_allclose(model.scores(new), expected, atol=1e-6)
    with pytest.raises(ValueError, match="needs the column 'x'"):
        model.scores(new.drop(columns="x"))


def test_a_tree_comes_from_scikit_learn_on_the_same_split():
    table, labels = mixed()
    x, x_held, y, _ = train_test_split(table[["x", "z"]].to_numpy(), labels, test_size=0.25, random_state=2)
    expected = DecisionTreeClassifier(max_depth=3, random_state=2).fit(x, y).predict_proba(x_held)[:, 1]
    features = {name: table[name].to_numpy() for name in "xz"}
    found = output_of(Train(features=features, labels=labels, family="tree", depth=3, seed=2))
    assert found["validation"]["scores"].tolist() == expected.tolist()


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (
            lambda table: table.assign(x=table.x.mask(table.index == 7)),
            "'x' must be finite numbers, but the one at index 7",
        ),
        (lambda table: table.assign(id=table.index.astype(str)), "'id' alone has 2,500 values"),
        (lambda table: table.assign(day=pd.Timestamp(2020, 1, 1)), "'day' must be real numbers"),
        (lambda table: table[:10], "2500 labels but 10 rows"),
    ],
)
def test_bad_features_are_refused_by_name(change, words):
    table, labels = mixed(rows=2_500)
    with pytest.raises(ValueError, match=words):
        metrics.cross_validate(change(table), labels)


def test_the_telco_folds_give_the_reference_figures():
    table = pd.read_csv(outside("reference/telco-churn.csv"), na_values=" ").fillna(0)
    table = table.iloc[metrics.split(len(table), 0.2, seed=1)[0]]
    features = table.drop(columns=["customerID", "Churn"])
    found = metrics.cross_validate(features, table["Churn"] == "Yes", c_values=[0.1, 1], folds=5, seed=1)
    expected = [one["folds"] for one in reference_figures("churn-model")["cross_validation"].values()]
    np.testing.assert_allclose(found.auc, expected, atol=1e-9)
