import json
import re
from pathlib import Path

import pytest
from loopback import Fail, Loopback, verdict
from pytest import approx

from eval_suite.report.page import render
from patentriage.llm import resolve
from patentriage.triage import consent


def tagged(call, tag):
    found = re.search(f"<{tag}>(.*)</{tag}>", call.user, re.DOTALL)
    return json.loads(found[1]) if found else []


@pytest.fixture
def rows(applications):
    return applications(60)


@pytest.fixture
def server(rows):
    """A model that knows every outcome when it verifies, and otherwise says GRANTED."""
    truth = dict(zip(rows["title"], rows["status"], strict=True))

    def script(call):
        return verdict(
            truth[tagged(call, "idea")["title"]] if tagged(call, "classifier") else "GRANTED"
        )

    with Loopback(script) as running:
        yield running


@pytest.fixture
def ask(evaluate, rows, server):
    def run(*args, **options):
        return evaluate(rows, *server.options(), "--retries", 0, "--sample", 4, *args, **options)

    return run


@pytest.fixture
def index(cli, rows):
    """It holds every test row, and a relative of each under another id and title."""
    rows.to_csv("index.csv", index=False)
    rows.assign(id=rows["id"] + "c", title="continuation").to_csv("relatives.csv", index=False)

    def build(*args):
        cli("index", "build", "index.csv", "relatives.csv", "-o", "ours", *args)
        return ["--index", "ours"]

    return build


def test_one_sample_gives_every_table(ask, server, index):
    args = ["--escalate", "--sample", 12, "--threshold", 0.9, *index("--public")]
    report = ask(*args)
    llm, calls = report["llm"], len(server.calls)
    # Three runs of three designs, and three ablations. A blank slate is a prompt already sent.
    assert 12 * 9 < calls <= 12 * 12
    assert (llm["n"], llm["n_adverse"]) == (12, 6)
    assert llm["methods"]["Zero-shot"]["runs"] == [0.5] * 3
    assert llm["methods"]["Retrieval, no classifier"]["adverse"]["recall"] == 0
    sent, before = llm["escalated"], llm["methods"]["Classifier"]["accuracy"]
    assert sent["wins"] > 0 and (sent["losses"], sent["after"]) == (0, 1)
    assert llm["methods"]["Full triage"]["accuracy"] == approx(before + sent["wins"] / 12)
    assert len(llm["ablations"]) == 5 and llm["routing"]["oracle"] == 1
    first, *_, last = llm["sweep"]
    assert (first["accuracy"], first["calls"], first["cost_per_1000"]) == (before, 0, 0)
    assert (last["accuracy"], last["calls"]) == (1, 12) and last["cost_per_1000"] > 0
    assert "Wins and losses of escalation" in render(report)

    shown = [(tagged(call, "idea"), tagged(call, "similar_cases")) for call in server.calls]
    assert {len(cases) for _, cases in shown} == {0, 3, 6}
    assert not any(idea["abstract"] == case["abstract"] for idea, cases in shown for case in cases)

    assert ask(*args)["llm"] == llm and len(server.calls) == calls


def test_nothing_is_sent_without_consent(ask, evaluate, server, monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", "dummy")
    assert ask()["llm"] is None
    assert "you have not consented" in evaluate.last.stderr and not server.requests


def test_standing_consent_counts_only_when_a_model_is_named(
    ask, evaluate, rows, server, monkeypatch
):
    _, name, _, url = server.options()
    monkeypatch.setenv("PATENTRIAGE_LLM", name)
    monkeypatch.setenv("PATENTRIAGE_BASE_URL", url)
    consent.give(resolve(name, url))
    assert evaluate(rows)["llm"] is None and ask("--no-escalate")["llm"] is None
    assert not server.requests
    assert ask("--runs", 1)["llm"]["n"] == 4


def test_a_dry_run_sends_and_replaces_nothing(ask, server):
    Path("report.json").write_text("earlier")
    previews = ask("--dry-run", "--escalate", "-o", "report.json")
    assert len(previews) == 4 * 3 and all(preview["estimated_cost"] for preview in previews[:2])
    assert not server.requests and Path("report.json").read_text() == "earlier"


def test_a_private_index_is_withheld(ask, server, index):
    args = ["--escalate", "--runs", 1, *index()]
    assert "withheld" in ask(*args)["llm"]["notes"][0]
    assert not any(tagged(call, "similar_cases") for call in server.calls)
    ask(*args, "--send-private-records")
    assert any(tagged(call, "similar_cases") for call in server.calls)


def test_the_cost_cap_holds_and_the_local_report_survives(ask, server):
    report = ask("--escalate", "--max-cost", 0.001, status=1)
    assert not server.calls and report["n"] == 60 and report["llm"]["incomplete"] == 4
    assert "lack replies" in render(report)


def test_a_failed_call_leaves_its_row_out_until_it_is_asked_again(ask, server):
    working = server.script
    server.script = lambda call: Fail(500) if call is server.calls[0] else working(call)
    args = ["--escalate", "--concurrency", 1]
    assert ask(*args, status=1)["llm"]["n"] == 3
    calls = len(server.calls)
    assert ask(*args)["llm"]["n"] == 4 and len(server.calls) == calls + 1


def test_no_verdict_earns_nothing(ask, server):
    server.script = "I would rather not say."
    methods = ask("--escalate", "--runs", 1)["llm"]["methods"]
    assert (methods["Zero-shot"]["accuracy"], methods["Zero-shot"]["no_verdict"]) == (0, 1)
    assert methods["Full triage"]["accuracy"] == methods["Classifier"]["accuracy"]
