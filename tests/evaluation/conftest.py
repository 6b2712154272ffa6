"""A word-counting model, and made-up applications on which its risk is the true one."""

import json
from pathlib import Path

import numpy as np
import onnx
import pandas as pd
import pytest
from tokenizers import Tokenizer, models, pre_tokenizers

from patentriage.triage.model import DELIMITERS, Manifest

WEIGHTS = {"[UNK]": 0.0, "conventional": 0.7, "unexpected": -0.7}
SUBJECTS = {
    "1642": "protein enzyme antibody peptide plasmid antigen vaccine serum lipid gene cell virus",
    "2456": "router packet server firewall gateway socket cipher token modem proxy port host",
}
GRAPH = """
<ir_version: 8, opset_import: ["" : 17]>
words (int64[b, t] input_ids, int64[b, t] attention_mask) => (float[b, 1] logit)
<float[3] weights = {WEIGHTS}, int64[1] axis = {1}> {
    each = Gather(weights, input_ids)
    logit = ReduceSum(each, axis)
}
"""


@pytest.fixture(autouse=True)
def one_cache(home, built_in):
    """Each text is embedded once for all tests."""
    (home / "confidential").mkdir()
    (built_in / "scores").mkdir(exist_ok=True)
    (home / "confidential/scores").symlink_to(built_in / "scores", target_is_directory=True)


@pytest.fixture
def make_model():
    def make(name="counter", sign=1, temperature=1.0):
        (folder := Path(name)).mkdir()
        weights = ", ".join(str(sign * weight) for weight in WEIGHTS.values())
        onnx.save(onnx.parser.parse_model(GRAPH.replace("WEIGHTS", weights)), folder / "model.onnx")
        tokenizer = Tokenizer(models.WordLevel({w: n for n, w in enumerate(WEIGHTS)}, "[UNK]"))
        tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
        tokenizer.save(str(folder / "tokenizer.json"))
        classes, held_out = ["GRANTED", "REJECTED_103"], {"histogram": {}}
        Manifest(
            name, "rejected_103", classes, DELIMITERS, "mean", 256, temperature, 0.7, {}, held_out
        ).write(folder)
        return folder

    return make


@pytest.fixture
def model(make_model):
    return make_model()


@pytest.fixture(scope="session")
def applications():
    """The first `count` rows of one endless table. Two centres alternate."""

    def row(number):
        rng = np.random.default_rng(number)
        unit = list(SUBJECTS)[number % 2]
        nouns, lean = rng.permutation(SUBJECTS[unit].split())[:9], int(rng.integers(-5, 6))
        hints = ["conventional" if lean > 0 else "unexpected"] * abs(lean)
        risk = 1 / (1 + np.exp(-0.7 * lean))
        return {
            "id": f"a{number}",
            "title": f"{nouns[0]} {number}",
            "abstract": f"The {' '.join(nouns)} with {' '.join(hints)}.",
            "status": "REJECTED_103" if rng.random() < risk else "GRANTED",
            "art_unit": unit,
            "main_cpc": "C12N 15/10" if unit == "1642" else "H04L63/08",
            "filing_date": f"{rng.integers(2014, 2016)}-03-01",
            "true_risk": round(risk, 4),
        }

    return lambda count: pd.DataFrame(map(row, range(count)))


@pytest.fixture
def evaluate(cli, model):
    """The JSON report for a table."""

    def run(rows, *args, **options):
        rows.to_csv("corpus.csv", index=False)
        usual = ["corpus.csv", "--model", model, "--format", "json"]
        evidence = [] if "--index" in args else ["--evidence", "none"]
        run.last = cli("evaluate", *usual, *evidence, *args, **options)
        return json.loads(run.last.stdout or "null")

    return run
