"""A server on this machine that speaks the Anthropic, OpenAI and Bedrock protocols.

    with Loopback(lambda call: "TRUE" if "novel" in call.user else Fail(529)) as server:
        cli("eqe", "run", ..., *server.options("anthropic"))
        assert len(server.calls) == 20

The script, which is `server.script`, is a function of the `Call` or one fixed answer. An answer is
text, a `Say`, a `Fail` or a `Raw`. For Bedrock, first put `AWS_ENVIRONMENT` in the environment.
"""

import json
import sys
import threading
from dataclasses import dataclass, field
from datetime import UTC, datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

MODELS = {
    "anthropic": "claude-opus-5-5",
    "openai": "small",
    "bedrock": "us.meta.llama3-3-70b-instruct-v1:0",
}
AWS_ENVIRONMENT = {
    "AWS_ACCESS_KEY_ID": "dummy-id",
    "AWS_SECRET_ACCESS_KEY": "dummy-secret",
    "AWS_REGION": "us-east-1",
    "AWS_EC2_METADATA_DISABLED": "true",
}


@dataclass
class Say:
    text: str
    stop: str = "end_turn"  # in Anthropic's words, such as max_tokens or refusal
    input_tokens: int = 1000
    output_tokens: int = 100
    break_stream: bool = False


@dataclass
class Fail:
    status: int
    message: str = "No."
    headers: dict = field(default_factory=dict)


@dataclass
class Raw:
    body: str | None  # None hangs up
    content_type: str = "text/html"


@dataclass
class Call:
    protocol: str
    path: str
    headers: dict
    body: dict

    @property
    def user(self):
        return _text(self.body["messages"][-1]["content"])

    @property
    def system(self):
        first = self.body["messages"][0]
        return _text(first["content"] if first["role"] == "system" else self.body.get("system", ""))


def verdict(label="GRANTED", confidence="MEDIUM", reasoning="It differs.", cites=()):
    """A well-formed answer to a request to verify an idea."""
    fields = {"label": label, "confidence": confidence, "reasoning": reasoning, "cites": cites}
    return json.dumps(fields)


def _text(content):
    return content if isinstance(content, str) else "".join(b.get("text", "") for b in content)


class Loopback(ThreadingHTTPServer):
    request_queue_size = 256

    def __init__(self, script="Yes.", latency=0.0):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.script, self.latency = script, latency
        self.calls = []  # requests for a reply, batched ones included
        self.requests = []  # (method, path) of everything received
        self.most_at_once = self.at_once = 0
        self.batches = {}
        self.batches_end = True
        self.batch_answer = None  # replaces the confirmation of a batch that was accepted
        self.lock, self.closing = threading.Lock(), threading.Event()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *error):
        self.closing.set()
        self.shutdown()
        self.server_close()

    def handle_error(self, request, client_address):
        """A client that was killed, or gave up, is no fault of the server's."""
        if not isinstance(sys.exception(), ConnectionError):
            super().handle_error(request, client_address)

    def base_url(self, provider):
        return self.url if provider in ("anthropic", "bedrock") else f"{self.url}/v1"

    def options(self, provider="anthropic", model=None):
        name = f"{provider}/{model or MODELS[provider]}"
        return ["--llm", name, "--base-url", self.base_url(provider)]

    def answer(self, call):
        with self.lock:
            self.calls.append(call)
            self.at_once += 1
            self.most_at_once = max(self.most_at_once, self.at_once)
        answer = self.script(call) if callable(self.script) else self.script
        self.closing.wait(self.latency)
        with self.lock:
            self.at_once -= 1
        return Say(answer) if isinstance(answer, str) else answer

    def batch(self, name):
        count, created = len(self.batches[name]["results"]), self.batches[name]["created"]
        counts = dict.fromkeys(["succeeded", "errored", "canceled", "expired", "processing"], 0)
        return {
            "id": name,
            "type": "message_batch",
            "created_at": created,
            "expires_at": created,
            "processing_status": "ended" if self.batches_end else "in_progress",
            "request_counts": counts | {"succeeded" if self.batches_end else "processing": count},
            "results_url": f"{self.url}/v1/messages/batches/{name}/results",
        }


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def log_message(self, *args):
        pass

    def do_POST(self):
        self.server.requests.append(("POST", self.path))
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        headers = {name.lower(): value for name, value in self.headers.items()}
        ending = self.path.rsplit("/", 1)[-1]
        if ending == "batches":
            return self.accept_batch(headers, body["requests"])
        protocol = {"messages": "anthropic", "completions": "openai", "converse": "bedrock"}[ending]
        call = Call(protocol, self.path, headers, body)
        answer = self.server.answer(call)
        if not isinstance(answer, Say):
            return self.misbehave(answer)
        if body.get("stream"):
            return self.send(200, _events(answer), "text/event-stream")
        shape = {"anthropic": _message, "openai": _completion, "bedrock": _converse}[protocol]
        return self.send(200, shape(answer))

    def accept_batch(self, headers, requests):
        results = []
        for request in requests:
            answer = self.server.answer(Call("anthropic", self.path, headers, request["params"]))
            if isinstance(answer, Say):
                result = {"type": "succeeded", "message": _message(answer)}
            else:
                result = {"type": "errored", "error": _error(answer)}
            results.insert(0, {"custom_id": request["custom_id"], "result": result})  # unordered
        name = f"msgbatch_{len(self.server.requests)}"
        self.server.batches[name] = {"results": results, "created": datetime.now(UTC).isoformat()}
        if self.server.batch_answer:
            return self.misbehave(self.server.batch_answer)
        return self.send(200, self.server.batch(name))

    def do_GET(self):
        self.server.requests.append(("GET", self.path))
        name, _, results = self.path.split("?")[0][len("/v1/messages/batches/") :].partition("/")
        if not name:
            listed = [self.server.batch(name) for name in reversed(self.server.batches)]
            return self.send(200, {"data": listed, "has_more": False})
        if name not in self.server.batches:
            return self.misbehave(Fail(404))
        if results:
            lines = map(json.dumps, self.server.batches[name]["results"])
            return self.send(200, "\n".join(lines) + "\n", "application/binary")
        return self.send(200, self.server.batch(name))

    def do_DELETE(self):
        self.server.requests.append(("DELETE", self.path))
        name = self.path.rsplit("/", 1)[-1]
        del self.server.batches[name]
        self.send(200, {"id": name, "type": "message_batch_deleted"})

    def misbehave(self, answer):
        if isinstance(answer, Fail):
            self.send(answer.status, _error(answer), headers=answer.headers)
        elif answer.body is None:
            self.close_connection = True
        else:
            self.send(200, answer.body, answer.content_type)

    def send(self, status, body, content_type="application/json", headers=None):
        data = (body if isinstance(body, str) else json.dumps(body)).encode()
        self.send_response(status)
        usual = {"Content-Type": content_type, "Content-Length": len(data)}
        for name, value in (usual | (headers or {})).items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(data)


def _error(fail):
    kind = {400: "invalid_request_error", 529: "overloaded_error"}.get(fail.status, "api_error")
    error = {"type": kind, "message": fail.message}
    return {"type": "error", "error": error, "message": fail.message}


def _message(say):
    thinking = {"type": "thinking", "thinking": "Let me see.", "signature": "x"}
    return {
        "id": "msg_1",
        "type": "message",
        "role": "assistant",
        "model": "loopback",
        "content": [thinking, {"type": "text", "text": say.text}],
        "stop_reason": say.stop,
        "stop_details": {"type": "refusal", "category": "bio"} if say.stop == "refusal" else None,
        "usage": {"input_tokens": say.input_tokens, "output_tokens": say.output_tokens},
    }


def _events(say):
    start = _message(say) | {"content": [], "stop_reason": None}
    block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": say.text}
    events = [
        {"type": "message_start", "message": start},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": {"stop_reason": say.stop}, "usage": start["usage"]},
        {"type": "message_stop"},
    ]
    if say.break_stream:
        events[3:] = [_error(Fail(529, "Overloaded"))]
    return "".join(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n" for event in events)


def _completion(say):
    reasons = {"end_turn": "stop", "max_tokens": "length", "refusal": "content_filter"}
    message = {"role": "assistant", "content": say.text}
    return {
        "id": "chatcmpl-1",
        "object": "chat.completion",
        "created": 0,
        "model": "loopback",
        "choices": [
            {"index": 0, "message": message, "finish_reason": reasons.get(say.stop, say.stop)}
        ],
        "usage": {"prompt_tokens": say.input_tokens, "completion_tokens": say.output_tokens},
    }


def _converse(say):
    return {
        "output": {"message": {"role": "assistant", "content": [{"text": say.text}]}},
        "stopReason": "content_filtered" if say.stop == "refusal" else say.stop,
        "usage": {"inputTokens": say.input_tokens, "outputTokens": say.output_tokens},
    }
