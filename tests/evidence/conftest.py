import json

import pytest


@pytest.fixture
def one(cli):
    """The record that `screen` prints for a single idea."""

    def run(*args, **options):
        [record] = json.loads(cli("screen", *args, "--format", "json", **options).stdout)
        return record

    return run
