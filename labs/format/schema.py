"""The base of everything that an author writes as YAML, and the kinds of field that it can have."""

import keyword
import re
from collections.abc import Callable, Collection, Iterator, Mapping
from decimal import Decimal
from typing import Annotated, Any, ClassVar, Literal, TypeVar, get_args

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, PlainValidator, ValidationError, model_validator

from labs.format import text
from labs.format.nodes import List, Map, Scalar, line_at
from labs.formulas import compiler
from labs.formulas.display import checked_format
from labs.problems import BrokenLab, Problem, unknown

Model = TypeVar("Model", bound=BaseModel)
Tone = Literal["good", "warn", "bad", "plain"]
TONES: tuple[Tone, ...] = get_args(Tone)
WORDING = {
    "dict_type": "Expected `key: value` lines.",
    "model_type": "Expected `key: value` lines.",
    "list_type": "Expected a list.",
    "tuple_type": "Expected a list.",
    "string_type": "Expected text.",
    "int_parsing": "Expected a whole number.",
    "float_parsing": "Expected a number.",
    "decimal_parsing": "Expected a number.",
    "bool_parsing": "Expected true or false.",
    "is_instance_of": "Expected `key: value` lines.",
    "int_type": "Expected a whole number.",
    "float_type": "Expected a number.",
    "decimal_type": "Expected a number.",
    "bool_type": "Expected true or false.",
    "too_short": "Expected at least {min_length}, not {actual_length}.",
    "too_long": "Expected at most {max_length}, not {actual_length}.",
    "literal_error": "Expected {expected}.",
    "greater_than": "Expected more than {gt}.",
    "greater_than_equal": "Expected at least {ge}.",
    "less_than_equal": "Expected at most {le}.",
}


def _from_scalar(make: Callable[[str, int], Any], *, or_list: bool = False) -> PlainValidator:
    def validate(value: Any) -> Any:
        if or_list and isinstance(value, List) and all(isinstance(item, Scalar) for item in value):
            # YAML has read `[1, 2]` before the formula could.
            return make(f"[{', '.join(repr(str(item)) if item.quoted else item for item in value)}]", value.line)
        if not isinstance(value, Scalar):
            raise ValueError("Expected one value. If it starts with a bracket or holds a colon, put this in quotes.")
        return make(str(value), value.line)

    return PlainValidator(validate)


def checked_name(name: str) -> str:
    if not re.fullmatch(r"[A-Za-z][A-Za-z0-9_]{0,63}", name):
        raise ValueError(f"`{name}` cannot be a name. Use letters, digits and underscores, starting with a letter.")
    if keyword.iskeyword(name) or name in compiler.CONSTANTS:
        raise ValueError(f"`{name}` is a word of the formula language. Choose another name.")
    return name


def _tone(source: str, line: int) -> compiler.Formula:
    return compiler.Formula(repr(source) if source in TONES else source, line)


def _shown(source: str, line: int) -> compiler.Formula | text.Text:
    return text.Text.parse(source, line) if "{" in source else compiler.Formula(source, line)


Formula = Annotated[compiler.Formula, _from_scalar(compiler.Formula, or_list=True)]
Text = Annotated[text.Text, _from_scalar(text.Text.parse)]
# A tone's name, or a formula that gives one.
ToneFormula = Annotated[compiler.Formula, _from_scalar(_tone, or_list=True)]
# A formula or, where it holds a brace, text with figures.
Shown = Annotated[compiler.Formula | text.Text, _from_scalar(_shown, or_list=True)]
Name = Annotated[str, AfterValidator(checked_name)]
OptionId = Annotated[str, Field(min_length=1, max_length=64)]
Format = Annotated[str, AfterValidator(checked_format)]
Points = Annotated[Decimal, Field(ge=0, le=10_000, decimal_places=2)]


class Schema(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False, arbitrary_types_allowed=True, defer_build=True)

    shorthand: ClassVar[str | None] = None
    """The key that a bare value stands for: `matrix: m` means `matrix: {of: m}`."""

    line: int

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, node: Any) -> Any:
        if cls.shorthand and node is not None and cls.is_bare(node):
            return {cls.shorthand: node, "line": node.line}
        if not isinstance(node, Map):
            return node
        check_keys(node, cls.model_fields.keys() - {"line"})
        return {**node, "line": node.line}

    @classmethod
    def is_bare(cls, node: Any) -> bool:
        return not isinstance(node, Map)


def check_keys(node: Map, keys: Collection[str]) -> None:
    for key in node:
        if key not in keys:
            raise Problem(key.line, unknown("key", key, keys))


def build(model: type[Model], node: Any) -> Model:
    """Type a YAML node, or raise all that is wrong with it."""
    try:
        return model.model_validate(node)
    except ValidationError as error:
        raise BrokenLab(problem for detail in error.errors() for problem in _problems(detail, node)) from None


def _problems(detail: Any, node: Any) -> list[Problem]:
    cause, line = detail.get("ctx", {}).get("error"), line_at(node, detail["loc"])
    key = next((part for part in reversed(detail["loc"]) if isinstance(part, str) and part != "[key]"), None)
    if isinstance(cause, Problem):
        return [cause]
    if detail["type"] == "missing":
        return [
            Problem(line, f"`{key}` is missing." if isinstance(detail["loc"][-1], str) else f"`{key}` is too short.")
        ]
    wording = WORDING.get(detail["type"], "").format(**detail.get("ctx", {}))
    message = str(cause) if cause else wording or f"{detail['msg']}."
    return [Problem(line, f"`{key}`: {message}" if key and not cause else message)]


def formulas_in(part: Any) -> Iterator[compiler.Formula]:
    """Every formula in a schema, however deep, those inside text included."""
    if isinstance(part, compiler.Formula):
        yield part
    elif isinstance(part, text.Text):
        yield from (formula for formula, _ in part.figures)
    elif isinstance(part, BaseModel):
        yield from formulas_in([value for _, value in part])
    elif isinstance(part, Mapping):
        yield from formulas_in([*part, *part.values()])
    elif isinstance(part, list | tuple):
        for item in part:
            yield from formulas_in(item)


def names_in(part: Any) -> set[str]:
    return {name for formula in formulas_in(part) for name in formula.names}
