"""Writes a model card from a manifest's measured figures."""

from pathlib import Path

from patentriage.storage import write_text
from patentriage.triage.model import Manifest

CARD = "MODEL_CARD.md"
FIGURES = {
    "auroc": ("AUROC", ".3f"),
    "tfidf_auroc": ("AUROC of TF-IDF, same rows and procedure", ".3f"),
    "auroc_gain": ("Difference", "+.3f"),
    "accuracy": ("Accuracy, all cases", ".1%"),
    "confident_share": ("Share of cases that are `confident`", ".1%"),
    "confident_accuracy": ("Accuracy of `confident` cases", ".1%"),
}


def write_card(manifest: Manifest, folder: Path, about: str) -> None:
    """`about` is Markdown on the data, the method and the limits."""
    held_out, parity = manifest.held_out, manifest.training["parity"]
    rows = [
        f"| {label} | {held_out[key]:{form}} | "
        + " to ".join(f"{bound:{form}}" for bound in held_out[f"{key}_interval"])
        + " |"
        for key, (label, form) in FIGURES.items()
        if key in held_out
    ]
    lines = [
        f"# Model card: {manifest.name}",
        "",
        f"Target `{manifest.target}`: a high risk means that an idea {manifest.goal.high}. "
        "0.5 means that the text tells nothing. The risk is not the chance of a rejection.",
        "",
        "## Held-out figures",
        "",
        f"{held_out['n']:,} applications, {held_out['n_adverse']:,} of them "
        f"{manifest.goal.adverse_group}, with both classes weighted equally.",
        "",
        "| Measure | Value | 95% interval |",
        "|---|---|---|",
        *rows,
        "",
        f"Temperature {manifest.temperature:.3f}; threshold {manifest.threshold}. The exported "
        f"logit differs from PyTorch's by {parity['alone']:.1e} of its spread between abstracts "
        f"(RMS), and by {parity['batched']:.1e} in padded batches.",
        "",
        about.strip(),
    ]
    write_text(folder / CARD, "\n".join(lines) + "\n")
