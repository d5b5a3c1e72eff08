"""Every kind of job. To add one, write a `Spec` and list it here."""

from analytics.jobs import report
from analytics.jobs.simulations import leak, resampling, training
from analytics.jobs.spec import Spec

SIMULATIONS: dict[str, type[Spec]] = {
    spec.kind: spec
    for spec in (
        resampling.BootstrapMean,
        resampling.BootstrapAuc,
        resampling.BootstrapMetrics,
        resampling.BootstrapDifference,
        resampling.PairAuc,
        training.Train,
        training.CrossValidate,
        leak.ResamplingLeak,
    )
}
KINDS: dict[str, type[Spec]] = {**SIMULATIONS, **{spec.kind: spec for spec in (report.Preview, report.Assessment)}}
