"""Runs a job in the caller's own process, so that checking a lab needs no database and no worker."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from threading import Lock
from typing import Any

from cachetools import LRUCache, cached

from analytics.jobs.packing import pack, unpack
from analytics.jobs.spec import Context, Spec

_tick: ContextVar[Callable[[], None]] = ContextVar("tick", default=lambda: None)


@contextmanager
def reporting_to(tick: Callable[[], None]) -> Iterator[None]:
    """Have each job that runs inside this call `tick` as it goes."""
    before = _tick.set(tick)
    try:
        yield
    finally:
        _tick.reset(before)


def output_of(spec: Spec) -> dict[str, Any]:
    return unpack(_packed(spec))


@cached(LRUCache(32 * 2**20, getsizeof=len), key=lambda spec: spec.key, lock=Lock())
def _packed(spec: Spec) -> bytes:
    deadline = time.monotonic() + spec.seconds

    def keep_time(share: float) -> None:
        _tick.get()()
        if time.monotonic() > deadline:
            raise ValueError(spec.too_slow)

    return pack(spec.compute(Context(keep_time)))
