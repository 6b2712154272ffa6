"""Fixtures for the tests that import and sit exams."""

import json
import shutil
from dataclasses import replace
from pathlib import Path

import made_up_exam as made_up
import pytest
from loopback import Loopback

from patentriage.eqe.papers import facts

PUBLISHED = facts.by_year()


@pytest.fixture(autouse=True)
def addresses(monkeypatch):
    """No test may reach the EPO. Gives a function that sets where a year is downloaded from."""
    years = {year: replace(known, addresses=[]) for year, known in PUBLISHED.items()}
    monkeypatch.setattr(facts, "by_year", lambda: years)
    return lambda year, urls: years[year].addresses.extend(urls)


@pytest.fixture
def take_in(cli):
    """Import files, each given as bytes or as made-up pages, under names that say nothing."""

    def run(*files, status=0):
        paths = [Path(f"file{i}") for i in range(len(files))]
        for path, content in zip(paths, files, strict=True):
            path.write_bytes(content if isinstance(content, bytes) else made_up.pdf(content))
        return cli("eqe", "import", *paths, status=status)

    return run


@pytest.fixture
def printed(take_in, home, tmp_path_factory):
    """The made-up paper of 2017. The first test that needs it parses it, and the rest copy it."""
    parsed = tmp_path_factory.getbasetemp() / "made-up-paper"
    if not parsed.exists():
        take_in(made_up.paper_pages(), made_up.report_pages())
        for name in ("papers", "sources"):
            shutil.copytree(home / "eqe" / name, parsed / name)
    shutil.copytree(parsed, home / "eqe", dirs_exist_ok=True)


@pytest.fixture
def record(cli):
    def run(*args, status=0):
        return json.loads(cli("eqe", *args, "--format", "json", status=status).stdout)

    return run


@pytest.fixture
def server(printed, monkeypatch):
    """A model that knows every answer of the made-up paper, until its script is changed."""
    monkeypatch.setenv("ANTHROPIC_API_KEY", "dummy")
    with Loopback(made_up.expert) as running:
        yield running


@pytest.fixture
def run(server, record):
    def sit(*options, provider="anthropic", model=None, year=2017, status=0):
        llm = server.options(provider, model)
        return record("run", "--year", year, *llm, *options, status=status)

    return sit
