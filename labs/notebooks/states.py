"""A notebook's state: one JSON object, whose values are named by paths such as `quiz.1`."""

import json
from collections.abc import Iterator
from html import escape
from typing import Any

MAX_CHARACTERS = 200_000
MAX_DEPTH = 10
MAX_NUMBER = 1e300


def fault_in(state: Any) -> str:
    """Why it cannot be stored, or nothing."""
    if not isinstance(state, dict):
        return "A notebook’s state must be an object."
    level: list[Any] = [state]
    for _ in range(MAX_DEPTH + 1):
        if any(isinstance(one, int | float) and not abs(one) <= MAX_NUMBER for one in level):
            return f"A number in a notebook’s state can be at most {MAX_NUMBER:g} in size."
        if "\0" in (text := "".join(one for one in level if isinstance(one, str))) or not _is_unicode(text):
            return "The notebook’s state holds a character that is not text."
        level = [part for one in level for part in _parts(one)]
    if level:
        return f"A notebook’s state can nest at most {MAX_DEPTH} deep."
    if (size := len(json.dumps(state, ensure_ascii=False))) > MAX_CHARACTERS:
        return f"The notebook’s answers have {size:,} characters, and the limit is {MAX_CHARACTERS:,}."
    return ""


def value_at(state: Any, path: str) -> Any:
    """None where there is none. A key may itself hold a dot."""
    if not isinstance(state, dict):
        return None
    if path in state:
        return state[path]
    inner = (value_at(value, path[len(key) + 1 :]) for key, value in state.items() if path.startswith(f"{key}."))
    return next((value for value in inner if value is not None), None)


def leaves(value: Any, path: str = "") -> Iterator[tuple[str, str]]:
    """Each path that has an answer, with the answer in words. Sorted, since a database may reorder keys."""
    if isinstance(value, dict):
        for key in sorted(value, key=lambda key: key.zfill(12) if key.isdecimal() else key):
            yield from leaves(value[key], f"{path}.{key}" if path else key)
    elif words := ", ".join(map(in_words, value)) if isinstance(value, list) else in_words(value):
        yield path, words


def in_words(value: Any) -> str:
    return "" if value is None else value.strip() if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def as_html(value: Any) -> str:
    return "\n".join(f"<b>{escape(path)}:</b> " * bool(path) + escape(words) for path, words in leaves(value))


def _parts(value: Any) -> list[Any]:
    return [*value, *value.values()] if isinstance(value, dict) else value if isinstance(value, list) else []


def _is_unicode(text: str) -> bool:
    return text.encode(errors="ignore").decode() == text
