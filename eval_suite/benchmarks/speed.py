"""Every ratio in docs/speed.md: python -m eval_suite.benchmarks.speed --help"""

import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import click
import numpy as np

from eval_suite.benchmarks.harness import real_ideas
from eval_suite.benchmarks.screening import beside_the_study
from patentriage.evidence.embedder import SOURCE, Embedder, search_text
from patentriage.runtime.compute import Compute
from patentriage.triage.classifier import Classifier, model_input
from patentriage.triage.model import find_model

FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)
NEIGHBOURS = 10


def timed(run: Callable[[Sequence[str]], np.ndarray], texts: list[str]) -> tuple[float, np.ndarray]:
    """Texts a second, once warm, and the output."""
    run(texts[:2])
    start, output = time.perf_counter(), run(texts)
    return len(texts) / (time.perf_counter() - start), output


def classifiers(model: Path, count: int, student: Path | None) -> Iterator[str]:
    from eval_suite.benchmarks.runtimes import runtimes

    ideas = real_ideas(count)
    texts, rates, expected = sorted(map(model_input, ideas), key=len), {}, None
    with tempfile.TemporaryDirectory() as scratch:
        for name, run in runtimes(model.with_suffix(".checkpoint"), model, Path(scratch)):
            rates[name], logits = timed(run, texts)
            expected = logits if expected is None else expected
            error = np.sqrt(np.mean((logits - expected) ** 2)) / expected.std()
            yield f"{model.name}, {name}: {rates[name]:.2f} a second, parity {error:.1e}"
    peer = max((name for name in rates if "patentriage" not in name), key=rates.__getitem__)
    yield f"{model.name}: {rates['patentriage'] / rates[peer]:.2f}x the fastest peer, {peer}"
    if student:
        classifier = Classifier(student, Compute("cpu", bulk=True))
        rate, _ = timed(lambda some: np.array(classifier.score(ideas[: len(some)])), texts)
        yield f"{student.name}: {rate:.1f} a second, {rate / rates[peer]:.1f}x {peer}"


def embedders(count: int) -> Iterator[str]:
    from sentence_transformers import SentenceTransformer

    texts = [search_text(idea.title, idea.abstract) for idea in real_ideas(count)]
    embedder = Embedder(Compute("cpu", bulk=True))
    original = SentenceTransformer(SOURCE["repo"], revision=SOURCE["revision"], device="cpu")
    rate, ours = timed(lambda some: embedder.embed(some).vectors, texts)
    peer, theirs = timed(lambda some: original.encode(some, normalize_embeddings=True), texts)
    yield f"Embedder: {rate:.1f} a second, sentence-transformers {peer:.1f}: {rate / peer:.2f}x"
    similarity = [vectors @ vectors.T - 2 * np.eye(count) for vectors in (ours, theirs)]
    nearest = [np.argsort(-each)[:, :NEIGHBOURS] for each in similarity]
    shared = (nearest[0][:, :, None] == nearest[1][:, None]).any(axis=2).mean()
    gap = abs(similarity[0] - similarity[1])
    yield (
        f"Embedder: {shared:.1%} of the {NEIGHBOURS} nearest are the same; similarities differ by "
        f"{gap.mean():.4f} on average and {gap.max():.4f} at most"
    )


@click.command()
@click.option("--full", type=FOLDER, help="A fine-tuned model, beside its NAME.checkpoint.")
@click.option("--student", type=FOLDER, help="A model distilled from it.")
@click.option("--texts", default=64, help="Texts for each runtime of the full model.")
@click.option("--ideas", default=1000, help="Ideas for the embedder and for whole processes.")
@click.argument("parts", nargs=-1, type=click.Choice(["starter", "embedder", "runtimes", "full"]))
def main(
    full: Path | None, student: Path | None, texts: int, ideas: int, parts: tuple[str, ...]
) -> None:
    """Run the named parts, or all, on real applications that no model here learnt from."""
    measures = {
        "starter": beside_the_study(find_model("starter"), None, ideas),
        "embedder": embedders(ideas),
    }
    if full:
        measures["runtimes"] = classifiers(full, texts, student)
        measures["full"] = beside_the_study(full, full.with_suffix(".checkpoint"), ideas)
    for part in parts or measures:
        if part not in measures:
            raise click.UsageError(f"{part} needs --full.")
        for line in measures[part]:
            print(line, flush=True)


if __name__ == "__main__":
    main()
