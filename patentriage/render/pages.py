"""What every HTML page shares."""

from pathlib import Path
from typing import TYPE_CHECKING

from patentriage.render.escape import plain

if TYPE_CHECKING:
    from jinja2 import Environment


def templates_in(folder: Path) -> "Environment":
    import jinja2

    return jinja2.Environment(
        loader=jinja2.FileSystemLoader(folder),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )


def as_ascii(html: str) -> str:
    """Safe on any stdout."""
    return plain(html).encode("ascii", "xmlcharrefreplace").decode()
