"""What the parts of disclosures and patents are called, and which words are a form's own."""

import re
from enum import Enum, auto

MAX_HEADING_WORDS = 12
MAX_LABEL_CHARACTERS = 200


class Role(Enum):
    TITLE = auto()
    ABSTRACT = auto()
    SUMMARY = auto()
    DESCRIPTION = auto()
    CLAIMS = auto()
    CONTEXT = auto()  # technical, but not the idea
    FORMALITY = auto()


_IT = r"(?:(?:the|your|this) )?(?:present )?(?:invention|disclosure|idea|technology|innovation)"
_OF_IT = rf"(?: (?:of|for) {_IT})?"
_KIND = r"(?:(?:invention|disclosure|technology|project|idea|patent|technical|proposed|working) )*"
_BRIEF = r"(?:(?:brief|short|concise|general|executive|lay|non ?(?:confidential|technical)) )"
_SOLUTION = r"(?:(?:the|your|our|proposed|technical) )*solution"
_ABSTRACT = rf"{_BRIEF}*{_KIND}abstract{_OF_IT}"
_SUMMARY = rf"{_BRIEF}*{_KIND}(?:summary|overview|synopsis){_OF_IT}"
_EITHER = rf"(?:{_SUMMARY}|{_BRIEF}*description{_OF_IT})"
_NAMES = {
    Role.TITLE: rf"(?:{_BRIEF}|descriptive )*{_KIND}title{_OF_IT}|name of {_IT}|invention name"
    r"|re|subject",
    Role.ABSTRACT: rf"{_ABSTRACT}(?: (?:or |and )?{_EITHER})?|{_EITHER} (?:or |and )?{_ABSTRACT}",
    Role.SUMMARY: rf"{_SUMMARY}|{_BRIEF}*(?:summary|overview) of {_SOLUTION}"
    rf"|{_BRIEF}+{_KIND}description{_OF_IT}|disclosure of {_IT}|what is {_IT}"
    rf"|(?:please )?(?:briefly )?(?:describe|summari[sz]e|(?:provide|give) an? {_BRIEF}*"
    rf"(?:summary|description|overview|abstract) of) {_IT}(?: briefly| in(?: \w+){{2,5}})?",
    Role.DESCRIPTION: rf"(?:detailed |full )?{_KIND}(?:description|details){_OF_IT}"
    r"|(?:detailed )?description of (?:\w+ ){0,3}embodiments?|how (?:it works|does it work)"
    rf"|(?:proposed|our|the) solution|description of {_SOLUTION}|specification",
    Role.CLAIMS: r"(?:(?:draft|proposed|patent|the) )?claims|what is claimed(?: is)?"
    r"|(?:i|we|i we) claim|the invention claimed is",
    Role.CONTEXT: rf"(?:(?:technical )?(?:field|background)|advantages|benefits){_OF_IT}"
    r"|(?:known |description of (?:the )?|background and )?(?:prior|related|background) art"
    r"|(?:brief )?description of (?:the )?(?:\w+ ){0,4}(?:drawings?|figures)|drawings|figures"
    r"|(?:description of )?(?:the )?problem(?: solved| addressed| statement)?|alternatives"
    r"|(?:\d )?introduction|commercial \w+(?: \w+)?|competitors|novelty|business value"
    r"|state of the art",
    Role.FORMALITY: r"(?:(?:name of|lead|primary|additional|co) ?)?"
    r"(?:inventor|author|applicant|assignee|contributor|submitter)s?(?: \w+)?"
    r"|(?:attorney )?(?:docket|matter|reference|disclosure|file|case) (?:no|number|id)|docket"
    r"|(?:(?:our|your) )?ref(?:erence)?|client|department|business unit|e ?mail|(?:tele)?phone"
    r"|status|to|from|cc|sent|certification|declaration|acknowledge?ments?"
    r"|(?:(?:conception|submission|disclosure|filing) )?dates?(?: (?:of \w+(?: \w+)?|submitted))?"
    r"|(?:\w+ )?signatures?(?: \w+){0,3}|signed|witness(?:es|ed by)?|(?:submitted|prepared) by"
    r"|(?:prior )?public disclosures?(?: \w+){0,3}|(?:funding|sponsorship)(?: sources?)?"
    r"|key ?words|index terms|attachments|instructions|references(?: cited)?|(?:table of )?contents"
    r"|cross references? to related applications?|related applications?"
    r"|statement (?:regarding|of) (?:federally sponsored|government)(?: \w+){0,4}",
}
_ROLES = re.compile("|".join(f"(?P<{role.name}>{names})" for role, names in _NAMES.items()))
# A form's questions are worded too freely to list. The first of these that one mentions decides.
_QUESTION = re.compile(
    r"(?:please |briefly )*(?:what|which|who|when|why|how|has|have|describe|explain|provide)\b"
)
_TOPICS = [
    (Role.TITLE, rf"\btitle\b|\b(?:call|name|name of) {_IT}$"),
    (Role.DESCRIPTION, rf"^how\b.*\b(?:solves?|works?)\b|(?:describe|explain|is) {_SOLUTION}"),
    (Role.DESCRIPTION, rf"(?:describe|explain|description of|what is) {_IT}\b(?! s )"),
    (Role.CONTEXT, r"problem|state of the art|prior art|existing|current|advantage|market|compet"),
    (Role.FORMALITY, r"^wh(?:o|en)\b|disclos(?:ed|ures)|publi(?:sh|c)|fund|sponsor|contract"),
]
_NUMBERING = re.compile(r"^\W*(?:(?:section|part) \w{1,3}\b|[\d.]+|(?:[ivx]+|[a-h])[.)])", re.I)
_LABELLED = re.compile(
    r"\[(title|abstract)\]()(.+)|(abstract)(\.\s)(.+)"
    r"|(title of (?:the )?invention)( )(\w.+)"
    r"|((?:[^:\t(]|\([^)]*\)){1,150}?)(:|\t|\s[-–—]\s|—|\?\s)(.+)",
    re.I | re.S,
)

_BANNER = re.compile(
    r".{0,60}\b(?:invention|technology|idea|innovation|patent) (?:disclosure|submission|report)"
    r"(?: (?:form|record|statement|sheet|document|template))?(?: \W.{0,40})?"
    r"|(?:\S+ ){0,4}(?:record|report) of (?:an )?invention|disclosure of (?:an )?invention"
    r"|(?:\w+ ){0,3}patent application(?: for)?|for|memo(?:randum)?"
    r"|in the united states patent and trademark office"
    r"|(?:first |final )?draft|page \d+(?: of \d+)?"
    r"|(?:\w+ )?(?:confidential|privileged)(?:\W+(?:and|confidential|privileged?|proprietary"
    r"|attorney|client|communication|information|work|product|do|not|distribute|draft))*\W*",
    re.I,
)
_INSTRUCTION = re.compile(
    r"(?:\d+\.\s*)?(?:(?:please|kindly|describe|explain|summari[sz]e|attach|click (?:or tap )?here"
    r"|in (?:[\w-]+ ){0,3}(?:\d+|few|own|plain|simple|lay|two|three) (?:words|sentences|terms)"
    r"|briefly (?:describe|explain|state|summari[sz]e)|do not|instructions?:|guidance:)(?!\w)"
    r"|(?:provide|give|list|include|state|write|enter|insert|type|use|keep|limit|avoid|note:|max\w*"
    r"|in (?:[\w-]+ ){1,4}(?:words|sentences|paragraphs?|language))(?!\w)"
    r".*\b(?:your?|invention|words|sentences|summary|description|abstract|title|here|jargon)\b"
    r"|this (?:form|section|summary|field) (?:is|will|should|must|may)\b|.*\?$"
    r"|the purpose of this form\b|(?:i|we)(?:, the undersigned,)? (?:hereby|certify|declare)\b"
    r"|.{0,30}\b(?:paragraph|abstract|summary|description) (?:that |which )?(?:will|should|must) "
    r"be (?:shared|used|published|posted|sufficient|written|understandable|brief)\b)",
    re.I,
)
_ADDRESSES_READER = re.compile(
    r"(?:provide|give|list|include|state|write|use|keep|limit|avoid|be|focus|e\.g|if)\b"
    r"|.*\b(?:your?|will be used|(?:should|must) (?:not )?be|\d+ words|this (?:form|section))\b"
    r"|.*\binventors? (?:must|should)\b",
    re.I,
)
_PROMPT = re.compile(
    r"(?!An? |The |It |This |PROBLEM TO|SOLUTION)[A-Z][\w/'’-]*(?: [\w/'’&(),-]+){0,9}[:?](?: |$)"
)
_ASIDE = re.compile(
    r"\([^()]*\)\.?|\[[^\[\]]*\]|<[^<>]*>|[\W_]*|(?i:fig(?:ure|\.)?) ?\d+[a-zA-Z]?\.?"
    r"|\d{4}-\d{4}-\d{4}(?:[,.]? ?v?\.? ?\d+)?|(?:Active|ACTIVE)[ /\\]\d+(?:\.\d+)?"  # file stamps
)


def bare_name(heading: str) -> str:
    """Of "2. Brief Summary (150 words):", "Brief Summary"."""
    bare = re.sub(r"\s?\([^)]*\)", "", _NUMBERING.sub("", heading[:MAX_LABEL_CHARACTERS]))
    return bare.strip(" .:–—-") or heading


def plain_name(heading: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", bare_name(heading).lower()))


def role_of(heading: str) -> Role | None:
    """The whole heading must be a known name: "Abstract syntax trees" is somebody's title."""
    if len(heading) > MAX_LABEL_CHARACTERS or not (found := _ROLES.fullmatch(plain_name(heading))):
        return None
    role = Role[str(found.lastgroup)]
    # In lower case it is more likely the end of a wrapped sentence.
    wrapped = heading[0].islower() and (role not in (Role.TITLE, Role.ABSTRACT) or "." in heading)
    return None if wrapped else role


def role_of_heading(heading: str) -> Role | None:
    """Of text that is known to be a heading, and so may be a question or in two languages."""
    halves = map(role_of, heading.split(" / ")[:2])  # but "Client / server link" is a title
    role = role_of(heading) or next((r for r in halves if r and r is not Role.FORMALITY), None)
    if role or not _QUESTION.match(name := plain_name(heading)):
        return role
    return next((role for role, topic in _TOPICS if re.search(topic, name)), None)


def is_numbered_question(paragraph: str) -> bool:
    """ "4. Please describe your invention in detail.", with no answer after it."""
    found = re.fullmatch(r"(?:\d{1,2}|[A-H])[.)] ([^.?]+[.?:]?)", paragraph)
    return bool(found and len(paragraph) <= MAX_LABEL_CHARACTERS and _INSTRUCTION.match(found[1]))


def split_label(text: str, also: str | None = None) -> tuple[str, str] | None:
    """The two halves of "Inventor: A. Person", if the label is a known one, or is `also`."""
    if not (found := _LABELLED.fullmatch(text)):
        return None
    label, mark, rest = (part.strip() for part in found.groups() if part is not None)
    known = role_of(label) or (also and plain_name(label) == plain_name(also))
    keywords = plain_name(label) in ("keywords", "index terms")  # as journals print them
    if mark in ("-", "–", "—") and known in (Role.CONTEXT, Role.FORMALITY) and not keywords:
        return None  # "Client - server protocol"
    return (label, rest) if known and rest else None


def is_question(paragraph: str) -> bool:
    return bool(re.fullmatch(r"[^.?]{1,200}\?(?: \([^()]*\))?", paragraph))


def is_prompt(paragraph: str) -> bool:
    """Whether it opens like a form's next field: "Market size:", "Who will buy it?"."""
    return bool(_PROMPT.match(paragraph))


def is_banner(text: str) -> bool:
    """ "Invention Disclosure Form", "Privileged and Confidential"."""
    if len(text) > MAX_LABEL_CHARACTERS or not _BANNER.fullmatch(text):
        return False
    return not re.search(r"(?i)\b(?:method|system|apparatus|device|tool)s? (?:for|of|and)\b", text)


def is_aside(text: str) -> bool:
    """ "(200 words at most)", "[Insert here]"."""
    return bool(_ASIDE.fullmatch(text))


def answer_in(paragraph: str) -> str:
    """What is left of a paragraph without a form's instructions and placeholders."""
    if is_banner(paragraph) or is_aside(paragraph):
        return ""
    sentences = re.split(r"(?<!\d\.)(?<=[.?!:)])\s+(?=[A-Z(])", paragraph)
    if not (_INSTRUCTION.match(sentences[0]) or _INSTRUCTION.match(sentences[0].strip("()[]"))):
        return paragraph
    patterns = (_INSTRUCTION.match, _ADDRESSES_READER.match, _ASIDE.fullmatch)
    for place, sentence in enumerate(sentences[1:], 1):
        if not any(match(sentence) for match in patterns):
            return " ".join(sentences[place:])
    return ""
