"""Writes a model card from a manifest's measured figures."""

from pathlib import Path
from typing import Any

from model_export.release.calibrate import CONFIDENT_ACCURACY
from patentriage.storage import write_text
from patentriage.triage.model import Manifest

CARD = "MODEL_CARD.md"
FIGURES = {
    "auroc": ("AUROC", ".3f"),
    "tfidf_auroc": ("AUROC of TF-IDF, same rows and procedure", ".3f"),
    "auroc_gain": ("Difference", "+.3f"),
    "teacher_auroc": ("AUROC of the teacher, same rows", ".3f"),
    "teacher_gain": ("Difference from the teacher", "+.3f"),
    "accuracy": ("Accuracy, all cases", ".1%"),
    "confident_share": ("Share of cases that are `confident`", ".1%"),
    "confident_accuracy": ("Accuracy of `confident` cases", ".1%"),
}
METHODS = {
    "test split": "The temperature and threshold were fitted on validation rows. The figures are "
    "from test rows, which nothing was fitted or chosen on. No family is in two splits.",
    "nested cross-validation": "The figures come from nested five-fold cross-validation, split by "
    "patent family. Each row is scored by a head whose regularisation, temperature and threshold "
    "were chosen without it. The model's own head is the same procedure run on all rows.",
}


def write_card(manifest: Manifest, folder: Path, about: str) -> None:
    """`about` is Markdown on the data."""
    sections = [
        f"# Model card: {manifest.name}",
        f"Target `{manifest.target}`: a high risk means that an idea {manifest.goal.high}. "
        "0.5 means that the text tells nothing. The risk is not the chance of a rejection.",
        "## Held-out figures",
        *_figures(manifest),
        "## Method",
        _training(manifest.training),
        _calibration(manifest),
        _parity(manifest.training),
        "## Data",
        about.strip(),
    ]
    write_text(folder / CARD, "\n\n".join(sections) + "\n")


def _figures(manifest: Manifest) -> list[str]:
    held_out = manifest.held_out
    if not held_out["n"]:
        return ["None: too few rows were held out. Nothing shows that this model beats chance."]
    rows = [
        f"| {label} | {held_out[key]:{form}} | "
        + " to ".join(f"{bound:{form}}" for bound in held_out.get(f"{key}_interval", []))
        + " |"
        for key, (label, form) in FIGURES.items()
        if key in held_out
    ]
    return [
        f"{held_out['n']:,} applications, {held_out['n_adverse']:,} of them "
        f"{manifest.goal.adverse_group}, with both classes weighted equally.",
        "\n".join(["| Measure | Value | 95% interval |", "|---|---|---|", *rows]),
        f"{METHODS[held_out['method']]} Intervals resample families.",
    ]


def _training(facts: dict[str, Any]) -> str:
    if "base" not in facts:
        return f"A ModernBERT classifier of {facts['layers']} layers, trained elsewhere."
    start = f"The first {facts['layers']} layers of {facts['base']}"
    if facts["head_only"]:
        return (
            f"{start}, frozen and mean-pooled, which read the delimiters as plain text. The head "
            f"is a logistic regression (C = {facts['c']}) on the exported encoder's output."
        )
    losses = ", ".join(map(str, facts["validation_losses"]))
    how = f"taught the risks of {facts['teacher']}" if "teacher" in facts else "fine-tuned"
    return (
        f"{start}, {how} in {facts['precision']} for at most {facts['epochs']} epoch(s): "
        f"batch {facts['batch_size']}, learning rate {facts['learning_rate']:g}, "
        f"seed {facts['seed']}."
        + (f" Validation loss by epoch: {losses}; the lowest was kept." if losses else "")
    )


def _calibration(manifest: Manifest) -> str:
    if manifest.threshold is None:
        routing = "No threshold could be fitted, so every idea is routed as uncertain."
    else:
        routing = (
            f"Threshold {manifest.threshold}: the lowest at which confident cases were "
            f"{CONFIDENT_ACCURACY:.0%} right in validation."
        )
    return f"Temperature {manifest.temperature:.3f}. {routing}"


def _parity(facts: dict[str, Any]) -> str:
    full = facts["parity"]
    text = (
        f"The exported logit differs from PyTorch's by {full['alone']:.1e} of its spread between "
        f"abstracts (RMS), and by {full['batched']:.1e} in padded batches."
    )
    if error := facts.get("parity_int8"):
        text += f" In int8, which is what a CPU runs, it differs by {error:.3f}."
    if half := facts.get("parity_fp16"):
        text += (
            f" In half precision, run on {half['provider']}, it differs by {half['alone']:.1e} "
            f"and {half['batched']:.1e}."
        )
    return text
