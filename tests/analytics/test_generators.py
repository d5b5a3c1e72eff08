import pytest
from hypothesis import given
from hypothesis import strategies as st

from analytics.generators import ScoreBands


def test_scores_rise_evenly_to_the_top_of_each_band():
    columns = ScoreBands(size=2, upper=[0.2, 1], positives=[2, 1]).columns()
    assert {name: values.tolist() for name, values in columns.items()} == {
        "band": [1, 1, 2, 2],
        "score": [0.1, 0.2, 0.6, 1],
        "label": [1, 1, 0, 1],
    }


@given(st.lists(st.integers(0, 7), min_size=1, max_size=5))
def test_each_band_holds_the_positives_asked_for(positives):
    labels = ScoreBands(size=7, upper=range(1, len(positives) + 1), positives=positives).columns()["label"]
    assert set(labels) <= {0, 1}
    assert labels.reshape(-1, 7).sum(axis=1).tolist() == positives


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"positives": [1]}, "one entry for each band"),
        ({"positives": [1, 3]}, "more positives than its"),
        ({"upper": [0.5, 0.5]}, "must rise"),
        ({"label": "score"}, "three different names"),
    ],
)
def test_bands_that_contradict_themselves_are_refused(change, words):
    with pytest.raises(ValueError, match=words):
        ScoreBands(**{"size": 2, "upper": [0.5, 1], "positives": [1, 1], **change})
