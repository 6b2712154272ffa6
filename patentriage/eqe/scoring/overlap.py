"""How closely justifications follow the examiners' wording. That is not their being right."""

import hashlib
import json
from collections.abc import Callable, Iterable
from functools import cache
from statistics import fmean
from typing import Any

from patentriage import home, storage
from patentriage.eqe.papers.model import Question
from patentriage.eqe.scoring.sitting import Sitting
from patentriage.errors import UserError, needs_extra

FORMAT_VERSION = 1
METRICS = {"bleu": "BLEU", "rouge1": "ROUGE-1", "rougeL": "ROUGE-L", "bertscore": "BERTScore"}
MAX_WORDS = 3000  # ROUGE-L takes the product of the two lengths, and a model can ramble

Pair = tuple[str, str]  # the model's text and the examiners'


def overlap(sittings: Iterable[Sitting], encoder: str | None = None) -> dict[str, float]:
    """Each metric's mean over the questions. Empty if nothing was justified."""
    # A part at a time, so that every view of a run finds the scores that another has computed.
    batches = [_pairs(sitting, part) for sitting in sittings for part in ("legal", "claims")]
    if not any(said for batch in batches for said, _ in batch):
        return {}
    rows = [row for batch in batches for row in scores(batch, encoder)]
    return {metric: fmean(row[metric] for row in rows) for metric in rows[0]}


def scores(pairs: list[Pair], encoder: str | None) -> list[dict[str, float]]:
    rows = _remembered(_lexical, pairs)
    semantic = _remembered(_bertscore, pairs, encoder) if encoder else [{}] * len(rows)
    return [row | more for row, more in zip(rows, semantic, strict=True)]


def pair(sitting: Sitting, question: Question) -> Pair:
    """By question, since most reports reason about its four statements in one passage."""
    said = " ".join(sitting.to(statement).justification for statement in question.statements)
    paragraphs = (p for s in question.statements for p in s.reasoning.splitlines())
    return " ".join(said.split()[:MAX_WORDS]), " ".join(dict.fromkeys(paragraphs))


def _pairs(sitting: Sitting, part: str) -> list[Pair]:
    pairs = (pair(sitting, q) for q in sitting.questions if q.part == part and not q.is_void)
    return [(said, reference) for said, reference in pairs if reference]


def _remembered(
    compute: Callable[..., list[dict[str, float]]], pairs: list[Pair], *settings: str
) -> list[dict[str, float]]:
    if not pairs:
        return []
    key = hashlib.sha256(json.dumps([compute.__name__, settings, pairs]).encode()).hexdigest()
    path = home.folder("eqe", "overlap") / f"{key}.json"
    if not path.exists():
        storage.write_document(path, {"scores": compute(pairs, *settings)}, FORMAT_VERSION)
    with storage.reading(path, FORMAT_VERSION, "Delete it.") as stored:
        return list(stored["scores"])


def _lexical(pairs: list[Pair]) -> list[dict[str, float]]:
    from rouge_score.rouge_scorer import RougeScorer
    from rouge_score.tokenizers import DefaultTokenizer
    from sacrebleu import sentence_bleu

    rouge = RougeScorer(["rouge1", "rougeL"], tokenizer=DefaultTokenizer())
    return [
        {"bleu": sentence_bleu(said, [reference]).score / 100}
        | {metric: score.fmeasure for metric, score in rouge.score(reference, said).items()}
        for said, reference in pairs
    ]


def _bertscore(pairs: list[Pair], encoder: str) -> list[dict[str, float]]:
    spoken = [texts for texts in pairs if all(texts)]
    f1 = (
        _scorer(encoder).score(*map(list, zip(*spoken, strict=True)), batch_size=8)[2]
        if spoken
        else []
    )
    found = dict(zip(spoken, map(float, f1), strict=True))
    return [{"bertscore": found.get(texts, 0.0)} for texts in pairs]


@cache
def _scorer(encoder: str) -> Any:
    with needs_extra("bertscore"):
        import transformers
        from bert_score import BERTScorer
        from bert_score.utils import model2layers

    transformers.logging.set_verbosity_error()
    layers = model2layers.get(encoder) or model2layers.get(encoder.split("/")[-1])
    if not layers:
        raise UserError(f"bert-score does not know which layer of {encoder} to use.")
    try:
        return BERTScorer(model_type=encoder, num_layers=layers)
    except OSError as error:
        raise UserError(f"Cannot load {encoder} for BERTScore: {error}") from error
