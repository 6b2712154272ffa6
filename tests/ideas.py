"""Made-up inventions for tests."""

import csv
from pathlib import Path

PEDAL = (
    "Adjustable pedal with a position sensor",
    "A vehicle pedal slides on a guide so that drivers of any height can reach it, and an "
    "electronic sensor on its fixed pivot tells the throttle controller how far it is pressed.",
)
BATTERY = (
    "Lithium battery with a ceramic separator",
    "A rechargeable lithium battery has a porous ceramic separator, 15 µm thick, whose “shutdown” "
    "coating melts at 130 °C and stops the flow of ions before the cell can overheat.",
)
TEAPOT = (
    "Teapot that lifts its own leaves",
    "A teapot has a basket for the leaves and a clockwork timer in the lid, which raises the "
    "basket out of the water when the tea has brewed for as long as the drinker has chosen.",
)


def write_idea(name, idea=PEDAL):
    Path(name).write_text("\n".join(idea), "utf-8")
    return name


def write_table(name, rows, header=("id", "title", "abstract", "status"), **dialect):
    with Path(name).open("w", encoding=dialect.pop("encoding", "utf-8"), newline="") as file:
        csv.writer(file, **dialect).writerows([header, *rows])
    return name


def numbered(count):
    """Rows that all differ."""
    return [
        (f"n{n}", f"Teapot {n}", f"It has {n} spouts and a lid with a timer.") for n in range(count)
    ]


def write_pdf(name, *pages, password=None):
    """Each page is a list of lines. A line is text, or (text, font size[, y[, x]])."""
    from pypdf import PdfWriter
    from pypdf.generic import ContentStream, DictionaryObject, NameObject

    def names(**entries):
        return DictionaryObject(
            {
                NameObject(f"/{key}"): NameObject(f"/{value}") if isinstance(value, str) else value
                for key, value in entries.items()
            }
        )

    writer = PdfWriter()
    font = names(Type="Font", Subtype="Type1", BaseFont="Helvetica", Encoding="WinAnsiEncoding")
    for lines in pages:
        page, drawn = writer.add_blank_page(612, 792), []
        for number, line in enumerate(lines):
            given = (line,) if isinstance(line, str) else line
            text, size, y, x = given + ("", 10, 690 - 14 * number, 72)[len(given) :]
            drawn.append(f"BT /F {size} Tf {x} {y} Td <{text.encode('cp1252').hex()}> Tj ET")
        content = ContentStream(None, writer)
        content.set_data("\n".join(drawn).encode())
        page.replace_contents(content)
        page[NameObject("/Resources")] = names(Font=names(F=font))
    if password is not None:
        writer.encrypt(password, "owner", algorithm="AES-128")
    writer.write(name)
    return name


def write_docx(name, *paragraphs):
    """Each paragraph is text, or (text, style), or the XML of a child of the body."""
    import docx
    from docx.oxml import parse_xml
    from docx.oxml.ns import nsdecls

    document = docx.Document()
    for paragraph in paragraphs:
        if isinstance(paragraph, tuple):
            document.add_paragraph(*paragraph)
        elif paragraph.startswith("<w:"):
            body = parse_xml(f"<w:body {nsdecls('w')}>{paragraph}</w:body>")
            document.element.body.sectPr.addprevious(body[0])
        else:
            document.add_paragraph(paragraph)
    document.save(name)
    return name


def write_xlsx(name, **sheets):
    import openpyxl

    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        sheet.sheet_state = "hidden" if title == "hidden" else "visible"
        for row in rows:
            sheet.append(list(row))
    book.save(name)
    return name
