"""Run the bot as a real process that can reach the stand-in and nothing beyond loopback."""

import asyncio
import contextlib
import json
import os
import signal
import sys
import tempfile
from pathlib import Path

import pytest

from tests.support.standin.child import READY

ROOT = Path(__file__).parents[3]
PATIENCE_SECONDS = 60
# Nothing else is passed on, so neither a proxy nor a developer's own settings reach the bot.
INHERITED = ("PATH", "LANG", "LC_ALL", "LD_LIBRARY_PATH", "TZ")
# Every Python that the bot starts in turn, such as a worker, runs this as well.
SITECUSTOMIZE = "from tests.support.standin import loopback\n\nloopback.confine()\n"


class BotExited(AssertionError):
    """The bot stopped before it was ready."""


async def launch(orders, directory, environment):
    """Start a new Python. Most tests have `forking.launch` in its place."""
    return await asyncio.create_subprocess_exec(
        *(sys.executable, "-u", "-m", "tests.support.standin.child", orders),
        cwd=directory,
        env=environment,
        stdin=asyncio.subprocess.DEVNULL,
        stdout=asyncio.subprocess.PIPE,
        stderr=asyncio.subprocess.STDOUT,
        limit=2**24,
        start_new_session=True,
    )


class BotProcess:
    """`turnkeeper run` in a child process, which can be started again after it has ended.

    As a context manager it starts the bot, waits until it is ready, and kills it on the way out.
    The child calls each function in `set_up` with nothing, and then `entry_point`, which is a name
    like "package.module:function", with `arguments`.
    """

    def __init__(
        self,
        discord,
        database_url,
        *,
        environment=None,
        entry_point="turnkeeper.cli:main",
        arguments=("run",),
        set_up=(),
    ):
        self.output = ""  # Standard output and error together, over every start.
        self._settings = {"DISCORD_TOKEN": discord.token, "DATABASE_URL": str(database_url)}
        self._settings |= environment or {}
        self._orders = {
            "api_url": discord.api_url,
            "gateway_url": discord.world.gateway_url,
            "entry_point": entry_point,
            "arguments": list(arguments),
            "set_up": [f"{each.__module__}:{each.__name__}" for each in set_up],
        }
        self._process = None

    async def __aenter__(self):
        return await self.start()

    async def __aexit__(self, *_):
        await self.kill()

    @property
    def pid(self):
        return self._process.pid

    @property
    def running(self):
        return self._process is not None and self._process.returncode is None

    async def start(self):
        """Start the bot and wait until all its shards are ready."""
        await self.spawn()
        try:
            async with asyncio.timeout(PATIENCE_SECONDS):
                ready = await self._ready
        except BaseException as error:
            await self.kill()
            error.add_note(self.output)
            raise
        if not ready:
            raise BotExited(f"The bot exited with {await self.wait()}:\n{self.output}")
        return self

    async def spawn(self):
        """Start the bot without waiting, for a start that should fail or be cut short."""
        if sys.platform == "win32":
            pytest.skip("needs signals and process groups")
        if self.running:
            raise RuntimeError("The bot is already running.")
        directory = tempfile.TemporaryDirectory(prefix="turnkeeper-")
        self.directory = Path(directory.name)
        (self.directory / "sitecustomize.py").write_text(SITECUSTOMIZE)
        self._process = await launch(json.dumps(self._orders), self.directory, self._environment())
        self._ready = asyncio.get_running_loop().create_future()
        self._watcher = asyncio.create_task(self._watch(directory))
        return self

    def _environment(self):
        inherited = {name: os.environ[name] for name in INHERITED if name in os.environ}
        given = {
            name: str(value)
            for name, value in self._settings.items()
            if value is not None and not name.lower().endswith("_proxy")
        }
        path = filter(
            None, [str(self.directory), str(ROOT), (os.environ | given).get("PYTHONPATH")]
        )
        return inherited | given | {"PYTHONPATH": os.pathsep.join(path)}

    async def _watch(self, directory):
        with directory:
            async for raw in self._process.stdout:
                line = raw.decode(errors="replace")
                self.output += line.replace(f"{READY}\n", "")
                if READY in line and not self._ready.done():
                    self._ready.set_result(True)
            await self._process.wait()
        if not self._ready.done():
            self._ready.set_result(False)

    async def wait(self, patience=PATIENCE_SECONDS):
        """Wait for the bot and its workers to end, and return its exit code."""
        try:
            await asyncio.wait_for(asyncio.shield(self._watcher), patience)
        except TimeoutError:
            await self.kill()
            raise TimeoutError(f"The bot or its workers did not end:\n{self.output}") from None
        return self._process.returncode

    async def terminate(self, patience=PATIENCE_SECONDS):
        """Send SIGTERM to the bot alone, and return its exit code."""
        if self.running:
            self._process.terminate()
        return await self.wait(patience)

    async def kill(self):
        """Send SIGKILL to the bot's own process group, so that no worker is left behind."""
        if not self._watcher.done():
            with contextlib.suppress(ProcessLookupError):
                os.killpg(self.pid, signal.SIGKILL)
            await asyncio.shield(self._watcher)
        return self._process.returncode
