"""What a training run is, kept in its checkpoint folder so that it can be resumed or exported."""

from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from model_export.corpus.store import about_table, origin_of
from patentriage import storage

FORMAT_VERSION = 1
RECORD = "run.json"


@dataclass(frozen=True)
class RunRecord:
    corpus: str
    corpus_sha256: str
    about: str
    recipe: dict[str, Any]
    outcome: dict[str, Any]  # empty until the training has ended

    @classmethod
    def read(cls, folder: Path) -> "RunRecord | None":
        if not (folder / RECORD).exists():
            return None
        with storage.reading(folder / RECORD, FORMAT_VERSION) as document:
            parts: dict[str, Any] = {name: dict(document[name]) for name in ("recipe", "outcome")}
            return cls(**document | parts)

    def write(self, folder: Path) -> None:
        storage.write_document(folder / RECORD, asdict(self), FORMAT_VERSION)

    @property
    def facts(self) -> dict[str, Any]:
        """For the manifest, which is handed around and so names no path on this machine."""
        recipe = dict(self.recipe)
        if recipe and Path(recipe["base"]).is_dir():
            recipe["base"] = Path(recipe["base"]).resolve().name
        if teacher := recipe.pop("teacher", None):
            recipe["teacher"] = Path(teacher).name
        if recipe.get("head_only"):
            recipe = {key: recipe[key] for key in ("base", "head_only")}
        return recipe | self.outcome | {"data_sha256": self.corpus_sha256}


def about_data(table: Path) -> str:
    origin = origin_of(table)
    return origin.about if origin else about_table(table)
