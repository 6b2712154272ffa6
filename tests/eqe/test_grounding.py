"""Grounded requests, through the real SDKs against a server on this machine."""

import json
import re
from dataclasses import replace
from pathlib import Path

import made_up_law
import pytest
from loopback import AWS_ENVIRONMENT, MODELS, Loopback, Say

from patentriage.eqe.grounding import Grounding, tools
from patentriage.eqe.grounding.kinds import DEADLINES, OTHER, PATENTABILITY, kind_of
from patentriage.eqe.law.importing import import_files
from patentriage.eqe.papers.model import ClosedDay, Paper, Question, Statement
from patentriage.llm import Client, Limits, Outcome, Reply, Request, resolve
from patentriage.llm.tools import CONCLUDE, ROOM, ROUNDS, Dialogue, offer

SECRET = "Only the examiners know Art. 56 EPC"
QUESTION = Question(
    1,
    "legal",
    "The Office sent a letter dated 6 January 2015.",
    [Statement("1.1", "It counts as received on that day.", False, reasoning=SECRET)],
)
CLOSED = [ClosedDay(f"2015-03-{day}", "Holiday", []) for day in range(16, 21)]
PAPER = Paper("2015", [QUESTION], year=2015, date="2015-02-23", closed_days=CLOSED)
DEADLINE = '{"tool": "deadline", "from": "2015-01-06", "period": "2m", "notified": true}'
SEARCH = '{"tool": "search_law", "query": "R. 126(2)"}'


@pytest.fixture
def grounding(monkeypatch):
    for name, value in {"ANTHROPIC_API_KEY": "dummy", **AWS_ENVIRONMENT}.items():
        monkeypatch.setenv(name, value)
    import_files([Path(made_up_law.write("law.csv"))])
    return Grounding()


def diligent(call):
    return "1.1 FALSE" if "Result:" in call.user else f"Let me check.\n{DEADLINE}\n{SEARCH}"


def client_of(server, provider="anthropic", **limits):
    endpoint = resolve(f"{provider}/{MODELS[provider]}", server.base_url(provider))
    return Client(endpoint, Limits(**limits), consent="test", confidential=False)


def converse(*replies):
    """The requests that follow the first, and the answer, with only the calculator at hand."""
    dialogue, requests = Dialogue(offer(Request("Well?"), [tools.calculator(PAPER)])), []
    for text in replies:
        if answer := dialogue.hear(Reply(Outcome.ANSWERED, text)):
            return requests, answer
        requests.append(dialogue.request.user)
    return requests, None


@pytest.mark.parametrize("provider", MODELS)
def test_both_tools_go_by_the_papers_date_and_calendar(grounding, provider, cli):
    import_files([Path(made_up_law.write("old.csv", made_up_law.OLDER))], "2015-01-01")
    grounding = Grounding()
    request = grounding.equip(Request(grounding.brief(PAPER, [QUESTION]) + "Well?"), PAPER)
    with Loopback(diligent) as server, client_of(server, provider) as client:
        reply = client.submit(request).result()
        again = client.submit(request).result()
        assert client.estimate([request]).calls == 0

    first, second = server.calls
    assert made_up_law.TEN_DAYS in first.user and made_up_law.OWN_DATE not in second.user
    assert "Result:\nMonday 23 March 2015\n" in second.user
    assert (reply.text, reply.input_tokens, reply.cached) == ("1.1 FALSE", 2000, False)
    assert [call["tool"] for call in reply.tool_calls] == ["deadline", "search_law"]
    assert made_up_law.TEN_DAYS in reply.tool_calls[1]["result"]
    assert again == replace(reply, cached=True)
    assert len(json.loads(cli("audit", "--format", "json").stdout)) == 2


def test_an_edition_of_another_time_is_flagged(grounding):
    missing, unfit = grounding.cautions(PAPER)
    assert "Rules relating to Fees" in missing and "EPC Rules (2023-11-01)" in unfit
    assert "Amended on 2023-11-01" in grounding.brief(PAPER, [QUESTION])


def test_claim_analysis_gets_the_provisions_on_patentability(grounding):
    brief = grounding.brief(PAPER, [replace(QUESTION, part="claims")] * 2)
    assert re.findall(r"^\[(.*)\]", brief, re.M) == ["Art. 54 EPC", "Art. 56 EPC"]


def test_the_examiners_report_makes_no_difference(grounding):
    blank = replace(QUESTION, statements=[Statement("1.1", QUESTION.statements[0].text)])
    brief = grounding.brief(PAPER, [QUESTION])
    assert brief == grounding.brief(replace(PAPER, questions=[blank]), [blank])
    search, _ = grounding.equip(Request(""), PAPER).tools
    assert "examiners" not in brief + search.run({"query": SECRET})


def test_the_cap_holds_between_rounds_and_no_round_is_bought_twice(grounding):
    request = grounding.equip(Request("Well?", max_tokens=1000), PAPER)
    with Loopback(lambda call: Say(diligent(call), output_tokens=1000)) as server:
        with client_of(server) as client:
            estimate, one_call = client.estimate([request]), client.price.at_most(request)
        with client_of(server, max_cost=1.01 * one_call) as client:
            assert client.submit(request).result().outcome is Outcome.OVER_BUDGET
            assert client.estimate([request]).calls == len(server.calls) == 1
        with client_of(server) as client:
            reply = client.submit(request).result()
    assert (reply.text, len(server.calls)) == ("1.1 FALSE", 2)
    assert reply.cost == 2 * client.price.of(1000, 1000)
    assert estimate.max_cost > (ROUNDS + 1) * one_call


@pytest.mark.parametrize(
    "call",
    [
        f"```json\n{DEADLINE}\n```",
        f"{DEADLINE}\nResult: 1 April 2015\n1.1 TRUE",
        '<tool_call>{"name": "deadline", "arguments": {"from": "6 January 2015",\n'
        '"period": "two months", "notified": "True", "kind": null, "regime": "EPC"}}</tool_call>',
    ],
)
def test_calls_as_models_write_them(call):
    [request], answer = converse(call, "1.1 FALSE")
    assert "Monday 23 March 2015" in request and "April" not in request
    assert answer.text == "1.1 FALSE"


@pytest.mark.parametrize(
    ("facts", "message"),
    [
        ('"from": "03/04/2015", "period": "2m"', "ambiguous"),
        ('"from": "2015-01-06", "period": "2m", "notify": true', 'no "notify"'),
        ('"from": "2015-01-06", "period": "2m", "notified": "maybe"', "false, true"),
        ('"from": [1], "period": {}, "closed": 7', "not a date"),
    ],
)
def test_a_faulty_call_is_explained_to_the_model(facts, message):
    [request], _ = converse(f'{{"tool": "deadline", {facts}}}')
    assert message in request.partition("Result:\nError: ")[2]


@pytest.mark.parametrize(
    "text",
    [
        '{"1.1": false}',
        '{"tool": "shell", "command": "ls"} {"tool": "deadline", "from": ',
        '{"tool": "deadline", "from": "\\ud800"}',
        f"<think>{DEADLINE}</think>1.1 FALSE",
    ],
)
def test_what_is_no_call_is_the_answer(text):
    requests, answer = converse(text)
    assert not requests and answer.text == text


def test_a_model_cannot_call_for_ever():
    calls = [DEADLINE.replace("2m", f"{n}d") for n in range(1, 200)]
    requests, answer = converse(*calls)
    assert len(requests) == ROUNDS and requests[-1].endswith(CONCLUDE) and answer

    requests, _ = converse(DEADLINE, DEADLINE)
    assert requests[1].endswith(CONCLUDE)

    [request], _ = converse("\n".join(calls))
    assert request.endswith(CONCLUDE) and len(request) < ROOM + 2000


@pytest.mark.parametrize(
    ("preamble", "text", "kind"),
    [
        ("", "The time limit for replying expires on 4 May 2018.", DEADLINES),
        ("", "An opposition can validly be filed on 3 March 2015.", DEADLINES),
        ("At the latest on 16 April 2014, Ann must ...", "... pay the fee.", DEADLINES),
        ("The period ended on 1 May 2014.", "Ann needs a representative.", OTHER),
        ("", "Claim 2 lacks an inventive step.", PATENTABILITY),
        ("", "FR-B is state of the art under Article 54(3) EPC.", PATENTABILITY),
        ("", "The Board may remit the case.", OTHER),
    ],
)
def test_kinds_of_statement(preamble, text, kind):
    assert kind_of(Question(1, "legal", preamble, []), Statement("1.1", text)) == kind
