"""Finds the title, the text to score and the citable passages among a document's blocks."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby, takewhile

from patentriage.errors import UserError
from patentriage.intake.documents import wording
from patentriage.intake.documents.blocks import EMPHASIS, LABEL, Block
from patentriage.intake.documents.wording import Role, plain_name, role_of, role_of_heading
from patentriage.intake.idea import MIN_WORDS, Idea, Passage, tidy
from patentriage.intake.limits import MAX_CHARACTERS
from patentriage.intake.passages import PARAGRAPH_NUMBER, claims_in

MAX_TITLE_CHARACTERS = 500  # 37 CFR 1.72(a)
MAX_WORDS_IN_A_SENTENCE_TITLE = 20
MAX_TRIES = 200  # sections to look into, for one that has text

_CAPITALS = re.compile(r"(?:[\dIVX]+[.)] )?[A-Z]{3,}[A-Z ,&/'’-]*:?")
_ABSTRACT_IN_LINE = re.compile(r"\s(?=abstract:|\[abstract\])", re.I)
_SIGNING = re.compile(r"(?:(?:full|printed) )?name\s*(?::|$)|signature|signed\b", re.I)
_CONTENTS = re.compile(r"(?:table of )?contents:?", re.I)
_CONTENTS_ENTRY = re.compile(r".{1,200}[\s.]\d{1,3}")
_DOUBTFUL_TITLES = {"title": 1, "re": 2, "subject": 2}  # the last to be tried
_BEFORE_A_TITLE = re.compile(
    r"^(?:invention disclosure\s*[:–—-]\s*"
    r"|(?:united states |u\.?s\.? |(?:non-?)?provisional |utility )*patent application for )",
    re.I,
)
_NEVER_A_SUBSECTION = (Role.TITLE, Role.ABSTRACT, Role.SUMMARY, Role.CLAIMS, Role.FORMALITY)


@dataclass
class Section:
    name: str  # "" for what stands below the title, before any heading
    level: int
    role: Role | None = None
    blocks: list[Block] = field(default_factory=list)


def idea_in(name: str, blocks: Sequence[Block], wanted: str | None = None) -> Idea:
    """The `wanted` section is scored; else the abstract, the summary or the next best thing."""
    if sum(len(block.text) for block in blocks) > MAX_CHARACTERS:
        raise UserError(f"The text is over the limit of {MAX_CHARACTERS:,} characters.")
    marked = [p for block in _without_contents(blocks) for p in _marked(block, wanted) if p.text]
    if not marked:
        raise UserError("The file is empty.")
    title = _take_labelled_title(marked) or _take_opening_title(marked)
    sections = _sections(marked)
    # Under a title and nothing else, every word is the author's.
    is_form = any(wording.is_banner(tidy(block.text)) for block in blocks[:5])
    if len(sections) == 1 and not is_form and not wanted:
        return Idea(name, title, " ".join(block.text for block in sections[0].blocks))

    chosen, text = _choose(sections, wanted, is_form)
    whole = chosen.role is Role.ABSTRACT or not chosen.name
    passages = _passages(s for s in sections if not (whole and s is chosen))
    part = f'"{chosen.name}"' if chosen.name else "the opening text"
    note = f"No full abstract or summary was found, so {part} was scored (see --section)."
    usual = wanted or chosen.role in (Role.ABSTRACT, Role.SUMMARY) or (whole and not passages)
    return Idea(
        name, title, text, passages=passages, section=chosen.name, notes=(note,) * (not usual)
    )


def _without_contents(blocks: Iterable[Block]) -> Iterator[Block]:
    """A table of contents names every section, and ends each line with a page number."""
    inside = False
    for block in blocks:
        text = block.text.strip()
        inside = bool(_CONTENTS.fullmatch(text) or (inside and _CONTENTS_ENTRY.fullmatch(text)))
        if not inside:
            yield block


def _marked(block: Block, wanted: str | None) -> Iterator[Block]:
    """The block, with the headings that only its words reveal."""
    block = block._replace(text=re.sub(r"_{3,}", " ", block.text))  # the line to write on
    text = tidy(block.text)
    if labelled := wording.split_label(block.text.strip(), wanted):
        label, rest = labelled
        yield Block(tidy(label), block.level or LABEL)
        rest, *more = _ABSTRACT_IN_LINE.split(rest, 1) if role_of(label) is Role.TITLE else [rest]
        yield Block(tidy(rest), 0, block.place)
        for abstract in more:
            yield from _marked(Block(abstract, 0, block.place), wanted)
        return
    named = role_of(text) or (wanted and plain_name(text) == plain_name(wanted))
    in_capitals = _CAPITALS.fullmatch(text) and len(text.split()) <= wording.MAX_HEADING_WORDS
    is_heading = named or in_capitals or wording.is_numbered_question(text)
    yield Block(text, block.level or (EMPHASIS if is_heading else 0), block.place)


def _take_labelled_title(blocks: list[Block]) -> str:
    """Leaves an empty block in its place: what follows it has no heading."""
    labels = [n for n, b in enumerate(blocks) if b.level and role_of_heading(b.text) is Role.TITLE]
    # A plain "Title" may be an inventor's job, above all after a name or a signature.
    labels.sort(key=lambda n: _DOUBTFUL_TITLES.get(plain_name(blocks[n].text), 0))
    for start in labels[:MAX_TRIES]:
        is_plain = plain_name(blocks[start].text) == "title"
        if is_plain and any(_SIGNING.match(b.text) for b in blocks[max(start - 2, 0) : start]):
            continue
        for end, block in enumerate(blocks[start + 1 :], start + 1):
            if block.level == LABEL or (block.level and role_of_heading(block.text)):
                break
            if wording.answer_in(block.text) and _may_be_title(block):
                blocks[start : end + 1] = [Block("", LABEL)]
                return _BEFORE_A_TITLE.sub("", block.text)
    return ""


def _take_opening_title(blocks: list[Block]) -> str:
    """The same, for the largest of the opening lines."""
    opening: list[int] = []
    is_value = False
    for place, block in enumerate(blocks[:-1]):
        role = role_of_heading(block.text) if block.level else None
        is_prose = opening and not block.level and len(block.text.split()) > 2 * MIN_WORDS
        if is_prose or not _may_be_title(block) or role not in (None, Role.FORMALITY):
            break
        if not (role or is_value or block.level == LABEL or wording.is_banner(block.text)):
            opening.append(place)
        is_value = bool(role) or block.level == LABEL
    if not opening:
        return ""
    place = min(opening, key=lambda place: min(blocks[place].level or EMPHASIS, EMPHASIS))
    title, blocks[place] = blocks[place].text, Block("", LABEL)
    return _BEFORE_A_TITLE.sub("", title)


def _may_be_title(block: Block) -> bool:
    text = block.text
    sentence = text.endswith(".") and len(text.split()) > MAX_WORDS_IN_A_SENTENCE_TITLE
    opens_a_list = not block.level and text.endswith(":")
    return len(text) <= MAX_TITLE_CHARACTERS and not (sentence or opens_a_list)


def _sections(blocks: Iterable[Block]) -> list[Section]:
    lead = current = Section("", LABEL)
    sections, only_formalities = [lead], True
    for block in blocks:
        if not block.text:
            current = lead
            lead.blocks = [b for b in lead.blocks if not _may_be_title(b)]  # less a letterhead
        elif not block.level:
            current.blocks.append(block)
            if only_formalities and current.level == LABEL and not lead.blocks:
                # "Inventor: A. Person" between a title and its text takes only its own line.
                current = lead
        elif not (wording.is_banner(block.text) or wording.is_aside(block.text)):
            role = role_of_heading(block.text)
            current = Section(wording.bare_name(block.text), block.level, role)
            sections.append(current)
            only_formalities &= current.role is Role.FORMALITY
    return sections


def _choose(sections: Sequence[Section], wanted: str | None, is_form: bool) -> tuple[Section, str]:
    if wanted:
        key, role = plain_name(wanted), role_of(wanted.capitalize())
        order = [
            *(s for s in sections if plain_name(s.name) == key),
            *(s for s in sections if role and s.role is role and role is not Role.CONTEXT),
            *(s for s in sections if key and key in plain_name(s.name)),
        ]
    else:
        order = [s for role in (Role.ABSTRACT, Role.SUMMARY) for s in sections if s.role is role]
        # What stands at the top of a form is more likely its preamble than its answer.
        if not order and not (is_form and any(s.role is Role.DESCRIPTION for s in sections)):
            order.append(sections[0])
        for role in (Role.DESCRIPTION, Role.CLAIMS, None):
            order += [s for s in sections[1:] if s.role is role]

    texts = ((section, _text(sections, section)) for section in order[:MAX_TRIES])
    short = None
    for section, text in texts:
        # An unnamed part must prove itself: it may be a byline or a tick box.
        needed = MIN_WORDS if wanted or section.role else 2 * MIN_WORDS
        if len(text.split()) >= needed:
            return section, text
        if text and not short and (wanted or section.role or not section.name):
            short = section, text
    if short:
        return short
    names = "; ".join([*dict.fromkeys(s.name[:50] for s in sections if s.name)][:20]) or "none"
    missing = f'section "{wanted}"' if wanted else "abstract or summary"
    raise UserError(f"The document has no {missing} with text in it. Its headings: {names}.")


def _text(sections: Sequence[Section], section: Section) -> str:
    """With its subsections, and without the form's own words or paragraph numbers."""
    if section.role is Role.CLAIMS and (claims := _passages([section])):
        return claims[0].text
    after = sections[next(i for i, other in enumerate(sections) if other is section) + 1 :]
    below = takewhile(
        lambda s: s.level > section.level and s.role not in _NEVER_A_SUBSECTION, after
    )
    texts = _answers(section)
    if any(other.role is Role.FORMALITY for other in sections):  # a form: its next field ends this
        ends = wording.is_prompt if section.level == LABEL else wording.is_question
        blocks = section.blocks
        first = next((n for n, block in enumerate(blocks) if wording.answer_in(block.text)), 0)
        answer = takewhile(lambda block: not ends(block.text), blocks[first + 1 :])
        texts = _answers(replace(section, blocks=[*blocks[first : first + 1], *answer]))
    for part in below:
        answers = _answers(part)
        texts += [part.name, *answers] if answers else []
    return " ".join(texts)


def _answers(section: Section) -> list[str]:
    texts = (PARAGRAPH_NUMBER.sub("", block.text) for block in section.blocks)
    return [*filter(None, map(wording.answer_in, texts))]


def _passages(sections: Iterable[Section]) -> tuple[Passage, ...]:
    claims: list[Passage] = []
    description: list[Passage] = []
    for section in sections:
        if section.role is Role.CLAIMS:
            claims += claims_in("\n".join(block.text for block in section.blocks))
        elif section.role not in (Role.FORMALITY, Role.TITLE):
            description += _paragraphs(section)
    return (*claims, *description)


def _paragraphs(section: Section) -> Iterator[Passage]:
    placed, number = [], ""
    for count, block in enumerate(section.blocks, 1):
        if found := PARAGRAPH_NUMBER.match(block.text):
            number = f"[{found[1]}]"
        within = f"{section.name[:40].capitalize()}, " if section.name else ""
        place = number or block.place or f"{within}paragraph {count}"
        if text := wording.answer_in(PARAGRAPH_NUMBER.sub("", block.text)):
            placed.append(Passage(place, text))
    for place, parts in groupby(placed, lambda passage: passage.place):
        yield Passage(place, " ".join(part.text for part in parts))
