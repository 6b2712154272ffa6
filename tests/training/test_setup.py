"""The whole of `setup`, on made-up applications in which one word gives the outcome away."""

import json
from dataclasses import replace
from pathlib import Path

import pandas as pd
import planted
import pytest
from killing import run_until
from made_up_uspto import GROUND, KEY, usual_filings

from model_export.corpus.rules import Order
from model_export.setup.plan import GB, Machine, Plan
from model_export.training.recipe import LARGE, Recipe
from patentriage import settings
from patentriage.evidence.index import Index

STUDY = Order("study", (2014, 2015), None, "time", 42, False, None)
UNCHOSEN = {"head_only": None, "base": None, "layers": None, "epochs": None, "preset": "study"}

# Where each run is killed, and what it shows of the runs before it.
KILLS = [
    ("model_export.corpus.hupd._text_row", 550, "Reading the applications filed in 2014"),
    ("model_export.corpus.office_actions.first_103_rejection", 3, "filed in 2015"),
    ("model_export.training.finetune.Watch.on_step_end", 30, "office actions of 210 app"),
    ("model_export.release.checkpoint.export", 1, "Resuming from checkpoint-27"),
    ("model_export.release.measure.held_out_figures", 1, "Exporting to ONNX"),
    ("patentriage.evidence.writer.Writer.add", 3, "Resuming: what was done"),
    ("eval_suite.report.page.render", 1, "Resuming: what was done"),
]


def test_setup_survives_a_kill_in_each_stage_and_finds_the_signal(
    cli, sources, tiny, screen, home, monkeypatch
):
    monkeypatch.setenv("USPTO_API_KEY", KEY)
    sources.publish(usual_filings(500, [2014]) + usual_filings(80, [2015]))
    command = ["setup", "--base", tiny, "--fine-tune", "--learning-rate", 0.003]
    command += ["--oa-text", "--name", "ours", "--yes"]
    for function, call, shown in KILLS:
        assert shown in run_until(function, call, *command)
        assert not settings.stored()

    result = cli(*command[:-1], "--format", "json")  # it has been agreed to, so nothing is asked
    assert result.stderr.count("done before") == 3
    made = json.loads(result.stdout)
    assert made["target"] == "rejected_103"
    assert made["held_out"]["n"] == 80
    assert made["held_out"]["auroc"] > 0.95
    report = json.loads(Path(made["report"]).with_suffix(".json").read_bytes())
    assert report["auroc"] == pytest.approx(made["held_out"]["auroc"], abs=0.01)
    assert len(sources.asked_for("2014.tar.gz")) == 1
    assert not [path for kind in ("models", "indexes") for path in (home / kind).glob(".*")]

    results = screen()
    assert [result["label"] for result in results] == ["GRANTED", "REJECTED_103"] * 5
    training = set(pd.read_parquet(made["corpus"]).query("split == 'train'")["id"])
    assert {match["id"] for result in results for match in result["evidence"]} <= training
    index = Index(Path(made["index"]))
    assert (index.manifest.records, index.manifest.private) == (len(training), False)
    stored = b"".join(path.read_bytes() for path in Path(made["index"]).iterdir())
    assert GROUND.encode() in stored
    assert b'"technology_centre": "3700"' in stored

    listed = json.loads(cli("models", "list", "--format", "json").stdout)
    assert [entry["name"] for entry in listed if entry["default"]] == ["ours", "ours"]
    assert "in use" in cli(*command, "--seed", 1, status=2).stderr


def test_a_laptops_model_stays_the_default_when_the_next_learns_nothing(cli, sources, tiny, screen):
    blank = [
        replace(filing, abstract=planted.invention(filing.number, None)[1])
        for filing in usual_filings(100, [2012, 2013])
    ]
    oard = sources.publish(usual_filings(300) + blank)
    command = ["setup", "--base", tiny, "--head-only", "--oard", oard, "--size", 200, "--yes"]
    result = cli(*command)
    assert "`screen` now uses hupd-study-" in result.stderr
    assert "Held-out AUROC" in result.stdout
    defaults = settings.stored()
    assert "not shown to beat chance" in cli(*command, "--years", "2012-2013", status=2).stderr
    assert settings.stored() == defaults
    assert [result["label"] for result in screen()] == ["GRANTED", "REJECTED_103"] * 5


def test_nothing_is_downloaded_without_agreement(cli, sources):
    plan = cli("setup", "--dry-run")
    assert all(word in plan.stdout for word in ("Download", "Disk", "Time", "BY-NC-SA"))
    assert "--oard FILE" in plan.stderr
    assert "--oard FILE" in cli("setup", "--yes", status=2).stderr
    result = cli("setup", "--labels", "not-granted", "--size", 10, "--head-only", status=2)
    assert "add --yes" in result.stderr
    assert not sources.requests


@pytest.mark.parametrize("cores", [2, 4, 16])
def test_a_laptop_gets_a_plan_within_an_hour(cores):
    plan = Plan.fitted(Machine(cores, 8 * GB, 100 * GB, None), STUDY, **UNCHOSEN)
    assert plan.recipe.head_only
    assert plan.rows >= 2000
    assert plan.seconds < 3600


def test_a_gpu_gets_the_studys_recipe():
    plan = Plan.fitted(Machine(8, 64 * GB, 500 * GB, "RTX 4090", 24 * GB), STUDY, **UNCHOSEN)
    assert plan.order.size is None
    assert plan.recipe == Recipe(LARGE, None, False, epochs=3, batch_size=16, learning_rate=2e-5)


def test_a_mistyped_base_is_found_before_any_download(cli, sources, tiny):
    command = ["setup", "--labels", "not-granted", "--base", tiny, "--layers", 9, "--yes"]
    assert "only 2 layers" in cli(*command, status=2).stderr
    assert not sources.requests
