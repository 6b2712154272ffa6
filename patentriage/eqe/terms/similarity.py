"""The cosine similarity of every two terms. The latest of each model is kept for the report."""

import hashlib
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from statistics import fmean
from typing import TYPE_CHECKING

from patentriage import home, storage
from patentriage.errors import UserError

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

FORMAT_VERSION = 1
MAX_TERMS = 100
NOVELTY = ("novel", "novelty", "new")
INVENTIVE_STEP = ("inventive", "inventive step", "nonobvious", "obvious")
CONTROLS = ("banana", "caribbean", "k7#Qz", "w~Rp=4")
GAPS = {
    "within novelty": (NOVELTY, NOVELTY),
    "within inventive step": (INVENTIVE_STEP, INVENTIVE_STEP),
    "between the two": (NOVELTY, INVENTIVE_STEP),
    "to the controls": (NOVELTY + INVENTIVE_STEP, CONTROLS),
}


@dataclass(frozen=True)
class Similarities:
    llm: str
    method: str  # where the vectors came from
    terms: list[str]
    similarity: list[list[float]]
    means: dict[str, float]  # by the names in GAPS


def terms_with(extra: Sequence[str]) -> list[str]:
    own = filter(None, (" ".join(term.split()) for term in extra))
    terms = list(dict.fromkeys([*NOVELTY, *INVENTIVE_STEP, *own, *CONTROLS]))
    if len(terms) > MAX_TERMS:
        raise UserError(f"A heat map holds at most {MAX_TERMS} terms.")
    return terms


def compare(llm: str, method: str, terms: list[str], vectors: "ArrayLike") -> Similarities:
    import numpy as np

    rows = np.asarray(vectors, np.float64)
    lengths = np.linalg.norm(rows, axis=1, keepdims=True)
    for term, length in zip(terms, lengths[:, 0], strict=True):
        if not 0 < length < np.inf:
            raise UserError(f'{llm} has no usable embedding for "{term}".')
    cosines = (rows / lengths) @ (rows / lengths).T
    means = {
        name: fmean(cosines[terms.index(a), terms.index(b)] for a in ones for b in others if a != b)
        for name, (ones, others) in GAPS.items()
    }
    return Similarities(llm, method, terms, cosines.round(6).tolist(), means)


def keep(found: Similarities) -> None:
    name = hashlib.sha256(f"{found.llm} {found.method}".encode()).hexdigest()[:12]
    path = home.folder("eqe", "terms") / f"{name}.json"
    storage.write_document(path, asdict(found), FORMAT_VERSION)


def stored() -> list[Similarities]:
    found = []
    for path in home.folder("eqe", "terms").glob("*.json"):
        with storage.reading(path, FORMAT_VERSION, "Delete it.") as stored:
            found.append(Similarities(**stored))
    return sorted(found, key=lambda each: (each.llm, each.method))
