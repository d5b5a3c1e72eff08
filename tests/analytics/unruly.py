"""Jobs that misbehave. A job's process imports this module, so it must not need Django."""

import os
import signal
import time

import numpy as np

from analytics.jobs.spec import Spec


class Unruly(Spec):
    kind = "unruly"
    seconds = 3
    megabytes = 300

    does: str = "finish"
    number: int = 0

    def compute(self, context):
        match self.does:
            case "hang":
                context.progress(0.5)
                time.sleep(600)
            case "hoard":
                hoard = np.ones(50_000_000)
                time.sleep(600 * hoard[0])
            case "die":
                os.kill(os.getpid(), signal.SIGKILL)
            case "refuse":
                raise ValueError("There are no positives.")
            case "crash":
                raise KeyError("a detail for the log")
            case "overflow":
                return {"bulk": np.zeros(7_000_000)}
        return {"doubled": 2 * self.number, "process": os.getpid()}
