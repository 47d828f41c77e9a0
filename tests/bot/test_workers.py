import asyncio
import multiprocessing
import os
import signal
import subprocess
import sys
import threading
import time
from dataclasses import replace

import pytest

from turnkeeper.workers import ODDS, Workers
from turnkeeper_rules.dice import DiceError, check
from turnkeeper_rules.refusal import Refused


async def test_a_sum_runs_in_another_process():
    assert await Workers().run(1, os.getppid) == os.getpid()


async def test_a_worker_is_used_again_unless_its_memory_was_capped():
    workers = Workers()
    first = await workers.run(1, os.getpid)
    assert await workers.do(replace(ODDS, memory=2**32), 1, os.getpid) != first
    assert await workers.run(2, os.getpid) == first


async def test_a_worker_that_died_while_idle_is_replaced():
    workers = Workers()
    first = await workers.run(1, os.getpid)
    os.kill(first, signal.SIGKILL)
    while not workers._idle[0]._flags.broken:  # noqa: ASYNC110 - The pool has no event for it.
        await asyncio.sleep(0.01)
    assert await workers.run(1, abs, -3) == 3


def test_a_worker_does_not_outlive_a_bot_that_is_killed():
    """The output ends only once every process that shares it has."""
    code = (
        "import asyncio, os\nfrom turnkeeper.workers import Workers\nworkers = Workers()\n"
        "print(asyncio.run(workers.run(1, abs, -3)), flush=True)\nos._exit(0)"
    )
    ended = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, timeout=60, check=True
    )
    assert ended.stdout.strip() == b"3"


async def test_a_worker_is_not_a_fork_of_the_bot():
    assert "pytest" not in await Workers().run(1, eval, "list(__import__('sys').modules)")


def test_a_worker_runs_neither_the_main_program_nor_files_in_its_folder(tmp_path):
    """Programs that call `create_bot` often have no `if __name__ == "__main__"`."""
    (tmp_path / "program").mkdir()
    (tmp_path / "pickle.py").write_text("raise SystemExit('imported from the folder')")
    (tmp_path / "program" / "main.py").write_text(
        "import asyncio\nfrom turnkeeper.workers import Workers\n"
        "print('started', flush=True)\nprint(asyncio.run(Workers().run(1, abs, -3)))"
    )
    output = subprocess.check_output([sys.executable, "program/main.py"], cwd=tmp_path, text=True)
    assert output.split() == ["started", "3"]


async def test_a_worker_that_dies_is_reported():
    with pytest.raises(RuntimeError, match="unexpectedly terminated"):
        await Workers().run(1, os._exit, 1)


def test_nothing_starts_before_the_first_call():
    before = set(threading.enumerate()), set(multiprocessing.active_children())
    workers = Workers()
    assert set(threading.enumerate()) <= before[0]
    assert set(multiprocessing.active_children()) <= before[1]
    workers.close()


async def test_a_refusal_comes_back_whole():
    with pytest.raises(DiceError) as caught:
        await Workers().run(1, check, "2d6r1")
    assert caught.value.readings == ("2d6ro1", "2d6rr1")


async def test_a_bug_comes_back_with_its_trace():
    with pytest.raises(RuntimeError, match="ZeroDivisionError"):
        await Workers().run(1, divmod, 1, 0)


async def test_the_queue_is_bounded_and_a_slow_sum_is_killed():
    workers = Workers(running=1, waiting=1, seconds=0.3)
    asked = [workers.run(person, time.sleep, 3600) for person in (1, 1, 2, 3)]
    refusals = await asyncio.gather(*asked, return_exceptions=True)
    expected = ("too long", "still being worked out", "too long", "a lot of odds")
    for refusal, words in zip(refusals, expected, strict=True):
        assert isinstance(refusal, Refused)
        assert words in str(refusal)
    with pytest.raises(Refused, match="too long"):
        await workers.run(1, time.sleep, 3600)


def test_a_worker_loads_neither_discord_nor_the_database():
    code = (
        "import sys, turnkeeper.workers, turnkeeper.ui.views.chart, turnkeeper_rules.catalog\n"
        "print({'discord', 'sqlalchemy'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
