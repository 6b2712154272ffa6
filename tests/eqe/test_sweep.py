"""Sweeps, and the experiments that the report finds among runs."""

import itertools
import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from loopback import Loopback
from made_up_exam import KEY, asked, candidate, expert

from patentriage.eqe.papers import library
from patentriage.eqe.runs import sweep as sweep_file
from patentriage.eqe.scoring.reliability import reliability
from patentriage.eqe.scoring.sitting import Given, Sitting

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.fixture
def sweep(server, record):
    def run(text, *options, status=0):
        Path("s.toml").write_text(f'years = 2017\npart = "legal"\n{text}')
        return record("sweep", "s.toml", *server.options("openai"), *options, status=status)

    return run


def column(experiment, key):
    return [level[key] for level in experiment["levels"]]


def test_temperatures(sweep, server, cli, record):
    count = itertools.count()

    def moody(call):
        """When hot, it turns every verdict round in one call of four."""
        flips = call.body["temperature"] == 1 and next(count) % 4 == 0
        return candidate(lambda call, name: KEY[name] != flips)(call)

    server.script = moody
    text = "questions = 2\ntemperature = [1, 0, 0.3]\nrepeats = 4"
    (found,) = sweep(text)["experiments"]
    assert (found["factor"], column(found, "value")) == ("temperature", [0, 0.3, 1])
    assert column(found, "accuracy") == [1, 1, 0.75]
    cold, _, hot = column(found, "reliability")
    assert (cold["agreement"], cold["interval"], hot["agreement"]) == (1, [1, 1], 0.75)
    assert hot["interval"][0] < 0.75 < hot["interval"][1]

    assert sweep(text)["experiments"] == record("report")["experiments"] == [found]
    assert len(server.calls) == 12
    assert "0.75 (" in cli("eqe", "report", "-o", "page.html").stdout
    assert Path("page.html").read_text().count("<circle") == 6


def test_prompts_and_regimes_share_the_run_that_they_have_in_common(sweep, server):
    server.script = candidate(lambda call, name: KEY[name] and "justify" in call.user)
    text = '[[experiment]]\njustify = [true, false]\n[[experiment]]\nregime = ["TEN", "question"]'
    prompts, regimes = sweep(text)["experiments"]
    trues = sum(list(KEY.values())[:40])
    assert column(prompts, "accuracy") == [pytest.approx(1 - trues / 40), 1]
    paired = prompts["levels"][1]["paired"]
    assert (paired["wins"], paired["losses"], paired["p"]) == (trues, 0, 2 / 2**trues)
    assert column(regimes, "level") == ["a question at a time", "ten at once"]
    assert len(server.calls) == 21


def test_one_model_on_two_platforms(server, record):
    with Loopback(candidate(lambda call, name: not KEY[name])) as other:
        Path("s.toml").write_text(
            'years = 2017\nregime = "ten"\n[models]\nTwin = ['
            f'{{llm = "openai/a", base_url = "{server.url}/v1"}}, '
            f'{{llm = "vllm/b", base_url = "{other.url}/v1"}}]'
        )
        (found,) = record("sweep", "s.toml")["experiments"]
    assert (found["factor"], found["llm"]) == ("platform", "Twin (ten at once)")
    assert column(found, "accuracy") == [1, 0]


def test_runs_are_compared_on_the_questions_that_all_of_them_put(run, server, record):
    server.script = lambda call: expert(call) if "1.1" in asked(call) else "No idea."
    run("--regime", "ten", "--temperature", 0, provider="openai")
    run("--regime", "ten", "--temperature", 1, "--part", "legal", provider="openai")
    run("--regime", "ten", "--part", "legal", provider="openai")
    (found,) = record("report")["experiments"]
    assert (column(found, "statements"), column(found, "accuracy")) == ([40, 40], [1, 1])


def test_a_dry_run_counts_each_call_once_and_sends_none(server, cli):
    options = [*server.options("openai"), "--dry-run"]
    result = cli("eqe", "sweep", EXAMPLES / "sweep.toml", *options)
    assert "89 calls" in result.stderr and "T=0.7" in result.stdout and not server.requests


def test_the_studys_line_up():
    plans = sweep_file.read(EXAMPLES / "study.toml", {})
    assert len({setup.llm for setup, _ in plans}) == 14
    assert {setup.temperature for setup, _ in plans} == {0, 0.3, 0.7, 1}
    assert {len(syllabus.exams) for _, syllabus in plans} == {1, 10, 12}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("years = 2017", "needs models"),
        ('models = "random"', "needs years"),
        ("temprature = 1", "temprature is not one of the keys .*temperature"),
        (
            "[[experiment]]\ntemperature = [0, 7]",
            "experiment 1, temperature: .* less than or equal",
        ),
        ('regime = "all"', "regime: .*'question', 'ten' or 'paper'"),
        ("repeats = 0", "repeats: "),
        ("justify = []", "justify: "),
        ("years = [2017", "not valid TOML"),
        ('[models]\nA = {llm = "a/b", url = "c"}', "url is not one of the keys llm, base_url"),
        ('years = 2017\n[models]\nA = "a/b"\n[[experiment]]\nmodels = "B"', '"B" is not under'),
        ('[models]\nA = "a/b"\nyears = 2017', "above \\[models\\]"),
    ],
)
def test_a_faulty_file(cli, text, message):
    Path("s.toml").write_text(text)
    assert re.search(message, cli("eqe", "sweep", "s.toml", status=2).stderr)


@settings(max_examples=10)
@given(st.lists(st.sampled_from([True, False, None]), min_size=2, max_size=6))
def test_reliability_is_the_share_of_the_commonest_verdict(answers):
    paper = library.load("sample")
    found = reliability([Sitting(paper, paper.questions, {"1.1": Given(a)}) for a in answers])
    commonest = max(answers.count(True), answers.count(False)) / len(answers)
    assert found.agreement == pytest.approx(commonest) if commonest else found is None
