"""What PDF and CSV editions share: a provision's title, body and notes."""

import re

from patentriage.eqe.law.model import Provision

LONGEST_TITLE = 200
_IN_FORCE = re.compile(r"(?:into|in) force (?:on|since|from|as of) (\d\d)\.(\d\d)\.(\d{4})")


def tidy(text: str) -> str:
    text = " ".join(text.replace("\u2011", "-").split())
    return re.sub(r"(?<=\() | (?=[,.;:)])", "", text)


def provision(title: str, text: str, notes: str = "") -> Provision:
    days = {f"{year}-{month}-{day}" for day, month, year in _IN_FORCE.findall(tidy(notes))}
    return Provision(tidy(title), tidy(text), sorted(days))


def split_title(text: str, number: str) -> tuple[str, str]:
    """Where nothing but the wording marks the end of a title."""
    first_label = rf"\((?:1|a|deleted)\)|\[Deleted|{re.escape(number)}\.1 "
    sentence = (
        r"(?<!of )(?<!the )(?:The|An?|Any|All|Each|Every|If|In|For|Where|When|Unless|Subject|This"
        r"|No|On|Upon|Without|Except|Notwithstanding|Within|After|To|These),? [a-zA-Z]"
    )
    end = re.search(rf"(?:^| )(?:{first_label})| {sentence}", text[:LONGEST_TITLE])
    return (text[: end.start()], text[end.start() :]) if end else ("", text)
