"""What the Anthropic and OpenAI SDKs have in common: safe settings, and their kinds of error."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from types import ModuleType
from typing import Any

from patentriage.llm import keys
from patentriage.llm.endpoint import Endpoint
from patentriage.llm.messages import CallError, Outcome
from patentriage.llm.providers import answers

CONNECT_SECONDS = 10
NO_KEY = "none"  # given nothing, an SDK would send the environment's key to any server
OUT_OF_FUNDS = ("EnforcedSpendLimitReachedError", "insufficient_quota")


class Sdk:
    def __init__(
        self, module: ModuleType, client: str, endpoint: Endpoint, timeout: float, **options: Any
    ) -> None:
        self._module, self._url, self._timeout = module, endpoint.url, timeout
        self._secret = keys.require(endpoint)
        # A proxy must not carry off what was addressed to this machine.
        http = module.DefaultHttpxClient(follow_redirects=False, trust_env=not endpoint.is_loopback)
        prefix = f"{module.__name__.upper()}_"
        with nullcontext() if f"{prefix}API_KEY" in keys.variables(endpoint) else _hidden(prefix):
            self.client = getattr(module, client)(
                api_key=self._secret or NO_KEY,
                base_url=endpoint.url,
                max_retries=0,
                timeout=module.Timeout(timeout, connect=min(timeout, CONNECT_SECONDS)),
                http_client=http,
                **options,
            )

    def redact(self, text: str) -> str:
        return answers.redact(text, [self._secret])

    @contextmanager
    def errors(self) -> Iterator[None]:
        """Wraps a call and the reading of its answer."""
        import httpx2

        try:
            yield
        except self._module.APIStatusError as error:
            raise self._status_error(error) from None
        except (self._module.APIConnectionError, httpx2.RequestError) as error:
            cause = error if isinstance(error, httpx2.RequestError) else error.__cause__
            unsent = isinstance(cause, httpx2.ConnectError | httpx2.ConnectTimeout)
            if isinstance(cause, httpx2.TimeoutException) and not unsent:
                raise answers.timeout(self._timeout) from None
            text = self.redact(str(cause or error))
            raise answers.connection_error(self._url, text, connected=not unsent) from None
        # The SDKs pass on whatever a 200 holds, such as a proxy's login page.
        except (self._module.APIError, AttributeError, LookupError, TypeError, ValueError):
            raise CallError(Outcome.UNREADABLE, answers.NOT_A_MODEL, maybe_billed=True) from None

    def _status_error(self, error: Any) -> CallError:
        body = error.body.get("error", error.body) if isinstance(error.body, dict) else error.body
        said = body.get("message", body) if isinstance(body, dict) else body
        message = self.redact(str(said or "no explanation"))
        if error.status_code == 200:  # an error in mid-stream
            return CallError(Outcome.OVERLOADED, message, retry=True, maybe_billed=True)
        if type(error).__name__ in OUT_OF_FUNDS or getattr(error, "code", None) in OUT_OF_FUNDS:
            return CallError(Outcome.REJECTED, message, fatal=True)
        if error.status_code == 401 and self._secret is None:
            message += " (no key is set for this address: see patentriage auth login --help)"
        return answers.http_error(error.status_code, message, error.response.headers)


@contextmanager
def _hidden(prefix: str) -> Iterator[None]:
    """The SDKs read account ids and extra headers from variables meant for their own servers."""
    hidden = {name: os.environ.pop(name) for name in list(os.environ) if name.startswith(prefix)}
    try:
        yield
    finally:
        os.environ.update(hidden)
