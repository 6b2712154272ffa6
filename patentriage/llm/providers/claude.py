"""Anthropic's Messages API."""

from base64 import b64encode
from typing import Any

from patentriage.llm.endpoint import Endpoint
from patentriage.llm.messages import Reply, Request
from patentriage.llm.providers import answers
from patentriage.llm.providers.http_sdk import Sdk

LONGEST_UNSTREAMED = 21_333  # tokens; the SDK expects a longer reply to outlast a silent connection


def payload(endpoint: Endpoint, request: Request) -> dict[str, Any]:
    content: Any = request.user
    if request.pdf is not None:
        data = b64encode(request.pdf).decode()
        source = {"type": "base64", "media_type": "application/pdf", "data": data}
        content = [{"type": "document", "source": source}, {"type": "text", "text": request.user}]
    body: dict[str, Any] = {"model": endpoint.model, "max_tokens": request.max_tokens}
    if request.system:
        body["system"] = request.system
    body["messages"] = [{"role": "user", "content": content}]
    if request.schema is not None:
        body["output_config"] = {"format": {"type": "json_schema", "schema": request.schema}}
    if request.temperature is not None:
        body["temperature"] = request.temperature
    return body


def read(message: dict[str, Any]) -> Reply:
    usage = message.get("usage") or {}
    return answers.reply(
        "".join(block["text"] for block in message["content"] if block["type"] == "text"),
        message["stop_reason"],
        (usage.get("input_tokens"), usage.get("output_tokens")),
        (message.get("stop_details") or {}).get("category"),
    )


class Connection:
    def __init__(self, endpoint: Endpoint, timeout: float) -> None:
        import anthropic

        self.url = endpoint.url
        self.sdk = Sdk(anthropic, "Anthropic", endpoint, timeout, open_telemetry=False)
        self.messages = self.sdk.client.messages

    def send(self, payload: dict[str, Any]) -> Reply:
        arguments = dict(payload)
        if "temperature" in arguments:  # the SDK has no such argument, but older models take it
            arguments["extra_body"] = {"temperature": arguments.pop("temperature")}
        with self.sdk.errors():
            if payload["max_tokens"] <= LONGEST_UNSTREAMED:
                return read(self.messages.create(**arguments).to_dict(warnings=False))
            with self.messages.stream(**arguments) as stream:
                if "message_stop" not in {event.type for event in stream}:
                    raise answers.connection_error(self.url, "in mid-stream", connected=True)
                return read(stream.get_final_message().to_dict(warnings=False))
