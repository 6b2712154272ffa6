"""The last step of every model: check the export, describe it, and put it in place."""

import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from model_export.corpus.seen import write_seen
from model_export.corpus.table import Corpus
from model_export.release.card import write_card
from model_export.release.graph import export
from model_export.release.measure import Measured
from model_export.release.parity import FP16_LIMIT, FP32_LIMIT, Parity
from model_export.training.network import Network
from model_export.training.rows import texts_of
from patentriage import storage
from patentriage.errors import UserError
from patentriage.render.console import notice
from patentriage.triage.model import DELIMITERS, FP16, Manifest
from patentriage.triage.targets import Target


@dataclass(frozen=True)
class Candidate:
    network: Network
    exported: Path  # its float32 graph
    target: Target
    measured: Measured
    facts: dict[str, Any]  # how it was trained
    about: str  # Markdown on its data


def publish(
    candidate: Candidate, rows: Corpus | Sequence[str], output: Path, fp16: bool
) -> Manifest:
    """`rows` is the corpus that it learnt from or, if that is unknown, texts to check it on."""
    network, target, fitted = candidate.network, candidate.target, candidate.measured.calibration
    notice("Checking the export against PyTorch.")
    parity = Parity(
        network, texts_of(rows) if isinstance(rows, Corpus) else rows, fitted.temperature
    )
    facts = candidate.facts | {
        "layers": network.model.config.num_hidden_layers,
        "parity": parity.check(candidate.exported, FP32_LIMIT, "cpu"),
    }
    with storage.atomic_folder(output) as draft:
        shutil.copytree(candidate.exported, draft, dirs_exist_ok=True)
        if fp16:
            facts |= _add_fp16(network, parity, draft / FP16)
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
            held_out=candidate.measured.held_out,
        )
        manifest.write(draft)
        write_card(manifest, draft, candidate.about)
    return manifest


def _add_fp16(network: Network, parity: Parity, folder: Path) -> dict[str, Any]:
    notice("Exporting in half precision, for CUDA.")
    # Parameters only: rounded rotary frequencies would misplace the later tokens.
    for parameter in network.parameters():
        parameter.data = parameter.data.half()
    export(network, folder)
    try:
        return {"parity_fp16": parity.check(folder, FP16_LIMIT, "auto")}
    except UserError as error:
        shutil.rmtree(folder)
        notice(f"Half precision is left out, so CUDA will run float32. {error}")
        return {}
