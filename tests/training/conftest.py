import csv
import json
from pathlib import Path

import planted
import pytest
from made_up_uspto import Sources

from model_export.corpus import download, portal


@pytest.fixture(autouse=True)
def sources(home, tmp_path, monkeypatch):
    """No test may reach the real services, or wait as they ask."""
    (tmp_path / "served").mkdir()
    monkeypatch.delenv(portal.KEY_VARIABLE, raising=False)
    monkeypatch.setattr(download, "PAUSE_SECONDS", 0)
    monkeypatch.setattr(portal, "SECONDS_BETWEEN_CALLS", 0)
    with Sources(tmp_path / "served") as server:
        monkeypatch.setenv("PATENTRIAGE_HUPD_URL", server.url)
        monkeypatch.setenv("PATENTRIAGE_USPTO_URL", server.url)
        yield server


@pytest.fixture(scope="session")
def tiny(tmp_path_factory):
    return planted.save_tiny_modernbert(tmp_path_factory.mktemp("tiny"))


@pytest.fixture
def table():
    def write(rows, *more_columns, name="outcomes.csv"):
        with Path(name).open("w", newline="") as file:
            csv.writer(file).writerows(
                [("id", "title", "abstract", "status", *more_columns), *rows]
            )
        return name

    return write


@pytest.fixture
def screen(cli, table):
    """Results for unseen ideas: every second one has the word that marks the adverse outcome."""

    def run(*options):
        ideas = table(planted.outcomes(1010)[1000:], name="ideas.csv")
        return json.loads(cli("screen", ideas, "--format", "json", *options).stdout)

    return run
