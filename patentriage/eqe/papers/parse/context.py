"""Which of the text printed before, or after, a question belongs to it."""

import re
from dataclasses import dataclass, field

from patentriage.eqe.papers.model import Material, Question, Statement
from patentriage.eqe.papers.parse.lines import squeeze

LEGAL_QUESTIONS = 10

_RANGE = re.compile(r"questions?((?:\d+(?:,and|,|and|&|to|through|[\u2013\u2014-]))*\d+)")
_CLAIM_PRINTED = re.compile(
    r"^(?:\[\w+: )?([IVX]+)(?:[.-] ?\d+\w*[.:]?|[.:])\]? "
    r"|(?i:claim set|^claim) ([IVX]+)(?:[.-] ?\d+\.?)?(?::|\]?$)",
    re.M,
)
_PLAIN_CLAIM_PRINTED = re.compile(r"^(?:\[\w+: )?(?:Claim )?1[.:]\]?\s", re.M)
_PLAIN_CLAIM_CITED = re.compile(r"[Cc]laims? \d")
_CLAIM_CITED = re.compile(r"(?:[Cc]laims?|[Ss]et) ([IVX]+)\b|\b([IVX]+)[.-]\d")
_DOCUMENT = re.compile(r"\bD\d+\b")
_APPLICATION = re.compile(r"\b(?:EP|PCT)(?:-[A-Z0-9]+|\d+)\b")
_LOOKS_BACK = re.compile(r"(?:previous|preceding|last)question")


@dataclass
class Draft:
    """A question as printed, before it has its answers."""

    number: int
    preamble: str
    statements: list[str]
    figures: list[int] = field(default_factory=list)
    before: list[Material] = field(default_factory=list)  # printed since the last question
    opens_case: bool = False  # a new application, whose documents replace the last one's

    @property
    def text(self) -> str:
        return "\n".join([self.preamble, *self.statements])


def questions_named(text: str) -> set[int]:
    """ "For questions 14 to 16 and 19" gives 14, 15, 16 and 19."""
    named: set[int] = set()
    for listing in _RANGE.findall(squeeze(text)):
        for first, last in re.findall(r"(\d+)(?:(?:to|through|[\u2013\u2014-])(\d+))?", listing):
            named.update(range(int(first), min(int(last or first), 99) + 1))
    return named


def link(drafts: list[Draft], calendar: str = "") -> tuple[list[Question], list[Material]]:
    """The questions, each pointing at the materials that it needs."""
    cases: list[list[Draft]] = []
    for draft in drafts:
        if draft.number in (1, LEGAL_QUESTIONS + 1) or _starts_afresh(draft, drafts):
            cases.append([])
        cases[-1].append(draft)

    materials = [Material(calendar)] if calendar else []
    needs = {d.number: [0] if calendar and _has_dates(d, drafts) else [] for d in drafts}
    for case in cases:
        for position, source in enumerate(case):
            offers = [(m, _readers_of(m, position, case)) for m in source.before]
            offers.append(_loan(position, case))
            for material, readers in offers:
                for reader in readers:
                    needs[reader.number].append(len(materials))
                materials += [material] if readers else []

    questions = [
        Question(
            d.number,
            _part(d),
            d.preamble,
            [Statement(f"{d.number}.{k}", text) for k, text in enumerate(d.statements, 1)],
            needs[d.number],
            d.figures,
        )
        for d in drafts
    ]
    return questions, materials


def _part(draft: Draft) -> str:
    return "legal" if draft.number <= LEGAL_QUESTIONS else "claims"


def _starts_afresh(draft: Draft, drafts: list[Draft]) -> bool:
    """Whether the earlier documents can go. They stay if a later question would miss one."""
    if not draft.opens_case or _part(draft) == "legal":
        return False
    rest = drafts[draft.number - 1 :]
    printed = "\n".join(text for d in rest for text in [d.preamble, *(m.text for m in d.before)])
    cited = " ".join(statement for d in rest for statement in d.statements)
    return _labels(cited) <= _labels(printed) | _romans(_CLAIM_PRINTED, printed)


def _labels(text: str) -> set[str]:
    """The documents and claim sets that a text speaks of."""
    return {*_DOCUMENT.findall(text), *_romans(_CLAIM_CITED, text)}


def _has_dates(draft: Draft, drafts: list[Draft]) -> bool:
    if _part(draft) != "legal":
        return False
    so_far = drafts[: draft.number]
    lenders = [d for i, d in enumerate(so_far) if draft in _borrowers(i, so_far)]
    return bool(re.search(r"(?i)20 ?\d ?\d|today", " ".join(d.text for d in [draft, *lenders])))


def _readers_of(material: Material, position: int, case: list[Draft]) -> list[Draft]:
    """The questions that need text which stands on its own before `case[position]`."""
    if _part(case[position]) == "legal":
        named = questions_named(material.text) | {case[position].number}
        return [draft for draft in case if draft.number in named]
    # A document can be printed after the first question that cites it.
    printed = " ".join(m.text for draft in case[:position] for m in draft.before)
    new = set(_DOCUMENT.findall(material.text)) - set(_DOCUMENT.findall(printed))
    early = [draft for draft in case[:position] if new & set(_DOCUMENT.findall(draft.text))]
    return early + case[position:]


def _loan(position: int, case: list[Draft]) -> tuple[Material, list[Draft]]:
    source, borrowers = case[position], _borrowers(position, case)
    # Numbers can change when the paper meets its report, so one is given only if it is cited.
    cited = any(source.number in questions_named(draft.text) for draft in borrowers)
    origin = f"question {source.number}" if cited else "another question"
    return Material(f"Printed with {origin}:\n{_facts(source.preamble)}", source.figures), borrowers


def _borrowers(position: int, case: list[Draft]) -> list[Draft]:
    """The later questions that rely on the preamble of `case[position]`."""
    source = case[position]
    named = questions_named(source.preamble)
    claims = _romans(_CLAIM_PRINTED, source.preamble)
    applications = set(_APPLICATION.findall(source.preamble))
    borrowers = []
    for later, draft in enumerate(case[position + 1 :], position + 1):
        relied_on = [
            draft,
            *(case[i] for i in range(position + 1, later) if _lends(i, later, case)),
        ]
        cited = _romans(_CLAIM_CITED, " ".join(d.text for d in relied_on))
        cited -= _romans(_CLAIM_PRINTED, "\n".join(d.preamble for d in relied_on))
        unexplained = set(_APPLICATION.findall(draft.text)) - set(
            _APPLICATION.findall(draft.preamble)
        )
        continues = later == position + 1 and (
            _LOOKS_BACK.search(squeeze(draft.text))
            or (applications & unexplained and not _facts(draft.preamble))
        )
        refers = draft.number in named or source.number in questions_named(draft.text)
        needed = refers or continues or claims & cited or _is_only_source(position, later, case)
        if _facts(source.preamble) and needed:
            borrowers.append(draft)
    return borrowers


def _is_only_source(source: int, borrower: int, case: list[Draft]) -> bool:
    """Whether a preamble brings in a document, or the latest plain claims, that are cited later."""
    preamble, draft = case[source].preamble, case[borrower]
    if _part(draft) == "legal":
        return False
    elsewhere = [m.text for d in case for m in d.before] + [d.preamble for d in case[:source]]
    introduced = set(_DOCUMENT.findall(preamble)) - set(_DOCUMENT.findall(" ".join(elsewhere)))
    since = "\n".join(d.preamble for d in case[source + 1 : borrower + 1])
    return bool(
        introduced & set(_DOCUMENT.findall(draft.text))
        or (
            _PLAIN_CLAIM_PRINTED.search(preamble)
            and _PLAIN_CLAIM_CITED.search(draft.text)
            and not _PLAIN_CLAIM_PRINTED.search(since)
        )
    )


def _lends(source: int, borrower: int, case: list[Draft]) -> bool:
    printed = _romans(_CLAIM_PRINTED, case[source].preamble)
    return bool(printed & _romans(_CLAIM_CITED, case[borrower].text))


def _romans(pattern: re.Pattern[str], text: str) -> set[str]:
    return {"".join(groups) for groups in pattern.findall(text)}


def _facts(preamble: str) -> str:
    """A preamble without the instruction, and the lead-in, that belong to its own statements."""
    return re.split(r"(?i)for each of (?:the )?(?:following )?statements", preamble)[0].strip()
