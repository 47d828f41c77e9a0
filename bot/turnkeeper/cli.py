"""The `turnkeeper` command. Slow imports are put off, so that signals are handled early."""

import argparse
import asyncio
import logging
import os
import re
import signal
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib.metadata import version
from pathlib import Path

from turnkeeper_rules.refusal import Refused

# Exit codes from sysexits.h, so that a supervisor can tell whether a restart might help.
UNREACHABLE, MISCONFIGURED = 69, 78
INTERRUPTED = 130

log = logging.getLogger(__name__)


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command line, and return the exit code."""
    arguments = _parser().parse_args(argv)
    try:
        asyncio.run(_run_command(arguments))
    except Refused as refusal:
        return _fail(str(refusal), MISCONFIGURED)
    except ConnectionError as error:
        return _fail(str(error), UNREACHABLE)
    except asyncio.CancelledError:
        if arguments.command not in ("run", "demo"):
            return _fail("Stopped before it had finished.", INTERRUPTED)
        log.info("Stopped.")
    return 0


def _fail(explanation: str, code: int) -> int:
    sys.stdout.flush()  # So that, in a log of both streams, the explanation comes last.
    print(explanation, file=sys.stderr)
    return code


async def _run_command(arguments: argparse.Namespace) -> None:
    with _cancelled_by_signals():
        _start_logging()
        from turnkeeper.operations import admin, purge, serving

        match arguments.command:
            case "run":
                await serving.run(or_demo=arguments.or_demo)
            case "demo":
                browser = not arguments.no_browser
                await serving.demo(
                    arguments.ruleset,
                    arguments.port,
                    open_browser=browser,
                    opening=arguments.opening,
                )
            case "backup":
                await admin.backup(arguments.destination)
            case "copy":
                await admin.copy(arguments.url)
            case "check":
                await admin.check()
            case "purge" if arguments.user:
                await purge.user(arguments.user, asks=not arguments.yes)
            case "purge":
                await purge.server(arguments.server, asks=not arguments.yes)


@contextmanager
def _cancelled_by_signals() -> Iterator[None]:
    """Cancel the running task on SIGINT or SIGTERM. Ignore repeats, so that clean-up finishes."""
    loop, task = asyncio.get_running_loop(), asyncio.current_task()
    cancelled = False

    def cancel() -> None:
        nonlocal cancelled
        if task and not cancelled:
            cancelled = task.cancel()

    previous = {
        each: signal.signal(each, lambda *_: loop.call_soon_threadsafe(cancel))
        for each in (signal.SIGINT, signal.SIGTERM)
    }
    try:
        yield
    finally:
        for each, handler in previous.items():
            signal.signal(each, handler)


class _WithoutTokens(logging.Formatter):
    """A network error may quote a reply's address, which holds the interaction's token."""

    def format(self, record: logging.LogRecord) -> str:
        return re.sub(r"(/(?:webhooks|interactions)/\d+/)[\w.-]+", r"\1…", super().format(record))


def _start_logging() -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(_WithoutTokens("%(asctime)s %(levelname)s %(name)s: %(message)s"))
    logging.basicConfig(handlers=[handler])
    logging.getLogger("turnkeeper").setLevel(logging.INFO)


def _parser() -> argparse.ArgumentParser:
    from turnkeeper_rules.catalog import RULESETS

    parser = argparse.ArgumentParser(
        prog="turnkeeper",
        description="A Discord dice-and-combat bot.",
        epilog="Settings come from the environment or .env: DISCORD_TOKEN, DATABASE_URL, "
        "SHARD_COUNT, SHARD_IDS and COMMANDS_PER_MINUTE.",
    )
    parser.add_argument("--version", action="version", version=f"%(prog)s {version('turnkeeper')}")
    commands = parser.add_subparsers(dest="command", required=True)

    def command(name: str, summary: str) -> argparse.ArgumentParser:
        return commands.add_parser(name, help=summary, description=summary, allow_abbrev=False)

    run = command("run", "connect to Discord and run the bot")
    run.add_argument("--or-demo", action="store_true", help="start the demo if there is no token")

    demo = command("demo", "play in a browser, on a simulator of Discord")
    demo.add_argument(
        "--ruleset", "--game", choices=RULESETS, default=next(iter(RULESETS)), help="the game"
    )
    demo.set_defaults(opening="fight")
    openings = demo.add_mutually_exclusive_group()
    for name, purpose in (
        ("solo", "play one character, against monsters that play themselves"),
        ("dungeon", "explore a stocked dungeon alone, with no GM"),
        ("welcome", "start as the bot joins a new server"),
        ("map", "start with a fight on a battle map, under fog"),
        ("expedition", "start with a party about to set out, in the game that has travel"),
    ):
        openings.add_argument(
            f"--{name}", dest="opening", action="store_const", const=name, help=purpose
        )
    demo.add_argument("--port", type=_port, metavar="N", help="by default, any that is free")
    demo.add_argument("--no-browser", action="store_true", help="only print the address")

    backup = command("backup", "save the database to a file, even while the bot runs")
    backup.add_argument(
        "destination", nargs="?", type=_destination, help="a new file, or a folder for a dated one"
    )

    copy = command("copy", "copy the database to an empty one, as from SQLite to PostgreSQL")
    copy.add_argument("url", help="such as postgresql://user@host/turnkeeper")

    command("check", "check the settings and the database")

    purge = command("purge", "remove a user's or a server's data, even while the bot runs")
    whose = purge.add_mutually_exclusive_group(required=True)
    for flags, meaning in (
        (["--user"], "forget this person, as /forget-me does"),
        (["--server", "--guild"], "delete every campaign of this server"),
    ):
        whose.add_argument(*flags, type=_discord_id, action=_Once, metavar="ID", help=meaning)
    purge.add_argument("--yes", action="store_true", help="do not ask first")
    return parser


class _Once(argparse.Action):
    """Refuse a second id, where argparse would drop the first without a word."""

    def __call__(
        self, parser: object, namespace: argparse.Namespace, value: object, flag: object = None
    ) -> None:
        if getattr(namespace, self.dest) is not None:
            raise argparse.ArgumentError(self, "give one id at a time")
        setattr(namespace, self.dest, value)


def _discord_id(typed: str) -> int:
    if not (typed.isascii() and typed.isdigit() and 0 < int(typed) < 2**63):
        raise argparse.ArgumentTypeError(
            "give a Discord id, which is a long number: turn on Developer Mode, and use Copy ID"
        )
    return int(typed)


def _destination(typed: str) -> Path:
    # A Path drops the final slash, and the backup would be a file with the folder's name.
    if typed.endswith(("/", os.sep)) and not Path(typed).is_dir():
        raise argparse.ArgumentTypeError(f"there is no folder {typed}; make it first")
    return Path(typed)


def _port(typed: str) -> int:
    if not (typed.isascii() and typed.isdigit() and 0 < int(typed) < 2**16):
        raise argparse.ArgumentTypeError("give a number from 1 to 65535")
    return int(typed)
