"""Reads a model's free text: which passage is about which statement, and what it concludes."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

from patentriage.eqe.papers.model import Question, Statement
from patentriage.eqe.scoring.sitting import Given
from patentriage.eqe.scoring.verdict import TRUTH, Finding, Weight, findings, settle

WORDS_OF_A_PREFACE = 8  # fewer make a heading, or "Here are my answers."

_THINKING = re.compile(r"\A.*</think(?:ing)?>|<think(?:ing)?>.*", re.S | re.I)
_DECORATION = re.compile(
    r"```\w*|\\(?:boxed|text(?:bf)?)|</?[a-z]{1,12}>"
    r"|[*`#{}$\u2610-\u27bf\ufe0f]|(?<!\w)_+|_+(?!\w)"
)
_STRAIGHT_QUOTES = str.maketrans("\u2018\u2019\u201c\u201d", "''\"\"")
_ID = r"(?:(?<![\w.])|(?<=\b[QS]))\d+\.\d+(?!\w|\.\d)"
_IDS = rf"{_ID}(?:(?:, ?| ?(?:, )?(?:and|&|to|through|[\u2013-]) ?){_ID})*"
_NOUN = r"(?:(?:answer|verdict) (?:to|for) )?(?:statements?|question|answer|q|s)"
_LINE_START = r"^[ \t|>\u2022-]*(?:\d+[.)] +)?[(\[\"]?"
_CITATION = r"(?:rule|r\.|art\.|article|claims?|section|[a-h]-[ivx]+,?)"
_LABEL = re.compile(
    rf"{_LINE_START}(?:(?:for|regarding) )?(?:{_NOUN}[ :]*)?(?P<opening>{_IDS})"
    rf"|(?:\b(?P<cited>{_CITATION}) )?(?P<inline>{_IDS})"
    rf"(?=[\"')\]]?(?P<verb> (?:is|are))?[ :=(\"\u2013\u2014-]+"
    rf"(?:\w+ )??(?:{TRUTH}\b|(?-i:[A-HT])(?:[,;.)]|$)))",
    re.I | re.M,
)
_HEADING = re.compile(r"^[ \t>-]*(?:question|q) ?(\d+)(?!\d|\.\d)", re.I | re.M)
_ORDINALS = ("first", "second", "third", "fourth")
_ITEM = re.compile(
    rf"^[ \t|>\u2022-]*(?:(?:statement|option) \(?([1-9a-d])\b(?!\.\d)"
    r"|\(?([1-9a-d])(?:[):]|\.(?!\d)| \|))"
    rf"|(?:^[ \t|>\u2022-]*|(?<=\. ))(?:the )?({'|'.join(_ORDINALS)}) statement",
    re.I | re.M,
)
_FINAL_LIST = re.compile(
    r"(?:final|corrected|revised) (?:answer|verdict)s?\W*$|correct(?:ion|ed)\W*$", re.I
)
_TRAILER = re.compile(
    r"\n\W*(?:question \d+|summary|in summary|overall|final answers|to summari[sz]e)\b", re.I
)
_GROUPED = re.compile(rf"^\W*(true|false)(?: statements)?: ?({_IDS})\.? ?$", re.I | re.M)
_ALL = re.compile(r"\ball (?:four |of the |the )*statements are (true|false)\s*(?:\.|$)", re.I)


class Passage(NamedTuple):
    id: str
    text: str
    aside: bool = False  # "because 1.1 is true", within the answer to another statement
    final: bool = False


def read(reply: str, questions: list[Question]) -> dict[str, Given]:
    """What the reply says of each statement that it speaks of."""
    text = _DECORATION.sub("", _from_json(_THINKING.sub("", reply).replace("\r", "")))
    text = re.sub(r"[^\S\n]+", " ", text.translate(_STRAIGHT_QUOTES))
    text = _GROUPED.sub(r"\2: \1", text)
    statements = {s.id: s for question in questions for s in question.statements}
    passages = _passages(text, questions)

    found: defaultdict[str, list[Finding]] = defaultdict(list)
    said: defaultdict[str, list[str]] = defaultdict(list)
    for passage in passages:
        own = _without_echo(_TRAILER.split(passage.text)[0], statements[passage.id])
        verdicts = list(findings(own, statements[passage.id], passage.final))
        found[passage.id] += [
            v._replace(weight=Weight.ASIDE) if passage.aside else v for v in verdicts
        ]
        if not passage.aside:
            opening = max(
                (v.span[1] for v in verdicts if v.span[0] == 0 and v.span[1] < 20), default=0
            )
            said[passage.id].append(
                own[opening:].lstrip(' \n.,:;|)]"\u2013\u2014-').rstrip(" \n|-")
            )
    for question, section in _sections(text, questions):
        if preface := _preface(section, question, passages):
            said[question.statements[0].id].insert(0, preface)
    return {
        name: Given(settle(found[name]), "\n".join(filter(None, said[name])))
        for name in statements
        if name in found or name in said
    }


def _preface(section: str, question: Question, passages: list[Passage]) -> str:
    """What stands before a question's first answer. It has no verdict, but it may cite the law."""
    ids = {statement.id for statement in question.statements}
    own = [passage.text for passage in passages if passage.id in ids]
    if own:
        start = min(section.find(text[:40]) for text in own)
        section = section[: max(start, 0)].rpartition("\n")[0]
    return section.strip() if len(section.split()) >= WORDS_OF_A_PREFACE else ""


def _passages(text: str, questions: list[Question]) -> list[Passage]:
    passages = list(_by_number(text, {s.id: s for q in questions for s in q.statements}))
    for question, section in _sections(text, questions):
        own = {statement.id: statement for statement in question.statements}
        numbered = {passage.id for passage in passages if passage.id in own and not passage.aside}
        if not numbered and (unnumbered := _unnumbered(section, question)):
            passages += unnumbered
            continue
        labelled = _label_quotations(section, [own[name] for name in own if name not in numbered])
        if labelled != section:
            passages = [passage for passage in passages if passage.id not in own]
            passages += _by_number(labelled, own)
    return passages


def _label_quotations(text: str, statements: list[Statement]) -> str:
    """Puts the number before each line that opens with a statement's own words."""
    if re.match(r"(?i)\W*(?:true|false)\b", text):  # its verdicts come before those lines
        return text
    letters = _letters(text)
    for statement in (s for s in statements if _letters(s.text) in letters):
        line = rf"^\W*(?:\w[.)] )?(?:(?:the )?statement\W*)?(?={_echo(statement.text).pattern})"
        text = re.sub(line, f"{statement.id} ", text, count=1, flags=re.I | re.M)
    return text


def _by_number(text: str, statements: dict[str, Statement]) -> Iterator[Passage]:
    labels = [
        (label, names)
        for label in _LABEL.finditer(text)
        if not label["cited"] and (names := _named(label["opening"] or label["inline"], statements))
    ]
    openings = [label for label, _ in labels if not label["verb"]]
    final = False
    for label, names in labels:
        final = final or bool(_FINAL_LIST.search(text[max(0, label.start() - 40) : label.start()]))
        end = next(
            (other.start() for other in openings if other.start() > label.start()), len(text)
        )
        passage = text[label.end() : end]
        if label["verb"] or re.match(" (?:is|are) ", passage):  # one sentence may settle several
            following = [
                other.start() for other, _ in labels if label.start() < other.start() < end
            ]
            passage = text[label.end() : min(following, default=end)]
        for name in names:
            yield Passage(name, passage, bool(label["verb"]) and not final, final)


def _named(listing: str, statements: dict[str, Statement]) -> list[str]:
    names, order = [], list(statements)
    for first, last in re.findall(rf"({_ID})(?: ?(?:to|through|[\u2013-]) ?({_ID}))?", listing):
        if first in statements and (last or first) in statements:
            names += order[order.index(first) : order.index(last or first) + 1]
    return names


def _sections(text: str, questions: list[Question]) -> Iterator[tuple[Question, str]]:
    if len(questions) == 1:
        yield questions[0], text
        return
    by_number = {str(question.number): question for question in questions}
    pieces = _HEADING.split(text)
    if len(pieces) == 1 and all(len(question.statements) == 1 for question in questions):
        pieces = re.split(r"(?m)^\W*(\d+)[.):](?!\d)", text)
    for number, section in zip(pieces[1::2], pieces[2::2], strict=True):
        if number in by_number:
            yield by_number[number], section


def _unnumbered(text: str, question: Question) -> list[Passage]:
    """Answers that go by "1.", "(a)" or "the first statement", or just by their order."""
    statements = question.statements
    if re.search(rf"{_LINE_START}{_ID}", text, re.M):  # numbered, but as another question
        return []
    if len(statements) == 1:
        return [
            Passage(
                statements[0].id, re.sub(rf"(?i)\A\W*(?:question )?{question.number}\b", "", text)
            )
        ]
    items = list(_ITEM.finditer(text))
    for listed in (items, [item for item in items if not item[0].startswith(" ")]):  # not nested
        positions = list(map(_position, listed))
        # Any other list is one of reasons, say.
        if listed and positions == list(range(len(statements)))[: len(listed)]:
            ends = [item.start() for item in listed[1:]] + [len(text)]
            return [
                Passage(statement.id, text[item.end() : end])
                for statement, item, end in zip(statements, listed, ends, strict=False)
            ]
    words = _in_order(text, len(statements))
    return [Passage(s.id, word) for s, word in zip(statements, words, strict=False)]


def _position(item: re.Match[str]) -> int:
    name = "".join(filter(None, item.groups())).lower()
    return (
        _ORDINALS.index(name)
        if name in _ORDINALS
        else "abcd".find(name)
        if name.isalpha()
        else int(name) - 1
    )


def _in_order(text: str, count: int) -> list[str]:
    """Bare verdicts, which can be told apart only if there is exactly one for each statement."""
    if everything := _ALL.search(text):
        return [everything[1]] * count
    lines = re.findall(r"(?im)^\W*((?:true|false)\b.*)", text)
    bare = re.sub(r"(?i)\A\W*(?:my |the )?answers?(?: are)?", "", text)
    words = re.findall(r"(?i)true|false|\w", bare)
    if all(word.lower() in ("true", "false", "t", "f") for word in words):
        lines = words
    return lines if len(lines) == count else []


def _letters(text: str) -> str:
    """Rules an echo out in a fraction of the time that its pattern takes to compile."""
    return re.sub(r"\W+", "", text).lower()


def _echo(text: str) -> re.Pattern[str]:
    return re.compile(
        r"\"?(?<!\w)" + r"\W+".join(map(re.escape, re.findall(r"\w+", text))) + r"\b[.?\"]*",
        re.I,
    )


def _without_echo(text: str, statement: Statement) -> str:
    """Models repeat what they were asked, and its words must not pass for their verdict."""
    if _letters(statement.text) in _letters(text):
        text = re.sub(" +", " ", _echo(statement.text).sub("", text, count=1))
    listed = [
        rf"(?m)^\W*{letter}\W+{re.escape(choice)}\W*$"
        for letter, choice in statement.choices.items()
    ]
    if listed and all(re.search(pattern, text) for pattern in listed):
        for pattern in listed:
            text = re.sub(pattern, "", text, count=1)
    return text


def _from_json(reply: str) -> str:
    """A reply in JSON, as the lines that say the same. Any other reply, as it is."""
    body = re.search(r"```(?:json)?(.*?)```", reply, re.S)
    try:
        return "\n".join(_json_lines(json.loads(body[1] if body else reply, parse_float=str)))
    except (ValueError, RecursionError):
        return reply


def _json_lines(value: Any) -> Iterator[str]:
    if isinstance(value, dict):
        ids = [v for v in value.values() if isinstance(v, str) and re.fullmatch(_ID, v)]
        yield from ids[:1]
        for key, inner in value.items():
            if inner not in ids:
                lines = list(_json_lines(inner))
                yield f"{key}:" + "\n ".join(
                    ["", *lines] if isinstance(inner, list | dict) else lines
                )
    elif isinstance(value, list):
        for inner in value:
            yield from _json_lines(inner)
    else:
        yield f" {value}"
