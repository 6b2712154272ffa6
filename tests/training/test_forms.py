"""The faster forms of a model give the original's answers."""

import json
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import planted
import pytest
from hypothesis import given
from hypothesis import strategies as st
from ideas import numbered, write_table

from patentriage.runtime import weights
from patentriage.triage.model import find_model


@given(st.integers(0, 2**32 - 1), st.floats(0, 1))
def test_int8_weights_are_close_and_cannot_overflow_16_bits(tmp_path_factory, seed, likeness):
    rng = np.random.default_rng(seed)
    matrix = likeness + (1 - likeness) * rng.standard_t(2, (64, 8))
    smoothing = rng.uniform(0.1, 10, 64).tolist()
    with weights.writing(tmp_path_factory.mktemp("int8"), lambda _: matrix) as file:
        (values, _), (scales, _) = file.add(weights.Part(["w"], smoothing=smoothing))
    assert abs(values[::2].astype(int) + values[1::2]).max() * 255 < 2**15
    undone = (weights.ROTATION @ (values * scales).reshape(2, 32, 8)).reshape(64, 8)
    assert (abs(undone - matrix * np.array(smoothing)[:, None]) <= 3 * scales + 1e-9).all()


def test_the_starter_scores_alike_in_int8_and_float32(cli, shared_data):
    rows = pd.read_parquet(shared_data / "patents" / "pool.parquet").sample(48, random_state=0)
    rows[["id", "title", "abstract"]].to_parquet("ideas.parquet")
    shutil.copytree(find_model("starter"), "full", ignore=shutil.ignore_patterns("int8"))

    def logits(model):
        screen = ["screen", "ideas.parquet", "--evidence", "none", "--format", "json"]
        risks = np.array([r["risk"] for r in json.loads(cli(*screen, "--model", model).stdout)])
        return np.log(risks / (1 - risks))

    fast, full = logits("starter"), logits("full")
    assert 0 < np.sqrt(np.mean((fast - full) ** 2)) / full.std() <= 0.05


@pytest.mark.parametrize(
    "variant",
    [
        {"classifier_pooling": "mean"},
        {"classifier_pooling": "cls", "classifier_activation": "silu", "classifier_bias": True},
        {"norm_bias": True, "attention_bias": True, "mlp_bias": True},
    ],
)
def test_any_modernbert_classifier_is_exported_in_each_form(cli, variant):
    import torch
    from transformers import AutoConfig, AutoModelForSequenceClassification

    config = AutoConfig.from_pretrained(planted.save_tiny_modernbert(Path("theirs")), **variant)
    model = AutoModelForSequenceClassification.from_config(config)
    with torch.no_grad():  # so that biases and attention matter
        for parameter in model.parameters():
            parameter += torch.randn_like(parameter) / 10
    model.save_pretrained("theirs")
    cli("export", "theirs", "-o", "ours", "--target", "any_103")
    facts = json.loads(Path("ours/manifest.json").read_text())["training"]
    assert max(facts["parity"]["alone"], facts["parity"]["batched"]) < 1e-4
    assert facts["parity_fp16"]["batched"] < 0.1
    if config.classifier_pooling == "mean":  # one random token hardly tells these texts apart
        assert facts["parity_int8"] < 0.08
    cli("screen", write_table("ideas.csv", numbered(2)), "--model", "ours", "--evidence", "none")


def test_a_form_that_fails_parity_is_left_out(cli, table, tiny, monkeypatch):
    monkeypatch.setattr("model_export.release.publish.INT8_LIMIT", 0)
    result = cli("train", table(planted.outcomes(120)), "--base", tiny, "--head-only", "-o", "ours")
    assert "a CPU will run float32" in result.stderr
    assert not Path("ours/int8").exists()
