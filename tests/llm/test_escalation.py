"""Verdicts, votes, failures and interruptions, through `screen`."""

import csv
import json
import signal
import subprocess
import sys
import time
from itertools import count
from pathlib import Path

import pytest
from ideas import PEDAL, numbered, write_idea, write_table
from loopback import Fail, Raw, Say, verdict

from patentriage.intake.idea import Idea
from patentriage.runtime.compute import Compute
from patentriage.triage.pipeline import Choices, Pipeline
from patentriage.triage.verifier import Variant, Verifier


@pytest.fixture
def idea():
    return write_idea("idea.txt")


@pytest.fixture
def six():
    return write_table("six.csv", numbered(6))


@pytest.fixture
def start(server, cli):
    """Starts an escalating run as a process of its own."""
    cli("models", "fetch")
    started = []

    def run(*args):
        usual = ["screen", "--threshold", "1", "--escalate", "--format", "jsonl", *server.options()]
        command = [sys.executable, "-m", "patentriage", *usual, *args]
        started.append(subprocess.Popen(command, stdout=subprocess.PIPE, preexec_fn=_interruptible))
        return started[-1]

    yield run
    for process in started:
        process.kill()
        process.wait()


def _interruptible():
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # a background job inherits "ignore"


def until(condition, process):
    while not condition():
        assert process.poll() is None
        time.sleep(0.01)


def stall_after(server, answered):
    turns = count()

    def script(call):
        if next(turns) >= answered:
            server.closing.wait()
        return verdict()

    server.script = script


@pytest.mark.parametrize("provider", ["anthropic", "openai", "bedrock"])
def test_a_verdict_decides_and_an_invented_id_is_flagged(screen, server, idea, provider):
    server.script = verdict("NOT_GRANTED", "HIGH", "Known parts.", ["ksr-v-teleflex", "US999"])
    (record,) = screen(idea, "--escalate", "--fail-on", "risk", provider=provider, status=3)
    assert (record["route"], record["decision"]) == ("escalated", "NOT_GRANTED")
    found = record["verification"]
    assert (found["cites"], found["unknown_cites"]) == (["ksr-v-teleflex"], ["US999"])
    (call,) = server.calls
    assert "abandoned, on any ground" in call.system and PEDAL[1] not in call.system
    assert f'"label": "{record["label"]}"' in call.user and "OBVIOUS" in call.user


def test_people_see_the_verdict_as_text(cli, server, idea, six):
    server.script = verdict(reasoning="=1+1 \x1b[2J[bold]new", cites=["US999"])
    options = ["--escalate", "--threshold", 1, *server.options()]
    for ideas in (idea, six):
        shown = " ".join(cli("screen", ideas, *options).stdout.split())
        assert all(part in shown for part in ("[bold]new", "invented: US999", server.url))
        assert "\x1b" not in shown and "Nothing was sent" not in shown
    (row,) = csv.DictReader(cli("screen", idea, *options, "--format", "csv").stdout.splitlines())
    assert row["reasoning"].startswith("'=1+1") and row["unknown_cites"] == "US999"


@pytest.mark.parametrize(
    ("answer", "options", "cause"),
    [
        (Say(verdict(), "refusal"), [], "refused"),
        (Say(verdict(), "max_tokens"), [], "cut off"),
        ("GRANTED, I would say. GRANTED.", [], "unreadable"),
        (Raw("<html>Log in</html>"), [], "unreadable"),
        (Fail(529), [], "overloaded"),
        (verdict(), ["--timeout", 0.2], "timeout"),
        (verdict(), ["--max-cost", 0.001], "over budget"),
    ],
)
def test_a_failure_leaves_the_local_result(screen, server, idea, answer, options, cause):
    server.script, server.latency = answer, 30 * (cause == "timeout")
    (local,) = screen(idea)
    (record,) = screen(idea, "--escalate", *options, status=1)
    assert cause in record["error"] and cause in screen.last.stderr
    assert record | {"error": None} == local and record["route"] == "uncertain"


def test_three_votes_make_three_calls_and_a_repeated_run_none(screen, server, idea):
    answers = iter([verdict("NOT_GRANTED"), verdict(confidence="LOW"), verdict()])
    server.script = lambda call: next(answers)
    (record,) = screen(idea, "--escalate", "--votes", 3)
    assert (record["decision"], record["verification"]["confidence"]) == ("GRANTED", "LOW")
    assert screen(idea, "--escalate", "--votes", 3) == [record]
    assert len(server.calls) == 3


@pytest.mark.parametrize(
    ("third", "route"), [("GRANTED", "escalated"), ("NOT_GRANTED", "uncertain")]
)
def test_a_failed_vote_is_reported_and_never_counted(screen, server, idea, third, route):
    answers = iter([verdict(), Fail(529), verdict(third)])
    server.script = lambda call: next(answers)
    (record,) = screen(idea, "--escalate", "--votes", 3, status=1)
    assert record["route"] == route and "overloaded" in record["error"]


@pytest.mark.parametrize(
    ("options", "provider"),
    [(["--votes", 2], "anthropic"), (["--temperature", 0], "anthropic"), (["--batch"], "openai")],
)
def test_wrong_usage_sends_nothing(screen, server, idea, options, provider):
    assert not screen(idea, "--escalate", *options, provider=provider, status=2)
    assert not server.requests


def test_the_variants_differ_in_what_is_sent_and_for_which_ideas():
    def sent(threshold):
        pipeline = Pipeline(Choices("starter", "casebook", "natural", None, threshold), Compute())
        (result,) = pipeline.screen([Idea("x", *PEDAL)])
        return {
            variant: ("classifier" in request.system + request.user, "ksr-v" in request.user)
            for variant in Variant
            for request in Verifier(variant=variant).requests(result)
        }

    every_idea = {"no-classifier": (False, True), "zero-shot": (False, False)}
    assert sent(0.5) == every_idea
    assert sent(1) == every_idea | {"verify": (True, True), "blank-slate": (False, True)}


def test_a_run_killed_half_way_resumes(cli, screen, server, start, six):
    stall_after(server, 3)
    process = start(six, "--concurrency", "1")
    until(lambda: len(server.calls) == 4, process)
    process.kill()
    process.wait()
    assert "no reply recorded" in cli("audit").stdout.splitlines()[3]

    server.script = verdict()
    assert [record["route"] for record in screen(six, "--escalate")] == ["escalated"] * 6
    assert len(server.calls) == 4 + 3


def test_ctrl_c_keeps_what_was_finished(server, start, six):
    stall_after(server, 3)
    process = start(six, "--concurrency", "1", "-o", "out.jsonl")
    until(lambda: len(server.calls) == 4, process)
    process.send_signal(signal.SIGINT)
    assert process.wait() == 130
    records = [json.loads(line) for line in Path("out.jsonl").read_text().splitlines()]
    assert [record["route"] for record in records] == ["escalated"] * 3 + ["uncertain"] * 3
    assert "interrupted" in records[-1]["error"] and len(server.calls) == 4


def test_two_processes_sharing_a_home_pay_once(cli, server, start, six):
    server.script, server.latency = verdict(), 1.5
    outputs = [process.communicate()[0] for process in (start(six), start(six))]
    assert outputs[0] == outputs[1] and outputs[0].count(b'"escalated"') == 6
    assert len(server.calls) == len(cli("audit").stdout.splitlines()) == 6


def test_a_batch_costs_half_is_deleted_and_keeps_each_reply_with_its_idea(cli, screen, server, six):
    server.script = lambda call: (
        Fail(400) if "5 spouts" in call.user else verdict(reasoning=call.user)
    )
    *verified, failed = screen(six, "--escalate", "--batch", status=1)
    assert "zero data retention" in screen.last.stderr
    assert all(record["abstract"] in record["verification"]["reasoning"] for record in verified)
    assert failed["route"] == "uncertain" and "errored" in failed["error"]
    costs = [line["cost"] for line in json.loads(cli("audit", "--format", "json").stdout)]
    assert costs == pytest.approx([0.003] * 5 + [0]) and not server.batches

    server.script = verdict()
    screen(six, "--escalate", "--batch")
    assert len(server.calls) == 6 + 1


def test_a_batch_keeps_to_the_cap(screen, server, six):
    most = screen(six, "--dry-run", "--batch")[0]["max_cost"]
    records = screen(six, "--escalate", "--batch", "--max-cost", 2.5 * most, status=1)
    assert len(server.calls) == 2 and "over budget" in records[-1]["error"]


def test_a_killed_batch_is_collected_and_not_submitted_again(screen, server, start, six):
    server.batches_end = False
    process = start(six, "--batch")
    until(lambda: len(server.requests) > 1, process)
    process.kill()
    process.wait()
    assert "waits in a batch" in screen(six, "--escalate", status=1)[0]["error"]
    server.batches_end = True
    assert [record["route"] for record in screen(six, "--escalate", "--batch")] == ["escalated"] * 6
    assert len(server.calls) == 6


@pytest.mark.parametrize("arrived", [True, False])
def test_a_batch_is_sent_again_only_if_it_never_arrived(screen, server, six, arrived):
    server.batch_answer = Raw(None)
    screen(six, "--escalate", "--batch", "--retries", 3, status=1)
    server.batch_answer = None
    if not arrived:  # and the account holds someone else's batch of the same size
        (other,) = server.batches.values()
        for result in other["results"]:
            result["custom_id"] += "-other"
    screen(six, "--escalate", "--batch")
    assert (len(server.calls), len(server.batches)) == ((6, 0) if arrived else (12, 1))
