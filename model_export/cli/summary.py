"""What the commands print about a model that they have made."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

from patentriage.render.console import console, print_json, table

if TYPE_CHECKING:
    from patentriage.triage.model import Manifest


def model_rows(manifest: "Manifest", folder: Path) -> list[tuple[str, object]]:
    held_out = manifest.held_out
    auroc = "not measured: too few rows were held out"
    if held_out["n"]:
        auroc = f"{held_out['auroc']:.3f} on {held_out['n']:,} rows"
    if interval := held_out.get("auroc_interval"):
        auroc += f" (95% interval {interval[0]:.3f} to {interval[1]:.3f})"
    if "tfidf_auroc" in held_out:
        auroc += f"; TF-IDF reaches {held_out['tfidf_auroc']:.3f}"
    if "teacher_auroc" in held_out:
        auroc += f"; the teacher reaches {held_out['teacher_auroc']:.3f}"
    return [
        ("Model", folder),
        ("Measures", manifest.goal.measures),
        ("Held-out AUROC", auroc),
        ("Threshold", manifest.threshold or "none could be fitted, so every idea is uncertain"),
    ]


def show_model(manifest: "Manifest", folder: Path, output_format: str) -> None:
    if output_format == "json":
        print_json({"path": str(folder), **asdict(manifest)})
    else:
        use = ("Use it", f"patentriage screen idea.txt --model {folder}")
        console().print(table(["", ""], [*model_rows(manifest, folder), use]))
