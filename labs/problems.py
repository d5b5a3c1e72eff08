"""Faults in a lab's text. Each has a line."""

from collections.abc import Iterable
from difflib import get_close_matches

from courseware.refusals import Invalid


class Problem(ValueError):
    def __init__(self, line: int, message: str) -> None:
        super().__init__(message)
        self.line = line


class BrokenLab(Invalid):
    def __init__(self, problems: Iterable[Problem]) -> None:
        self.problems = sorted({(problem.line, str(problem)) for problem in problems})
        super().__init__("\n".join(f"Line {line}: {message}" for line, message in self.problems))

    def report(self, path: object) -> str:
        return "\n".join(f"{path}:{line}: {message}" for line, message in self.problems)


def unknown(kind: str, name: str, known: Iterable[str]) -> str:
    """Words for a name that does not exist, with the nearest one that does."""
    names = sorted(known)
    if nearest := get_close_matches(name.lower(), names, n=1):
        return f"Unknown {kind} `{name}`. Did you mean `{nearest[0]}`?"
    return f"Unknown {kind} `{name}`." + (f" Choose from: {', '.join(names)}." if 0 < len(names) <= 20 else "")
