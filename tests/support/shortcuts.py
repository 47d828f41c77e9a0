"""Work that a test's bot is spared. Mark a test `no_shortcuts` if that work is its subject."""

import asyncio
import inspect
import json
import pickle
from contextlib import contextmanager
from datetime import timedelta
from functools import cache, lru_cache

import aiosqlite
from loky.backend.reduction import dumps, loads
from sqlalchemy import event

from turnkeeper import command_sync
from turnkeeper.client import Turnkeeper
from turnkeeper.scheduler.loop import TICK
from turnkeeper.store import documents
from turnkeeper.store.admin import migrate
from turnkeeper.store.connection import database
from turnkeeper.ui.map import drawing
from turnkeeper.workers import Workers
from turnkeeper_rules.catalog import RULESETS

_load_cogs = Turnkeeper.load_cogs
_sqlite_engine = database._sqlite_engine
_scripts = cache(migrate._scripts)
_adapter = cache(documents.TypeAdapter)
_picture = drawing.picture
_trees, _payloads = {}, {}


def take(monkeypatch):
    monkeypatch.setattr(Turnkeeper, "load_cogs", _load_cogs_once)
    monkeypatch.setattr(command_sync, "sync", _register_directly)
    monkeypatch.setattr(migrate, "_scripts", _scripts)
    monkeypatch.setattr(documents, "TypeAdapter", _adapter)
    monkeypatch.setattr(drawing, "picture", _draw_once)
    monkeypatch.setattr(database, "_sqlite_engine", _quick_engine)
    monkeypatch.setattr(aiosqlite.Connection, "_execute", _execute_without_thread)
    monkeypatch.setattr(Workers, "_call_in_process", _call_without_process)


@contextmanager
def skipping_idle_ticks(env, seconds):
    """While these seconds pass, sleep through the ticks at which the scheduler would not look."""
    scheduler, end = env.bot.scheduler, env.now() + timedelta(seconds=seconds)
    loop, tick = scheduler._loop, scheduler._loop.coro

    async def tick_and_skip():
        last_look = scheduler._last_look
        await tick()
        if scheduler._last_look == last_look:
            asleep = scheduler._sleep_until - scheduler._clock.now()
            ticks = min(asleep, (end - env.now()).total_seconds()) // TICK
            loop._next_iteration += timedelta(seconds=TICK * max(0, ticks - 1))

    loop.coro = tick_and_skip
    try:
        yield
    finally:
        loop.coro = tick


async def _load_cogs_once(bot):
    """Bots with the same games share their commands. A cog that listens belongs to one bot."""
    games = tuple(RULESETS.values())
    if games not in _trees:
        await _load_cogs(bot)
        listening = [inspect.getmodule(cog) for cog in bot.cogs.values() if cog.get_listeners()]
        _trees[games] = bot.tree.get_commands(), listening
        return
    commands, listening = _trees[games]
    for command in commands:
        bot.tree.add_command(command)
    for module in listening:
        await module.setup(bot)


async def _register_directly(bot):
    """Give the simulator the commands without a request, which it would copy and answer in full."""
    commands = tuple(bot.tree.get_commands())
    if commands not in _payloads:
        payloads = [command.to_dict(bot.tree) for command in commands]
        for payload in payloads:
            del payload["nsfw"]  # simcord drops this from a request.
        _payloads[commands] = json.dumps(payloads)
    bot.http.backend.register_commands(None, json.loads(_payloads[commands]))
    return await command_sync.look_up(bot)


def _draw_once(scene, jpeg=None):
    """Most tests begin on the same few maps. Scenes that pickle alike look alike."""
    return _draw_pickled(pickle.dumps(scene), jpeg)


@lru_cache(maxsize=128)
def _draw_pickled(scene, jpeg):
    return _picture(pickle.loads(scene), jpeg)


class _CompiledStatements(dict):
    """SQLAlchemy starts each key with the engine's own dialect, which would prevent sharing."""

    def get(self, key):
        return super().get(key[1:])

    def __setitem__(self, key, compiled):
        super().__setitem__(key[1:], compiled)


_compiled_statements = _CompiledStatements()


def _quick_engine(url, foreign_keys):
    """An engine that compiles no statement twice in a run, and does not wait for the disk."""
    engine = _sqlite_engine(url, foreign_keys)
    engine.update_execution_options(compiled_cache=_compiled_statements)

    @event.listens_for(engine.sync_engine, "connect")
    def skip_fsync(connection, _record):
        connection.execute("PRAGMA synchronous=OFF")

    return engine


async def _execute_without_thread(_connection, function, *arguments, **options):
    """The thread costs more than SQLite does. Other tasks still get a turn after each statement."""
    try:
        return function(*arguments, **options)
    finally:
        if function.__name__ not in ("cursor", "fetchall", "close"):
            await asyncio.sleep(0)


def _call_without_process(_workers, _job, call):
    """A process takes half a second to start. The call and its result must still pickle."""
    return loads(dumps(loads(dumps(call))()))
