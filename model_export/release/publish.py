"""The last step of every model: check the export, describe it, and put it in place."""

import shutil
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from model_export.corpus.seen import write_seen
from model_export.corpus.table import Corpus
from model_export.graphs.int8 import SAMPLE_TEXTS
from model_export.release.card import write_card
from model_export.release.graph import export, export_int8
from model_export.release.measure import Measured
from model_export.release.parity import FP32_LIMIT, REDUCED_LIMIT, Parity, of_every_length
from model_export.training.network import Network
from model_export.training.rows import texts_of
from patentriage import storage
from patentriage.errors import UserError
from patentriage.render.console import notice
from patentriage.runtime.forms import FP16, INT8
from patentriage.triage.model import DELIMITERS, Manifest
from patentriage.triage.targets import Target

INT8_LIMIT = 0.8 * REDUCED_LIMIT  # other texts may show a little more than those checked


@dataclass(frozen=True)
class Candidate:
    network: Network
    exported: Path  # its float32 graph
    target: Target
    measure: Callable[[], Measured]  # called once the folder has the form that will be run
    facts: dict[str, Any]  # how it was trained
    about: str  # Markdown on its data


def publish(
    candidate: Candidate, rows: Corpus | Sequence[str], output: Path, fp16: bool
) -> Manifest:
    """`rows` is the corpus that it learnt from or, if that is unknown, texts to check it on."""
    network, target, exported = candidate.network, candidate.target, candidate.exported
    texts = texts_of(rows) if isinstance(rows, Corpus) else rows
    notice("Checking the export against PyTorch.")
    parity = Parity(network, texts)
    facts = candidate.facts | {"layers": network.model.config.num_hidden_layers}
    facts |= _add_int8(network, parity, texts, exported / INT8)
    measured = candidate.measure()
    fitted = measured.calibration
    facts["parity"] = parity.check(exported, FP32_LIMIT, "cpu", fitted.temperature)
    with storage.atomic_folder(output) as draft:
        shutil.copytree(exported, draft, dirs_exist_ok=True)
        if fp16:
            facts |= _add_fp16(network, parity, fitted.temperature, draft / FP16)
        if isinstance(rows, Corpus):
            seen = rows.rows[rows.rows["split"] != "test"]
            write_seen(draft, seen)
            facts["rows"] = len(seen)
        manifest = Manifest(
            name=output.resolve().name,
            target=target.name,
            classes=[target.favourable, target.adverse],
            delimiters=list(DELIMITERS),
            pooling=network.pooling,
            max_tokens=network.max_tokens,
            temperature=round(fitted.temperature, 4),
            threshold=fitted.threshold,
            training=facts,
            held_out=measured.held_out,
        )
        manifest.write(draft)
        write_card(manifest, draft, candidate.about)
    return manifest


def _add_int8(
    network: Network, parity: Parity, texts: Sequence[str], folder: Path
) -> dict[str, Any]:
    unchecked = sorted(set(texts) - set(parity.texts))
    if len(unchecked) < SAMPLE_TEXTS:  # too few to fit it on some and check it on others
        return {}
    export_int8(network, folder, of_every_length(unchecked, SAMPLE_TEXTS))
    if (error := parity.error(parity.alone(folder, "cpu")[0])) <= INT8_LIMIT:
        return {"parity_int8": error}
    shutil.rmtree(folder)
    notice(f"In int8 the logit is off by {error:.2g} of its spread, so a CPU will run float32.")
    return {}


def _add_fp16(network: Network, parity: Parity, temperature: float, folder: Path) -> dict[str, Any]:
    notice("Exporting in half precision, for CUDA.")
    export(network, folder, dtype=np.float16)
    try:
        return {"parity_fp16": parity.check(folder, REDUCED_LIMIT, "auto", temperature)}
    except UserError as error:
        shutil.rmtree(folder)
        notice(f"Half precision is left out, so CUDA will run float32. {error}")
        return {}
