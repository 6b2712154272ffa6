import json

import pytest


@pytest.fixture
def screen(cli):
    """The records that `screen` prints."""

    def run(*args, **options):
        result = cli("screen", *args, "--format", "jsonl", **options)
        return [json.loads(line) for line in result.stdout.splitlines()]

    return run
