"""A run on disk: one setup on one paper, with every prompt and raw reply.

run.json                   the setup, the questions that each prompt puts, and any cautions
paper.json                 the paper with its key, so that the folder can be scored anywhere
prompts/q07.txt            and the PDFs that went with them
replies/q07.1.json         with any tool calls; the number counts the repeats
"""

import hashlib
import json
import re
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from patentriage import home, storage
from patentriage.eqe.papers import library
from patentriage.eqe.papers.model import Paper
from patentriage.eqe.runs.prompts import Prompt
from patentriage.eqe.runs.setup import Setup
from patentriage.eqe.scoring import replies
from patentriage.eqe.scoring.sitting import Given, Sitting
from patentriage.errors import UserError
from patentriage.llm import Outcome, Reply

FORMAT_VERSION = 1
REPLIED = (Outcome.ANSWERED, Outcome.REFUSED, Outcome.CUT_OFF)


def default_root() -> Path:
    return home.folder("eqe", "runs")


@dataclass(frozen=True)
class Run:
    path: Path
    setup: Setup
    paper: Paper
    calls: list[dict[str, Any]]  # name, questions, pdf and unseen_figures of each prompt
    cautions: list[str] = field(default_factory=list)  # editions of the law that misfit the paper

    @classmethod
    def plan(
        cls, root: Path, setup: Setup, paper: Paper, prompts: list[Prompt], law: str | None
    ) -> "Run":
        """The same setup, prompts and law give the same folder, which is how a run resumes."""
        calls = [
            {
                "name": prompt.name,
                "questions": [question.number for question in prompt.questions],
                "pdf": prompt.pdf and f"{_digest(prompt.pdf)}.pdf",
                "unseen_figures": prompt.unseen_figures,
            }
            for prompt in prompts
        ]
        identity = json.dumps([asdict(setup), law, calls, [prompt.text for prompt in prompts]])
        model = re.sub(r"[^\w.]+", "-", setup.llm)[:80]
        return cls(root / f"{paper.name}-{model}-{_digest(identity.encode())}", setup, paper, calls)

    @classmethod
    def open(cls, path: Path) -> "Run":
        if not (path / "run.json").exists():
            raise UserError(f"{path} is not the folder of a run: it has no run.json.")
        with storage.reading(path / "run.json", FORMAT_VERSION) as stored:
            setup = Setup(**stored.pop("setup"))
            return cls(path, setup, library.read(path / "paper.json"), **stored)

    def create(self, prompts: list[Prompt]) -> None:
        for name in ("prompts", "replies"):
            (self.path / name).mkdir(parents=True, exist_ok=True)
        for prompt, call in zip(prompts, self.calls, strict=True):
            files = {f"{prompt.name}.txt": prompt.text.encode(), call["pdf"]: prompt.pdf}
            for name, data in files.items():
                if data and not (path := self.path / "prompts" / name).exists():
                    with storage.atomic_file(path) as file:
                        file.write(data)
        library.write(self.path / "paper.json", self.paper)
        content = {"setup": asdict(self.setup), "calls": self.calls, "cautions": self.cautions}
        storage.write_document(self.path / "run.json", content, FORMAT_VERSION)

    def _reply_path(self, name: str, sample: int) -> Path:
        return self.path / "replies" / f"{name}.{sample + 1}.json"

    def keep(self, name: str, sample: int, reply: Reply) -> None:
        """A call that failed is noted too, but never in place of a reply."""
        if reply.outcome in REPLIED or not self.reply(name, sample):
            storage.write_document(self._reply_path(name, sample), asdict(reply), FORMAT_VERSION)

    def reply(self, name: str, sample: int) -> Reply | None:
        """None unless the model has replied."""
        if not (path := self._reply_path(name, sample)).exists():
            return None
        with storage.reading(path, FORMAT_VERSION, "Delete it, and run again.") as stored:
            reply = Reply.from_stored(stored)
        return reply if reply.outcome in REPLIED else None

    def sittings(self, repeats: int | None = None) -> list[Sitting]:
        """Reads the raw replies afresh: one sitting for each repeat."""
        return [self._sitting(sample) for sample in range(repeats or self._repeats_begun())]

    @cached_property
    def finished(self) -> list[Sitting]:
        """The sittings in which every call has its reply. The others would rank too low."""
        return [sitting for sitting in self.sittings() if not sitting.missing_replies]

    @property
    def is_unfinished(self) -> bool:
        return len(self.finished) < self._repeats_begun()

    def _repeats_begun(self) -> int:
        replies = self.path.glob("replies/q*.[0-9]*.json")
        return max((int(path.suffixes[-2][1:]) for path in replies), default=1)

    def _sitting(self, sample: int) -> Sitting:
        by_number = {question.number: question for question in self.paper.questions}
        given: dict[str, Given] = {}
        costs, cut_short = [], 0
        for call in self.calls:
            if reply := self.reply(call["name"], sample):
                given |= replies.read(reply.text, [by_number[n] for n in call["questions"]])
                costs.append((reply.cost, call["questions"]))
                cut_short += reply.outcome is not Outcome.ANSWERED
        return Sitting(
            self.paper,
            [by_number[number] for call in self.calls for number in call["questions"]],
            given,
            unseen_figures=any(call["unseen_figures"] for call in self.calls),
            missing_replies=len(self.calls) - len(costs),
            cut_short=cut_short,
            costs=costs,
            cautions=self.cautions,
        )


def find(folders: Sequence[Path], exams: Sequence[str]) -> list[Run]:
    """The runs of the exams under the folders, oldest first. By default, all in the home."""
    folders = folders or [default_root()]
    manifests = {path.resolve() for folder in folders for path in folder.rglob("run.json")}
    by_age = sorted(manifests, key=lambda path: (path.stat().st_mtime_ns, path))
    runs = (Run.open(path.parent) for path in by_age)
    return [run for run in runs if run.paper.name in exams or not exams]


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:12]
