"""The blocks of a DOCX file, as its author sees them with all changes accepted.

python-docx opens the package, but its own paragraphs leave out tracked insertions, content
controls and text boxes, which is where the answers in a form are. So the XML is walked here.
"""

import re
import zlib
from collections.abc import Iterator
from typing import Any, BinaryIO
from zipfile import BadZipFile

import docx
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml.ns import qn
from lxml.etree import QName, XMLSyntaxError

from patentriage.errors import UserError
from patentriage.intake.documents.blocks import Block, emphasised, table_blocks

Element = Any

_BAD_ARCHIVE = (BadZipFile, zlib.error, EOFError, RuntimeError)
_UNSEEN = {"del", "moveFrom", "Fallback", "pPr", "rPr", "sdtPr", "txbxContent", "rt"}
_HIDDEN_BY = {
    "r": ("w:rPr/w:vanish", "w:rPr/w:strike", "w:rPr/w:dstrike"),
    "sdt": ("w:sdtPr/w:showingPlcHdr",),
    "tr": ("w:trPr/w:del",),
}
_CHARACTERS = {"tab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
# Word's Insert Symbol stores a position in the Symbol font.
_SYMBOLS = dict(zip("abgdelmnpqrstwDW°±£³´", "αβγδελμνπθρστωΔΩ°±≤≥×", strict=True))


def word_blocks(file: BinaryIO) -> list[Block]:
    try:
        return list(_Reader(docx.Document(file)).blocks())
    except (*_BAD_ARCHIVE, XMLSyntaxError, KeyError, ValueError, AttributeError) as error:
        raise UserError(
            "The file cannot be read as a Word document. In Word, save it again as .docx."
        ) from error


def _value(element: Element, path: str) -> str | None:
    """A property's value: "" if it is simply present, None if it is absent."""
    found = None if element is None else element.find("/".join(map(qn, path.split("/"))))
    return None if found is None else str(found.get(qn("w:val"), ""))


def _is_on(element: Element, path: str) -> bool:
    return _value(element, path) not in (None, "0", "false", "off")


def _seen(parent: Element, *names: str) -> Iterator[Element]:
    """The nearest descendants with these names, less deleted, hidden and placeholder text."""
    for child in parent.iterchildren("{*}*"):
        name = QName(child).localname
        if any(_is_on(child, path) for path in _HIDDEN_BY.get(name, ())):
            continue
        if name in names:
            yield child
        elif name not in _UNSEEN:
            yield from _seen(child, *names)


def _text(parent: Element) -> str:
    parts = []
    for part in _seen(parent, "t", "sym", *_CHARACTERS):
        name = QName(part).localname
        if name == "sym" and part.get(qn("w:font")) == "Symbol":
            parts.append(_SYMBOLS.get(chr(int(part.get(qn("w:char"), "0"), 16) & 0xFF), ""))
        else:
            parts.append(_CHARACTERS.get(name) or part.text or "")
    return "".join(parts)


class _Reader:
    def __init__(self, document: Any) -> None:
        self._body = document.element.body
        self._styles = {s.get(qn("w:styleId")): s for s in document.styles.element}
        self._lists: dict[str, Element] = {}  # the definition of each numbered list
        self._counts: dict[str, dict[int, int]] = {}
        if any(r.reltype == RELATIONSHIP_TYPE.NUMBERING for r in document.part.rels.values()):
            numbering = document.part.numbering_part.element
            kinds = {
                k.get(qn("w:abstractNumId")): k for k in numbering.findall(qn("w:abstractNum"))
            }
            for use in numbering.findall(qn("w:num")):
                self._lists[use.get(qn("w:numId"))] = kinds.get(_value(use, "w:abstractNumId"))

    def blocks(self, parent: Element = None) -> Iterator[Block]:
        for child in _seen(self._body if parent is None else parent, "p", "tbl"):
            if child.tag == qn("w:p"):
                yield from self._paragraph(child)
                for box in _seen(child, "txbxContent"):
                    yield from self.blocks(box)
            else:
                rows = _seen(child, "tr")
                yield from table_blocks([[[*self.blocks(c)] for c in _seen(r, "tc")] for r in rows])

    def _paragraph(self, paragraph: Element) -> Iterator[Block]:
        style = self._styles.get(_value(paragraph, "w:pPr/w:pStyle") or "")
        name, text = (_value(style, "w:name") or "").lower(), _text(paragraph)
        if not text.strip() or name.startswith("toc "):
            return
        outline = self._inherited(paragraph, "w:pPr/w:outlineLvl")
        runs = [run for run in _seen(paragraph, "r") if _text(run).strip()]
        level = 0
        if name == "title":
            level = 1
        elif outline and int(outline) < 8:
            level = emphasised(text, int(outline) + 2)
        elif _is_on(style, "w:rPr/w:b") or all(_is_on(run, "w:rPr/w:b") for run in runs):
            level = emphasised(text)
        text = self._number(paragraph) + text
        lines = [text] if name == "title" else text.split("\n")
        yield from (Block(line, level) for line in lines if line.strip())

    def _inherited(self, paragraph: Element, path: str) -> str | None:
        holder, parent = paragraph, "w:pPr/w:pStyle"
        for _ in range(10):  # styles may be based on each other in a circle
            if (value := _value(holder, path)) is not None:
                return value
            holder, parent = self._styles.get(_value(holder, parent) or ""), "w:basedOn"
        return None

    def _number(self, paragraph: Element) -> str:
        """Automatic numbers, as of claims and paragraphs, are not in the text."""
        use = self._inherited(paragraph, "w:pPr/w:numPr/w:numId") or ""
        if (kind := self._lists.get(use)) is None:
            return ""
        depth = int(self._inherited(paragraph, "w:pPr/w:numPr/w:ilvl") or 0)
        level = kind.find(f"{qn('w:lvl')}[@{qn('w:ilvl')}='{depth}']")
        form = _value(level, "w:numFmt") or "decimal"
        counts = {d: n for d, n in self._counts.get(use, {}).items() if d <= depth}
        counts[depth] = counts.get(depth, int(_value(level, "w:start") or 1) - 1) + 1
        self._counts[use] = counts
        if not form.startswith("decimal"):
            return ""
        pattern = _value(level, "w:lvlText") or ""
        label = re.sub(r"%(\d)", lambda at: str(counts.get(int(at[1]) - 1, 1)), pattern)
        return re.sub(r"^\[(\d+)\]", lambda at: f"[{int(at[1]):04}]", label) + " "
