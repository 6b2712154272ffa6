"""Chat Completions: OpenAI, and the servers that speak its protocol."""

from base64 import b64encode
from typing import Any

from patentriage.llm.endpoint import Endpoint
from patentriage.llm.messages import Reply, Request
from patentriage.llm.providers import answers
from patentriage.llm.providers.http_sdk import Sdk


def payload(endpoint: Endpoint, request: Request) -> dict[str, Any]:
    content: Any = request.user
    if request.pdf is not None:
        data = f"data:application/pdf;base64,{b64encode(request.pdf).decode()}"
        file = {"filename": "document.pdf", "file_data": data}
        content = [{"type": "file", "file": file}, {"type": "text", "text": request.user}]
    # Other servers may enforce a schema without showing it to the model, or ignore it.
    system = request.system if endpoint.is_gpt else request.system_with_schema
    messages = [{"role": "system", "content": system}] if system else []
    body: dict[str, Any] = {
        "model": endpoint.model,
        "messages": [*messages, {"role": "user", "content": content}],
    }
    if endpoint.is_gpt:
        body |= {"max_completion_tokens": request.max_tokens, "store": False}
    else:
        body["max_tokens"] = request.max_tokens
    if request.schema is not None and endpoint.model.startswith("deepseek-"):
        body["response_format"] = {"type": "json_object"}  # DeepSeek takes no schema
    elif request.schema is not None:
        schema = {"name": "reply", "strict": True, "schema": request.schema}
        body["response_format"] = {"type": "json_schema", "json_schema": schema}
    if request.temperature is not None:
        body["temperature"] = request.temperature
    return body


class Connection:
    def __init__(self, endpoint: Endpoint, timeout: float) -> None:
        import openai

        self.sdk = Sdk(openai, "OpenAI", endpoint, timeout)
        self.completions = self.sdk.client.chat.completions

    def send(self, payload: dict[str, Any]) -> Reply:
        with self.sdk.errors():
            completion = self.completions.create(**payload)
            choice, usage = completion.choices[0], completion.usage
            return answers.reply(
                choice.message.content or "",
                "refusal" if choice.message.refusal else choice.finish_reason,
                (usage.prompt_tokens, usage.completion_tokens) if usage else (None, None),
            )
