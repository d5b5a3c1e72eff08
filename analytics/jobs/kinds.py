"""Every kind of job. To add one, write a `Spec` and list it here."""

from analytics.jobs.spec import Spec

SIMULATIONS: dict[str, type[Spec]] = {}
KINDS: dict[str, type[Spec]] = {**SIMULATIONS}
