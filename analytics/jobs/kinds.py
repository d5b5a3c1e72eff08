"""Every kind of job. To add one, write a `Spec` and list it here."""

from analytics.jobs.simulations import leak
from analytics.jobs.spec import Spec

SIMULATIONS: dict[str, type[Spec]] = {spec.kind: spec for spec in (leak.ResamplingLeak,)}
KINDS: dict[str, type[Spec]] = {**SIMULATIONS}
