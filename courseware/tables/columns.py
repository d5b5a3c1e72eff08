"""One column's cells. They are text until the caller asks for numbers, so an id keeps its leading zeros."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from courseware.refusals import Invalid
from courseware.tables import numerals
from courseware.tables.wording import quoted, tidy


@dataclass(frozen=True, eq=False)
class Column(ABC):
    name: str
    rows: NDArray[np.int64]

    @abstractmethod
    def coded(self) -> tuple[NDArray[np.int32], list[str]]:
        """Each cell as an index into the distinct texts, which are in the order that they first appear."""

    @abstractmethod
    def numbers(self) -> NDArray[np.float64]:
        """The cells as finite numbers, an empty one as NaN. Anything else is refused."""

    def texts(self) -> list[str]:
        codes, values = self.coded()
        return [values[code] for code in codes.tolist()]

    def refusal(self, index: int, problem: str) -> Invalid:
        row = int(self.rows[index])
        return Invalid(f"Row {row}, column {quoted(self.name)}: {problem}.", row=row, column=self.name)


@dataclass(frozen=True, eq=False)
class TextColumn(Column):
    codes: NDArray[np.int32]
    values: list[str]
    point_is_decimal: bool = True

    @classmethod
    def of(
        cls, name: str, rows: NDArray[np.int64], codes: NDArray, values: Iterable[str], *, point_is_decimal: bool = True
    ) -> Self:
        """From indices into untidy texts, of which some may be unused or turn out to be equal."""
        texts = list(values)
        first_seen = np.full(len(texts), len(codes))
        np.minimum.at(first_seen, codes, np.arange(len(codes)))
        used = np.argsort(first_seen)[: np.count_nonzero(first_seen < len(codes))]
        places: dict[str, int] = {}
        recoded = np.zeros(len(texts), dtype=np.int32)
        recoded[used] = [places.setdefault(tidy(texts[code]), len(places)) for code in used.tolist()]
        return cls(name, rows, recoded[codes], list(places), point_is_decimal)

    def coded(self) -> tuple[NDArray[np.int32], list[str]]:
        return self.codes, self.values

    def numbers(self) -> NDArray[np.float64]:
        try:
            return np.array(numerals.parse(self.values, point_is_decimal=self.point_is_decimal))[self.codes]
        except numerals.BadNumeral as bad:
            index = int(np.argmax(self.codes == bad.index))
            raise self.refusal(index, f"{quoted(self.values[bad.index])} {bad}") from None


@dataclass(frozen=True, eq=False)
class NumberColumn(Column):
    """A column that the parser could read straight into numbers."""

    values: NDArray[np.float64]

    def coded(self) -> tuple[NDArray[np.int32], list[str]]:
        distinct, codes = np.unique(self.values, return_inverse=True)
        return TextColumn.of(self.name, self.rows, codes, map(number_text, distinct.tolist())).coded()

    def numbers(self) -> NDArray[np.float64]:
        return self.values


def number_text(value: float) -> str:
    """A number as a spreadsheet shows it, so that the id 20270005 does not become 20270005.0."""
    return "" if value != value else repr(value).removesuffix(".0")
