"""A transformers chat model, run in this process."""

import threading
from typing import Any

from patentriage.errors import UserError, needs_extra
from patentriage.llm.endpoint import Endpoint
from patentriage.llm.messages import CallError, Outcome, Reply, Request
from patentriage.llm.providers import answers


def payload(endpoint: Endpoint, request: Request) -> dict[str, Any]:
    system = request.system_with_schema
    messages = [{"role": "system", "content": system}] if system else []
    body: dict[str, Any] = {
        "messages": [*messages, {"role": "user", "content": request.user}],
        "max_new_tokens": request.max_tokens,
    }
    if request.temperature == 0:
        body["do_sample"] = False
    elif request.temperature is not None:
        body |= {"do_sample": True, "temperature": request.temperature}
    return body


class Connection:
    def __init__(self, endpoint: Endpoint, timeout: float) -> None:
        with needs_extra("train"):
            import torch  # noqa: F401  (transformers imports without it, and fails later)
            import transformers

        transformers.logging.set_verbosity_error()
        try:
            self.tokenizer = transformers.AutoTokenizer.from_pretrained(
                endpoint.model, trust_remote_code=False
            )
            self.model = transformers.AutoModelForCausalLM.from_pretrained(
                endpoint.model, trust_remote_code=False, use_safetensors=True
            )
        except (OSError, ValueError) as error:
            raise UserError(f"Cannot load {endpoint.name}: {error}") from error
        if not self.tokenizer.chat_template:
            raise UserError(
                f"{endpoint.name} has no chat template. Use an instruction-tuned model."
            )
        self.timeout = timeout
        self.one_at_a_time = threading.Lock()

    def send(self, payload: dict[str, Any]) -> Reply:
        settings = dict(payload)
        with self.one_at_a_time:
            try:
                return self._generate(settings.pop("messages"), settings)
            except CallError:
                raise
            except Exception as error:  # from the model's own template, or out of memory
                raise CallError(Outcome.REJECTED, answers.redact(str(error), [])) from error

    def _generate(self, messages: list[dict[str, str]], settings: dict[str, Any]) -> Reply:
        prompt = self.tokenizer.apply_chat_template(
            messages, add_generation_prompt=True, return_tensors="pt", return_dict=True
        )
        length = prompt["input_ids"].shape[1]
        window = getattr(self.model.config.get_text_config(), "max_position_embeddings", None)
        if window and length >= window:
            detail = f"the prompt has {length:,} tokens, and the model reads {window:,}"
            raise CallError(Outcome.REJECTED, detail)
        if window:
            settings["max_new_tokens"] = min(settings["max_new_tokens"], window - length)
        tokens = self.model.generate(**prompt, **settings, max_time=self.timeout)[0, length:]
        ends = self.model.generation_config.eos_token_id
        finished = tokens[-1].item() in (ends if isinstance(ends, list) else [ends])
        if not finished and len(tokens) < settings["max_new_tokens"]:
            raise answers.timeout(self.timeout)
        text = self.tokenizer.decode(tokens, skip_special_tokens=True)
        return answers.reply(text, "stop" if finished else "length", (length, len(tokens)))
