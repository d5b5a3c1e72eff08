"""The Markdown dialect: tables, code, maths and `{figures}`. Raw HTML stays text."""

import re
from collections.abc import Sequence
from html import unescape
from itertools import pairwise
from typing import Any
from xml.etree.ElementTree import tostring

import nh3
from latex2mathml.converter import convert_to_element
from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from mdit_py_plugins.dollarmath import dollarmath_plugin
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import get_lexer_by_name

from labs.format import panels, pictures
from labs.problems import Problem

# Markdown replaces every NUL in its input, so one in the output can only be a figure's place.
PLACEHOLDER = "\0"
MAX_MATHS = 2_000
COLOURED = {"python", "py", "r", "sql", "sh", "bash", "json"}
# A lexer can be slow on long text.
MAX_COLOURED = 10_000
MATHML = {
    *("math", "mrow", "mi", "mn", "mo", "mtext", "mspace", "mstyle", "mpadded", "mphantom", "mfrac", "msqrt", "mroot"),
    *("msub", "msup", "msubsup", "munder", "mover", "munderover", "mtable", "mtr", "mtd", "menclose"),
}
MATHML_ATTRIBUTES = {
    *("display", "displaystyle", "mathvariant", "stretchy", "fence", "form", "accent", "linethickness"),
    *("width", "lspace", "rspace", "minsize", "maxsize", "columnalign", "movablelimits", "notation", "tabindex"),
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
    # The converter misplaces the columns of `aligned`, which has the same syntax as `align*`, and lacks \arg.
    latex = token.content.replace("{aligned}", "{align*}")
    latex = re.sub(r"\\(arg(?:max|min)?)(?![A-Za-z])", r"\\operatorname{\1}", latex)
    try:
        tree = convert_to_element(latex, display="inline" if token.type == "math_inline" else "block")
    except Exception:  # Its errors share no base class, and have no message.
        raise Problem(line, "This maths cannot be read. For a plain dollar sign, write `\\$`.") from None
    # The converter writes symbols as entities, and its own serialiser would let HTML in \text{} through.
    for element in tree.iter():
        element.text = unescape(element.text or "")
        if element.tag != "mtext" and re.fullmatch(r"\\[A-Za-z]+", element.text):
            raise Problem(line, f"Unknown maths command `{element.text}`.")
    if token.type != "math_inline":
        # A long one scrolls, which a keyboard must be able to do.
        tree.set("tabindex", "0")
    return nh3.clean(tostring(tree, encoding="unicode"), tags=MATHML, attributes={"*": MATHML_ATTRIBUTES})


def _listing(token: Token) -> str:
    language = token.info.strip().lower()
    is_coloured = language in COLOURED and len(token.content) <= MAX_COLOURED
    lexer = get_lexer_by_name(language if is_coloured else "text", stripnl=False)
    return f'<pre tabindex="0"><code>{highlight(token.content, lexer, HtmlFormatter(nowrap=True))}</code></pre>'


def _link(renderer: Any, tokens: Sequence[Token], index: int, *rest: Any) -> str:
    """Another site opens beside the lab, and is not told where the student came from."""
    if str(tokens[index].attrGet("href")).lower().startswith(("http:", "https:")):
        tokens[index].attrs |= {"target": "_blank", "rel": "noopener noreferrer"}
    return renderer.renderToken(tokens, index, *rest)


def _dialect() -> MarkdownIt:
    dialect = MarkdownIt("js-default", {"typographer": True}).disable("replacements")
    strict = {"allow_labels": False, "allow_space": False, "allow_digits": False, "allow_blank_lines": False}
    dialect.use(dollarmath_plugin, double_inline=True, **strict)
    dialect.use(panels.panels_plugin)
    dialect.inline.ruler.after("backticks", "figure", _figure_rule)
    rules: dict[str, Any] = dialect.renderer.rules  # type: ignore[attr-defined]
    rules["figure"] = lambda *_: PLACEHOLDER
    for maths in ("math_inline", "math_inline_double", "math_block"):
        rules[maths] = lambda tokens, index, *_: tokens[index].meta["html"]
    # A wide table or listing scrolls by itself, and so must be reachable by keyboard.
    rules["table_open"] = lambda *_: '<div class="scroll" tabindex="0"><table class="data">'
    rules["table_close"] = lambda *_: "</table></div>"
    rules["fence"] = rules["code_block"] = lambda tokens, index, *_: _listing(tokens[index])
    dialect.add_render_rule("link_open", _link)
    return dialect


MARKDOWN = _dialect()


def _check_figures_show(parts: list[Token], line: int) -> None:
    for first, second in pairwise(parts):
        if first.type == "math_inline" and first.content.startswith("{") and second.type == "figure":
            raise Problem(line, "The text between these dollar signs would be maths. For a price, write `\\${cost}`.")
    for part in parts:
        if any(child.type == "figure" for child in part.children or ()):
            raise Problem(line, "An image's description cannot hold a figure.")
        if "%7B" in str(part.attrGet("href") or part.attrGet("src")):
            raise Problem(line, "An address cannot hold a figure or a brace.")


def render(tokens: Sequence[Token], first_line: int) -> tuple[list[str], list[tuple[str, int]]]:
    """The HTML around the figures, and each figure's text and line."""
    figures, line = [], first_line
    for token in tokens:
        line = first_line + token.map[0] if token.map else line
        panels.check(token, line)
        _check_figures_show(token.children or [], line)
        for part in token.children or [token]:
            if part.type == "figure":
                figures.append((part.content, line + part.meta["lines_in"]))
            elif part.type == "image":
                pictures.place(part, line)
            elif part.type.startswith("math_"):
                part.meta["html"] = _mathml(part, line)
    return MARKDOWN.renderer.render(tokens, MARKDOWN.options, {}).split(PLACEHOLDER), figures
