"""Where examiners accepted both answers, or gave everyone full marks. They say so only in prose."""

import re
from dataclasses import dataclass, field

from patentriage.eqe.papers.parse.context import questions_named
from patentriage.eqe.papers.parse.lines import squeeze

# These patterns are matched against lower-case text without spaces or quotation marks.
_BOTH_WORDS = "(?:true(?:and|or|/|aswellas)(?:theanswer|for)?false|false(?:and|or|/|aswellas)true)"
_ANSWERS = "(?:answer|response|option|repl[yi]|solution)"
_ANY_ANSWER = (
    f"(?:(?:both|either|any|all|thetwo)(?:ofthe|the)?(?:possible)?{_ANSWERS}|{_BOTH_WORDS})"
)
_GRANTED = "(?:award|accept|correct|possible|valid|right|mark|point|credit|allow|count)"
_MARKS = "(?:marks?|points?|credit|score)"
_EITHER_ANSWER = re.compile(
    f"{_ANY_ANSWER}.{{0,60}}{_GRANTED}|{_GRANTED}.{{0,80}}{_ANY_ANSWER}"
    f"|(?=.*(?:aswell|also|too\\b))(?=.*(?:award|accept|credit|given|receive))"
    f"(?=.*(?:{_MARKS}|answer)).*(?:true|false)"
    f"|{_MARKS}.{{0,60}}(?:regardless|irrespective|whatever|whichever|independent).{{0,20}}answer"
)
_FOR_EVERYONE = re.compile(
    f"(?:full|maximum)(?:numberof|5|five)?{_MARKS}"
    f"|(?=.*(?:all|every|each)candidate)(?=.*(?:award|give|receive|grant|got)).*(?:marks|points|amark|themark)"
    "|(?=.*(?:statement|question|answer|\\d\\.\\d)).*(?:neutrali[sz](?:e|ation)|notbe(?:en)?marked|"
    "(?:excluded|removed)fromthemarking)"
)
_REFUSED = re.compile("(?:not|never)(?:be|been|to)?(?:award|accept|neutrali)|no(?:marks|points)")
_NAMED_ANSWER = re.compile(
    r"(?:correcttoanswer|answer(?:to(?:statement)?(\d+\.[1-4]))?(?:is|was))(true|false)"
)
_SENTENCE_END = re.compile(r"(?<=[.!?])[\"\u201d]? (?=[A-Z])")
_ID = re.compile(r"(?<![\d.])(\d{1,2}\.[1-4])(?!\d|\.\d)")
_CITATION = re.compile(r"(?:rule|r\.|art\.|article|[a-h]-?[ivx]+,?|claims?|section)[\d.]+")
_CHEMISTRY = re.compile("acid|alkali|odour|charge")


@dataclass
class Concessions:
    both_accepted: set[str] = field(default_factory=set)
    full_marks: set[int] = field(default_factory=set)
    intended: dict[str, bool] = field(default_factory=dict)  # the answer that the prose names

    def read(self, text: str, question: int | None = None, statement: str | None = None) -> None:
        """Take in a passage about a question, or about one statement of it, or about any."""
        subject = [statement] if statement else []
        for sentence in _SENTENCE_END.split(text):
            words = re.sub("[\"'\u2018\u2019\u201c\u201d\u201e]", "", squeeze(sentence))
            ids = _statements_named(words, question)
            subject = [statement] if statement else ids or subject
            if named := _NAMED_ANSWER.search(words):
                for name in [named[1]] if named[1] else subject[-1:]:
                    self.intended.setdefault(name, named[2] == "true")
            everyone = _FOR_EVERYONE.search(words) and not _CHEMISTRY.search(words)
            if _REFUSED.search(words) or not (everyone or _EITHER_ANSWER.search(words)):
                continue
            questions = questions_named(_ID.sub("", words))
            whole = questions or re.search("(?:this|the|whole|entire)question(?!of)", words)
            if everyone and not ids and (whole or not subject) and "thisstatement" not in words:
                self.full_marks |= questions or ({question} if question else set())
            else:
                self.both_accepted.update(ids if ids and not statement else subject)


def _statements_named(words: str, question: int | None) -> list[str]:
    ids: list[str] = _ID.findall(_CITATION.sub("#", words))
    return [name for name in ids if question is None or name.startswith(f"{question}.")]
