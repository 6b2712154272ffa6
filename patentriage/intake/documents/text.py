"""The blocks of plain text and of Markdown."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from patentriage.intake.documents.blocks import Block, emphasised, reflow, table_blocks

if TYPE_CHECKING:
    from markdown_it.tree import SyntaxTreeNode

LOOKS_LIKE_MARKDOWN = re.compile(r"^(?:#{1,6} \w|\*\*\w[^*\n]*\*\*|={3,}$)", re.M)
_FRONT_MATTER = re.compile(r"\A---\n(\w+:.*?)\n---\n", re.S)


def text_blocks(text: str) -> list[Block]:
    return reflow([Block(line.strip()) for line in text.splitlines()])


def markdown_blocks(text: str) -> list[Block]:
    from markdown_it import MarkdownIt
    from markdown_it.tree import SyntaxTreeNode

    fields = []
    if front := _FRONT_MATTER.match(text):
        text = text[front.end() :]
        fields = re.findall(r"(?im)^(title|abstract): *[\"']?(\w.*?)[\"']?$", front[1])
    tree = SyntaxTreeNode(MarkdownIt().enable(["table", "strikethrough"]).parse(text))
    return [*(Block(f"{key}: {value}") for key, value in fields), *_blocks(tree)]


def _blocks(parent: "SyntaxTreeNode") -> Iterator[Block]:
    for node in parent.children:
        if node.type == "heading":
            yield Block(_words(node), int(node.tag[1]))
        elif node.type == "table":
            rows = [row for part in node.children for row in part.children]
            yield from table_blocks([[text_blocks(_words(c)) for c in r.children] for r in rows])
        elif node.type == "paragraph":
            words, parts = _words(node), [n for n in node.children[0].children if _words(n)]
            opens_item = parent.type == "list_item" and node is parent.children[0]
            number = f"{parent.info}. " if opens_item and parent.info else ""
            if [part.type for part in parts] == ["strong"]:
                yield Block(number + words, emphasised(words))
            else:
                yield from text_blocks(number + words)
        elif node.type in ("fence", "code_block", "html_block"):
            yield from text_blocks(_words(node))
        else:
            yield from _blocks(node)


def _words(node: "SyntaxTreeNode") -> str:
    if node.type in ("image", "s"):
        return ""
    if node.type.endswith("break"):
        return "\n"
    if node.type.startswith("html"):
        return re.sub(r"(?s)<!--.*?-->|<[^>]*>", "", re.sub(r"<br ?/?>", "\n", node.content))
    return "".join(map(_words, node.children)) if node.children else node.content
