"""Runs a job in a process of its own, which can be stopped for time, for memory or because nobody wants it."""

import logging
import multiprocessing
import os
import signal
import time
from collections.abc import Callable
from multiprocessing.connection import Connection
from threading import Thread

import psutil

from analytics.jobs.packing import pack
from analytics.jobs.spec import Context, Spec
from courseware.refusals import Refusal

logger = logging.getLogger(__name__)

WATCH_EVERY = 0.05
MAX_OUTPUT = 50 * 2**20

# Forking a threaded process is unsafe, and starting a new one takes a second. The fork server is neither.
_processes = multiprocessing.get_context("forkserver")
_processes.set_forkserver_preload([__name__, "analytics.jobs.kinds", "pandas", "threadpoolctl"])


class Failed(Exception):
    """The job ended with a message for whoever asked."""


class Died(Exception):
    """The job's process ended with no answer."""


def run(spec: Spec, files: dict[str, bytes], carry_on: Callable[[float], bool] = lambda share: True) -> bytes | None:
    """The packed output, or None once `carry_on`, which is told the progress, says to stop."""
    ours, theirs = _processes.Pipe()
    process = _processes.Process(target=_compute, args=(spec, files, theirs), daemon=True)
    with ours:
        with theirs:
            process.start()
        try:
            return _watch(spec, psutil.Process(process.pid), ours, carry_on)
        except (EOFError, ConnectionError, psutil.NoSuchProcess):
            raise Died from None
        finally:
            process.kill()
            process.join()


def _watch(spec: Spec, process: psutil.Process, pipe: Connection, carry_on: Callable[[float], bool]) -> bytes | None:
    deadline, share = time.monotonic() + spec.seconds, 0.0
    while carry_on(share):
        if pipe.poll(WATCH_EVERY):
            match pipe.recv():
                case float() as share:
                    pass
                case str() as message:
                    raise Failed(message)
                case output:
                    return output
        if process.memory_info().rss > spec.megabytes * 2**20:
            raise Failed(f"This job needed more than its {spec.megabytes:,} MB of memory. Try a smaller one.")
        if time.monotonic() > deadline:
            raise Failed(spec.too_slow)
    return None


def _compute(spec: Spec, files: dict[str, bytes], pipe: Connection) -> None:
    """In the job's own process. It sends shares done, then bytes for an output or text for an error."""
    from threadpoolctl import threadpool_limits

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    watchman = Thread(target=_leave_with_parent, args=(pipe,), daemon=True)
    watchman.start()
    # Students' saves come first, and one thread gives the same sums on every machine.
    os.nice(10)
    threadpool_limits(1)
    os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"
    pipe.send(_answer(spec, Context(_reporter(pipe), files)))
    watchman.join()


def _answer(spec: Spec, context: Context) -> bytes | str:
    try:
        output = pack(spec.compute(context))
    except (ValueError, Refusal) as error:
        return str(error)
    except Exception:
        logger.exception("A %s job failed.", spec.kind)
        return "This job failed through a fault of the site's, which has been logged."
    return output if len(output) <= MAX_OUTPUT else f"This job's result is over {MAX_OUTPUT // 2**20} MB."


def _reporter(pipe: Connection) -> Callable[[float], None]:
    sent = 0.0

    def report(share: float) -> None:
        nonlocal sent
        if share >= sent + 0.01:
            pipe.send(sent := float(share))

    return report


def _leave_with_parent(pipe: Connection) -> None:
    # The parent sends nothing, so the pipe is readable only once it has closed.
    pipe.poll(None)
    os._exit(1)
