"""The cache, the budget, retries and the audit log."""

import time

import pytest
from hypothesis import given
from hypothesis import strategies as st
from loopback import Fail, Loopback, Say

from patentriage.errors import UserError
from patentriage.llm import Client, Limits, Outcome, Request, audit, prices, resolve


def ask(client, *requests):
    return list(client.ask_all(requests or [Request("Hello")]))


def numbered(count, **options):
    return [Request(f"Question {n}", **options) for n in range(count)]


def test_calls_run_at_once_and_replies_keep_their_order(server, client):
    server.script, server.latency = lambda call: call.user, 0.4
    replies = ask(client(concurrency=4), *numbered(8))
    assert [reply.text for reply in replies] == [request.user for request in numbered(8)]
    assert server.most_at_once == 4


def test_a_reply_is_bought_once_for_each_destination_model_request_and_sample(server, client):
    requests = [Request("A"), Request("A", sample=1), Request("A", "B"), Request("A", max_tokens=9)]
    assert not any(reply.cached for reply in ask(client(), *requests))
    assert all(reply.cached for reply in ask(client(), *requests))
    assert not ask(client(model="claude-sonnet-5-5"), Request("A"))[0].cached
    assert len(server.calls) == 5
    with Loopback() as other:
        endpoint = resolve("anthropic/claude-opus-5-5", other.url)
        with Client(endpoint, Limits(), consent="test", confidential=True) as elsewhere:
            assert not ask(elsewhere, Request("A"))[0].cached


def test_a_paid_failure_is_bought_again_only_on_request(server, client):
    server.script = Say("", "refusal")
    assert [ask(client())[0].cached for _ in range(2)] == [False, True]
    server.script = "Yes."
    assert [ask(client(retry_failed=True))[0].text for _ in range(2)] == ["Yes.", "Yes."]
    assert len(server.calls) == 2


def test_each_retry_is_a_transfer_in_the_log(server, client):
    answers = iter([Fail(529), "Yes."])
    server.script = lambda call: next(answers)
    assert ask(client(retries=3))[0].cost == pytest.approx(0.006)
    logged = [(each.outcome, each.cost) for each in audit.read()[0]]
    assert logged == [("overloaded", 0), ("answered", pytest.approx(0.006))]


@pytest.mark.parametrize(("retry_after", "calls"), [(0, 2), (4_000_000, 1)])
def test_retries_are_bounded(server, client, retry_after, calls):
    server.script = Fail(429, headers={"Retry-After": retry_after})
    assert ask(client(retries=1))[0].outcome == Outcome.OVERLOADED
    assert len(server.calls) == calls


@pytest.mark.parametrize(("status", "calls"), [(401, 1), (529, 20)])
def test_a_server_that_keeps_failing_is_sent_no_more(server, client, status, calls):
    server.script = Fail(status)
    replies = ask(client(concurrency=1), *numbered(30))
    assert len(server.calls) == calls
    assert replies[-1].outcome == Outcome.NOT_SENT and str(status) in replies[-1].detail


@pytest.mark.parametrize("output_tokens", [100, 1000])
def test_the_cap_holds_under_concurrency_and_is_used_up(server, client, output_tokens):
    server.script, server.latency = Say("Yes.", "end_turn", 100, output_tokens), 0.02
    llm, requests = client(max_cost=0.1), numbered(60, max_tokens=1000)
    outcomes = [reply.outcome for reply in ask(llm, *requests)]
    spent = len(server.calls) * (100 * 4 + output_tokens * 20) / 1e6
    assert 0.1 - llm.price.at_most(requests[-1]) < spent <= 0.1
    assert llm.budget.spent == pytest.approx(spent)
    assert outcomes.count(Outcome.OVER_BUDGET) == 60 - len(server.calls)
    assert server.most_at_once > 1


def test_a_call_that_may_have_been_billed_counts_in_full(server, client):
    server.latency = 30
    ask(client(max_cost=0.1, timeout=0.3), *numbered(3))
    assert len(server.calls) == 1


def test_a_cap_needs_a_price_which_the_user_can_give(client, home):
    assert ask(client("openai"))[0].cost is None
    with pytest.raises(UserError, match=r"prices\.toml"):
        client("openai", max_cost=1)
    (home / "prices.toml").write_text('[prices]\n"*" = { input = 1, output = 10 }', "utf-16")
    for provider in ("openai", "anthropic"):
        assert ask(client(provider, max_cost=1), Request("New"))[0].cost == pytest.approx(0.002)


@pytest.mark.parametrize(
    "entry", ["3", "{ input = 1 }", '{ input = "1", output = 1 }', "{ input = nan, output = 1 }"]
)
def test_a_bad_price_is_refused(client, home, entry):
    (home / "prices.toml").write_text(f'[prices]\n"openai/small" = {entry}')
    with pytest.raises(UserError, match="not a price table"):
        client("openai")


@given(st.text(), st.integers(1, 200_000))
def test_the_most_a_call_can_cost_covers_a_token_for_every_byte(text, max_tokens):
    price = prices.Price("test", 0.1, 0.5, long_from=510, long_factor=5)
    request = Request(text, max_tokens=max_tokens)
    assert price.likely(request) <= price.at_most(request)
    assert price.of(len(text.encode()), max_tokens) <= price.at_most(request)


def test_closing_keeps_the_calls_under_way_and_starts_no_more(server, client):
    server.latency = 0.6
    llm = client(concurrency=2)
    replies = llm.ask_all(numbered(5))
    while len(server.calls) < 2:
        time.sleep(0.01)
    llm.close()
    assert [reply.outcome for reply in replies] == ["answered"] * 2 + ["not sent"] * 3
    assert client().estimate(numbered(5)).calls == 3


def test_nothing_is_sent_that_cannot_be_logged(server, client, home):
    (home / "audit.jsonl").mkdir()
    assert ask(client())[0].outcome == Outcome.NOT_SENT
    assert not server.requests


def test_a_line_cut_short_does_not_damage_the_next(client, cli, home):
    (home / "audit.jsonl").write_text('{"format_version": 1, "dest')
    ask(client())
    shown = cli("audit", status=1)
    assert "answered" in shown.stdout and "damaged: 1." in shown.stderr


def test_purge_spares_the_log_and_what_is_not_confidential(client, cli):
    for confidential in (True, False):
        ask(client(confidential=confidential))
    assert "Deleted 1 file" in cli("audit", "purge").stderr
    assert len(cli("audit").stdout.splitlines()) == 2
    assert ask(client(confidential=False))[0].cached
    assert not ask(client(confidential=True))[0].cached
