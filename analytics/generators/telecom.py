from typing import Annotated

import numpy as np
from numpy.random import RandomState
from numpy.typing import NDArray
from pydantic import Field

from analytics.generators.base import Generator

CONTRACTS = ("Month-to-month", "One year", "Two year")
PAYMENTS = ("Electronic check", "Mailed check", "Bank transfer (automatic)", "Credit card (automatic)")
# For each extra, its monthly price and what it does to the log-odds of leaving.
EXTRAS = {
    "onlinesecurity": (5, -0.45),
    "onlinebackup": (5, -0.15),
    "deviceprotection": (5, 0.0),
    "techsupport": (5, -0.4),
    "streamingtv": (10, 0.25),
    "streamingmovies": (10, 0.25),
}


class TelecomCustomers(Generator):
    """Invented customers with the columns of IBM's Telco sample, so that the real file can take their place.

    About 27% leave. Those in their first month have no bill yet, and so a blank total.
    """

    rows: Annotated[int, Field(ge=100, le=200_000)] = 7_043
    seed: Annotated[int, Field(ge=0, lt=2**32)] = 0

    def columns(self, variant: int = 0) -> dict[str, NDArray]:
        random, n = RandomState(self.seed), self.rows

        def chance(share: float | NDArray) -> NDArray:
            return random.random_sample(n) < share

        contract = random.choice(3, n, p=[0.55, 0.21, 0.24])
        tenure = np.ceil(72 * random.beta(np.array([0.55, 1.7, 2.0])[contract], np.array([1.7, 1.2, 0.55])[contract]))
        tenure[chance(0.0016)] = 0
        senior, partner = chance(0.16), chance(0.28 + 0.45 * tenure / 72)
        dependents = chance(np.where(partner, 0.52, 0.1) * np.where(senior, 0.3, 1.1))
        online = chance(0.87 - 0.12 * contract)
        fibre = online & chance(0.63 - 0.11 * contract)
        phone = ~(online & ~fibre & chance(0.28))
        lines = phone & chance(0.25 + 0.35 * tenure / 72 + 0.15 * fibre)
        extras = {name: online & chance(0.2 + 0.45 * tenure / 72 + 0.1 * (name[0] == "s")) for name in EXTRAS}
        paperless = chance(0.35 + 0.17 * online + 0.25 * fibre)
        payment = np.where(chance(0.33 - 0.15 * contract + 0.25 * fibre), 0, random.choice([1, 2, 3], n))
        monthly = 20.0 * phone + 5 * lines + 25 * online + 25 * fibre + random.normal(0, 1, n)
        monthly += sum(price * extras[name] for name, (price, _) in EXTRAS.items())
        odds = -0.78 - 0.75 * contract - 0.55 * np.log1p(tenure) + 0.9 * online + fibre + 0.25 * senior + 0.25 * lines
        odds += 0.3 * paperless + 0.35 * (payment == 0) + sum(pull * extras[name] for name, (_, pull) in EXTRAS.items())
        total = (tenure * monthly * random.normal(1, 0.03, n)).round(2)
        return {
            "customerid": np.array([f"C-{number:05}" for number in range(1, n + 1)], dtype=object),
            "gender": _named(chance(0.5), ("Female", "Male")),
            "seniorcitizen": senior.astype(np.float64),
            "partner": _named(partner),
            "dependents": _named(dependents),
            "tenure": tenure,
            "phoneservice": _named(phone),
            "multiplelines": np.where(phone, _named(lines), "No phone service"),
            "internetservice": _named(1 * online + fibre, ("No", "DSL", "Fiber optic")),
            **{name: np.where(online, _named(has), "No internet service") for name, has in extras.items()},
            "contract": _named(contract, CONTRACTS),
            "paperlessbilling": _named(paperless),
            "paymentmethod": _named(payment, PAYMENTS),
            "monthlycharges": monthly.round(2),
            "totalcharges": np.where(tenure == 0, np.nan, total),
            "churn": _named(chance(1 / (1 + np.exp(-odds))) & (tenure > 0)),
        }


def _named(codes: NDArray, names: tuple[str, ...] = ("No", "Yes")) -> NDArray:
    return np.array(names, dtype=object)[codes.astype(np.int64)]
