"""When an idea leaves the machine, and what goes with it."""

import json
import shutil
from hashlib import sha256
from pathlib import Path

import pytest
from ideas import BATTERY, PEDAL, TEAPOT, numbered, write_idea, write_table
from loopback import Loopback, verdict

from patentriage.triage.model import find_model


@pytest.fixture
def idea():
    return write_idea("docket-4711.txt")


@pytest.fixture
def own_model():
    """The starter under another name."""
    folder = shutil.copytree(find_model("starter"), Path("ours"))
    manifest = json.loads((folder / "manifest.json").read_text()) | {"name": "ours"}
    (folder / "manifest.json").write_text(json.dumps(manifest))
    return ["--model", folder]


def test_a_key_is_not_consent(screen, server, idea, monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", "secret")
    monkeypatch.setenv("ANTHROPIC_BASE_URL", server.url)
    (record,) = screen(idea, "--votes", 3, "--batch")
    assert (record["route"], record["decision"]) == ("uncertain", None)
    assert "Nothing is sent" in screen.last.stderr
    assert not server.requests


def test_only_uncertain_ideas_are_sent(screen, server):
    table = write_table(
        "ideas.csv", [("p", *PEDAL), ("b", *BATTERY), ("t", *TEAPOT), ("e", "", "")]
    )
    *scored, _ = screen(table, status=1)
    surest = max(scored, key=lambda record: record["confidence"])
    records = screen(table, "--escalate", "--threshold", surest["confidence"], status=1)
    routes = ["confident" if record is surest else "escalated" for record in scored]
    assert [record["route"] for record in records] == [*routes, None]
    assert len(server.calls) == 2
    assert not any(surest["title"] in call.user for call in server.calls)


def test_private_records_need_a_consent_of_their_own(cli, screen, server, idea):
    action = "Formalities. " * 500 + "Claim 1 is unpatentable over Asano."
    header = ("id", "title", "abstract", "status", "oa_text")
    write_table("ours.csv", [("matter-7", *TEAPOT, "REJECTED_103", action)], header)
    cli("index", "build", "ours.csv", "-o", "firm")
    server.script = verdict(cites=["matter-7"])

    (record,) = screen(idea, "--escalate", "--index", "firm")
    assert not any(word in json.dumps(server.calls[0].body) for word in ("matter-7", "eapot"))
    assert "withheld" in record["notes"][-1]
    assert record["verification"]["unknown_cites"] == ["matter-7"]

    (record,) = screen(idea, "--escalate", "--index", "firm", "--send-private-records")
    assert all(part in server.calls[1].user for part in (TEAPOT[1], "REJECTED_103", "over Asano"))
    assert record["verification"]["cites"] == ["matter-7"]
    assert "--send-private-records" in cli("audit").stdout.splitlines()[1]


def test_a_dry_run_shows_what_is_then_sent(cli, screen, server, idea):
    Path("results.jsonl").write_text("earlier")
    (preview,) = screen(idea, "--dry-run", "--escalate", "--votes", 3, "-o", "results.jsonl")
    assert PEDAL[1] in cli("screen", idea, "--threshold", 1, "--dry-run", *server.options()).stdout
    assert not server.requests and Path("results.jsonl").read_text() == "earlier"
    assert (preview["destination"], preview["calls"]) == (server.url, 3)
    assert 0 < preview["estimated_cost"] < preview["max_cost"]

    screen(idea, "--escalate")
    assert server.calls[0].body == preview["payload"]
    assert "4711" not in json.dumps(preview["payload"])


@pytest.mark.parametrize("threshold", [0.5, 1])
def test_a_dry_run_in_json_is_an_array(cli, server, threshold):
    options = ["--dry-run", "--threshold", threshold, "--format", "json", *server.options()]
    shown = cli("screen", write_table("two.csv", numbered(2)), *options)
    assert len(json.loads(shown.stdout)) == (2 if threshold == 1 else 0)


def test_without_evidence_no_reference_is_sent_or_shown(cli, screen, server, idea):
    server.script = verdict(reasoning="See Asano.", cites=["Asano"])
    (record,) = screen(idea, "--escalate", "--evidence", "none")
    assert record["route"] == "escalated"
    assert not any(word in json.dumps(server.calls[0].body) for word in ("cases", "reasoning"))
    shown = screen.last.output + cli("audit", "--format", "json").output

    server.script = "It is just like Asano."
    screen(idea, "--escalate", "--evidence", "none", provider="openai", status=1)
    assert "Asano" not in shown + screen.last.output


def test_standing_consent_covers_one_destination_and_not_the_starter(
    cli, screen, server, keyring, idea, own_model
):
    login = cli("auth", "login", *server.options(), "--escalate", input="top-secret\n")
    said = " ".join(login.stderr.split())
    assert all(part in said for part in (server.url, "retention", "53% to 56%"))

    screen(idea)
    assert "starter" in screen.last.stderr
    screen(idea, *own_model, "--no-escalate")
    screen(idea, *own_model, provider="openai")
    with Loopback() as elsewhere:
        screen(idea, *own_model, "--base-url", elsewhere.url)
        assert "standing consent is for" in screen.last.stderr
        assert not elsewhere.requests and not server.requests

    assert screen(idea, *own_model)[0]["route"] == "escalated"
    assert server.calls[0].headers["authorization"] == "Bearer top-secret"
    assert "standing consent of" in cli("audit").stdout
    status = cli("auth", "status", *server.options(), "--format", "json").stdout
    assert json.loads(status)["consent_applies"] and "top-secret" not in status

    cli("auth", "logout", *server.options())
    assert screen(idea, *own_model)[0]["route"] == "uncertain" and not keyring


def test_a_variable_cannot_redirect_standing_consent_or_a_stored_key(
    cli, server, keyring, idea, own_model, monkeypatch
):
    cli("auth", "login", "--escalate", input="top-secret\n")
    monkeypatch.setenv("ANTHROPIC_BASE_URL", server.url)
    server.script = verdict()
    assert server.url in cli("screen", idea, "--threshold", 1, *own_model).stderr
    assert not server.requests
    cli("screen", idea, "--threshold", 1, "--escalate")
    assert "top-secret" not in json.dumps(server.calls[0].headers)


def test_a_piped_yes_is_not_consent(cli, keyring):
    cli("auth", "login", input="top-secret\ny\n")
    status = json.loads(cli("auth", "status", "--format", "json").stdout)
    assert (status["key_source"], status["consent"]) == ("system keyring", None)


def test_without_a_keyring_the_variable_is_named(cli, home, monkeypatch):
    assert "ANTHROPIC_API_KEY" in cli("auth", "login", input="top-secret\n", status=2).stderr
    assert "ANTHROPIC_API_KEY" in cli("auth", "status").stdout
    monkeypatch.setenv("ANTHROPIC_API_KEY", "top-secret")
    cli("auth", "login", "--escalate")
    assert "top-secret" not in (home / "consent.json").read_text()


def test_what_is_stored_is_private_and_can_be_purged(cli, screen, server, idea, home):
    server.script = verdict(reasoning="The pedal is new.")
    screen(idea, "--escalate")
    (transfer,) = json.loads(cli("audit", "--format", "json").stdout)
    assert (transfer["destination"], transfer["consent"]) == (server.url, "--escalate")
    assert transfer["idea_sha256"] == sha256(Path(idea).read_bytes()).hexdigest()
    assert transfer["cost"] == pytest.approx(0.006)

    def mentions():
        return [f for f in home.rglob("*") if f.is_file() and b"pedal" in f.read_bytes()]

    assert [file.stat().st_mode & 0o077 for file in (*mentions(), home / "audit.jsonl")] == [0, 0]
    cli("audit", "purge")
    assert not mentions() and server.url in cli("audit", "--format", "csv").stdout
