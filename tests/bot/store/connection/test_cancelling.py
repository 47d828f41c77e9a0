import asyncio
import sqlite3
import threading

import pytest

from turnkeeper.store.connection.database import Database


async def test_a_cancelled_connect_leaves_no_thread_to_outlive_the_loop(sqlite_url, monkeypatch):
    connect, loop_thread, threads = sqlite3.connect, threading.current_thread(), []
    connecting, carry_on = threading.Event(), threading.Event()

    def held_up(*arguments, **options):
        if threading.current_thread() is not loop_thread:
            threads.append(threading.current_thread())
            connecting.set()
            carry_on.wait(30)
        return connect(*arguments, **options)

    async def read():
        async with database.reading():
            pass

    async with Database(sqlite_url) as database:
        monkeypatch.setattr(sqlite3, "connect", held_up)
        task = asyncio.create_task(read())
        await asyncio.to_thread(connecting.wait, 30)
        task.cancel()
        await asyncio.wait([task], timeout=0.1)
        gave_up_on_the_thread = task.done()
        carry_on.set()
        with pytest.raises(asyncio.CancelledError):
            await task
    await asyncio.to_thread(threads[0].join, 30)
    assert (gave_up_on_the_thread, threads[0].is_alive()) == (False, False)
