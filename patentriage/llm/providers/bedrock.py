"""Amazon Bedrock's Converse API, with AWS's own credentials and region."""

import os
from base64 import b64decode, b64encode
from collections.abc import Iterator
from contextlib import contextmanager
from copy import deepcopy
from typing import Any

from patentriage.errors import UserError, needs_extra
from patentriage.llm.endpoint import Endpoint
from patentriage.llm.messages import CallError, Outcome, Reply, Request
from patentriage.llm.providers import answers
from patentriage.llm.providers.http_sdk import CONNECT_SECONDS

SERVICE = "bedrock-runtime"
BEARER_TOKEN = "AWS_BEARER_TOKEN_BEDROCK"
WITHOUT_SYSTEM_PROMPT = ("mistral-7b-instruct", "mixtral-8x7b-instruct")


def payload(endpoint: Endpoint, request: Request) -> dict[str, Any]:
    system = request.system_with_schema  # few of Bedrock's models can be held to a schema
    body: dict[str, Any] = {}
    content: list[dict[str, Any]] = [{"text": request.user}]
    if system and any(name in endpoint.model for name in WITHOUT_SYSTEM_PROMPT):
        content = [{"text": f"{system}\n\n{request.user}"}]
    elif system:
        body["system"] = [{"text": system}]
    if request.pdf is not None:
        document = {
            "format": "pdf",
            "name": "document",
            "source": {"bytes": b64encode(request.pdf).decode()},
            "citations": {"enabled": True},  # without them Claude gets the text and no images
        }
        content.insert(0, {"document": document})
    body["messages"] = [{"role": "user", "content": content}]
    body["inferenceConfig"] = {"maxTokens": request.max_tokens}
    if request.temperature is not None:
        body["inferenceConfig"]["temperature"] = request.temperature
    return body


@contextmanager
def _session() -> Iterator[Any]:
    with needs_extra("bedrock"):
        import boto3
        from botocore.exceptions import BotoCoreError
    try:
        yield boto3.Session(region_name=os.environ.get("AWS_REGION"))
    except BotoCoreError as error:
        raise UserError(f"Bedrock: {error} Check AWS_REGION and AWS_PROFILE.") from error


def configured_url() -> str:
    """Where AWS's variables and files send a call. Unsigned, so no credentials are fetched."""
    with _session() as session:
        from botocore import UNSIGNED
        from botocore.config import Config

        client = session.client(SERVICE, config=Config(signature_version=UNSIGNED))
        return str(client.meta.endpoint_url)


class Connection:
    def __init__(self, endpoint: Endpoint, timeout: float) -> None:
        self.endpoint, self.timeout = endpoint, timeout
        self.secrets = [os.environ.get(BEARER_TOKEN)]
        with _session() as session:
            from botocore.config import Config

            if credentials := session.get_credentials():
                self.secrets += credentials.get_frozen_credentials()[:3]
            if not any(self.secrets):
                raise UserError(f"There are no AWS credentials. Set AWS_PROFILE or {BEARER_TOKEN}.")
            config = Config(
                connect_timeout=min(timeout, CONNECT_SECONDS),
                read_timeout=timeout,
                retries={"total_max_attempts": 1},
                max_pool_connections=100,
                proxies={} if endpoint.is_loopback else None,
            )
            self.client = session.client(SERVICE, endpoint_url=endpoint.url, config=config)

    def send(self, payload: dict[str, Any]) -> Reply:
        arguments = deepcopy(payload)
        for block in arguments["messages"][0]["content"]:
            if source := block.get("document", {}).get("source"):  # the SDK encodes it itself
                source["bytes"] = b64decode(source["bytes"])
        with self._errors():
            answer = self.client.converse(modelId=self.endpoint.model, **arguments)
            parts = [
                part.get("text", "")
                for block in answer["output"]["message"]["content"]
                for part in block.get("citationsContent", {}).get("content", [block])
            ]
            usage = answer.get("usage", {})
            tokens = usage.get("inputTokens"), usage.get("outputTokens")
            return answers.reply("".join(parts), answer["stopReason"], tokens)

    @contextmanager
    def _errors(self) -> Iterator[None]:
        from botocore import exceptions

        try:
            yield
        except exceptions.ClientError as error:
            http, said = error.response["ResponseMetadata"], error.response["Error"]
            message = answers.redact(f"{said.get('Code')}: {said.get('Message')}", self.secrets)
            raise answers.http_error(http["HTTPStatusCode"], message, http["HTTPHeaders"]) from None
        except exceptions.ReadTimeoutError:
            raise answers.timeout(self.timeout) from None
        except (exceptions.ConnectionError, exceptions.HTTPClientError) as error:
            connected = isinstance(error, exceptions.HTTPClientError)
            cause = type(error).__name__
            raise answers.connection_error(self.endpoint.url, cause, connected) from None
        except exceptions.BotoCoreError as error:
            detail = answers.redact(str(error), self.secrets)
            raise CallError(Outcome.REJECTED, detail, fatal=True) from None
        except (AttributeError, LookupError, TypeError, ValueError):
            raise CallError(Outcome.UNREADABLE, answers.NOT_A_MODEL, maybe_billed=True) from None
