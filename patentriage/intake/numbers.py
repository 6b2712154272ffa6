"""Patent publication numbers, however they are spelt."""

import re
from typing import NamedTuple

# Only real offices: a docket number such as AB-1234567 must not pass for a publication.
_OFFICES = "US|EP|WO|JP|CN|KR|DE|GB|FR|CA|AU|TW|IN|RU|BR|ES|IT|NL|CH|AT|SE|MX|IL"
_NUMBER = re.compile(rf"({_OFFICES})((?:RE|PP)\d{{5,6}}|D\d{{6,7}}|\d{{7,13}})([ABCEPSTUY]\d?)?")


class Publication(NamedTuple):
    country: str
    number: str
    kind: str

    def __str__(self) -> str:
        return "".join(self)


def publication(text: str) -> Publication | None:
    """Reads "US 7,654,321 B2", "US-2005/0025220-A1" and the like. The country is required."""
    if re.search(r"(?<!\d)\d\d/\d{3},?\d{3}(?!\d)", text) and "WO" not in text.upper():
        return None  # a US application's serial number, which could be mistaken for a patent's
    if not (found := _NUMBER.fullmatch(re.sub(r"[\s,./_()-]", "", text.upper()))):
        return None
    country, number, kind = found.groups("")
    if country == "US":
        # The EPO drops a zero after the year; the USPTO's own files pad patent numbers.
        number = f"{number[:4]}0{number[4:]}" if len(number) == 10 else number.lstrip("0")
        if len(number) == 8 and number.isdigit() and number > "13" and not kind.startswith("B"):
            return None  # above the patents' numbers, so a serial number again
    return Publication(country, number, kind)
