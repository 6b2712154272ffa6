import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from eval_suite.benchmarks.guarantee import World
from eval_suite.thresholds.choosing import for_accuracy
from patentriage.triage.model import Manifest


@pytest.fixture
def fit(cli, model):
    def run(rows, *args, **options):
        rows.to_csv("corpus.csv", index=False)
        run.last = cli("thresholds", "corpus.csv", "--model", model, *args, **options)
        return json.loads(run.last.stdout) if "json" in args else run.last.stdout

    return run


@pytest.fixture
def screen(cli, model):
    def run(rows, *args):
        rows[["id", "title", "abstract"]].to_csv("ideas.csv", index=False)
        usual = ["ideas.csv", "--model", model, "--evidence", "none", "--format", "json"]
        return pd.DataFrame(json.loads(cli("screen", *usual, *args).stdout))

    return run


def test_a_target_is_stored_and_screen_routes_by_it(fit, screen, evaluate, applications, model):
    rows = applications(300).drop(columns="art_unit")
    plan = fit(rows, "--target-accuracy", "80%", "--format", "json")["chosen"]
    assert plan["met"] and Manifest.read(model).threshold == plan["threshold"]
    ideas = screen(rows)
    right, confident = ideas["label"] == rows["status"], ideas["route"] == "confident"
    assert (confident.sum(), right[confident].mean()) == (plan["confident"], plan["accuracy"])
    higher = confident & (ideas["risk"] > 0.5)
    assert plan["higher_risk"]["accuracy"] == right[higher].mean()

    alike = ideas["risk"] >= 0.9
    record = ideas["track_record"][alike].iloc[0]
    assert (record["right"], record["cases"]) == (right[alike].sum(), alike.sum())
    assert any("thresholds were chosen on 300" in p for p in evaluate(rows)["verdict"]["points"])


def test_a_centre_where_the_model_fails_gets_no_confident_case(
    cli, fit, screen, evaluate, applications, model
):
    rows = applications(1050)
    tossed = np.random.default_rng(0).choice(["GRANTED", "REJECTED_103"], len(rows))
    rows["status"] = rows["status"].mask(rows["art_unit"] == "1642", tossed)
    plan = fit(rows[:1010], "--target-accuracy", 0.8, "--format", "json")["chosen"]
    assert plan["centres"]["1600"]["threshold"] is None

    ideas = screen(new := rows[1010:])
    assert ideas["centre"].tolist() == (new["art_unit"].str[:2] + "00").tolist()
    assert set(ideas["centre"][ideas["route"] == "confident"]) == {"2400"}
    assert evaluate(new)["methods"]["Classifier"]["confident"]["n"] == ideas["decision"].count()
    for idea in ideas[ideas["confidence"] > 0.9].itertuples():
        assert idea.track_record["centre"] == idea.centre
        assert (idea.track_record["accuracy"] > 0.8) == (idea.centre == "2400")
    assert set(screen(new, "--threshold", 0.5)["route"]) == {"confident"}

    new[1:2].to_csv("one.csv", index=False)
    shown = " ".join(cli("screen", "one.csv", "--model", model, "--evidence=none").stdout.split())
    assert "2400 (networks and security)" in shown and "the model was right in" in shown

    next(model.glob("*/centres.npz")).write_bytes(b"PK")
    assert "damaged" in cli("screen", "one.csv", "--model", model, status=2).stderr


def test_without_thresholds_the_centre_comes_from_the_evidence(cli, screen, applications):
    rows = applications(40)
    rows[:36].to_csv("index.csv", index=False)
    cli("index", "build", "index.csv", "-o", "ours")
    ideas = screen(rows[36:], "--evidence", "natural", "--index", "ours")
    assert ideas["centre"].tolist() == ["1600", "2400"] * 2


def test_thin_centres_share_a_threshold_unless_asked():
    sample, _ = World((0.9,) * 8).draw(np.random.default_rng(0), 10_000)
    assert not for_accuracy(sample, 0.8).by_centre
    assert len(for_accuracy(sample, 0.8, by_centre=True).by_centre) == 8


def test_a_target_out_of_reach_is_refused_and_changes_nothing(fit, applications, model):
    before = Manifest.read(model)
    shown = fit(applications(120), "--target-accuracy", 99, status=1)
    assert "at least 99% right: cannot be met" in shown and "Other needs" in shown
    assert "met, with 95%" in fit(applications(120), "--target-accuracy", 0.6, "--dry-run")
    assert "At most 25%" in fit(applications(120))
    assert Manifest.read(model) == before


def test_copies_of_a_case_are_no_further_evidence(fit, applications):
    rows = applications(12)
    assert (
        fit(pd.concat([rows] * 50), "--target-accuracy=.7", "--format", "json", status=1)["n"] == 12
    )


def test_a_budget_goes_to_a_copy_and_a_refit_leaves_no_litter(fit, screen, applications, model):
    rows, before = applications(300), Manifest.read(model)
    Path("copy").mkdir()
    fit(rows, "--escalation-budget", "50%", "-o", "copy")
    fit(rows, "--escalation-budget", "40%", "--model", "copy")
    assert 0.2 < (screen(rows, "--model", "copy")["route"] == "uncertain").mean() <= 0.4
    assert Manifest.read(model) == before and len(list(Path("copy").glob("tuning-*"))) == 1


@pytest.mark.parametrize(
    ("args", "message"),
    [
        (["--target-accuracy=.8", "--escalation-budget=.2"], "Give one need"),
        (["--target-accuracy=nan"], "not a number"),
        (["--target-accuracy=100%"], "not in the range"),
        (["--target-accuracy=.8", "--model=starter"], "Add -o DIR"),
        (["--target-accuracy=.8", "-o", "counter"], "already exists"),
    ],
)
def test_wrong_usage_is_named(fit, applications, args, message):
    fit(applications(10), *args, status=2)
    assert message in fit.last.stderr
