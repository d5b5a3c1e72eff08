"""The Markdown dialect: tables, code, maths and `{figures}`. Raw HTML stays text."""

from collections.abc import Sequence
from html import escape
from typing import Any

import nh3
from latex2mathml.converter import convert
from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from mdit_py_plugins.dollarmath import dollarmath_plugin

from labs.problems import Problem

# Markdown replaces every NUL in its input, so one in the output can only be a figure's place.
PLACEHOLDER = "\0"
MAX_MATHS = 2_000
MATHML = {
    *("math", "mrow", "mi", "mn", "mo", "mtext", "mspace", "mstyle", "mpadded", "mphantom", "mfrac", "msqrt", "mroot"),
    *("msub", "msup", "msubsup", "munder", "mover", "munderover", "mtable", "mtr", "mtd", "menclose"),
}
MATHML_ATTRIBUTES = {
    *("display", "displaystyle", "mathvariant", "stretchy", "fence", "form", "accent", "linethickness"),
    *("width", "lspace", "rspace", "minsize", "maxsize", "columnalign", "movablelimits", "notation"),
}


def _figure_rule(state: StateInline, silent: bool) -> bool:
    if state.src[state.pos] != "{":
        return False
    end = state.src.find("}", state.pos, state.posMax)
    if not silent:
        token = state.push("figure", "", 0)
        token.content = state.src[state.pos + 1 : end] if end >= 0 else ""
        token.meta = {"lines_in": state.src.count("\n", 0, state.pos)}
    state.pos = end + 1 if end >= 0 else state.posMax
    return True


def _mathml(token: Token, line: int) -> str:
    if len(token.content) > MAX_MATHS:
        raise Problem(line, f"One piece of maths can have at most {MAX_MATHS:,} characters.")
    # The converter misplaces the columns of `aligned`, which has the same syntax as `align*`.
    latex = token.content.replace("{aligned}", "{align*}")
    try:
        converted = convert(latex, display="inline" if token.type == "math_inline" else "block")
    except Exception:  # Its errors share no base class, and have no message.
        raise Problem(line, "This maths cannot be read. For a plain dollar sign, write `\\$`.") from None
    # The converter lets HTML in \text{} through.
    return nh3.clean(converted, tags=MATHML, attributes={"*": MATHML_ATTRIBUTES})


def _dialect() -> MarkdownIt:
    dialect = MarkdownIt("js-default", {"typographer": True}).disable("replacements")
    dialect.use(dollarmath_plugin, allow_labels=False, allow_space=False, allow_digits=False, allow_blank_lines=False)
    dialect.inline.ruler.after("backticks", "figure", _figure_rule)
    rules: dict[str, Any] = dialect.renderer.rules  # type: ignore[attr-defined]
    rules["figure"] = lambda *_: PLACEHOLDER
    rules["math_inline"] = rules["math_block"] = lambda tokens, index, *_: tokens[index].meta["html"]
    # A wide table or listing scrolls by itself, and so must be reachable by keyboard.
    rules["table_open"] = lambda *_: '<div class="scroll" tabindex="0"><table class="data">'
    rules["table_close"] = lambda *_: "</table></div>"
    rules["fence"] = rules["code_block"] = lambda tokens, index, *_: (
        f'<pre tabindex="0"><code>{escape(tokens[index].content)}</code></pre>'
    )
    return dialect


MARKDOWN = _dialect()


def render(tokens: Sequence[Token], first_line: int) -> tuple[list[str], list[tuple[str, int]]]:
    """The HTML around the figures, and each figure's text and line."""
    figures, line = [], first_line
    for token in tokens:
        line = first_line + token.map[0] if token.map else line
        for part in token.children or [token]:
            if part.type == "figure":
                figures.append((part.content, line + part.meta["lines_in"]))
            elif part.type.startswith("math_"):
                part.meta["html"] = _mathml(part, line)
    return MARKDOWN.renderer.render(tokens, MARKDOWN.options, {}).split(PLACEHOLDER), figures
