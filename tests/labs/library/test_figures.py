"""Each shipped lab gives the figures that were computed independently of it."""

import numpy as np
import pytest
from pytest import approx  # noqa: PT013

from analytics.jobs.simulations.leak import ResamplingLeak
from analytics.jobs.trial import output_of
from labs import shipped
from labs.format import data_files
from labs.format.parser import parse
from labs.format.sources import Sources
from labs.format.text import plain
from tests.files import outside, reference_figures
from tests.labs.format.authoring import frames_seen, play
from tests.labs.library.playing import assert_matrix, finish, finished, names_at, result_of


def test_maths_warm_up():
    work, expected = finished("maths-warm-up"), reference_figures("maths-warm-up")
    vectors, bowl, screen = (names_at(work, id) for id in ("vectors", "bowl", "screen"))
    assert [vectors["films"], vectors["series"]] == expected["vector_difference"]
    assert (names_at(work, "dot")["parts"].tolist(), names_at(work, "dot")["total"]) == ([8, 6, -12], 7)
    assert [names_at(work, "zoom", form="relu", spot=0)[side] for side in ("before", "after")] == [0, 1]
    assert (bowl["slopes"], bowl["uphill"]) == tuple(
        approx(expected["gradient"][k]) for k in ("at_1_5_and_1", "unit_uphill")
    )
    assert names_at(work, "sigmoid", z=0)["slope"] == expected["sigmoid_slope_at_0"]
    assert [screen["found"], screen["alarms"], screen["real"]] == approx(
        [expected["base_rate"][k] for k in ("tp", "fp", "ppv_counts")]
    )
    for row in expected["thresholds"]["rows"]:
        assert_matrix(names_at(work, "scanner", t=row["threshold"])["m"], row)
    assert work.lab.scope.names["expected"] == approx(expected["expected_value"])
    quartiles = zip(*(expected[f"class_{name}"]["quartiles_linear"] for name in "AB"), strict=True)
    assert all(
        f"<td>{a:.1f}</td><td>{b:.1f}</td>" in frames_seen(work, "spread")["2"]["views.2.body"] for a, b in quartiles
    )
    boot = result_of(work, "boot")
    assert [boot["low"], boot["high"]] == approx(expected["bootstrap"]["exact_3125_resamples_5_95"], abs=0.45)
    for rows, ends in expected["test_score_middle_90"].items():
        assert [names_at(work, "noisy", rows=int(rows))[end] for end in ("low", "high")] == approx(ends)
    assert names_at(work, "axis", foot=80)["drawn"] == expected["truncated_axis"]["drawn_ratio"]


def test_rare_events():
    work, expected = finished("rare-events"), reference_figures("rare-events")
    for how, figures in zip(("handiest", "random", "equal"), expected["sampling"].values(), strict=True):
        at = names_at(work, "clips", how=how)
        assert at["miss"] == approx([one["miss"] for one in figures["conditions"].values()])
        assert [at["overall"], at["worst"]] == approx([figures["weighted_miss"], figures["worst_miss"]])
    leads = {"not_enough": "Too few", "thin": "Thin", "workable": "Enough"}
    for row, frame in zip(expected["rare_counts"], frames_seen(work, "rarity").values(), strict=True):
        assert (
            names_at(work, "rarity", rows=row["rows"], one_in=row["one_in"])["positives"] == row["expected_positives"]
        )
        assert plain(frame["verdict.say"]).startswith(leads[row["verdict"]])
    for row in expected["screening_threshold"]:
        at = names_at(work, "city", t=row["t"])
        assert [at["found"], at["alarms"], at["precision"]] == approx(
            [row["found"], row["false_alarms"], row["precision"]]
        )
    assert round(work.lab.scope.names["area"], 4) == 0.9916
    assert result_of(play(work, ("leak", {"signal": "none"})), "leak")["leaky"]["test"]["auc"] > 0.97


def test_the_leak_over_twenty_seeds():
    expected = reference_figures("rare-events")["smote_leak"]["seeds_0_to_19"]
    outputs = [output_of(ResamplingLeak(seed=seed)) for seed in range(20)]
    for order in ("leaky", "honest"):
        for rows, name in (("test", f"{order}_test_auc"), ("fresh", f"{order}_model_fresh_auc")):
            assert np.mean([one[order][rows]["auc"] for one in outputs]) == approx(expected[name]["mean"], abs=0.002)


def telco_table():
    return data_files.table_from(outside("reference/telco-churn.csv").read_bytes())


def test_churn_model_on_the_real_file():
    expected, telco = reference_figures("churn-model"), telco_table()
    work = finish(parse(shipped.labs()["churn-model"].source, Sources({"customers": telco})))
    sizes = [len(result_of(work, "fit")[side]["labels"]) for side in ("train", "validation")]
    assert sizes == [expected["data"]["sizes"][side]["n"] for side in ("train", "validation")]
    assert names_at(work, "accurate")["baseline"] == approx(expected["data"]["dummy_accuracy_validation"])
    assert work.answers["accurate"] == {"t": float(*expected["validation"]["best_thresholds"])}
    assert_matrix(names_at(work, "trade", t=0.5)["m"], expected["validation"]["at_0_50"])
    assert result_of(work, "boot")["estimate"] == approx(expected["validation"]["auc"], abs=1e-5)
    assert result_of(work, "pairs")["estimate"] == approx(expected["validation"]["auc"], abs=0.004)
    folds, reference = result_of(work, "folds"), expected["cross_validation"].values()
    assert [*folds["mean"][2:4], *folds["spread"][2:4]] == approx(
        [one[k] for k in ("mean", "std_ddof0") for one in reference], abs=1e-5
    )
    assert work.answers["better"] == "tie"

    copy, leaky = work.lab.questions["copy"], expected["validation_when_trained_on_it"]
    tiles = copy.output(work.runs_of("copy")[-1], work.scope(copy))["frame"]["views"][0]
    wanted = [leaky["auc"], *(leaky["at_0_55"][rate] for rate in ("accuracy", "precision", "recall"))]
    assert [float(tile["value"]) for tile in tiles] == approx(wanted, abs=0.0005)
    look = play(work, ("pick", {"t": 0.5}), ("look", {})).runs_of("look")[-1].outcome["figures"]
    assert [look["auc"], look["accuracy"]] == approx(
        [expected["test"]["auc"], expected["test"]["at_0_50"]["accuracy"]], abs=1e-5
    )


def test_the_generated_customers_are_shaped_like_the_real_ones():
    lab, telco = shipped.labs()["churn-model"], telco_table()
    customers = lab.scope.names["customers"]
    assert (list(customers.columns), len(customers) + customers.sealed) == (list(telco.columns), len(telco))
    for name, column in telco.columns.items():
        if column.dtype == object and name != "customerid":
            assert set(customers.columns[name]) == set(column)
    assert lab.scope.names["left"].mean() == approx(0.27, abs=0.015)


@pytest.mark.parametrize("split", ["test", "validation"])
def test_model_card_subgroups(split):
    work, expected = finished("model-card"), reference_figures("model-card")[f"{split}_subgroups"]
    [second_opinion] = (block for block in work.lab.blocks.values() if "again" in block.let)
    table = work.scope(second_opinion).names["standard" if split == "test" else "again"].fields["groups"]().columns
    names = [
        value.replace("–", "-").replace("one reading", "few readings").replace("more", "full")
        for value in table["value"]
    ]
    assert len(names) == 14 - (split == "validation")
    for place, name in enumerate(names):
        for key in ("n", "tp", "fp", "fn", "tn", "accuracy", "baseline", "difference"):
            assert table[key][place] == approx(expected[name][key]), (name, key)
        if split == "test":
            low, high = (result_of(work, "boot")["groups"][end][place] for end in ("low", "high"))
            # An end of 20,000 draws can fall one row to either side of the exact one.
            assert [low, high] == approx(expected[name]["ci95_exact_bootstrap"], abs=1.01 / expected[name]["n"])
            assert (low > 0 or high < 0) == expected[name]["excludes_zero"]


def test_model_card_documents():
    work, expected = finished("model-card"), reference_figures("model-card")
    assert work.lab.scope.names["m"].accuracy == approx(expected["splits"]["test"]["accuracy"])
    assert float(work.answers["gap"]) == approx(expected["gaps"]["model_accuracy"], abs=0.001)
    card = work.lab.questions["card"]
    for version, figures in expected["documents"].items():
        assert list(work.answers[f"use_{version.lower()}"].values()) == list(figures["answers"].values())
        chosen = dict(list(work.answers["card"].items())[: figures["items"]])
        assert card.status(chosen, []).note == f"Closes {figures['closed_of_22']} of 22"
    assert (float(work.answers["misled"]), set(work.answers["settled"].values())) == (4, {"open"})
