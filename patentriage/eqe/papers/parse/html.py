"""An HTML page as lines of text, whichever way its markup spells a break, strike or underline."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import groupby

from bs4 import BeautifulSoup
from bs4.element import NavigableString, Tag

from patentriage.eqe.papers.parse.lines import STRUCK, UNDERLINED, Line, mark
from patentriage.intake.decoding import decode

PICTURE = "\ue003"  # opens a line that holds the address of an image
_BREAK = "\n"
_BLOCKS = {"p", "div", "br", "li", "tr", "table", "section", "article", "blockquote", "hr"}
_BLOCKS |= {"dt", "dd", "legend", "summary", *(f"h{level}" for level in range(1, 7))}
_UNSEEN = {"head", "script", "style"}
_INVISIBLE = dict.fromkeys(map(ord, "\u00ad\u200b\u200c\u200d\u2060\ufeff"))


@lru_cache(1)  # a page is read to tell its year, and again for its questions
def read(data: bytes) -> list[Line]:
    page = BeautifulSoup(decode(data), "lxml", huge_tree=True)
    rows = groupby(_pieces(page), key=lambda piece: piece[0] == _BREAK)
    texts = (mark(pieces) for is_break, pieces in rows if not is_break)
    return [Line(text.rstrip(" |")) for text in texts if text.strip(" |")]


def _pieces(root: Tag) -> Iterator[tuple[str, str]]:
    # Editors nest spans deeper than Python may recurse.
    stack: list[tuple[object, str]] = [(root, "")]
    while stack:
        node, style = stack.pop()
        if type(node) is NavigableString:
            yield re.sub(r"\s+", " ", node.translate(_INVISIBLE)).replace("\u2011", "-"), style
        elif type(node) is str:
            yield node, style
        elif isinstance(node, Tag) and node.name not in _UNSEEN:
            opening, closing = _edges(node)
            inner = _style(node, style)
            stack += [(text, "") for text in closing]
            stack += [(child, inner) for child in reversed(node.contents)]
            stack += [(text, "") for text in reversed(opening)]


def _edges(tag: Tag) -> tuple[list[str], list[str]]:
    """What a browser shows before and after the tag's content."""
    if tag.name == "img":
        return [_BREAK, f"{PICTURE}{tag.get('src', '')}"], [_BREAK]
    if tag.name in ("td", "th"):
        return [], [" | "]
    if tag.name == "li" and tag.parent and tag.parent.name == "ol":
        return [_BREAK, f"{len(tag.find_previous_siblings('li')) + 1}. "], [_BREAK]
    if tag.name == "sup":
        return (["^"] if tag.text.strip(" -\u2212").isdigit() else []), []
    if tag.name == "p" and tag.parent and tag.parent.name in ("td", "th", "li"):
        return ([_BREAK] if tag.find_previous_sibling("p") else []), []
    return ([_BREAK], [_BREAK]) if tag.name in _BLOCKS else ([], [])


def _style(tag: Tag, inherited: str) -> str:
    css = str(tag.get("style", "")).lower()
    if inherited == STRUCK or tag.name in ("s", "strike", "del") or "line-through" in css:
        return STRUCK
    return UNDERLINED if tag.name in ("u", "ins") or "underline" in css else inherited
