"""A few rows of a model's embedding table. The model is never loaded, so its size is no bar."""

import json
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from patentriage.errors import UserError

WEIGHTS, SHARDS = "model.safetensors", "model.safetensors.index.json"
_TABLE = re.compile(
    r"(?:^|\.)(?:embed_tokens|word_embeddings|tok_embeddings|embed_in|wte|shared)\.weight$"
)


def embed(model: str, terms: list[str]) -> list[Any]:
    """`model` is a folder or a hub id. Of a model in shards, only one is downloaded."""
    import ml_dtypes  # noqa: F401  (teaches NumPy bfloat16, in which most models are stored)
    import numpy as np
    from safetensors import SafetensorError, safe_open

    tokens = _tokens(model, terms)
    try:
        with safe_open(_holder(model), "numpy") as file:
            table = file.get_slice(_table_among(file.keys(), model))
            rows = [np.concatenate([table[i : i + 1] for i in ids]) for ids in tokens]
    except (SafetensorError, ValueError, KeyError, TypeError) as error:
        raise UserError(f"Cannot read the embeddings of {model}: {error}") from error
    return [some.astype(np.float32).mean(axis=0) for some in rows]


def _tokens(model: str, terms: list[str]) -> list[list[int]]:
    """Each term as it stands within a sentence: at the start of a text it has other tokens."""
    from tokenizers import Tokenizer

    path = _required(model, "tokenizer.json")
    try:
        tokenizer = Tokenizer.from_file(str(path))
    except Exception as error:  # it raises nothing narrower
        raise UserError(f"Cannot read the tokenizer of {model}: {error}") from error
    tokenizer.no_padding()
    lead = len(tokenizer.encode("is", add_special_tokens=False))
    return [tokenizer.encode(f"is {term}", add_special_tokens=False).ids[lead:] for term in terms]


def _holder(model: str) -> Path:
    if not (index := _file(model, SHARDS)):
        return _required(model, WEIGHTS)
    shards = json.loads(index.read_bytes())["weight_map"]
    return _required(model, shards[_table_among(shards, model)])


def _table_among(tensors: Iterable[str], model: str) -> str:
    if name := next(filter(_TABLE.search, tensors), None):
        return name
    raise UserError(f"None of the tensors of {model} is named like a table of token embeddings.")


def _required(model: str, name: str) -> Path:
    if path := _file(model, name):
        return path
    raise UserError(f"{model} has no {name}, or it could not be downloaded from huggingface.co.")


def _file(model: str, name: str) -> Path | None:
    if (folder := Path(model).expanduser()).is_dir():
        return folder / name if (folder / name).is_file() else None

    import httpx2
    from huggingface_hub import hf_hub_download
    from huggingface_hub.errors import EntryNotFoundError

    try:
        return Path(hf_hub_download(model, name))  # with the user's token: Llama and Gemma need it
    except EntryNotFoundError:
        return None
    except (OSError, ValueError, httpx2.HTTPError) as error:
        cause = str(error).strip().partition("\n")[0]
        raise UserError(f"{model} is neither a folder nor a model on the hub: {cause}") from error
