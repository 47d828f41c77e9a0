"""Run slow calculations, each in a process that is killed if it takes too long.

A worker stays for a while after a call, so that the next finds its imports and caches ready. It
imports the module of the function that it runs. To start quickly, that module must import neither
discord.py nor SQLAlchemy.
"""

import asyncio
import os
import sys
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from typing import ParamSpec, TypeVar

from loky import ProcessPoolExecutor, cpu_count  # type: ignore[import-untyped]

from turnkeeper_rules.refusal import Refused

P = ParamSpec("P")
T = TypeVar("T")

_MOST_CORES = 4
"""Each worker holds its own copy of the rules, and more would save little of a short wait."""
_IDLE_SECONDS = 30 * 60


@dataclass(frozen=True, kw_only=True)
class Job:
    """A kind of work: what it may take, and how it is refused."""

    under_way: str
    crowded: str
    too_much: str
    seconds: float = float("inf")
    """A limit below that of the `Workers`."""
    memory: int | None = None
    """The bytes of address space that its process may have, on Linux. It is not used again."""


ODDS = Job(
    under_way="Your last odds are still being worked out. Ask again when they arrive.",
    crowded="The bot is working out a lot of odds just now. Try again in a moment.",
    too_much="That took too long to work out. Ask about something smaller.",
)


class Workers:
    """Limits how many calculations run, how many wait, and how long each may take."""

    def __init__(self, running: int | None = None, waiting: int = 10, seconds: float = 20) -> None:
        self.cores: int = min(cpu_count(), _MOST_CORES)
        """How many calls it is worth dividing one calculation into."""
        running = running or max(2, self.cores)
        # Starting a process can block, so each is started and awaited in one of these threads.
        self._threads = ThreadPoolExecutor(running, "worker")
        self._places = running + waiting
        self._seconds = seconds
        self._askers: set[int] = set()
        self._idle: list[ProcessPoolExecutor] = []

    @property
    def are_ready(self) -> bool:
        """Check for a worker that has been started, and is free."""
        return bool(self._idle)

    async def run(
        self, asker: int, function: Callable[P, T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        """Work out odds by calling a module-level function in a worker."""
        return await self.do(ODDS, asker, partial(function, *args, **kwargs))

    async def do(self, job: Job, asker: int, call: Callable[[], T]) -> T:
        """Make a call in a worker. Each user may have one under way."""
        with self.place_for(job, asker):
            return await self.call(job, call)

    @contextmanager
    def place_for(self, job: Job, asker: int) -> Iterator[None]:
        """Hold a user's one place in the queue, for work that takes several calls."""
        if asker in self._askers:
            raise Refused(job.under_way)
        if len(self._askers) >= self._places:
            raise Refused(job.crowded)
        self._askers.add(asker)
        try:
            yield
        finally:
            self._askers.discard(asker)

    async def call(self, job: Job, call: Callable[[], T]) -> T:
        """Make a call for someone who holds a place."""
        return await asyncio.wrap_future(self._threads.submit(self._call_in_process, job, call))

    def close(self) -> None:
        """Cancel the calls that are waiting. Those that are running finish or time out."""
        self._threads.shutdown(wait=False, cancel_futures=True)
        self._idle.clear()  # A pool ends its process once nothing refers to it.

    def _call_in_process(self, job: Job, call: Callable[[], T]) -> T:
        pool, answer = self._submit(job, call)
        is_reusable = job.memory is None
        try:
            return answer.result(min(job.seconds, self._seconds))
        except (TimeoutError, MemoryError):
            is_reusable = False
            raise Refused(job.too_much) from None
        except Refused:
            raise
        except Exception as error:
            is_reusable = False
            raise RuntimeError(f"A worker failed: {error!r}") from error
        finally:
            if is_reusable:
                self._idle.append(pool)
            else:
                pool.shutdown(kill_workers=not answer.done())

    def _submit(self, job: Job, call: Callable[[], T]) -> tuple[ProcessPoolExecutor, Future[T]]:
        if job.memory is None:
            with suppress(IndexError, BrokenExecutor):  # None is idle, or it has died meanwhile.
                pool = self._idle.pop()
                return pool, pool.submit(call)
        # Not multiprocessing or pebble: they either fork the bot's threads, or run the program's
        # main module again, which would start a second bot. PYTHONSAFEPATH keeps the worker from
        # importing anything from the working directory.
        pool = ProcessPoolExecutor(
            1,
            timeout=_IDLE_SECONDS,
            initializer=None if job.memory else _end_with_parent,
            env={"PYTHONSAFEPATH": "1"},
        )
        return pool, pool.submit(_within, job.memory, call)


def _end_with_parent() -> None:
    """End this worker when the bot's process is gone: one that is killed cannot dismiss it."""
    bot = os.getppid()

    def watch() -> None:
        while os.getppid() == bot:
            time.sleep(1)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


def _within(memory: int | None, call: Callable[[], T]) -> T:
    if memory and sys.platform == "linux":
        import resource  # Windows has no such module.

        resource.setrlimit(resource.RLIMIT_AS, (memory, memory))
    return call()
