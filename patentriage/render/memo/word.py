"""The memo as a Word document, in real styles, so that a firm can restyle and edit it."""

import io
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from typing import Any, TextIO

import docx
from docx.enum.style import WD_STYLE_TYPE
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Inches, Pt, RGBColor

from patentriage.render.escape import plain
from patentriage.render.memo import content
from patentriage.render.memo.parts import INK, TINT, Banner, Cell, Facts, Grid, Heading, Part, Text
from patentriage.triage.result import Result

WIDTH = 6.5  # inches, on US Letter
UNBROKEN_ROWS = 8  # a table this short stays on one page
NAVY, GREY, RULE, HEAD, MARK = "1F3554", "5B6472", "D5DAE1", "EEF1F5", "DCE9F7"

# Size, colour, bold, and points before and after.
STYLES = {
    "Normal": (10.5, None, False, 0, 6),
    "Title": (22, NAVY, False, 0, 8),
    "Heading 1": (13, NAVY, True, 14, 4),
    "Heading 2": (11, NAVY, True, 10, 3),
    "Quote": (10.5, None, False, 2, 4),
    "Header": (8.5, GREY, False, 0, 0),
    "Footer": (8.5, GREY, False, 0, 0),
    "Note": (9, GREY, False, 4, 6),
    "Fact": (10.5, None, False, 0, 4),
    "Cell": (9.5, None, False, 2, 2),
    "Cell Note": (8.5, GREY, False, 2, 2),
}


def write_docx(results: Iterable[Result], out: TextIO) -> None:
    done = list(results)
    memo = _Memo(content.TITLE if len(done) == 1 else content.PORTFOLIO_TITLE)
    if len(done) == 1:
        memo.add(content.memo(done[0]))
    else:
        _portfolio(memo, done)
    memo.document.save(packed := io.BytesIO())
    out.buffer.write(packed.getvalue())


def _portfolio(memo: "_Memo", results: Sequence[Result]) -> None:
    groups = content.by_band(results)
    memo.add([Facts([("Ideas", f"{len(results):,}"), ("Date", content.today())])])
    memo.add([Heading("What the scores mean, and do not"), Facts(content.limits(results))])
    for band, group in groups.items():
        rows = [
            [
                Cell.of(f"{result.risk:.2f}" if band else "–"),
                Cell.of(result.idea.id),
                Cell.of(
                    result.idea.title, Text(result.error or content.second_look(result), "quiet")
                ),
            ]
            for result in group
        ]
        memo.add([Heading(f"{content.band_name(band)} ({len(group):,})")])
        memo.add([Text(content.band_summary(results[0].basis, band))])
        memo.add([Grid([("Score", 9), ("Source", 26), ("Idea", 65)], rows)])
    memo.add([Heading("For the file"), Facts(content.for_the_file(results))])
    for result in (result for band, group in groups.items() if band for result in group):
        title = memo.paragraph(result.idea.title or "Untitled", "Heading 1")
        title.paragraph_format.page_break_before = True
        memo.add([Text(result.idea.id, "quiet"), *content.entry(result)], "Heading 2")


def _element(tag: str, *children: Any, **attributes: object) -> Any:
    element = OxmlElement(f"w:{tag}", {qn(f"w:{k}"): str(v) for k, v in attributes.items()})
    element.extend(children)
    return element


def _shade(cell: Any, colour: str) -> None:
    cell._tc.get_or_add_tcPr().append(_element("shd", val="clear", color="auto", fill=colour))


class _Memo:
    def __init__(self, title: str) -> None:
        self.document: Any = docx.Document()
        self._set_styles()
        page = self.document.sections[0]
        page.left_margin = page.right_margin = Inches(1)
        page.header.paragraphs[0].text = content.LEGEND
        footer = page.footer.paragraphs[0]
        footer.text = f"{title}, {content.today()}. Page "
        footer._p.append(_element("fldSimple", footer.add_run("1")._r, instr="PAGE"))
        about = self.document.core_properties
        about.title, about.author, about.comments = title, "", ""
        about.created = about.modified = datetime.now(UTC)
        for mode in self.document.settings.element.xpath("//*[@w:name='compatibilityMode']"):
            mode.set(qn("w:val"), "15")  # or Word opens it in compatibility mode
        # Appending searches the whole body each time; inserting before a last paragraph does not.
        self._end = self.document.add_paragraph()
        self.paragraph(title, "Title")

    def _set_styles(self) -> None:
        styles = self.document.styles
        self._style_ids = {}
        for name, (size, colour, bold, before, after) in STYLES.items():
            if name not in styles:
                styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH).base_style = styles["Normal"]
            font, spacing = styles[name].font, styles[name].paragraph_format
            styles[name].element.get_or_add_rPr()._remove_rFonts()  # a theme's font would win
            font.name, font.size, font.bold, font.italic = "Calibri", Pt(size), bold, False
            font.color.rgb = RGBColor.from_string(colour or "1B1F24")
            spacing.space_before, spacing.space_after = Pt(before), Pt(after)
            spacing.line_spacing = 1.05
            self._style_ids[name] = styles[name].style_id
        styles["Quote"].paragraph_format.left_indent = Inches(0.3)
        fact = styles["Fact"].paragraph_format
        fact.left_indent, fact.first_line_indent = Inches(1.15), Inches(-1.15)
        fact.tab_stops.add_tab_stop(Inches(1.15))

    def paragraph(self, text: str, style: str) -> Any:
        paragraph = self._end.insert_paragraph_before(plain(text))
        paragraph._p.style = self._style_ids[style]  # by name, each look-up scans every style
        return paragraph

    def add(self, parts: Iterable[Part], heading: str = "Heading 1") -> None:
        for part in parts:
            match part:
                case Heading(text):
                    self.paragraph(text, heading)
                case Text(text, style):
                    self.paragraph(text, {"quiet": "Note", "quote": "Quote"}.get(style, "Normal"))
                case Facts(rows):
                    for label, text in rows:
                        fact = self.paragraph("", "Fact")
                        fact.add_run(f"{label}\t").bold = True
                        fact.add_run(plain(text))
                case Banner():
                    self._banner(part)
                case Grid():
                    self._grid(part)

    def _table(self, shares: Sequence[float], *borders: Any) -> Any:
        table = self.document._body.add_table(0, len(shares), Inches(WIDTH))
        self._end._p.addprevious(table._tbl)
        table._tbl.tblPr.find(qn("w:tblLook")).addprevious(_element("tblBorders", *borders))
        table.autofit = False
        for column, share in zip(table.columns, shares, strict=True):
            column.width = Inches(WIDTH * share / sum(shares))
        gap = self.paragraph("", "Normal").paragraph_format  # or two tables would fuse
        gap.space_after, gap.line_spacing = Pt(0), Pt(6)
        return table

    def _banner(self, banner: Banner) -> None:
        table = self._table([1], _element("left", val="single", sz=24, color=INK[banner.band]))
        [cell] = table.add_row().cells
        _shade(cell, TINT[banner.band])
        cell.paragraphs[0].paragraph_format.space_before = Pt(6)
        cell.paragraphs[0].paragraph_format.keep_with_next = True
        run = cell.paragraphs[0].add_run(banner.headline)
        run.bold, run.font.size = True, Pt(15)
        run.font.color.rgb = RGBColor.from_string(INK[banner.band])
        cell.add_paragraph(banner.text)

    def _grid(self, grid: Grid) -> None:
        rules = (_element(side, val="single", sz=4, color=RULE) for side in ("bottom", "insideH"))
        table = self._table([share for _, share in grid.columns], *rules)
        headings = [Cell.of(Text(heading, "strong")) for heading, _ in grid.columns]
        for cells in [headings, *grid.rows]:
            row = table.add_row()
            marks = ["cantSplit", *["tblHeader"] * (cells is headings)]
            row._tr.get_or_add_trPr().extend(map(_element, marks))
            places = row.cells
            leads = cells is headings or len(cells) < len(places)
            if len(cells) < len(places):
                places = [places[0].merge(places[-1])]
            for place, cell in zip(places, cells, strict=True):
                if leads or cell.marked:
                    _shade(place, HEAD if leads else MARK)
                for number, line in enumerate(cell.lines or [Text("")]):
                    paragraph = place.add_paragraph() if number else place.paragraphs[0]
                    self._line(paragraph, line)
                    if leads or (len(grid.rows) <= UNBROKEN_ROWS and cells is not grid.rows[-1]):
                        paragraph.paragraph_format.keep_with_next = True

    def _line(self, paragraph: Any, line: Text) -> None:
        paragraph._p.style = self._style_ids["Cell Note" if line.style == "quiet" else "Cell"]
        run = paragraph.add_run(plain(line.text))
        if line.style == "strong":
            run.bold = True
        if line.link:
            run.underline, run.font.color.rgb = True, RGBColor.from_string("1A5CA8")
            target = self.document.part.relate_to(line.link, RELATIONSHIP_TYPE.HYPERLINK, True)
            link = _element("hyperlink", run._r)
            link.set(qn("r:id"), target)
            paragraph._p.append(link)
