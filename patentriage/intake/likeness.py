"""Whether a text is of the kind that the models learn from: a published abstract."""

import re

# 99% of published abstracts are longer than the one, and 99% shorter than the other.
SHORT_WORDS = 22
LONG_WORDS = 250

_CLAIM = re.compile(r"(?:claim )?\d{1,3}[.:] (?:an?|the) |.{0,200}\bof claim \d", re.I)
_PERSONAL = re.compile(r"\b(?:[Ww]e|[Oo]ur|[Mm]y|[Yy]our?|I(?= (?:have|had|am|think|found)))\b")


def how_unlike_an_abstract(text: str) -> str | None:
    words = text.split()
    if len(words) < SHORT_WORDS:
        return f"At {len(words)} words the text is shorter than most that the model learnt from."
    if len(words) > LONG_WORDS:
        how = f"has {len(words):,} words"
    elif _CLAIM.match(text):
        how = "reads as a claim"
    elif len(_PERSONAL.findall(text)) > 1:
        how = 'is personal in tone ("we", "you")'
    elif sum(word[0].isalpha() for word in words) < len(words) / 2:
        how = "is mostly figures"
    else:
        return None
    return (
        f"The text {how}, unlike the abstracts that the model learnt from. "
        "An abstract of up to 150 words gives a surer score."
    )
