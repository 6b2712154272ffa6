"""The stages of `setup`. Each is done once its output exists, and outputs appear only whole."""

import os
import shutil
import sys
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock, Timeout

from eval_suite.evaluation import evaluate_to_folder
from model_export.corpus.build import build_corpus, require_access
from model_export.corpus.indexing import build_index
from model_export.corpus.summary import show, summarise
from model_export.corpus.table import read_corpus
from model_export.setup.plan import Plan
from model_export.training.network import load_config
from model_export.training.run import train
from patentriage import home, settings, storage
from patentriage.errors import UserError
from patentriage.render.console import console, notice
from patentriage.triage.model import Manifest

FORMAT_VERSION = 1


@dataclass(frozen=True)
class Run:
    plan: Plan
    name: str

    @property
    def model(self) -> Path:
        return home.new_named("models", self.name, "starter")

    @property
    def index(self) -> Path:
        return home.new_named("indexes", self.name, "casebook")

    @property
    def work(self) -> Path:
        return home.root() / "setup" / self.name

    @property
    def corpus(self) -> Path:
        return self.work / "corpus.parquet"

    @property
    def report(self) -> Path:
        return self.work / "evaluation" / "report.html"

    @property
    def started(self) -> bool:
        """Whether the user has agreed to this plan before. Refuses a name that is taken."""
        taken = self.model.exists() or self.index.exists()
        if (agreed := self.work / "plan.json").exists():
            with storage.reading(agreed, FORMAT_VERSION, "Give another --name.") as document:
                if document["plan"] == self.plan.identity:
                    return True
        elif not taken:
            return False
        raise UserError(f"The name {self.name} is in use for something else. Give another --name.")

    def require_access(self) -> None:
        if not self.corpus.exists():
            require_access(self.plan.order)

    def carry_out(self) -> Manifest:
        work = home.folder("setup", self.name)
        try:
            with FileLock(work / ".lock", timeout=0):
                if not self.model.exists():  # a mistyped base must not cost an hour's download
                    load_config(self.plan.recipe.base, self.plan.recipe.layers)
                storage.write_document(
                    work / "plan.json", {"plan": self.plan.identity}, FORMAT_VERSION
                )
                self._sweep()
                return self._stages()
        except Timeout as error:
            raise UserError(f"Another `setup` is already building {self.name}.") from error

    def _sweep(self) -> None:
        """Drafts that a killed run left behind."""
        for folder in (self.model, self.index, self.report.parent):
            for draft in folder.parent.glob(f".{folder.name[:40]}.{'?' * 8}"):
                shutil.rmtree(draft)

    def _stages(self) -> Manifest:
        if _due("1 of 4, corpus", self.corpus):
            build_corpus(self.plan.order, self.corpus)
            show(summarise(self.corpus), console(sys.stderr))
        if _due("2 of 4, train, export and calibrate", self.model):
            train(self.corpus, self.plan.recipe, self.model, self.work / "checkpoint")
        manifest = Manifest.read(self.model)
        self._require_skill(manifest)
        if _due("3 of 4, index", self.index):
            build_index(read_corpus(self.corpus), self.index, private=False, device="auto")
        if _due("4 of 4, evaluate", self.report):
            with storage.atomic_folder(self.report.parent) as draft:
                evaluate_to_folder(self.corpus, self.model, self.index, draft)
        for setting in (settings.SETTINGS["index"], settings.SETTINGS["model"]):
            settings.store(setting.name, self.name)
            if os.environ.get(setting.variable):
                notice(f"{setting.variable} is set, and overrides the new default.")
        return manifest

    def _require_skill(self, manifest: Manifest) -> None:
        low = manifest.held_out.get("auroc_interval", [0])[0]
        if low <= 0.5:
            auroc = manifest.held_out["auroc"]
            why = "too few test rows" if auroc is None else f"AUROC {auroc:.3f}, maybe {low:.3f}"
            raise UserError(
                f"The new model is not shown to beat chance ({why}), so the defaults are "
                f"unchanged. Try a larger --size. The model is in {self.model}."
            )


def _due(stage: str, output: Path) -> bool:
    notice(f"Stage {stage}{': done before.' if output.exists() else '.'}")
    return not output.exists()
