"""A few provisions with real numbers and invented wording, as a CSV file or a PDF."""

import csv
from pathlib import Path

TEN_DAYS = "A letter counts as received ten days after the courier took it."
OWN_DATE = "A letter counts as received on the date printed on it."
GUIDELINES_URL = "https://example.org/guidelines-epc/2024/a.html"


def note(number, day):
    return f"FootnoteRef{number} Amended by a decision, which entered into force on {day}."


TEXTS = {
    "Article 54 EPC": (
        "Article 54 Novelty (1) A gadget is new unless the world already knew it. (2) The world "
        "knows whatever anybody could read or see before the filing day. (3) It also knows earlier "
        "applications that are published afterwards."
    ),
    "Article 56 EPC": (
        "Article 56 Inventive step A gadget is inventive if a skilled worker would not have "
        "thought of it."
    ),
    "Article 99 EPC": (
        "Article 99 Opposition (1) Anybody may oppose a patent during the nine months after its "
        "grant. (2) The opposition covers: (a) every state; (b) every claim."
    ),
    "Article 167 EPC": "Article 167 (deleted)",
    "Rule 51 EPC": (
        "Rule 51 Renewal fees (1) The yearly fee is owed at the end of the anniversary month. (2) "
        "A late payer has six more months, with a surcharge."
    ),
    "Rule 126 EPC": (
        "Rule 126 FootnoteRef1 Letters (1) The Office sends its letters by registered post. "
        f"(2) {OWN_DATE} {note(1, '01.11.2023')}"
    ),
    "Article 11 PCT": (
        "Article 11 Filing date (1) The receiving Office dates an international application that "
        "has: (i) an entitled applicant; (ii) an accepted language."
    ),
    "Rule 80 PCT": (
        "Rule 80 Counting time 80.1 Years A year ends on the same day of the month. 80.2 Months "
        "(a) So does a month. (b) A short month ends on its last day."
    ),
    "GL A-X 5.2.4": (
        "5.2.4 Annuities An applicant who forgets an annuity can catch up under Rule 51(2)."
    ),
    "GL D-III 1": "1. Who objects A competitor or a straw man can attack a patent, see Art. 99(1).",
}
OLDER = {"Rule 126 EPC": f"Rule 126 Letters (1) The Office sends letters. (2) {TEN_DAYS}"}


def write(path, texts=TEXTS, delimiter=",", encoding="utf-8"):
    with Path(path).open("w", newline="", encoding=encoding) as file:
        table = csv.writer(file, delimiter=delimiter)
        table.writerow(["ref", "url", "content"])
        table.writerows([ref, GUIDELINES_URL, text] for ref, text in texts.items())
    return path
