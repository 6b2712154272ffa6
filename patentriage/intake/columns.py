"""The usual names of columns, in docketing systems and in exports from patent databases."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass

from patentriage.intake.tables import Header, column_key

_NUMBERS = ("publication_number", "display_key", "publication_no", "pub_no", "document_id")
_MATTERS = ("attorney_docket", "docket", "matter", "disclosure", "case", "reference", "ref", "file")

# In order of preference.
NAMES = {
    "title": (
        *("title", "invention_title", "title_of_invention", "title_of_the_invention"),
        *("patent_title", "application_title", "disclosure_title", "matter_title", "case_title"),
        *("title_english", "english_title", "title_en", "document_title", "short_title"),
        *("working_title", "invention_name"),
    ),
    "abstract": (
        *("abstract", "patent_abstract", "abstract_text", "abstract_english", "english_abstract"),
        *("abstract_en", "abstract_summary", "summary", "invention_summary"),
        *("summary_of_invention", "summary_of_the_invention", "brief_summary", "brief_description"),
        *("short_description", "invention_description", "description"),
    ),
    "id": (
        "id",
        *(f"{word}{end}" for word in _MATTERS for end in ("_number", "_no", "_id", "")),
        *("our_ref", "our_reference", *_NUMBERS, "patent_number", "patent_no", "patent_id"),
        *("application_number", "application_no", "serial_number", "serial_no", "lens_id"),
    ),
    "publication_number": _NUMBERS,
    "publication_date": ("publication_date", "date_published", "pub_date"),
    "filing_date": ("filing_date", "application_date", "filing_creation_date", "date_filed"),
    "family": ("family", "family_id", "simple_family_id", "family_number", "docdb_family_id"),
    "applicant": ("applicant", "applicants", "assignee", "assignees", "current_assignee"),
    "claims": ("claims", "claims_text", "claim_text", "first_claim", "claim_1", "claim"),
    "description": ("description", "detailed_description", "full_description"),
}


@dataclass(frozen=True)
class Reading:
    """Where the text is, if not in the usual place."""

    title_column: str | None = None
    abstract_column: str | None = None
    section: str | None = None
    titles_suffice: bool = True  # for references: Google Patents exports no abstracts

    def find(self, keys: Collection[str]) -> dict[str, str]:
        """For each of our columns that a table has, the table's own key."""
        chosen = {"title": self.title_column, "abstract": self.abstract_column}
        found: dict[str, str] = {}
        for ours, usual in NAMES.items():
            names = [column_key(name)] if (name := chosen.get(ours)) else usual
            taken = (found.get("title"), found.get("abstract"))
            if key := next((key for key in names if key in keys and key not in taken), None):
                found[ours] = key
        return found

    @property
    def header(self) -> Header:
        title, abstract = self.title_column or "title", self.abstract_column or "abstract"
        wanted = (
            f"the columns: {title}, {abstract}. If they have other names, give --title-column and "
            "--abstract-column. A Google Patents export has no abstracts, and suits only --against"
        )
        return Header(self._text_columns, wanted)

    def _text_columns(self, keys: Collection[str]) -> list[str]:
        found = self.find(keys)
        text = [found[ours] for ours in ("title", "abstract") if ours in found]
        search_export = "result_link" in keys or "publication_number" in found
        if "title" not in found:
            return text if self.abstract_column and not self.title_column else []
        bare = self.titles_suffice and search_export and not self.abstract_column
        return text if "abstract" in found or bare else []


def under_our_names(cells: Mapping[str, str], found: Mapping[str, str]) -> dict[str, str]:
    renamed = dict(cells) | {ours: cells[theirs] for ours, theirs in found.items()}
    for ours in ("id", "publication_number", "publication_date"):
        if found.get(ours) in (*_NUMBERS, *NAMES["publication_date"]):
            # Espacenet lists an application and its grant in one cell, a line each.
            renamed[ours] = renamed[ours].partition("\n")[0].strip()
    if found.get("abstract") in ("description", "claims"):
        del renamed[found["abstract"]]  # or its text would count twice
    if not renamed.get("family") and (members := cells.get("simple_family_members")):
        renamed["family"] = min(filter(None, re.split(r"[;\s]+", members)), default="")  # Lens
    return renamed
