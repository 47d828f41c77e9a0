"""Start a `BotProcess` by forking one that has done the imports, which take two seconds."""

import asyncio
import json
import multiprocessing
import os
import sys

from tests.support.standin import child


class Forked:
    """The parts of `asyncio.subprocess.Process` that `BotProcess` uses."""

    def __init__(self, process, stdout):
        self._process, self.stdout = process, stdout
        self.pid, self.terminate = process.pid, process.terminate

    @property
    def returncode(self):
        return self._process.exitcode

    async def wait(self):
        while self.returncode is None:  # noqa: ASYNC110 - A join in a thread would race this.
            await asyncio.sleep(0.01)


async def launch(orders, directory, environment):
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(["tests.support.standin.preload"])
    ours, theirs = context.Pipe(duplex=False)
    process = context.Process(target=_run, args=(orders, directory, environment, theirs))
    with theirs:
        process.start()
    stdout = asyncio.StreamReader(limit=2**24)
    await asyncio.get_running_loop().connect_read_pipe(
        lambda: asyncio.StreamReaderProtocol(stdout), ours
    )
    # Until it has a process group of its own, `BotProcess.kill` would miss it.
    await stdout.readline()
    return Forked(process, stdout)


def _run(orders, directory, environment, output):
    os.setsid()
    os.chdir(directory)
    os.environ.clear()
    os.environ.update(environment)
    for stream in (sys.stdout, sys.stderr):
        os.dup2(output.fileno(), stream.fileno())
        stream.reconfigure(line_buffering=True)
    output.close()
    print("forked")
    sys.exit(child.main(**json.loads(orders)))
