"""Long calculations, kept off the event loop. They share one thread, and take short turns in it."""

import asyncio
import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import ParamSpec, TypeVar

P = ParamSpec("P")
T = TypeVar("T")

# More threads would be no quicker, and each would compete with the event loop for Python's lock.
_THREAD = ThreadPoolExecutor(max_workers=1, thread_name_prefix="background")
_TURN_SECONDS = 0.02
_SWITCH_SECONDS = 0.0002


def favour_the_event_loop() -> None:
    """Have a busy thread give way sooner than Python's 5 ms, which a command waits many times."""
    sys.setswitchinterval(min(sys.getswitchinterval(), _SWITCH_SECONDS))


async def call(function: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
    """Run one short part of a job."""
    job = partial(function, *args, **kwargs)
    return await asyncio.get_running_loop().run_in_executor(_THREAD, job)


async def finish(work: Iterator[None]) -> None:
    """Run a job that yields wherever it can pause for others."""
    while await call(_take_turn, work):
        pass


def _take_turn(work: Iterator[None]) -> bool:
    """Return whether there may be more to do."""
    ends_at = time.perf_counter() + _TURN_SECONDS
    return any(time.perf_counter() > ends_at for _ in work)
