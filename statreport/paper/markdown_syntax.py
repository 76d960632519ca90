"""The Markdown parser: CommonMark with no HTML, and with Pandoc's tables, footnotes and attributes."""

import re
from functools import cache
from itertools import pairwise

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_block.table import escapedSplit
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from markdown_it.tree import SyntaxTreeNode
from mdit_py_plugins.footnote.index import footnote_def

from statreport.errors import InputError
from statreport.paper.allowance import Allowance

_DEEPEST = 20
_AFTER_PICTURE = re.compile(r"\{([^{}]{0,500})\}")
_RAISED = re.compile(r"([\^~])([^\s^~\[\]]{1,40})\1")
# CommonMark does not close bold at "**重要。**然后", as it expects a space after punctuation.
_CHINESE_BOLD = re.compile(r"\*\*(?=\S)([^*\n]{0,500}[\u3000-\u303f\uff00-\uffef”])\*\*")


def parse(text: str, file: str, *, one_line: bool = False) -> SyntaxTreeNode:
    read = _parser().parseInline if one_line else _parser().parse
    try:
        # Some runs of unclosed brackets take the parser quadratic time.
        tokens = read(text, {"allowance": Allowance(len(text))})
        if any(inner.level > _DEEPEST for token in tokens for inner in token.children or ()):
            raise RecursionError
        _annotate(tokens, text.split("\n"))
        return SyntaxTreeNode(tokens)
    except (InputError, RecursionError):
        raise InputError(f"{file}: too many nested or unclosed marks, such as * or [, to be read") from None


def _annotate(tokens: list[Token], lines: list[str]) -> None:
    for token in tokens:
        if token.type == "table_open" and token.map:
            # The parser would drop the cells beyond the header's without a word.
            head, _, *rows = lines[slice(*token.map)]
            token.meta["overfull"] = next((row for row in rows if _cells(row) > _cells(head)), "")
        for picture, text in pairwise(token.children or ()):
            if (
                picture.type == "image"
                and text.type == "text"
                and (found := _AFTER_PICTURE.match(text.content))
            ):
                picture.meta["attributes"], text.content = found[1], text.content[found.end() :]


@cache
def _parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"html": False, "typographer": True}).enable(["table", "smartquotes"])
    # Escaped signs stay apart from the text around them, so that "\@" starts no citation.
    parser.disable("text_join")
    # Addresses are checked once their live values are filled in.
    parser.validateLink = lambda url: True  # type: ignore[method-assign]
    parser.normalizeLink = lambda url: url  # type: ignore[method-assign]
    interrupts = ["paragraph", "reference", "blockquote"]
    parser.block.ruler.before("reference", "footnote_def", footnote_def, {"alt": interrupts})
    parser.block.ruler.before("lheading", "comment", _comment_block, {"alt": interrupts})
    parser.block.ruler.before("lheading", "caption", _caption_ends_table, {"alt": ["blockquote"]})
    parser.inline.ruler.before("emphasis", "extras", _inline_extras)
    return parser


def _cells(row: str) -> int:
    return len(escapedSplit(row.strip("> \t").removeprefix("|").removesuffix("|")))


def _line(state: StateBlock, line: int) -> str:
    return state.src[state.bMarks[line] + state.tShift[line] : state.eMarks[line]]


def _caption_ends_table(state: StateBlock, line: int, _end: int, silent: bool) -> bool:
    return silent and state.parentType == "table" and _line(state, line).startswith((": ", "Table: "))


def _comment_block(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """An author's note to self, which may run over several paragraphs."""
    if not _line(state, line).startswith("<!--"):
        return False
    state.env["allowance"].step()
    last = next((n for n in range(line, min(end, line + 1000)) if "-->" in _line(state, n)), None)
    if last is None or not _line(state, last).rstrip().endswith("-->") or _line(state, last).count("-->") > 1:
        return False
    if not silent:
        state.line = last + 1
    return True


def _inline_extras(state: StateInline, silent: bool) -> bool:
    state.env["allowance"].step()
    start = state.pos
    if state.src.startswith("<!--", start) and (end := state.src.find("-->", start, state.posMax)) > 0:
        state.pos = end + 3
    elif state.src.startswith("^[", start) and (end := state.md.helpers.parseLinkLabel(state, start + 1)) > 0:
        if not silent:
            inner = Token(
                "inline",
                "",
                0,
                children=state.md.inline.parse(state.src[start + 2 : end], state.md, state.env, []),
            )
            state.push("note", "", 0).children = [inner]
        state.pos = end + 1
    elif found := _RAISED.match(state.src, start, state.posMax):
        # A tilde between digits is a range, as in "1~3、5~7".
        if (found[1] == "~" and not found[2].replace("-", "").isalnum()) or (
            not found[2].isascii() and found[1] == "~"
        ):
            return False
        _wrap(state, "sup" if found[1] == "^" else "sub", found.span(2), found.end(), silent)
    elif found := _CHINESE_BOLD.match(state.src, start, state.posMax):
        _wrap(state, "strong", found.span(1), found.end(), silent)
    else:
        return False
    return True


def _wrap(state: StateInline, style: str, inside: tuple[int, int], end: int, silent: bool) -> None:
    if not silent:
        inner = state.md.inline.parse(state.src[slice(*inside)], state.md, state.env, [])
        state.push(style, "", 0).children = inner
    state.pos = end
