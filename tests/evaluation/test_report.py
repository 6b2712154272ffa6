import json
from pathlib import Path

import pandas as pd
import pytest
from bs4 import BeautifulSoup
from pytest import approx
from sklearn.metrics import roc_auc_score

from eval_suite.cases import scores
from eval_suite.evaluation import evaluate_to_folder


def test_figures_are_those_of_the_risks_that_screen_gives(cli, evaluate, model, applications):
    rows = applications(300)
    report = evaluate(rows)
    screened = cli("screen", "corpus.csv", "--model", model, "--evidence=none", "--format=json")
    ideas = pd.DataFrame(json.loads(screened.stdout))
    right, confident = ideas["label"] == rows["status"], ideas["route"] == "confident"
    ours = report["methods"]["Classifier"]
    assert (report["n"], report["accuracy"]) == (300, right.mean())
    assert report["auroc"] == approx(roc_auc_score(rows["status"] != "GRANTED", ideas["risk"]))
    assert ours["confident"]["n"] == confident.sum()
    assert ours["confident"]["accuracy"] == right[confident].mean()
    assert report["ece"] < 0.08 and report["aurc"] < 1 - report["accuracy"]
    assert "apart well" in report["verdict"]["headline"]
    assert [(f["name"][:4], f["n"]) for f in report["fields"]["rows"]] == [
        ("1600", 150),
        ("2400", 150),
    ]
    # The words give the outcome away, and the field does not.
    assert report["methods"]["TF-IDF + CPC"]["auroc"] > 0.75
    assert report["methods"]["Neighbours' outcomes"]["auroc"] > 0.7
    assert report["methods"]["CPC alone"]["auroc"] < 0.58


def test_neither_order_nor_spelling_matters_and_a_repeat_runs_no_model(
    evaluate, applications, monkeypatch
):
    rows = applications(120)
    first = evaluate(rows)
    monkeypatch.delattr(scores, "Classifier")
    monkeypatch.delattr(scores, "Embedder")
    rows = rows.assign(status=rows["status"].str.lower()).rename(columns=str.upper)
    second = evaluate(rows[::-1])
    for name, figures in first["methods"].items():
        assert second["methods"][name]["auroc"] == approx(figures["auroc"], abs=0.002)
        assert second["methods"][name]["aurc"] == approx(figures["aurc"], abs=0.002)


def test_only_the_test_split_is_scored(evaluate, applications):
    report = evaluate(applications(200).assign(split=["train"] * 140 + ["test"] * 60))
    assert (report["n"], report["baselines"]["training_rows"]) == (60, 140)


def test_models_are_compared_each_by_its_own_scores(evaluate, applications, make_model):
    report = evaluate(applications(120), "--compare", make_model("upside-down", sign=-1))
    assert report["methods"]["Model upside-down"]["auroc"] == approx(1 - report["auroc"])
    assert report["pairs"][0]["p_holm"] < 0.001


def test_a_threshold_can_be_tried(evaluate, applications):
    report = evaluate(applications(120), "--threshold", 1)
    assert "It was confident about none of them." in report["verdict"]["points"]


def test_a_useless_model_is_called_so(evaluate, applications):
    rows = applications(200).assign(status=["GRANTED"] * 100 + ["REJECTED_103"] * 100)
    assert "not shown to beat a coin toss" in evaluate(rows)["verdict"]["headline"]


def test_the_page_stands_alone_and_holds_no_idea(cli, model, applications):
    name = "<b>outcomes$x^$.csv"
    applications(120).to_csv(name, index=False)
    summary = cli("evaluate", name, "--model", model, "-o", "report.html").stdout
    assert "Study, published" in summary and max(map(len, summary.splitlines())) <= 80
    page = BeautifulSoup(Path("report.html").read_bytes(), "lxml")
    assert name in page.h1.text and "apart well" in page.find(class_="headline").text
    assert [image["src"][:18] for image in page("img")] == ["data:image/svg+xml"] * 5
    assert not page(["script", "link"]) and all(a["href"][0] == "#" for a in page("a"))
    assert "0.719" in " ".join(row.text for row in page(class_="published"))
    assert "firewall" not in page.text


def test_two_bare_rows_give_a_report_that_says_too_few(model, applications):
    rows = applications(2).assign(status=["GRANTED", "abandoned"])
    rows[["title", "abstract", "status"]].to_csv("two.csv", index=False)
    report = evaluate_to_folder(Path("two.csv"), model, None, Path("out"))
    assert "too few cases" in report["verdict"]["headline"]
    assert json.loads(Path("out/report.json").read_text())["n"] == 2
    assert "too few cases" in Path("out/report.html").read_text()


@pytest.mark.parametrize(
    ("change", "args", "message"),
    [
        ({"status": "GRANTED"}, [], "needs both outcomes"),
        ({"status": "pending"}, [], "no row with"),
        ({"split": "train"}, [], 'no decided row in the split "test"'),
        ({"abstract": "Too short."}, [], "too short to score"),
        ({}, ["-o", "corpus.csv"], "is the corpus"),
        ({}, ["-o", "missing/report.html"], "does not exist"),
    ],
)
def test_what_cannot_be_evaluated_is_named(evaluate, applications, change, args, message):
    evaluate(applications(10).assign(**change), *args, status=2)
    assert message in evaluate.last.stderr
