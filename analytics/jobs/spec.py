"""What every kind of job provides."""

import hashlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, ClassVar

from pydantic import BaseModel, ConfigDict

from analytics.jobs.packing import pack


@dataclass(frozen=True)
class Context:
    progress: Callable[[float], None] = lambda share: None
    """Takes the share done, from 0 to 1."""
    files: Mapping[str, bytes] = field(default_factory=dict)
    """The datasets that the spec names, by digest."""


class Spec(BaseModel):
    """A job's inputs. The fields' types are its limits, and `compute` is a pure function of them."""

    model_config = ConfigDict(
        frozen=True, extra="forbid", allow_inf_nan=False, arbitrary_types_allowed=True, defer_build=True
    )

    kind: ClassVar[str]
    revision: ClassVar[int] = 1
    """Raise it when the same inputs should give another output, so that stored outputs are not reused."""
    seconds: ClassVar[float] = 120
    megabytes: ClassVar[int] = 1_024

    def compute(self, context: Context) -> dict[str, Any]:
        """Runs in a process of its own, with no database. A `ValueError` or `Refusal` is shown to whoever asked.

        The output is nested dicts and lists of numbers, text and numpy arrays.
        """
        raise NotImplementedError

    def datasets(self) -> list[str]:
        return []

    @property
    def too_slow(self) -> str:
        return f"This job took longer than its {self.seconds:g} seconds. Try a smaller one."

    @cached_property
    def packed(self) -> bytes:
        return pack(dict(self))

    @cached_property
    def key(self) -> str:
        return hashlib.sha256(pack([self.kind, self.revision]) + self.packed).hexdigest()
