"""Makes a PDF out of some pages of another."""

import base64
import io
from collections.abc import Sequence


def extract(document: bytes, pages: Sequence[int], pictures: Sequence[str] = ()) -> bytes | None:
    """The pages, counted from 1, then a page for each image address. None if there is neither.

    The same input gives the same bytes, so that a stored reply is found again.
    """
    from pypdf import PdfReader, PdfWriter

    writer = PdfWriter()
    source = PdfReader(io.BytesIO(document))
    for page in pages:
        # A link would bring along the page that it points at, and that may hold answers.
        writer.add_page(source.pages[page - 1], excluded_keys=["/Annots", "/B"])
    for address in pictures:
        writer.add_page(PdfReader(_picture_page(address)).pages[0])
    output = io.BytesIO()
    writer.write(output)
    return output.getvalue() if writer.pages else None


def _picture_page(address: str) -> io.BytesIO:
    from PIL import Image, ImageDraw

    try:
        picture = Image.open(io.BytesIO(base64.b64decode(address.partition(";base64,")[2])))
        page = Image.new("RGBA", picture.size, "white")
        page.alpha_composite(picture.convert("RGBA"))
    except (ValueError, OSError):  # a link, which is not followed, or not an image
        page = Image.new("RGBA", (400, 60), "white")
        ImageDraw.Draw(page).text((20, 20), "This drawing is not in the published paper.", "black")
    output = io.BytesIO()
    page.convert("RGB").save(output, "PDF")
    return output
