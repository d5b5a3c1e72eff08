from typing import Annotated, Self

import numpy as np
from numpy.random import RandomState
from numpy.typing import NDArray
from pydantic import Field, model_validator

from analytics.generators.base import Generator

Score = Annotated[float, Field(ge=-1e9, le=1e9)]


class ScoreBands(Generator):
    """Bands of equal size. Within each, scores rise in even steps and the positives are spread evenly.

    With `vary`, each variant draws its labels at random, at each band's rate.
    """

    size: Annotated[int, Field(ge=1, le=10_000)]
    upper: Annotated[list[Score], Field(min_length=1, max_length=100)]
    positives: list[Annotated[int, Field(ge=0)]]
    lower: Score = 0
    vary: bool = False
    band: str = "band"
    score: str = "score"
    label: str = "label"

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if len(self.positives) != len(self.upper):
            raise ValueError("`positives` and `upper` need one entry for each band.")
        if max(self.positives) > self.size:
            raise ValueError("A band cannot hold more positives than its `size`.")
        if (np.diff([self.lower, *self.upper]) <= 0).any():
            raise ValueError("`upper` must rise from band to band, starting above `lower`.")
        if len({self.band, self.score, self.label}) < 3:
            raise ValueError("`band`, `score` and `label` must be three different names.")
        return self

    @property
    def varies(self) -> bool:
        return self.vary

    def columns(self, variant: int = 0) -> dict[str, NDArray]:
        edges, place = np.array([self.lower, *self.upper]), np.arange(self.size + 1)
        scores = edges[:-1, None] + np.diff(edges)[:, None] * place[1:] / self.size
        positives_so_far = np.array(self.positives)[:, None] * place // self.size
        labels = np.diff(positives_so_far)
        if self.vary and variant:
            labels = RandomState(variant).random_sample(labels.shape) < labels.mean(axis=1, keepdims=True)
        return {
            self.band: np.repeat(np.arange(1.0, len(edges)), self.size),
            # Rounded, so that a score which should equal a threshold does.
            self.score: scores.round(10).ravel(),
            self.label: labels.ravel().astype(np.float64),
        }
