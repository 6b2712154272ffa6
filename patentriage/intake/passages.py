"""Splits claims and a description into passages that can be cited."""

import re

from patentriage.intake.idea import Passage, tidy

PARAGRAPH_NUMBER = re.compile(r"^\[\s*(\d{3,5})\s*\]\s*")

_CLAIM_NUMBER = re.compile(
    r"(?:^[ \t]*|(?<=[.:)]\s)(?<!FIG\.\s)(?<!Fig\.\s)|(?<=[.:)]\s\s)|(?<=\|\s))"
    r"(?:Claim )?(\d{1,3})(?:\s?\.?\s?[-–]\s?\d{1,3})?\s?[.):]\s+(?=[A-Z(])",
    re.M,
)
_STATUS = re.compile(
    r"^\((?:original|new|(?:currently |previously )?(?:amended|presented))\) ", re.I
)
_CANCELLED = re.compile(r"\((?:cancell?ed|deleted)\)\.?", re.I)


def claims_in(text: str) -> list[Passage]:
    """Claims are numbered upwards. Text with no numbers is one claim."""
    starts: list[re.Match[str]] = []
    for found in _CLAIM_NUMBER.finditer(text):
        if not starts or int(found[1]) > int(starts[-1][1]):
            starts.append(found)
    if not starts:
        return [Passage("claim 1", tidy(text))] if tidy(text) else []
    ends = [*(start.start() for start in starts[1:]), len(text)]
    claims = [
        Passage(
            f"claim {int(start[1])}", _STATUS.sub("", tidy(text[start.end() : end]).strip("| "))
        )
        for start, end in zip(starts, ends, strict=True)
    ]
    return [claim for claim in claims if not _CANCELLED.fullmatch(claim.text)]


def description_in(text: str) -> list[Passage]:
    """A table's cell of description: by its paragraph numbers, else by its lines."""
    _, *numbered = re.split(r"\[(\d{4,5})\]", text)
    if numbered:
        pairs = zip(numbered[::2], numbered[1::2], strict=True)
        return [Passage(f"[{number}]", tidy(words)) for number, words in pairs if words.strip()]
    lines = filter(None, map(tidy, text.splitlines()))
    return [Passage(f"description, paragraph {n}", line) for n, line in enumerate(lines, 1)]
