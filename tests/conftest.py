import os
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import settings

from patentriage.cli.main import main

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")

TEST_DATA = os.environ.get("PATENTRIAGE_TEST_DATA") and Path(os.environ["PATENTRIAGE_TEST_DATA"])
TEST_DATA = TEST_DATA and TEST_DATA.resolve()


@pytest.fixture(scope="session")
def shared_data():
    if not TEST_DATA:
        pytest.skip("needs real data: set PATENTRIAGE_TEST_DATA")
    return TEST_DATA


@pytest.fixture(scope="session")
def built_in(tmp_path_factory):
    """The starter, embedder and casebook are prepared once, for every test's home."""
    return tmp_path_factory.mktemp("built-in")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch, built_in):
    """Each test works in an empty folder, with its own home and none of the developer's keys."""
    for name in list(os.environ):
        if name.startswith(("PATENTRIAGE_", "ANTHROPIC_", "OPENAI_", "DEEPSEEK_", "AWS_")):
            monkeypatch.delenv(name)
    folder = tmp_path / "home"
    folder.mkdir(mode=0o700)
    (folder / "built-in").symlink_to(built_in, target_is_directory=True)
    monkeypatch.setenv("PATENTRIAGE_HOME", str(folder))
    monkeypatch.setenv("PYTHON_KEYRING_BACKEND", "keyring.backends.fail.Keyring")
    monkeypatch.setenv("COLUMNS", "80")
    monkeypatch.chdir(tmp_path)
    return folder


@pytest.fixture
def cli():
    """Run a command as a user would, and insist on its exit status (None accepts any)."""

    def run(*args, status=0, input=None):
        result = CliRunner().invoke(main, list(map(str, args)), input, catch_exceptions=False)
        assert status in (None, result.exit_code), result.output
        return result

    return run
