"""Thin adapters on the makers' SDKs.

Each module has `payload`, which needs no SDK, and a `Connection`, which imports it.
"""

from collections.abc import Callable
from importlib import import_module
from typing import Any, Protocol, cast

from patentriage.llm.endpoint import Endpoint
from patentriage.llm.messages import Reply, Request


class Connection(Protocol):
    def send(self, payload: dict[str, Any]) -> Reply:
        """One attempt. Raises CallError if the model did not reply."""


class Adapter(Protocol):
    payload: Callable[[Endpoint, Request], dict[str, Any]]
    Connection: Callable[[Endpoint, float], Connection]


def adapter(endpoint: Endpoint) -> Adapter:
    return cast(Adapter, import_module(f"{__name__}.{endpoint.service.adapter}"))
