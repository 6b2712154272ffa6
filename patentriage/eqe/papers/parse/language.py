"""Picks the English out of text that repeats itself in German and French."""

from collections.abc import Sequence
from functools import cache
from itertools import permutations

from py3langid.langid import MODEL_FILE, LanguageIdentifier

LANGUAGES = ("de", "en", "fr")
# In the identifier's units of log-likelihood.
COST_OF_A_SWITCH = 6
WEIGHT_OF_A_LABEL = 12


@cache
def _identifier() -> LanguageIdentifier:
    identifier = LanguageIdentifier.from_model_file(MODEL_FILE)
    identifier.set_languages(LANGUAGES)
    return identifier


def languages(texts: Sequence[str], labels: Sequence[str | None]) -> list[str]:
    """The likeliest language of each line. "(a) water;" says little, so it follows its neighbours.

    A label is taken as evidence only: the papers mislabel some of their text.
    """
    paths: dict[str, tuple[float, list[str]]] = {code: (0, []) for code in LANGUAGES}
    for text, label in zip(texts, labels, strict=True):
        likelihood = dict(_identifier().rank(text))
        best = max(likelihood.values())
        leader_score, leader = max(paths.values())
        for code, staying in list(paths.items()):
            score, path = max(staying, (leader_score - COST_OF_A_SWITCH, leader))
            score += likelihood[code] - best + WEIGHT_OF_A_LABEL * (code == label)
            paths[code] = (score, [*path, code])
    return max(paths.values())[1]


def in_thirds(texts: Sequence[str]) -> list[str]:
    """For text that has all three languages, but is too short to show it: a list of dates, say.

    Empty if the lines cannot be split evenly.
    """
    size, rest = divmod(len(texts), len(LANGUAGES))
    if rest or not size:
        return []
    thirds = [" ".join(texts[start : start + size]) for start in range(0, len(texts), size)]
    ranks = [dict(_identifier().rank(third)) for third in thirds]
    order = max(
        permutations(LANGUAGES),
        key=lambda codes: (
            sum(rank[code] for rank, code in zip(ranks, codes, strict=True))
            + WEIGHT_OF_A_LABEL * (codes == LANGUAGES)  # the order in which the EPO prints them
        ),
    )
    return [code for code in order for _ in range(size)]
