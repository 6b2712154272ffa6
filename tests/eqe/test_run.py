"""Runs and reports, through the real SDKs against a server on this machine."""

import base64
import io
import re
import threading
from pathlib import Path

import made_up_exam as made_up
import pytest
from loopback import Fail, Say
from made_up_exam import KEY, SECRET, asked, expert
from pypdf import PdfReader


def attached(call):
    content = call.body["messages"][-1]["content"]
    documents = [b for b in content if isinstance(b, dict) and b["type"] == "document"]
    return (
        documents and PdfReader(io.BytesIO(base64.b64decode(documents[0]["source"]["data"]))).pages
    )


@pytest.mark.parametrize(
    ("regime", "pages"), [("question", [0] * 15 + [1] * 5), ("ten", [0, 1]), ("paper", [27])]
)
def test_regimes(run, server, regime, pages):
    result = run("--regime", regime)
    assert (result["accuracy"], result["marks"], result["passed"]) == (1, 100, True)
    assert (result["unanswered"], result["unseen_figures"]) == (0, False)
    assert sorted(len(attached(call)) for call in server.calls) == pages
    assert all("6 March 2017" in call.user and SECRET not in call.user for call in server.calls)


def test_the_whole_online_paper_holds_no_answers(run, server, take_in):
    take_in(made_up.html(), made_up.repeating_report_pages(2024) + made_up.annex_pages())
    assert run("--regime", "paper", year=2024)["marks"] == 100
    (call,) = server.calls
    sent = call.user + "".join(page.extract_text() for page in attached(call))
    assert made_up.statement(20, 4) in sent and "runners" in sent and SECRET not in sent


def test_a_text_only_model_is_told_and_the_result_says_so(run, server):
    result = run("--regime", "paper", "--part", "claims", provider="openai")
    assert "You cannot see" in server.calls[0].user and server.calls[0].user.count("burns oil") == 1
    assert (result["unseen_figures"], result["max_marks"], result["passed"]) == (True, 50, None)


def test_temperature_repeats_and_no_justification(run, server):
    options = ["--part", "legal", "--regime", "ten", "--temperature", 0.3, "--repeats", 3]
    result = run(*options, "--no-justify", provider="openai")
    assert [call.body["temperature"] for call in server.calls] == [0.3] * 3
    assert "justif" not in server.calls[0].user
    assert (result["marks"], len(result["papers"][0]["repeats"])) == (50, 3)


def test_some_questions_only(run, server, cli):
    result = run("--question", 2, "--question", 3, "--question", 9, "--regime", "ten")
    assert "each of 2.1 to 3.4, 9.1 to 9.4." in server.calls[0].user
    assert (result["marks"], result["max_marks"], result["passed"]) == (15, 15, None)
    wrong = ["--year", 2017, "--llm", "random", "--part", "legal", "--question", 11]
    assert "no question 11 in its legal part" in cli("eqe", "run", *wrong, status=2).stderr


def test_calls_overlap(run, server):
    everyone = threading.Barrier(20, timeout=30)
    server.script = lambda call: (everyone.wait(), expert(call))[1]
    assert run()["marks"] == 100


def test_a_run_resumes_and_is_scored_again_for_free(run, server, record, cli, monkeypatch):
    server.script = lambda call: Fail(500) if "3.1" in asked(call) else expert(call)
    result = run("--retries", 0, status=1)
    assert (result["unanswered"], result["missing_replies"], result["passed"]) == (4, 1, None)
    assert "Left out" in cli("eqe", "report", status=2).stderr

    server.script = expert
    folder = Path(run()["runs"][0])
    monkeypatch.delenv("ANTHROPIC_API_KEY")
    assert run()["marks"] == record("score", folder)["marks"] == 100
    assert len(server.calls) == 21
    assert (folder / "prompts/q03.txt").read_text() == server.calls[-1].user
    assert "**3.1 False**" in (folder / "replies/q03.1.json").read_text()


def test_a_reply_that_is_cut_off_is_marked_as_far_as_it_goes(run, server):
    server.script = Say("1.1 False\n1.2 True\n1.3 The", stop="max_tokens")
    result = run("--regime", "ten", "--part", "legal")
    assert (result["unanswered"], result["marks"], result["cut_short"]) == (38, 1, 1)


def test_dry_run_shows_cost_and_prompts_and_sends_nothing(server, cli, home):
    result = cli("eqe", "run", "--year", 2017, *server.options(), "--dry-run")
    assert re.search(r"20 calls, about \$\d", result.stderr) and "Bo keeps bees" in result.stdout
    assert not server.requests and not list(home.rglob("run.json"))


def test_max_cost(run, server):
    server.script = lambda call: Say(expert(call), output_tokens=4000)
    result = run("--part", "legal", "--max-cost", 0.3, status=1)
    assert 0 < len(server.calls) < 10 and result["cost"] <= 0.3


def test_nothing_is_paid_for_if_one_exam_cannot_be_sat(server, cli):
    cli("eqe", "run", "--year", "2017,nonesuch", *server.options(), status=2)
    assert not server.requests


def test_the_sample_and_the_baselines_need_nothing(record):
    baselines = ["--llm", "always-true", "--llm", "always-false", "--llm", "random"]
    true, false, random = record("run", "--year", "sample", *baselines)
    assert (true["true_share"], false["true_share"]) == (1, 0) and 0 < random["true_share"] < 1
    assert true["accuracy"] + false["accuracy"] == pytest.approx(1)


def test_report(run, server, cli, record):
    server.script = lambda call: expert(call) + " <script>alert(1)</script\x1b[2J"
    run("--regime", "ten")
    cli("eqe", "run", "--year", "2017,sample", "--llm", "always-false")

    whole, legal, *_ = boards = record("report")["boards"]
    assert [board["title"] for board in boards[:4]] == [
        "Whole paper",
        "Legal part",
        "Claims part",
        "sample: whole paper",
    ]
    assert whole["leaderboard"][0]["marks"] == 100
    (duel,) = whole["paired"]
    assert (duel["wins"], duel["losses"], duel["p"] < 0.001) == (sum(KEY.values()), 0, True)
    assert legal["leaderboard"][0]["cost"] == pytest.approx(whole["leaderboard"][0]["cost"] / 2)
    assert {row["model"] for row in whole["published"]} == {"GPT-4o", "Claude 3 Opus"}
    assert legal["published"][0]["figures"] == {"accuracy": 0.82}

    assert "training data" in " ".join(cli("eqe", "report", "-o", "page.html").stdout.split())
    page = Path("page.html").read_text()
    assert "I know about the kettle" in page and SECRET in page and "not measured here" in page
    assert not re.search(r"<script|\x1b|src=|https?:", page)
