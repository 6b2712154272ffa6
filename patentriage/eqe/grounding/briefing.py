"""The provisions that a model is handed. Nothing here reads an answer or the examiners' report."""

from collections.abc import Sequence
from functools import cached_property
from itertools import chain, islice, zip_longest
from typing import TYPE_CHECKING

from patentriage.eqe.grounding import tools
from patentriage.eqe.law import library
from patentriage.eqe.law.library import day_of
from patentriage.eqe.law.model import Instrument
from patentriage.eqe.law.query import of_statement
from patentriage.eqe.papers.model import Paper, Question
from patentriage.llm import Request
from patentriage.llm.tools import offer

if TYPE_CHECKING:
    from patentriage.eqe.law.search import Hit, Searcher

PASSAGES = 8  # for a question: about 2,000 tokens, which leaves a small model room
# Claim analysis is about a product, whose words would find nothing of use in the law.
FOR_CLAIMS = ("Art. 54 EPC", "Art. 56 EPC", "Art. 84 EPC", "Art. 123(2) EPC", "Rule 43(4) EPC")
OPENING = (
    "These provisions were picked for the questions below. Some may not matter, and others that "
    "do may be missing. Cite only provisions that you have seen or are sure of."
)


class Grounding:
    def __init__(self, device: str = "auto") -> None:
        self._law, self._device = library.load(), device

    @cached_property
    def _searcher(self) -> "Searcher":
        from patentriage.eqe.law.index import Index
        from patentriage.eqe.law.search import Searcher

        index = Index(self._law)
        index.embed(self._device)  # or a prompt would depend on how far an import had got
        return Searcher(self._law, index, self._device)

    @property
    def identity(self) -> str:
        return self._law.identity

    def cautions(self, paper: Paper) -> list[str]:
        """What is missing, or is not the law of the paper's day."""
        missing = [text for text in Instrument if not self._law.of(text)]
        lines = [f"Not imported: {', '.join(missing)}."] if missing else []
        if day := day_of(paper):
            best = [editions[0] for text in Instrument if (editions := self._law.of(text, day))]
            if unfit := [
                f"{e.instrument} ({e.date or 'undated'})" for e in best if not e.fits(day)
            ]:
                lines.append(
                    f"These editions may not be the law of the {paper.name} paper: "
                    f"{', '.join(unfit)}. The model is told which provisions may have differed."
                )
        return lines

    def brief(self, paper: Paper, questions: Sequence[Question]) -> str:
        """Text to put before the prompt."""
        hits = dict.fromkeys(hit for q in questions for hit in self._hits(q, day_of(paper)))
        return f"{OPENING}\n\n{tools.quote(hits)}\n\nEnd of the provisions.\n\n" if hits else ""

    def equip(self, request: Request, paper: Paper) -> Request:
        return offer(request, [tools.law_search(self._searcher, paper), tools.calculator(paper)])

    def _hits(self, question: Question, day: str | None) -> list["Hit"]:
        """Each statement's best passage, then each one's second best, and so on."""
        if question.part == "claims":
            return [hit for citation in FOR_CLAIMS for hit in self._searcher.cited(citation, day)]
        rankings = [
            tools.find(self._searcher, of_statement(question, statement), PASSAGES, day)
            for statement in question.statements
        ]
        in_turn = dict.fromkeys(filter(None, chain.from_iterable(zip_longest(*rankings))))
        return list(islice(in_turn, PASSAGES))
