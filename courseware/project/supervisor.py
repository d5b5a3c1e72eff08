"""Keeps the embedded worker running for as long as the server does.

It is a small process of its own, because gunicorn reaps any child of the server as if it were one of its workers.
It and the worker share one pipe as standard input, which closes when the server stops or is killed.
"""

import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import Event, Thread

WORKER = [sys.executable, "-P", "-c", "from courseware.project.cli import main; main()", "worker", "--supervised"]


@contextmanager
def running() -> Iterator[None]:
    # A group of their own keeps Ctrl+C from them, so that they stop in one way only.
    supervisor = subprocess.Popen([sys.executable, "-P", __file__], stdin=subprocess.PIPE, process_group=0)
    server = os.getpid()
    try:
        yield
    finally:
        # gunicorn's forked workers also leave through here.
        if os.getpid() == server:
            supervisor.communicate()


def leave_when_input_closes() -> None:
    # A job that is cut short is claimed again, so there is nothing to finish first.
    _when_input_closes(lambda: os._exit(0))


def _when_input_closes(action: Callable[[], None]) -> None:
    def wait() -> None:
        os.read(sys.stdin.fileno(), 1)
        action()

    Thread(target=wait, daemon=True).start()


def _supervise() -> None:
    is_stopping = Event()
    _when_input_closes(is_stopping.set)
    while not is_stopping.is_set():
        started = time.monotonic()
        subprocess.run(WORKER, check=False)
        # One that cannot even start is tried less often.
        is_stopping.wait(0.2 if time.monotonic() > started + 1 else 2)


if __name__ == "__main__":
    _supervise()
