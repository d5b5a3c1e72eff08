from numpy.typing import NDArray
from pydantic import BaseModel, ConfigDict


class Generator(BaseModel):
    """A table must come out the same in every release, since students' answers rest on it.

    So randomness comes from numpy's `RandomState`, whose streams are frozen, and never from `default_rng`.
    """

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    @property
    def varies(self) -> bool:
        """Whether each variant of a lab gets a table of its own."""
        return False

    def columns(self, variant: int = 0) -> dict[str, NDArray]:
        raise NotImplementedError
