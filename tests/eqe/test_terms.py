"""The similarity of terms, from a model's weights and from a server."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import ml_dtypes
import numpy as np
import pytest
from safetensors.numpy import save_file
from tokenizers import Tokenizer, models, pre_tokenizers

from patentriage.llm import audit

VECTORS = {"[UNK]": [0, 0, 1], "novel": [1, 0, 0], "inventive": [3, 4, 0], "step": [-3, 4, 0]}


def cosine(found, one, other):
    return found["similarity"][found["terms"].index(one)][found["terms"].index(other)]


@pytest.fixture
def model():
    """In bfloat16, and with the shard that holds no embeddings missing."""
    Path("tiny").mkdir()
    vocabulary = {word: place for place, word in enumerate(VECTORS)}
    tokenizer = Tokenizer(models.WordLevel(vocabulary, "[UNK]"))
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    tokenizer.save("tiny/tokenizer.json")
    table = np.array(list(VECTORS.values()), ml_dtypes.bfloat16)
    save_file({"model.embed_tokens.weight": table}, "tiny/one.safetensors")
    shards = {"lm_head.weight": "two.safetensors", "model.embed_tokens.weight": "one.safetensors"}
    Path("tiny/model.safetensors.index.json").write_text(json.dumps({"weight_map": shards}))
    return "transformers/tiny"


def test_from_a_models_weights(model, record, cli):
    found = record("terms", "--llm", model, "--term", "<b>step")
    assert cosine(found, "novel", "inventive") == pytest.approx(0.6)
    assert cosine(found, "inventive step", "inventive") == pytest.approx(0.8)
    assert cosine(found, "novel", "banana") == 0
    assert found["means"]["within novelty"] == pytest.approx(1 / 3)

    assert record("report")["terms"] == [found]
    shown = cli("eqe", "terms", "--llm", model, "--term", "<b>step", "-o", "terms.html").stdout
    assert " 4 inventive" in shown and max(map(len, shown.splitlines())) <= 80
    assert "&lt;b&gt;step" in Path("terms.html").read_text()


@pytest.mark.parametrize("name", ["tokenizer.json", "one.safetensors"])
def test_damaged_and_missing_files(model, cli, name):
    Path("tiny", name).write_text("{")
    assert "Cannot read" in cli("eqe", "terms", "--llm", model, status=2).stderr
    Path("tiny", name).unlink()
    assert f"has no {name}" in cli("eqe", "terms", "--llm", model, status=2).stderr


class Embeddings(BaseHTTPRequestHandler):
    def do_POST(self):
        terms = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["input"]
        data = [{"index": i, "embedding": VECTORS.get(t, [0, 0, 1])} for i, t in enumerate(terms)]
        self.send_response(200 if self.path == "/v1/embeddings" else 404)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps({"data": data[::-1]}).encode())


def test_from_a_server(record, cli):
    with ThreadingHTTPServer(("127.0.0.1", 0), Embeddings) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}"
        found = record("terms", "--llm", "openai/small", "--base-url", f"{url}/v1")
        refused = cli("eqe", "terms", "--llm", "openai/small", "--base-url", url, status=2)
        claude = cli("eqe", "terms", "--llm", "anthropic/claude", "--base-url", url, status=2)
        server.shutdown()
    assert cosine(found, "novel", "inventive") == pytest.approx(0.6)
    assert "no embeddings: HTTP 404" in refused.stderr and "does not give out" in claude.stderr
    assert [transfer.outcome for transfer in audit.read()[0]] == ["answered", "rejected"]


def test_the_built_in_embedder_holds_the_controls_further_off(record):
    means = record("terms")["means"]
    assert min(means, key=means.get) == "to the controls"
