"""An author's words, compiled once and filled with figures for each reader."""

import re
from collections.abc import Sequence
from functools import partial
from html import escape, unescape
from typing import Self

import numpy as np
from markdown_it.token import Token

from labs.format import markdown
from labs.formulas.compiler import Formula
from labs.formulas.display import checked_format, display
from labs.formulas.scope import Scope
from labs.formulas.values import Value, same_length
from labs.problems import Problem

# A colon that is followed by a closing bracket or a quote belongs to the formula: `{x[1:3]}`.
FIGURE = re.compile(r"(?P<formula>.*?)(?::(?P<spec>[^:\])\"']*))?", re.DOTALL)
TAG = re.compile(r"<[^>]*>")
MAX_ROWS = 500


class Text:
    def __init__(self, tokens: Sequence[Token], line: int, source: str = "") -> None:
        self.line, self.source = line, source
        self._html, figures = markdown.render(tokens, line)
        self.figures = [_figure(*figure) for figure in figures]

    @classmethod
    def parse(cls, source: str, line: int) -> Self:
        """One line is a phrase, whatever it starts with. Several can hold paragraphs, lists and tables."""
        source = source.strip()
        parse = markdown.MARKDOWN.parse if "\n" in source else markdown.MARKDOWN.parseInline
        return cls(parse(source), line, source)

    def html(self, scope: Scope) -> str:
        return self._join([formula.read(scope, partial(display, spec=spec)) for formula, spec in self.figures])

    def plain(self, scope: Scope) -> str:
        return plain(self.html(scope))

    def gist(self, scope: Scope) -> str:
        """The words as they hold for a whole class, with a gap for each figure that needs one student's answers."""
        try:
            return self.plain(scope)
        except Problem:
            return plain(self._join(["…"] * len(self.figures)))

    def html_by_row(self, scope: Scope) -> list[str]:
        """The text once for each row of the columns that it shows."""
        columns = [formula.read(scope, partial(cells, spec=spec, trim=True)) for formula, spec in self.figures]
        try:
            same_length(*(np.array(one) for one in columns if len(one) != 1))
        except ValueError as error:
            raise Problem(self.line, str(error)) from None
        return [self._join(row) for row in zip(*np.broadcast_arrays(*columns), strict=True)] if columns else self._html

    def _join(self, figures: Sequence[str]) -> str:
        return self._html[0] + "".join(escape(a) + b for a, b in zip(figures, self._html[1:], strict=True))


def cells(value: Value, spec: str, *, trim: bool) -> list[str]:
    """A column, or a single value, as text for each row."""
    rows = value.tolist() if isinstance(value, np.ndarray) else [value]
    if len(rows) > MAX_ROWS:
        raise ValueError(f"At most {MAX_ROWS} rows can be shown, not {len(rows):,}.")
    return [display(row, spec, trim=trim) for row in rows]


def plain(html: str) -> str:
    """The words of HTML that a `Text` made."""
    return " ".join(unescape(TAG.sub("", html)).split())


def _figure(source: str, line: int) -> tuple[Formula, str]:
    match = FIGURE.fullmatch(source)
    if not match or not match["formula"].strip():
        raise Problem(line, "A { starts a figure, such as {cost}. For a plain brace, write `\\{`.")
    try:
        spec = checked_format((match["spec"] or "").strip())
    except ValueError as error:
        raise Problem(line, str(error)) from None
    return Formula(match["formula"], line), spec
