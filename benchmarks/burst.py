"""Send the real process 500 commands at once over 100 channels, while each commit takes 25 ms.

    python -m benchmarks.burst [--database-url EMPTY_DATABASE]

Then 2,000 commands go to it, and to a bare discord.py bot that only defers. Last, 20 players of one
campaign send commands without a pause, and campaigns are deleted during play.

Discord's stand-in runs on the same machine, so its own work counts against the three seconds, and
a real network's delay does not. The exit status is 1 if a goal is missed, or a command is lost.
"""

import argparse
import asyncio
import os
import random
import re
import statistics
import sys
import tempfile

from discord import Client, Intents, Interaction

from tests.support.counted_game import Table, audited, is_success, laid
from tests.support.process_patches import SLOW_COMMIT_SECONDS, slow_disk
from tests.support.standin.answers import ACKNOWLEDGE_SECONDS, Answer
from tests.support.standin.process import BotProcess
from tests.support.standin.server import StandIn

CHANNELS, COMMANDS_IN_EACH = 100, 5
FLOOD = 2000
PLAYERS, COMMANDS_EACH = 20, 100
DELETIONS = 60
PATIENCE_SECONDS = 120

GOAL_FOR_EACH_COMMIT = 2.5
GOAL_OF_BARE = 0.8


async def measure(url: str) -> bool:
    async with StandIn() as discord:
        async with BotProcess(discord, url) as bot:
            tables = await laid(discord, CHANNELS)
            await bot.terminate()
        return all(
            [await each(discord, url, tables) for each in (burst, flood, crowded_table, deletions)]
        )


async def burst(discord: StandIn, url: str, tables: list[Table]) -> bool:
    async with BotProcess(discord, url, set_up=[slow_disk]) as bot:
        commands = [table.give() for _ in range(COMMANDS_IN_EACH) for table in tables]
        typing = [discord.autocomplete(t.ann, t.channel, "item give", to="M") for t in tables]
        await ended(*commands, *typing)
        await bot.terminate()
    saved = await audited(url, *tables)
    done = sum(map(is_success, commands))
    in_time = [report("Commands", commands), report("Autocompletes sent just after", typing)]
    last = max(each.seconds_to_finish or 0 for each in commands)
    rate = done / (last / SLOW_COMMIT_SECONDS)
    print(f"Deferred {sum(each.deferred for each in commands)}, done {done}, saved {len(saved)}")
    print(f"The last was done after {last:.1f} s")
    print(f"Finished for each commit time: {rate:.2f} (goal {GOAL_FOR_EACH_COMMIT})")
    return all(in_time) and done == len(saved) == len(commands) and rate >= GOAL_FOR_EACH_COMMIT


async def flood(discord: StandIn, url: str, tables: list[Table]) -> bool:
    async def send_to(process: BotProcess, patience: float) -> list[Answer]:
        async with process:
            commands = [tables[number % len(tables)].give() for number in range(FLOOD)]
            await ended(*commands, patience=patience)
            await process.terminate()
        return commands

    bare = await send_to(BotProcess(discord, url, entry_point="benchmarks.burst:only_defer"), 0)
    ours = await send_to(BotProcess(discord, url, set_up=[slow_disk]), PATIENCE_SECONDS)
    saved = set(await audited(url, *tables)) & set(ours)
    report("A bare bot, in a burst of 2,000", bare)
    report("Turnkeeper, in a burst of 2,000", ours)
    share = sum(each.acknowledged for each in ours) / sum(each.acknowledged for each in bare)
    done, late = sum(map(is_success, ours)), sum(not each.acknowledged for each in saved)
    print(f"Acknowledged, against the bare bot: {share:.2f}x (goal {GOAL_OF_BARE}x)")
    print(f"Done {done}, saved {len(saved)}, of which Discord had shown as failed {late}")
    return share >= GOAL_OF_BARE and done == len(saved) and not late


async def crowded_table(discord: StandIn, url: str, tables: list[Table]) -> bool:
    async def player() -> list[Answer]:
        return [await tables[0].give() for _ in range(COMMANDS_EACH)]

    # They share one account, to which the limit for each person would apply.
    async with BotProcess(discord, url, environment={"COMMANDS_PER_MINUTE": 0}) as bot:
        played = await asyncio.gather(*(player() for _ in range(PLAYERS)))
        await bot.terminate()
    commands = [each for own in played for each in own]
    served = sum(map(is_success, commands))
    slowest = max(each.seconds_to_finish for each in commands)
    print(f"{PLAYERS} players at one table: {served} of {len(commands)} served, ", end="")
    print(f"the slowest after {slowest:.2f} s")
    return served == len(commands) and set(commands) <= set(await audited(url, tables[0]))


async def deletions(discord: StandIn, url: str, _tables: list[Table]) -> bool:
    async def delete_during_play() -> list[Answer]:
        table = await Table(discord).lay()
        [asked] = (await table.send(table.gm, "campaign delete")).messages
        playing = [table.give() for _ in range(10)]
        await playing[random.randrange(len(playing))]
        playing += [discord.click(table.gm, asked, "Delete"), table.give()]
        await ended(*playing)
        return playing

    async with BotProcess(discord, url) as bot:
        tries = [await delete_during_play() for _ in range(DELETIONS)]
        await bot.terminate()
    deleted = sum("has been deleted" in each[-2].text for each in tries)
    errors = len(re.findall("WARNING|ERROR", bot.output))
    print(f"Deleting a campaign during play: {deleted} of {DELETIONS} done, {errors} errors logged")
    return deleted == DELETIONS and not errors


def only_defer(_arguments: list[str]) -> None:
    """Run the least that a discord.py bot can do to acknowledge a command."""
    client = Client(intents=Intents(guilds=True))

    @client.event
    async def on_interaction(interaction: Interaction) -> None:
        await interaction.response.defer(thinking=True)

    client.run(os.environ["DISCORD_TOKEN"], log_handler=None)


async def ended(*answers: Answer, patience: float = PATIENCE_SECONDS) -> None:
    await asyncio.gather(*(each.wait(patience) for each in answers), return_exceptions=True)


def report(kind: str, answers: list[Answer]) -> bool:
    """Print how soon these were acknowledged, and return whether all were."""
    seconds = [each.seconds_to_acknowledge for each in answers if each.acknowledged] or [0]
    count = sum(each.acknowledged for each in answers)
    print(
        f"{kind}: {count} of {len(answers)} acknowledged within {ACKNOWLEDGE_SECONDS} s; "
        f"median {statistics.median(seconds):.2f} s, slowest {max(seconds):.2f} s"
    )
    return count == len(answers)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--database-url", help="by default, a temporary SQLite file")
    url = parser.parse_args().database_url
    with tempfile.TemporaryDirectory() as folder:
        return 0 if asyncio.run(measure(url or f"sqlite:///{folder}/turnkeeper.db")) else 1


if __name__ == "__main__":
    sys.exit(main())
