"""Tells English from other languages."""

import re

# Words that are frequent in English abstracts and are no word in its neighbours.
_ENGLISH = re.compile(
    r"\b(?:the|and|with|that|which|from|this|each|having|using|wherein|whose|when|into"
    r"|compris\w+|includ(?:es|ing)|provid(?:ed|es|ing)|disclosed|described|methods?)\b",
    re.IGNORECASE,
)
_CHARACTERS_PER_ENGLISH_WORD = 150
# Short technical English is taken for Latin or Nigerian Pidgin, in which no patent is filed.
_READ_AS_ENGLISH = ("en", "la", "pcm")


def foreign_language(text: str) -> str | None:
    """The ISO 639 code of the text's language, unless that is English."""
    # The identifier takes longer to load than a whole screening, so plain English skips it.
    if len(_ENGLISH.findall(text)) * _CHARACTERS_PER_ENGLISH_WORD >= len(text):
        return None
    import py3langid

    language: str = py3langid.classify(text.lower())[0]
    return None if language in _READ_AS_ENGLISH else language
