"""What examiners wrote under §103, fetched once for each application."""

import re
import sqlite3
from collections.abc import Iterable, Sequence
from contextlib import closing

from model_export.corpus.portal import Portal, Record
from patentriage import home
from patentriage.intake.idea import tidy
from patentriage.render.console import notice, progress

REJECTIONS = ("CTNF", "CTFR")  # non-final and final; allowances and petitions come back too
MAX_CHARACTERS = 6_000

# The statute and the Graham factors are quoted first, in the same words every time.
_GROUND = re.compile(
    r"\bClaims?\b[^.]{0,200}? rejected under [^.]{0,20}U\.? ?S\.? ?C\.?[ §]*103", re.I
)
_NEXT_PART = re.compile(
    r"Claim Rejections ?[-–] ?35 ?U\.?S\.?C\.?[ §]*1(?!03)|Allowable Subject Matter"
    r"|Response to Arguments|Double Patenting|Conclusion [A-Z\d]"
)


def fetch_texts(applications: Sequence[str]) -> dict[str, str]:
    """Each answer is stored as it comes, so a run that is stopped loses none."""
    cache = home.folder("downloads") / "office-actions.v1.sqlite"
    with closing(sqlite3.connect(cache)) as database, closing(Portal()) as uspto:
        database.execute("CREATE TABLE IF NOT EXISTS texts (id TEXT PRIMARY KEY, text TEXT)")
        texts = dict(database.execute("SELECT id, text FROM texts"))
        missing = [number for number in applications if number not in texts]
        notice(f"Asking the USPTO for the office actions of {len(missing):,} applications.")
        with progress("Office actions", len(missing)) as advance:
            for number in missing:
                texts[number] = first_103_rejection(uspto.office_actions(number))
                with database:
                    database.execute("REPLACE INTO texts VALUES (?, ?)", (number, texts[number]))
                advance()
    return {number: texts[number] for number in applications if texts[number]}


def first_103_rejection(records: Iterable[Record]) -> str:
    """The earliest, because it is about the claims as filed."""
    for record in sorted(records, key=lambda record: _field(record, "submissionDate")):
        if _field(record, "legacyDocumentCodeIdentifier") not in REJECTIONS:
            continue
        section = _field(record, "sections.section103RejectionText")
        text = section or _field(record, "bodyText")
        if ground := _GROUND.search(text):
            return _NEXT_PART.split(text[ground.start() :])[0].strip()[:MAX_CHARACTERS]
        if section:
            return section[:MAX_CHARACTERS]
    return ""


def _field(record: Record, name: str) -> str:
    """Most values come wrapped in a list, and some do not."""
    value = record.get(name) or ""
    return tidy(" ".join(map(str, value)) if isinstance(value, list) else str(value))
