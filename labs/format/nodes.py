"""YAML as dicts, lists and text that remember their lines. Nothing is typed here, so `No` stays "No"."""

from collections.abc import Iterator
from typing import Any

import yaml

from labs.problems import Problem

MAX_DEPTH = 16
QUOTE_IT = "YAML split this at a comma. Put this in quotes."


class Scalar(str):
    line: int
    quoted: bool


class Map(dict[Scalar, Any]):
    line: int


class List(list[Any]):
    line: int


def read_yaml(text: str, first_line: int) -> Map:
    try:
        # The stream and the document each open with an event that holds nothing.
        events = (e for e in yaml.parse(text, yaml.CBaseLoader) if not isinstance(e, yaml.DocumentStartEvent))
        next(events)
        first = next(events)
        node = Map() if isinstance(first, yaml.StreamEndEvent) else _node(first, events, first_line, 0)
        if any(isinstance(event, yaml.NodeEvent) for event in events):
            raise Problem(first_line, "A line of `---` cannot stand inside a block.")
    except yaml.MarkedYAMLError as error:
        raise _syntax_problem(error, text, first_line) from None
    except yaml.YAMLError:
        raise Problem(first_line, "This YAML holds a control character.") from None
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


def _node(event: Any, events: Iterator[Any], first_line: int, depth: int) -> Any:
    line = first_line + event.start_mark.line
    if isinstance(event, yaml.AliasEvent) or event.anchor or event.tag:
        raise Problem(line, "YAML reads a leading *, & or ! as a command of its own. Put this in quotes.")
    if depth > MAX_DEPTH:
        raise Problem(line, f"YAML can nest at most {MAX_DEPTH} deep.")
    node: Any
    if isinstance(event, yaml.ScalarEvent):
        if not event.value and not event.style:
            return None
        node = Scalar(event.value)
        node.quoted, node.line = bool(event.style), line + (event.style in ("|", ">"))
        return node
    children = []
    while not isinstance(child := next(events), yaml.CollectionEndEvent):
        children.append(_node(child, events, first_line, depth + 1))
    if event.flow_style and (split := next(filter(_is_cut_short, children), None)):
        raise Problem(split.line, QUOTE_IT)
    node = List(children) if isinstance(event, yaml.SequenceStartEvent) else _map(children, line, event.flow_style)
    node.line = line
    return node


def _map(children: list[Any], line: int, in_braces: bool) -> Map:
    node = Map()
    for key, value in zip(children[::2], children[1::2], strict=True):
        if not isinstance(key, Scalar):
            raise Problem(line, "A key must be plain text. If it starts with a bracket, put this in quotes.")
        if value is None and in_braces:
            raise Problem(key.line, QUOTE_IT if node else "YAML reads a leading { as a mapping. Put this in quotes.")
        if value is None:
            raise Problem(key.line, f"`{key}` has no value. If it starts with #, put this in quotes.")
        if key in node:
            raise Problem(key.line, f"`{key}` appears twice.")
        node[key] = value
    return node


def _is_cut_short(node: Any) -> bool:
    return isinstance(node, Scalar) and not node.quoted and node.count("(") > node.count(")")


def _syntax_problem(error: yaml.MarkedYAMLError, text: str, first_line: int) -> Problem:
    lines = text.rstrip("\n").split("\n")
    index = min(error.problem_mark.line if error.problem_mark else 0, len(lines) - 1)
    if "\t" in lines[index][: len(lines[index]) - len(lines[index].lstrip())]:
        return Problem(first_line + index, "YAML is indented with spaces, not tabs.")
    advice = "Check the indentation. If a value holds a colon, a brace or a bracket, put this in quotes."
    return Problem(first_line + index, f"This YAML cannot be read ({error.problem}). {advice}")
