"""Where a record can be read in public. An address is made from its number, never taken from it."""

import re

from patentriage.evidence.record import Record
from patentriage.triage.result import Basis


def public_link(record: Record, basis: Basis) -> str | None:
    if number := record.publication:
        return f"https://patents.google.com/patent/{number}"
    if section := re.match(r"\d{4}", record.details.get("mpep", "")):
        return f"https://www.uspto.gov/web/offices/pac/mpep/s{section[0]}.html"
    # In a private index, eight digits may be anything.
    if not basis.index_private and re.fullmatch(r"[01]\d{7}", record.id):
        return f"https://patentcenter.uspto.gov/applications/{record.id}"
    return None
