"""YAML as dicts, lists and text that remember their lines. Nothing is typed here, so `No` stays "No"."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import yaml

from labs.problems import Problem

MAX_DEPTH = 16
TOO_DEEP = f"YAML can nest at most {MAX_DEPTH} deep."
BACKSLASH = "In double quotes, YAML reads a backslash as an escape. Use single quotes, or double the backslash."
# What is left of \frac, \text, \beta and \neq once YAML has read them in double quotes.
ESCAPED = re.compile(r"[\0-\t\v-\x1f\x7f-\x9f\u2028\u2029]|\$[^$\n]*\n(?:e|eq|eg|u|ot|otin|abla)\b")


class Scalar(str):
    line: int
    quoted: bool


class Map(dict[Scalar, Any]):
    line: int


class List(list[Any]):
    line: int
    in_brackets: bool


def split_at(piece: Scalar) -> Problem:
    return Problem(piece.line, f"YAML split the value with `{piece[:40]}` at a comma. Put the whole value in quotes.")


def read_yaml(text: str, first_line: int) -> Map:
    # YAML refuses tabs as indentation, and ends a line at three characters where an editor does not.
    text = re.sub(r"(?m)^[ \t]+", lambda indent: indent[0].replace("\t", "  "), text)
    text = re.sub("[\x85\u2028\u2029]", " ", text)
    try:
        events = _events(text, first_line)
        first = next(events)
        node = Map() if isinstance(first, yaml.StreamEndEvent) else _node(first, events, first_line, 0)
        if any(isinstance(event, yaml.NodeEvent) for event in events):
            raise Problem(first_line, "A line of `---` cannot stand inside a block.")
    except yaml.MarkedYAMLError as error:
        raise _syntax_problem(error, text, first_line) from None
    except yaml.reader.ReaderError as error:
        line = first_line + text.encode().count(b"\n", 0, error.position)
        raise Problem(line, "This line holds a control character.") from None
    if not isinstance(node, Map):
        raise Problem(first_line, "Expected `key: value` lines.")
    node.line = first_line - 1
    return node


def line_at(node: Any, path: tuple[str | int, ...]) -> int:
    """The line of the deepest thing that exists along a path of keys and places."""
    line = node.line
    for part in path:
        if isinstance(node, Map) and part in node:
            line, node = next((key.line, value) for key, value in node.items() if key == part)
        elif isinstance(node, List) and isinstance(part, int) and part < len(node):
            node = node[part]
            line = getattr(node, "line", line)
    return line


def _events(text: str, first_line: int) -> Iterator[Any]:
    """YAML's events, refusing a value that it would change without a word."""
    lines = text.removeprefix("\ufeff").split("\n")
    for event in yaml.parse(text, yaml.CBaseLoader):
        if isinstance(event, yaml.ScalarEvent) and event.value and (end := event.end_mark):
            if not event.style and re.match(r" #| +#\S", lines[end.line][end.column : end.column + 80]):
                advice = "Put this in quotes or, for a comment, put two spaces before the # and one after."
                raise Problem(first_line + end.line, f"YAML drops everything from the # on. {advice}")
            if event.style == '"' and ESCAPED.search(event.value):
                raise Problem(first_line + end.line, BACKSLASH)
        if not isinstance(event, yaml.StreamStartEvent | yaml.DocumentStartEvent):
            yield event


def _node(event: Any, events: Iterator[Any], first_line: int, depth: int) -> Any:
    line = first_line + event.start_mark.line
    if isinstance(event, yaml.AliasEvent) or event.anchor or event.tag:
        raise Problem(line, "YAML reads a leading *, & or ! as a command of its own. Put this in quotes.")
    if depth > MAX_DEPTH:
        raise Problem(line, TOO_DEEP)
    node: Any
    if isinstance(event, yaml.ScalarEvent):
        if not event.value and not event.style:
            return None
        node = Scalar(event.value)
        node.quoted, node.line = bool(event.style), line + (event.style in ("|", ">"))
        return node
    children, openings = [], []
    while not isinstance(child := next(events), yaml.CollectionEndEvent):
        children.append(_node(child, events, first_line, depth + 1))
        openings.append(child)
    if event.flow_style and (split := next(filter(_is_cut_short, children), None)):
        raise split_at(split)
    if isinstance(event, yaml.SequenceStartEvent):
        _check_thousands(openings, first_line)
        node = List(children)
        node.in_brackets = bool(event.flow_style)
    else:
        node = _map(children, line, event.flow_style)
    node.line = line
    return node


def _map(children: list[Any], line: int, in_braces: bool) -> Map:
    node = Map()
    for key, value in zip(children[::2], children[1::2], strict=True):
        if not isinstance(key, Scalar):
            raise Problem(line, "A key must be plain text. If it starts with a bracket, put this in quotes.")
        if value is None and in_braces:
            raise (
                split_at(key)
                if node
                else Problem(key.line, f"YAML reads `{{{key[:40]}}}` as keys. Put this in quotes.")
            )
        if value is None:
            raise Problem(key.line, f"`{key}` has no value. If it starts with #, put this in quotes.")
        if key in node:
            raise Problem(key.line, f"`{key}` appears twice.")
        node[key] = value
    return node


def _is_cut_short(node: Any) -> bool:
    return isinstance(node, Scalar) and not node.quoted and node.count("(") > node.count(")")


def _check_thousands(items: list[Any], first_line: int) -> None:
    """`[500, 1,500]` is three numbers to YAML. The missing space gives it away."""
    tight = [b for a, b in pairwise(items) if (a.end_mark.line, a.end_mark.column + 1) == _start(b)]
    for item in tight:
        digits = re.fullmatch(r"\d{3}(\.\d+)?", getattr(item, "value", ""))
        if digits and not item.style and (item.value[0] == "0" or len(tight) < len(items) - 1):
            advice = "Write 1000, not 1,000, and put a space after each comma of a list."
            raise Problem(first_line + item.start_mark.line, f"YAML split this number at a comma. {advice}")


def _start(event: Any) -> tuple[int, int]:
    return event.start_mark.line, event.start_mark.column


def _syntax_problem(error: yaml.MarkedYAMLError, text: str, first_line: int) -> Problem:
    lines = text.rstrip("\n").split("\n")
    index = min(error.problem_mark.line if error.problem_mark else 0, len(lines) - 1)
    if "nesting" in str(error.problem):
        return Problem(first_line + index, TOO_DEEP)
    if "escape" in str(error.problem) or "hexdecimal" in str(error.problem):
        return Problem(first_line + index, BACKSLASH)
    if error.context_mark and (error.problem == "could not find expected ':'" or "end of stream" in str(error.problem)):
        # YAML notices a missing colon or quote only further down.
        index = min(error.context_mark.line, index)
    if mark := error.problem_mark if "flow" in str(error.context) else None:
        near = lines[index][max(mark.column - 20, 0) : mark.column + 20].strip()
        advice = "Inside {...} or [...], a value that holds a figure, a comma or a bracket needs quotes around it"
        return Problem(
            first_line + index, f"This YAML cannot be read near `{near}`. {advice}, and each {{ or [ must close."
        )
    advice = "Check the indentation. If a value holds a colon, a brace or a bracket, put this in quotes."
    return Problem(first_line + index, f"This YAML cannot be read ({error.problem}). {advice}")
