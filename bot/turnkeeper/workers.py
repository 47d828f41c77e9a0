"""Run slow calculations, each in a short-lived process that is killed if it takes too long.

A worker imports the module of the function that it runs. To start quickly, that module must import
neither discord.py nor SQLAlchemy.
"""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import ParamSpec, TypeVar

from loky import ProcessPoolExecutor  # type: ignore[import-untyped]

from turnkeeper_rules.refusal import Refused

P = ParamSpec("P")
T = TypeVar("T")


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
        """Call a module-level function in a worker. Each user may have one call under way."""
        if asker in self._askers:
            raise Refused("Your last odds are still being worked out. Ask again when they arrive.")
        if len(self._askers) >= self._places:
            raise Refused("The bot is working out a lot of odds just now. Try again in a moment.")
        call = partial(function, *args, **kwargs)
        self._askers.add(asker)
        try:
            return await asyncio.wrap_future(self._threads.submit(self._call_in_process, call))
        finally:
            self._askers.discard(asker)

    def close(self) -> None:
        """Cancel the calls that are waiting. Those that are running finish or time out."""
        self._threads.shutdown(wait=False, cancel_futures=True)

    def _call_in_process(self, call: Callable[[], T]) -> T:
        # Not multiprocessing or pebble: they either fork the bot's threads, or run the program's
        # main module again, which would start a second bot. PYTHONSAFEPATH keeps the worker from
        # importing anything from the working directory.
        with ProcessPoolExecutor(1, env={"PYTHONSAFEPATH": "1"}) as pool:
            try:
                result: T = pool.submit(call).result(self._seconds)
            except TimeoutError:
                pool.shutdown(kill_workers=True)
                raise Refused(
                    "That took too long to work out. Ask about something smaller."
                ) from None
            except Refused:
                raise
            except Exception as error:
                raise RuntimeError(f"A worker failed: {error!r}") from error
        return result
