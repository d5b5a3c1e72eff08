"""Tables made from a short description, so that a lab needs no data file beside it."""

from analytics.generators.base import Generator
from analytics.generators.score_bands import ScoreBands
from analytics.generators.telecom import TelecomCustomers

__all__ = ["GENERATORS", "Generator", "ScoreBands", "TelecomCustomers"]

GENERATORS: dict[str, type[Generator]] = {"score_bands": ScoreBands, "telecom_customers": TelecomCustomers}
