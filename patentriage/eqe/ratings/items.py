"""Picks the answers to be rated, and takes out what would give their authors away."""

import random
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from patentriage.eqe.papers.model import Paper, Question
from patentriage.eqe.ratings.ledger import Item, Ledger
from patentriage.eqe.runs.folder import Run
from patentriage.eqe.runs.setup import Setup
from patentriage.eqe.scoring.overlap import pair
from patentriage.eqe.scoring.sitting import Given
from patentriage.errors import UserError

HIDDEN = "[model]"
_MAKES = (
    r"Claude(?: (?:Opus|Sonnet|Haiku|Fable|\d[\d.]*))*|Anthropic|(?:Chat)?GPT(?:-[\w.]*\w)?|OpenAI"
    r"|Llama|Meta AI|Mistral|DeepSeek|Gemma|Gemini|Qwen|SmolLM\d?|Hugging ?Face"
)


@dataclass(frozen=True)
class Script:
    """An answer as a rater sees it."""

    code: str
    paper: Paper
    question: Question
    given: list[Given]  # to each statement


def export(runs: Sequence[Run], sample: int | None) -> list[Script]:
    """The first repeat of each setup. The models come in a new order at every question."""
    answers: defaultdict[tuple[str, int], dict[Setup, tuple[Run, Question]]] = defaultdict(dict)
    for run in runs:
        if run.finished and run.setup.justify and not run.setup.is_baseline:
            for question in (q for q in run.finished[0].questions if not q.is_void):
                answers[run.paper.name, question.number][run.setup] = run, question
    if not answers:
        raise UserError("There is no finished run in which a model was asked for justifications.")

    # The draw is the same every time, and must not depend on how the models fared.
    drawn = sorted(answers, key=lambda key: random.Random(str(key)).random())[:sample]
    chosen = []
    for key in sorted(drawn):
        chosen += random.SystemRandom().sample(list(answers[key].values()), len(answers[key]))
    ledger = Ledger.load()
    codes = ledger.enter([_item(run, question) for run, question in chosen])
    ledger.save()
    return [
        Script(code, run.paper, question, _disguised(run, question))
        for code, (run, question) in zip(codes, chosen, strict=True)
    ]


def _item(run: Run, question: Question) -> Item:
    sitting = run.finished[0]
    right = [sitting.is_right(statement) for statement in question.statements if statement.decisive]
    origin = run.path.name, run.setup.label, run.paper.name, question.number
    return Item(*origin, fmean(right) if right else None, *pair(sitting, question))


def _disguised(run: Run, question: Question) -> list[Given]:
    """A name stays if the question has it too: an applicant may be called Claude."""
    asked = " ".join([run.paper.context(question), *(s.text for s in question.statements)]).lower()
    own = re.escape(run.setup.llm.partition("/")[2])
    # A server's alias can be a plain word, and hiding that would itself be a clue.
    names = rf"\b(?:{_MAKES if own.isalpha() else f'{own}|{_MAKES}'})\b"

    def hide(name: re.Match[str]) -> str:
        return name[0] if name[0].lower() in asked else HIDDEN

    return [
        Given(given.answer, re.sub(names, hide, given.justification, flags=re.I))
        for given in map(run.finished[0].to, question.statements)
    ]
