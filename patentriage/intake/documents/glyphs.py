"""What PDFium knows of each character on a page, by its position in the page's text."""

import ctypes
import re
from math import hypot
from typing import Any

from pypdfium2 import raw


class Glyphs:
    def __init__(self, page: Any) -> None:
        self._page = page
        # PDFium counts UTF-16 units. A soft hyphen, which is dropped later, pads a wide character.
        self.text = re.sub("[\U00010000-\U0010ffff]", "\\g<0>\xad", page.get_text_range())

    def _index(self, position: int) -> int:
        return int(max(raw.FPDFText_GetCharIndexFromTextIndex(self._page, position), 0))

    def origin(self, position: int) -> tuple[float, float]:
        x, y = ctypes.c_double(), ctypes.c_double()
        raw.FPDFText_GetCharOrigin(self._page, self._index(position), x, y)
        return x.value, y.value

    def right(self, position: int) -> float:
        return float(self._page.get_charbox(self._index(position), loose=True)[2])

    def size(self, position: int) -> float:
        """In points: some programs set all text at size 1, and scale it."""
        index, matrix = self._index(position), raw.FS_MATRIX()
        raw.FPDFText_GetMatrix(self._page, index, matrix)
        return float(raw.FPDFText_GetFontSize(self._page, index)) * hypot(matrix.c, matrix.d)

    def is_bold(self, position: int) -> bool:
        name = ctypes.create_string_buffer(128)
        raw.FPDFText_GetFontInfo(self._page, self._index(position), name, len(name), None)
        return b"bold" in name.value.lower()

    def is_artifact(self, position: int) -> bool:
        """A tagged PDF marks headers and footers so."""
        drawn = raw.FPDFText_GetTextObject(self._page, self._index(position))
        name = (raw.FPDF_WCHAR * 16)()
        for place in range(raw.FPDFPageObj_CountMarks(drawn)):
            mark = raw.FPDFPageObj_GetMark(drawn, place)
            raw.FPDFPageObjMark_GetName(mark, name, ctypes.sizeof(name), ctypes.c_ulong())
            if bytes(name).startswith("Artifact".encode("utf-16-le")):
                return True
        return False

    def from_the_left(self, start: int, length: int) -> str:
        """A line in reading order: letters from another font, such as Greek, may be drawn last."""
        line = self.text[start : start + length]
        if line[-1].isascii():
            return line
        drawn = [
            position
            for position in range(start, start + length)
            if not raw.FPDFText_IsGenerated(self._page, self._index(position))
        ]
        ordered = sorted(drawn, key=lambda position: self.origin(position)[0])
        mended = "".join(self.text[position] for position in ordered).strip()
        # Without spaces of its own, the line would run together.
        return mended if ordered[-1:] != drawn[-1:] and " " in mended else line
