import json
from typing import ClassVar

import pytest
from loopback import AWS_ENVIRONMENT, MODELS, Loopback, verdict

from patentriage.llm import Client, Limits, resolve


@pytest.fixture
def server(monkeypatch):
    for name, value in AWS_ENVIRONMENT.items():
        monkeypatch.setenv(name, value)
    with Loopback() as running:
        yield running


@pytest.fixture
def client(server):
    """Makes clients of the loopback server, and closes them."""
    made = []

    def make(provider="anthropic", model=None, confidential=True, **limits):
        endpoint = resolve(f"{provider}/{model or MODELS[provider]}", server.base_url(provider))
        limits = Limits(**{"retries": 0} | limits)
        made.append(Client(endpoint, limits, consent="test", confidential=confidential))
        return made[-1]

    yield make
    for each in made:
        each.close()


@pytest.fixture
def keyring():
    """A keyring that works, which a test machine may lack."""
    import keyring
    from keyring.backend import KeyringBackend

    class InMemory(KeyringBackend):
        priority = 0
        secrets: ClassVar = {}

        def get_password(self, service, username):
            return self.secrets.get(username)

        def set_password(self, service, username, password):
            self.secrets[username] = password

        def delete_password(self, service, username):
            del self.secrets[username]

    before = keyring.get_keyring()
    keyring.set_keyring(InMemory())
    yield InMemory.secrets
    keyring.set_keyring(before)


@pytest.fixture
def screen(cli, server):
    """The records of a run in which every idea is uncertain, and the model is on loopback."""
    server.script = verdict()

    def run(*args, provider="anthropic", **options):
        usual = ["--threshold", 1, "--retries", 0, "--format", "jsonl", *server.options(provider)]
        run.last = cli("screen", *usual, *args, **options)
        return [json.loads(line) for line in run.last.stdout.splitlines()]

    return run
