"""One model's runs over the chosen papers: what is still to be asked, and asking it."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, as_completed
from dataclasses import replace
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from patentriage.eqe.papers import library
from patentriage.eqe.papers.model import Paper
from patentriage.eqe.runs import baselines, prompts
from patentriage.eqe.runs.folder import REPLIED, Run
from patentriage.eqe.runs.prompts import Prompt
from patentriage.eqe.runs.setup import Setup, Syllabus
from patentriage.eqe.scoring.sitting import Sitting
from patentriage.llm import Client, Reply, Request

if TYPE_CHECKING:
    from patentriage.eqe.grounding import Grounding

# A reply's length with the model's thinking, in tokens.
LIKELY_A_STATEMENT = 250
LIMIT_A_QUESTION, LIMIT_FOR_TEN, LIMIT_A_PAPER = 4096, 16_000, 32_000


class Call(NamedTuple):
    run: Run
    prompt: Prompt
    request: Request


class Examination:
    """Nothing is written or sent until `conduct`. A baseline has no client, a plain run no law."""

    def __init__(
        self,
        setup: Setup,
        syllabus: Syllabus,
        client: Client | None,
        law: "Grounding | None",
        root: Path,
    ) -> None:
        self.setup, self.repeats, self.client, self._law = setup, syllabus.repeats, client, law
        self.prompts = []
        self.runs = []
        for paper in map(library.load, syllabus.exams):
            built = prompts.build(paper, syllabus, setup, bool(client and client.endpoint.sees_pdf))
            if law:
                built = [replace(p, text=law.brief(paper, p.questions) + p.text) for p in built]
            run = Run.plan(root, setup, paper, built, law.identity if law else None)
            self.prompts.append(built)
            self.runs.append(replace(run, cautions=law.cautions(paper)) if law else run)
        self.due = list(self._due())

    def _due(self) -> Iterator[Call]:
        again = self.client and self.client.limits.retry_failed
        for sample in range(self.repeats):
            for run, built in zip(self.runs, self.prompts, strict=True):
                for prompt in built:
                    reply = run.reply(prompt.name, sample)
                    if reply is None or (again and reply.error):
                        yield Call(run, prompt, self._request(run.paper, prompt, sample))

    def _request(self, paper: Paper, prompt: Prompt, sample: int) -> Request:
        count = len(prompt.questions)
        limit = (
            LIMIT_A_QUESTION
            if count == 1
            else LIMIT_FOR_TEN
            if count <= prompts.AT_ONCE
            else LIMIT_A_PAPER
        )
        request = Request(
            prompt.text,
            pdf=prompt.pdf,
            temperature=self.setup.temperature,
            max_tokens=self.setup.max_tokens or limit,
            sample=sample,
            expected_tokens=LIKELY_A_STATEMENT * sum(len(q.statements) for q in prompt.questions),
        )
        return self._law.equip(request, paper) if self._law else request

    def start(self, call: Call) -> Future[Reply]:
        if self.client:
            return self.client.submit(call.request)
        done: Future[Reply] = Future()
        done.set_result(
            baselines.reply(self.setup.llm, call.run.paper.name, call.prompt, call.request.sample)
        )
        return done

    def sittings(self) -> list[Sitting]:
        return [sitting for run in self.runs for sitting in run.sittings(self.repeats)]


def conduct(examinations: Sequence[Examination], advance: Callable[[], None]) -> list[str]:
    """Makes all models' calls at once, and says why some brought no reply."""
    for examination in examinations:
        for run, built in zip(examination.runs, examination.prompts, strict=True):
            run.create(built)
    under_way = {e.start(call): call for e in examinations for call in e.due}
    import_module("scipy.stats")  # marking needs it, and the wait leaves a second to load it
    failures: dict[tuple[str, str], list[Reply]] = {}
    for future in as_completed(under_way):
        call, reply = under_way[future], future.result()
        call.run.keep(call.prompt.name, call.request.sample, reply)
        if reply.outcome not in REPLIED:
            failures.setdefault((call.run.setup.llm, reply.outcome), []).append(reply)
        advance()
    return [
        f"{llm}, {len(same)} of the calls: {same[0].error}" for (llm, _), same in failures.items()
    ]
