"""Checks an installation by using it. Nothing here opens a network connection."""

import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from importlib import metadata
from shutil import which

from patentriage import home, settings
from patentriage.errors import UserError
from patentriage.evidence.casebook import casebook, find_index
from patentriage.evidence.embedder import EMBEDDER, Embedder
from patentriage.evidence.store import Snapshot
from patentriage.intake.idea import Idea
from patentriage.runtime import forms
from patentriage.runtime.compute import Compute
from patentriage.runtime.session import CPU, INSTALL_CUDA
from patentriage.triage.classifier import Classifier
from patentriage.triage.model import find_model, starter

FETCH = "patentriage models fetch"
MEND = f"{FETCH} --force"


@dataclass(frozen=True)
class Finding:
    check: str
    status: str  # "ok", "note" or "problem"
    detail: str
    fix: str | None = None


def findings() -> Iterator[Finding]:
    yield _attempt("home", _home, "Set PATENTRIAGE_HOME to a folder that you can write to.")
    yield (readable := _attempt("settings", _settings, "Correct or remove that value."))
    chosen = {
        name: setting.lookup()[0] if readable.status == "ok" else setting.default
        for name, setting in settings.SETTINGS.items()
    }
    yield _attempt("onnxruntime", _runtime, INSTALL_CUDA)

    for built_in, kind, noun, check in [
        (starter(), "models", "model", _model),
        (casebook(), "indexes", "index", _index),
    ]:
        for name in dict.fromkeys([chosen[noun], built_in.name, *home.names(kind)]):
            label = f"{noun} {name}"
            if name != built_in.name:
                fix = f"patentriage config unset {noun}" if name == chosen[noun] else None
                yield _attempt(label, partial(check, name), fix)
            elif built_in.path.exists():
                yield _attempt(label, partial(check, name), MEND)
            else:
                yield Finding(label, "note", "Prepared on first use.", FETCH)

    if EMBEDDER.path.exists():
        yield _attempt("embedder", _embedder, MEND)
        yield _device(chosen["device"])
    else:
        yield Finding("embedder", "note", "Prepared on first use.", FETCH)
        yield Finding("device", "note", "Known once a model has loaded.", FETCH)


def _attempt(name: str, check: Callable[[], str], fix: str | None) -> Finding:
    try:
        return Finding(name, "ok", check())
    except (UserError, OSError) as error:
        return Finding(name, "problem", str(error), fix)


def _home() -> str:
    if not os.access(home.folder(), os.W_OK):
        raise UserError(f"{home.root()} is not writable.")
    return str(home.root())


def _settings() -> str:
    for setting in settings.SETTINGS.values():
        setting.lookup()
    return str(settings.path())


def _runtime() -> str:
    packages = {
        f"{package.name} {package.version}"
        for name in ("onnxruntime", "onnxruntime-gpu")
        for package in metadata.distributions(name=name)
    }
    if len(packages) > 1:
        raise UserError(f"{' and '.join(sorted(packages))} overwrite each other's files.")
    return "".join(packages)


def _model(name: str) -> str:
    folder = find_model(name)
    classifier = Classifier(folder, Compute("cpu"))
    forms.verify(folder)
    classifier.score([Idea("check", "A check", "A text that shows whether the model runs.")])
    return f"target {classifier.manifest.target}, in {folder}"


def _index(name: str) -> str:
    snapshot = Snapshot(find_index(name))
    privacy = "private" if snapshot.manifest.private else "public"
    return f"{snapshot.manifest.records:,} records, {privacy}, in {snapshot.folder}"


def _embedder() -> str:
    Embedder(Compute("cpu")).embed(["A text that shows whether the embedder runs."])
    forms.verify(EMBEDDER.path)
    return str(EMBEDDER.path)


def _device(device: str) -> Finding:
    fix = "patentriage config set device cpu" if device == "cuda" else MEND
    finding = _attempt("device", lambda: Embedder(Compute(device)).provider, fix)
    if finding.detail == CPU and device == "auto" and which("nvidia-smi"):
        return Finding("device", "note", f"{CPU}, though an NVIDIA driver is here.", INSTALL_CUDA)
    return finding
