"""Run slow calculations, each in a short-lived process that is killed if it takes too long.

A worker imports the module of the function that it runs. To start quickly, that module must import
neither discord.py nor SQLAlchemy.
"""

import asyncio
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from typing import ParamSpec, TypeVar

from loky import ProcessPoolExecutor  # type: ignore[import-untyped]

from turnkeeper_rules.refusal import Refused

P = ParamSpec("P")
T = TypeVar("T")


@dataclass(frozen=True, kw_only=True)
class Job:
    """A kind of work: what it may take, and how it is refused."""

    under_way: str
    crowded: str
    too_much: str
    seconds: float = float("inf")
    """A limit below that of the `Workers`."""
    memory: int | None = None
    """The bytes of address space that its process may have, on Linux."""


ODDS = Job(
    under_way="Your last odds are still being worked out. Ask again when they arrive.",
    crowded="The bot is working out a lot of odds just now. Try again in a moment.",
    too_much="That took too long to work out. Ask about something smaller.",
)


class Workers:
    """Limits how many calculations run, how many wait, and how long each may take."""

    def __init__(self, running: int = 2, waiting: int = 10, seconds: float = 20) -> None:
        # Starting a process can block, so each is started and awaited in one of these threads.
        self._threads = ThreadPoolExecutor(running, "worker")
        self._places = running + waiting
        self._seconds = seconds
        self._askers: set[int] = set()

    async def run(
        self, asker: int, function: Callable[P, T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        """Work out odds by calling a module-level function in a worker."""
        return await self.do(ODDS, asker, partial(function, *args, **kwargs))

    async def do(self, job: Job, asker: int, call: Callable[[], T]) -> T:
        """Make a call in a worker. Each user may have one under way."""
        if asker in self._askers:
            raise Refused(job.under_way)
        if len(self._askers) >= self._places:
            raise Refused(job.crowded)
        self._askers.add(asker)
        try:
            return await asyncio.wrap_future(self._threads.submit(self._call_in_process, job, call))
        finally:
            self._askers.discard(asker)

    def close(self) -> None:
        """Cancel the calls that are waiting. Those that are running finish or time out."""
        self._threads.shutdown(wait=False, cancel_futures=True)

    def _call_in_process(self, job: Job, call: Callable[[], T]) -> T:
        seconds = min(job.seconds, self._seconds)
        # Not multiprocessing or pebble: they either fork the bot's threads, or run the program's
        # main module again, which would start a second bot. PYTHONSAFEPATH keeps the worker from
        # importing anything from the working directory.
        with ProcessPoolExecutor(1, env={"PYTHONSAFEPATH": "1"}) as pool:
            try:
                result: T = pool.submit(_within, job.memory, call).result(seconds)
            except (TimeoutError, MemoryError):
                pool.shutdown(kill_workers=True)
                raise Refused(job.too_much) from None
            except Refused:
                raise
            except Exception as error:
                raise RuntimeError(f"A worker failed: {error!r}") from error
        return result


def _within(memory: int | None, call: Callable[[], T]) -> T:
    if memory and sys.platform == "linux":
        import resource  # Windows has no such module.

        resource.setrlimit(resource.RLIMIT_AS, (memory, memory))
    return call()
