"""The memo, or a portfolio, as one HTML file that loads nothing."""

import base64
import hashlib
from collections.abc import Iterable
from pathlib import Path
from typing import TextIO

from patentriage.render.memo import content, parts
from patentriage.render.memo.plot import risk_plot
from patentriage.render.pages import as_ascii, templates_in
from patentriage.triage.result import Result

TEMPLATES = Path(__file__).with_name("templates")


def write_html(results: Iterable[Result], out: TextIO) -> None:
    done = list(results)
    templates = templates_in(TEMPLATES)
    templates.globals.update(content=content, parts=parts, kind=lambda part: type(part).__name__)
    script = (TEMPLATES / "filter.js").read_text("ascii")
    page = templates.get_template("memo.html" if len(done) == 1 else "portfolio.html").generate(
        results=done,
        plot=risk_plot(done),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )
    for piece in page:
        out.write(as_ascii(piece))
