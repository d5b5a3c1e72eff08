"""Prose set apart between two lines of `:::`: folded asides and self-checks, notes, and lists of links."""

from typing import Any

from markdown_it import MarkdownIt
from markdown_it.renderer import RendererHTML
from markdown_it.rules_core import StateCore
from markdown_it.token import Token
from mdit_py_plugins.container import container_plugin

from labs.problems import Problem, unknown

# For each word, the panel's tag, its title's tag, and the title that it has by default.
PANELS = {
    "fold": ("details", "summary", "More on this"),
    "check": ("details", "summary", ""),
    "note": ("div", "p", ""),
    "links": ("div", "p", "Watch and read"),
}
OPENS, CLOSES = "container_panel_open", "container_panel_close"


def panels_plugin(dialect: MarkdownIt) -> None:
    dialect.use(container_plugin, "panel", validate=lambda *_: True, render=RendererHTML.renderToken)
    dialect.core.ruler.after("block", "panel_titles", _add_titles)


def check(token: Token, line: int) -> None:
    if token.type == OPENS:
        word, _, title = token.info.strip().partition(" ")
        if not word:
            raise Problem(line, "This `:::` closes nothing. To nest panels, give the outer one more colons.")
        if word not in PANELS:
            raise Problem(line, unknown("panel", word, PANELS))
        if word == "check" and not title:
            raise Problem(line, "A self-check has its question on this line, after `::: check`.")
        if not token.meta["is_closed"]:
            raise Problem(line, "This panel is never closed. End it with a line of `:::`.")


def _add_titles(state: StateCore) -> None:
    """A title is prose like any other, so it can hold figures and maths."""
    tokens, opened, lines = list[Token](), list[Token](), state.src.split("\n")
    for token in state.tokens:
        tokens.append(token)
        if token.type == CLOSES:
            token.tag = opened.pop().tag
        elif token.type == OPENS and token.map:
            word, _, title = token.info.strip().partition(" ")
            token.tag, title_tag, default = PANELS.get(word, PANELS["note"])
            token.attrs, token.meta["is_closed"] = {"class": f"panel-{word}"}, _closes(lines[token.map[1] :][:1], token)
            opened.append(token)
            if words := title.strip() or default:
                tokens += _title(title_tag, words, map=token.map, level=token.level + 1)

    state.tokens = tokens


def _closes(line: list[str], opening: Token) -> bool:
    return "".join(line).strip().lstrip("> ").startswith(opening.markup)


def _title(tag: str, words: str, **place: Any) -> list[Token]:
    return [
        Token("title_open", tag, 1, attrs={"class": "panel-title"}, **place),
        Token("inline", "", 0, content=words, children=[], **place),
        Token("title_close", tag, -1, **place),
    ]
