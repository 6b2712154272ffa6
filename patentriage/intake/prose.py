"""Finds the title and the abstract in a text file."""

import re

MAX_TITLE_CHARACTERS = 500  # 37 CFR 1.72(a)
MAX_WORDS_IN_A_SENTENCE_TITLE = 20


def _label(words: str) -> str:
    """ "Title:", "**TITLE**:", "[TITLE]", or "## Title" on a line of its own."""
    return rf"^[ \t#*_]*+(?:\[{words}\]|{words}[ \t*_]*+(?::[*_]*|[-–—]\s|$))"


_TITLE = re.compile(_label("title(?: of (?:the )?invention)?"), re.I | re.M)
_ABSTRACT = re.compile(_label("abstract(?: of the disclosure)?"), re.I | re.M)
_ABSTRACT_IN_LINE = re.compile(r"\babstract:|\[abstract\]", re.I)


def split_prose(text: str) -> tuple[str, str]:
    """Takes labelled text, a title line above the abstract, or prose with no title."""
    title = _TITLE.search(text)
    abstract = _ABSTRACT.search(text) or (title and _ABSTRACT_IN_LINE.search(text, title.end()))
    if title and abstract and title.start() < abstract.start():
        return _heading(text[title.end() : abstract.start()]), text[abstract.end() :]
    if title:
        first, _, rest = text[title.end() :].lstrip().partition("\n")
        before = text[abstract.end() : title.start()] if abstract else ""
        return _heading(first), f"{before}\n{rest}"
    if abstract:
        return _heading(text[: abstract.start()]), text[abstract.end() :]

    first, _, rest = text.strip().partition("\n")
    return (_heading(first), rest) if _is_title(first.strip(), rest) else ("", text)


def _heading(text: str) -> str:
    """The first paragraph, up to any other field ("Inventor:"), without Markdown marks."""
    paragraph = re.split(r"\n[ \t]*(?:\n|[\w ]{1,30}:)", text.strip(), maxsplit=1)[0]
    return paragraph.strip("#*_=- \t\n")


def _is_title(first: str, rest: str) -> bool:
    if not rest.strip() or len(first) > MAX_TITLE_CHARACTERS:
        return False
    if first.endswith(".") and len(first.split()) > MAX_WORDS_IN_A_SENTENCE_TITLE:
        return False
    # In wrapped prose the first line is about as long as the others, and its sentence runs on.
    lines = [line.strip() for line in rest.split("\n")]
    runs_on = bool(lines[0]) and not lines[0][0].isupper()
    return not (runs_on and len(first) > 0.7 * max(map(len, lines)))
