"""Reads a lab's text into a `Document`, or raises every fault in its form."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from markdown_it.token import Token

from courseware.refusals import Invalid
from courseware.tables import decoding
from labs.blocks import BLOCKS, type_of
from labs.blocks.base import Block
from labs.blocks.prose import Prose
from labs.format import names
from labs.format.attachments import Attachment, collecting_from
from labs.format.data import declare
from labs.format.document import Document, FrontMatter
from labs.format.markdown import MARKDOWN
from labs.format.nodes import read_yaml
from labs.format.schema import build
from labs.format.sources import NO_SOURCES, Sources
from labs.format.text import Text
from labs.problems import BrokenLab, Problem, unknown

MAX_BYTES = 1_000_000
MAX_BLOCKS = 500
# Some editors save UTF-16 with no byte-order mark. In prose, unlike in columns of digits, it is easy to recognise.
UNMARKED_UTF_16 = ["utf_16_le", "utf_16_be"]
FRONT_MATTER = re.compile(r"(\s*)---[ \t]*\n(.*?)^---[ \t]*$", re.DOTALL | re.MULTILINE)
# Any other word after a fence is taken for a misspelt block, which would otherwise print its key.
LANGUAGES = {"", "plain", "python", "py", "r", "sql", "sh", "bash", "console", "csv", "json", "yaml", "markdown"}


def decode(data: bytes) -> str:
    _check_size(data)
    text = decoding.decode(data, also=UNMARKED_UTF_16 if b"\0" in data else ())
    if text is None:
        raise BrokenLab([Problem(1, "This is not a text file. Save it as UTF-8.")])
    return text


def read_file(path: Path) -> str:
    try:
        with path.open("rb") as file:
            return decode(file.read(MAX_BYTES + 1))
    except OSError as error:
        raise Invalid(f"{path}: {error.strerror}.") from error


def normalise(source: str) -> str:
    """The same text however an editor or a browser ends its lines."""
    return source.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n").rstrip() + "\n"


def storable(source: str) -> str:
    """A text that may still have faults, but that a database can hold."""
    _check_characters(source := normalise(source))
    return source


def parse(source: str, sources: Sources = NO_SOURCES) -> Document:
    with collecting_from(sources) as attachments:
        return _parse(source, sources, attachments)


def _parse(source: str, sources: Sources, attachments: dict[str, Attachment]) -> Document:
    problems: list[Problem] = []
    source = storable(source)
    match = FRONT_MATTER.match(source)
    if not match:
        raise BrokenLab([Problem(1, "A lab starts with its settings between two lines of `---`, with a `title`.")])
    blocks = list(_blocks(source[match.end() :], source.count("\n", 0, match.end()) + 1, problems))
    with collecting(problems):
        front = build(FrontMatter, read_yaml(match[2], match[1].count("\n") + 2))
        tables = {name: declare(name, node, sources) for name, node in front.data.items()}
        if not problems:
            problems.extend(names.check(front, blocks))
        if not problems:
            lab = Document(source, front, tables, {block.id: block for block in blocks}, attachments)
            if unmet := lab.unmet:
                raise unmet.problem("The unvaried data must meet this too.")
            return lab
    raise BrokenLab(problems)


@contextmanager
def collecting(problems: list[Problem]) -> Iterator[None]:
    """Note a fault and carry on, so that an author sees several at once."""
    try:
        yield
    except Problem as problem:
        problems.append(problem)
    except BrokenLab as broken:
        problems.extend(Problem(*problem) for problem in broken.problems)


def _check_characters(source: str) -> None:
    if found := re.search("[\0\ud800-\udfff]", source):
        line = source.count("\n", 0, found.start()) + 1
        raise BrokenLab([Problem(line, "This line holds a character that is not text. Save the file as UTF-8.")])
    _check_size(source.encode())


def _check_size(data: bytes) -> None:
    if len(data) > MAX_BYTES:
        raise BrokenLab([Problem(1, f"A lab can have at most {MAX_BYTES:,} bytes.")])


def _blocks(body: str, first_line: int, problems: list[Problem]) -> Iterator[Block]:
    for index, tokens in enumerate(_split(MARKDOWN.parse(body))):
        line = first_line + (tokens[0].map or [0])[0]
        if index == MAX_BLOCKS:
            problems.append(Problem(line, f"A lab can have at most {MAX_BLOCKS} blocks and stretches of prose."))
            return
        with collecting(problems):
            if _is_block(tokens[0]):
                if _swallows_a_block(tokens[0]):
                    raise Problem(line, "This block is never closed. End it with a line of ```.")
                node = read_yaml(tokens[0].content, line + 1)
                block = build(type_of(tokens[0].info.strip(), node), node)
            else:
                block = _prose(tokens, first_line, line)
            # An author's id has no hyphen, so this one cannot clash.
            yield block if block.id else block.model_copy(update={"id": f"part-{index}"})


def _split(tokens: list[Token]) -> list[list[Token]]:
    """Cut at each block, and before each heading of the outline."""
    groups: list[list[Token]] = []
    for token in tokens:
        if not groups or _is_block(token) or _is_block(groups[-1][0]) or _is_heading(token):
            groups.append([])
        groups[-1].append(token)
    return groups


def _is_block(token: Token) -> bool:
    return token.type == "fence" and token.level == 0 and token.info.strip() in BLOCKS


def _is_heading(token: Token) -> bool:
    return token.type == "heading_open" and token.level == 0 and token.tag in ("h1", "h2")


def _prose(tokens: list[Token], first_line: int, line: int) -> Block:
    for token in tokens:
        fence_line, word = first_line + (token.map or [0])[0], token.info.strip()
        indented = token.type == "code_block" and token.content.lstrip().startswith(tuple(f"```{b}" for b in BLOCKS))
        if indented or (token.type == "fence" and word in BLOCKS):
            raise Problem(
                fence_line, "A block cannot be indented, or stand inside a list, a quotation or an unclosed `:::`."
            )
        if token.type == "fence" and _swallows_a_block(token):
            raise Problem(fence_line, "This listing is never closed, so it would print the block that follows it.")
        if token.type == "fence" and word.lower() not in LANGUAGES:
            raise Problem(fence_line, f"{unknown('block type', word, BLOCKS)} For a listing, write ```plain.")
    heading = Text(tokens[1:2], first_line) if _is_heading(tokens[0]) else None
    body = Text(tokens[3:] if heading else tokens, first_line)
    return Prose.model_construct(line=line, heading=heading, body=body)


def _swallows_a_block(listing: Token) -> bool:
    """A listing that quotes a block on purpose has a longer fence than the block."""
    return any(line.strip() in (f"{listing.markup}{kind}" for kind in BLOCKS) for line in listing.content.split("\n"))
