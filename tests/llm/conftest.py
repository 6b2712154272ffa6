import pytest
from loopback import AWS_ENVIRONMENT, MODELS, Loopback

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
