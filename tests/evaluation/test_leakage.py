import json

import numpy as np
import pandas as pd
import pytest
from pytest import approx

from eval_suite.analysis import leakage
from eval_suite.cases.relatives import kinship
from eval_suite.cases.selection import load_cases
from model_export.corpus.seen import write_seen
from model_export.corpus.table import text_key
from patentriage.triage.model import SHIPPED_STARTER


def test_rows_that_the_model_saw_and_their_relatives_are_left_out(evaluate, applications, model):
    rows = applications(120).assign(family=[f"f{n}" for n in range(120)])
    write_seen(model, rows[:20])
    rows.loc[20, "family"] = "f3"
    rows.loc[21, "abstract"] = rows["abstract"][4].replace("The", "One")
    report = evaluate(rows)
    assert report["leakage"]["training"] == {"text": 20, "family": 1, "near": 1}
    assert (report["n"], report["leakage"]["leaky"]) == (98, False)

    report = evaluate(rows, "--include-seen")
    assert report["n"] == 120 and "leaky" in report["verdict"]["headline"]
    assert "trained on 22 of the 120" in report["verdict"]["leaks"][0]


def test_overlapping_splits_are_reported(evaluate, applications):
    rows = applications(120).assign(split=["train"] * 60 + ["test"] * 60)
    report = evaluate(pd.concat([rows, rows[:5].assign(split="test")]))
    assert (report["n"], report["leakage"]["splits"]["text"]) == (60, 5)
    assert any("splits overlap: 5" in point for point in report["verdict"]["points"])


def test_a_year_that_gives_the_outcome_away_is_said_first(cli, evaluate, applications, model):
    rows = applications(120)
    rows["filing_date"] = np.where(rows["status"] == "GRANTED", "2010-01-31", "2016-01-31")
    assert evaluate(rows)["leakage"]["confounds"][0]["auroc"] == approx(1)
    lines = cli("evaluate", "corpus.csv", "--model", model, "--evidence=none").stdout.splitlines()
    assert "leaky" in lines[1] and "filing year alone predicts" in lines[2]


def test_a_large_family_in_the_index_never_votes_on_its_own(cli, evaluate, applications):
    """The index holds 40 relatives of a0, all rejected; their strangers are nearly all granted."""
    rows = applications(60).assign(status="GRANTED", family="")
    rows.loc[0, ["status", "family"]] = "REJECTED_103", "big"
    relatives = [rows[:1].assign(id=f"r{n}", title=f"{rows['title'][0]} {n}") for n in range(40)]
    pd.concat([rows, *relatives]).to_csv("index.csv", index=False)
    cli("index", "build", "index.csv", "-o", "ours")
    report = evaluate(rows, "--index", "ours")
    assert report["baselines"]["neighbours_from"] == "the index"
    assert report["leakage"]["index"]["text"] == 60
    assert report["methods"]["Neighbours' outcomes"]["adverse"]["recall"] == 0


def test_kin_are_near_duplicates_and_records_of_one_id_and_title():
    claim = "a drum turns in a tub and a pump lifts water from the tub to a spray bar above it"
    texts = [
        claim,
        claim.upper().replace("DRUM", "DRUM (12)"),
        "a drum turns in a tub",
        "é",
        "",
        "Amended",
    ]
    records = pd.DataFrame({"abstract": texts, "text": map(text_key, texts), "family": ""})
    kin = kinship(records.assign(id=list("123331"), title=list("abcdeA")))
    assert kin[0] == kin[1] == kin[5] and len(set(kin)) == 4


def test_the_source_confound_of_the_real_outcomes_is_found(model, shared_data):
    """On the rows that the starter never saw. The check needs no scores, so any model will do."""
    (model / "seen.json").write_bytes((SHIPPED_STARTER / "seen.json").read_bytes())
    path = shared_data / "patents/outcomes.parquet"
    cases = load_cases(path, model)
    found = leakage.check(cases)
    confounds = {confound["name"]: confound for confound in found["confounds"]}
    assert found["leaky"] and confounds["source"]["telling"]
    assert confounds["source"]["auroc_whole_corpus"] == approx(0.77, abs=0.02)
    assert found["training"]["text"] >= 1849
    assert len(cases.test) <= len(cases.corpus.rows) - 1849


@pytest.mark.parametrize("seen", [["GRANTED", "REJECTED_103"], ["REJECTED_103"]])
def test_an_outcome_with_no_unseen_row_gives_a_leaky_test_and_no_thresholds(
    cli, evaluate, model, applications, seen
):
    rows = applications(120).assign(family=[f"f{n}" for n in range(120)])
    write_seen(model, rows[rows["status"].isin(seen)])
    report = evaluate(rows)
    assert report["n"] == 120 and "leaky" in report["verdict"]["headline"]
    assert "needs both" in cli("thresholds", "corpus.csv", "--model", model, status=2).stderr


@pytest.mark.parametrize("content", [{}, {"text": 3, "family": ""}])
def test_a_damaged_record_of_training_rows_is_named(evaluate, model, applications, content):
    (model / "seen.json").write_text(json.dumps({"format_version": 1, **content}))
    evaluate(applications(20), status=2)
    assert "seen.json is damaged" in evaluate.last.stderr


def test_rows_that_are_left_out_are_counted_in_the_terminal(cli, model, applications):
    rows = applications(60)
    rows.loc[:19, "status"] = "Refused"
    rows.to_csv("corpus.csv")
    for command in (["evaluate", "--evidence", "none"], ["thresholds"]):
        assert "20 (status REFUSED)" in cli(*command, "corpus.csv", "--model", model).stdout
