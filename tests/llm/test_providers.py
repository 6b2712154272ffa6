"""Each adapter, through its real SDK."""

import io
import json

import pytest
from loopback import Fail, Loopback, Raw, Say
from pypdf import PdfWriter

from patentriage.errors import UserError
from patentriage.llm import Client, Limits, Outcome, Request, audit, resolve

each_provider = pytest.mark.parametrize("provider", ["anthropic", "openai", "bedrock"])
SCHEMA = {"type": "object", "properties": {"answer": {"type": "string"}}}
HELLO = Request("Hello")


def ask(client, request=HELLO):
    return client.submit(request).result()


def blank_pdf(pages):
    writer, file = PdfWriter(), io.BytesIO()
    for _ in range(pages):
        writer.add_blank_page(100, 100)
    writer.write(file)
    return file.getvalue()


@pytest.mark.parametrize(
    ("provider", "model"),
    [
        ("anthropic", "claude-sonnet-4-6"),
        ("openai", "gpt-6-sol"),
        ("bedrock", "global.anthropic.claude-sonnet-4-6"),
    ],
)
def test_the_preview_is_exactly_what_is_sent(server, client, provider, model):
    request = Request("Größe?", "Be brief.", blank_pdf(2), SCHEMA, temperature=0.3)
    llm = client(provider, model)
    preview = llm.preview(request)
    assert not server.requests

    reply = ask(llm, request)

    assert (reply.text, reply.input_tokens, reply.output_tokens) == ("Yes.", 1000, 100)
    (call,) = server.calls
    assert call.body == preview["payload"]
    assert call.user == "Größe?" and call.system.startswith("Be brief.")
    assert all(part in json.dumps(call.body) for part in ("0.3", "JVBER", "answer"))


@each_provider
@pytest.mark.parametrize(
    ("answer", "outcome"),
    [
        (Say("I would rather not.", "refusal"), Outcome.REFUSED),
        (Say("The answer is", "max_tokens"), Outcome.CUT_OFF),
        (Say("Yes.", "something_new"), Outcome.UNREADABLE),
        (Say(" "), Outcome.UNREADABLE),
        (Raw("<html>Please log in</html>"), Outcome.UNREADABLE),
        (Raw("{}", "application/json"), Outcome.UNREADABLE),
        (Raw('{"cut', "application/json"), Outcome.UNREADABLE),
        (Raw(None), Outcome.UNREACHABLE),
        (Fail(529), Outcome.OVERLOADED),
        (Fail(429), Outcome.OVERLOADED),
        (Fail(400), Outcome.REJECTED),
    ],
)
def test_a_failure_is_a_reply_with_its_cause(server, client, provider, answer, outcome):
    server.script = answer
    reply = ask(client(provider))
    assert reply.outcome == outcome and reply.error.startswith(outcome)
    assert len(server.calls) == 1


@each_provider
def test_a_timeout_is_not_retried_since_it_may_be_billed(server, client, provider):
    server.latency = 30
    assert ask(client(provider, timeout=0.5, retries=3)).outcome == Outcome.TIMEOUT
    assert [(each.outcome, each.cost) for each in audit.read()[0]] == [("timeout", None)]


@each_provider
def test_a_redirect_is_not_followed(server, client, provider):
    with Loopback() as elsewhere:
        server.script = lambda call: Fail(307, headers={"Location": elsewhere.url + call.path})
        assert "redirects" in ask(client(provider)).error
        assert not elsewhere.requests


@each_provider
def test_a_proxy_does_not_get_what_is_addressed_to_this_machine(client, provider, monkeypatch):
    with Loopback() as proxy:
        for name in ("NO_PROXY", "no_proxy"):
            monkeypatch.delenv(name, raising=False)
        for name in ("HTTP_PROXY", "http_proxy", "ALL_PROXY"):
            monkeypatch.setenv(name, proxy.url)
        assert ask(client(provider)).text == "Yes."
        assert not proxy.requests


@pytest.mark.parametrize("provider", ["anthropic", "openai"])
def test_a_providers_key_and_headers_do_not_go_to_another_server(
    server, client, provider, monkeypatch
):
    for name in ("ANTHROPIC_API_KEY", "OPENAI_API_KEY", "OPENAI_ORG_ID", "PATENTRIAGE_API_KEY"):
        monkeypatch.setenv(name, "top-secret")
    monkeypatch.setenv(f"{provider.upper()}_CUSTOM_HEADERS", "X-Gateway: top-secret")
    assert ask(client(provider)).text == "Yes."
    assert "top-secret" not in json.dumps(server.calls[0].headers)


@pytest.mark.parametrize(
    ("provider", "prefix"),
    [("anthropic", "ANTHROPIC"), ("openai", "OPENAI"), ("openai", "PATENTRIAGE")],
)
def test_a_key_goes_to_the_host_set_for_it_and_is_never_echoed(
    server, client, provider, prefix, monkeypatch, home
):
    monkeypatch.setenv(f"{prefix}_BASE_URL", server.base_url(provider) + "/")
    monkeypatch.setenv(f"{prefix}_API_KEY", "top-secret\n")
    server.script = lambda call: Fail(401, f"Bad key: {call.headers['authorization']}")

    reply = ask(client(provider))

    assert server.calls[0].headers["authorization"] == "Bearer top-secret"
    assert reply.error == "rejected: HTTP 401: Bad key: Bearer [key]"
    assert not any(b"top-secret" in f.read_bytes() for f in home.rglob("*") if f.is_file())


@pytest.mark.parametrize(
    ("name", "variable"),
    [
        ("anthropic/claude-opus-5-5", "ANTHROPIC_BASE_URL"),
        ("openai/small", "OPENAI_BASE_URL"),
        ("bedrock/mistral.mistral-7b-instruct-v0:2", "AWS_ENDPOINT_URL_BEDROCK_RUNTIME"),
    ],
)
def test_the_log_names_the_address_that_a_variable_redirects_to(
    server, monkeypatch, name, variable
):
    monkeypatch.setenv(variable, server.url)
    endpoint = resolve(name)
    assert endpoint.url == server.url
    with Client(endpoint, Limits(), consent="test", confidential=True) as llm:
        assert ask(llm, Request("Hello", "Be brief.")).text == "Yes."
    assert audit.read()[0][0].destination == server.url
    assert "Be brief." in server.calls[0].system + server.calls[0].user


def test_only_a_long_reply_is_streamed_and_an_overload_in_mid_stream_is_retried(server, client):
    answers = iter([Say("Half", break_stream=True), "Whole.", "Short."])
    server.script = lambda call: next(answers)
    llm = client(retries=1)
    assert ask(llm, Request("Hello", max_tokens=32_000)).text == "Whole."
    assert ask(llm).text == "Short."
    assert [call.body.get("stream") for call in server.calls] == [True, True, None]


def test_what_a_model_cannot_take_is_an_error_and_is_never_dropped(server, client):
    with pytest.raises(UserError, match="temperature"):
        client().submit(Request("Hello", temperature=0))
    with pytest.raises(UserError, match="PDF"):
        client("openai").submit(Request("Hello", pdf=blank_pdf(1)))
    assert not server.requests

    server.script = Fail(400, "temperature is not supported")
    reply = ask(client("openai", retries=2), Request("Hello", temperature=0))
    assert "temperature is not supported" in reply.error
    assert [call.body["temperature"] for call in server.calls] == [0]


def test_a_pdf_is_estimated_by_its_pages(client):
    one, ten = (client().estimate([Request("Read.", pdf=blank_pdf(n))]) for n in (1, 10))
    assert ten.input_tokens == pytest.approx(10 * one.input_tokens, rel=0.01)


@pytest.mark.parametrize(
    ("name", "url", "cause"),
    [
        ("claude", None, "PROVIDER/MODEL"),
        ("acme/model", None, "PROVIDER/MODEL"),
        ("openai/x", "localhost:8080", "must look like"),
        ("openai/x", "http://localhost:port", "must look like"),
        ("openai/x", "http://me:hunter2@localhost/v1", "password"),
        ("openai/x", "http://localhost/v1?key=hunter2", "password"),
        ("transformers/x", "http://localhost/v1", "no base URL"),
    ],
)
def test_a_bad_model_or_address_is_refused(name, url, cause):
    with pytest.raises(UserError, match=cause) as error:
        resolve(name, url)
    assert "hunter2" not in str(error.value)
