"""Picks the English out of text that repeats itself in German and French."""

from collections.abc import Sequence
from functools import cache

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
