"""One bot process under network faults, database faults, duplicate events and rate limits."""

import asyncio
import math
import re
import sqlite3
import sys
from contextlib import closing, contextmanager

import pytest
import pytest_asyncio

from tests.support.counted_game import Table, audited, is_success, until_all_is_told
from tests.support.process_patches import fast_scheduler, never_deferring
from tests.support.standin.process import BotProcess
from tests.support.standin.server import StandIn

pytestmark = pytest.mark.asyncio(loop_scope="module")
shared = pytest_asyncio.fixture(scope="module", loop_scope="module")

RATE = 30


@shared
async def discord():
    async with StandIn() as discord:
        yield discord


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    return tmp_path_factory.mktemp("bot") / "turnkeeper.db"


@pytest.fixture(scope="module")
def url(file):
    return f"sqlite:///{file}"


@shared
async def bot(discord, url):
    settings, set_up = {"COMMANDS_PER_MINUTE": RATE}, [fast_scheduler, never_deferring]
    async with BotProcess(discord, url, environment=settings, set_up=set_up) as bot:
        yield bot


@pytest_asyncio.fixture(loop_scope="module")
async def table(discord, bot, settled):
    table = await Table(discord).lay()
    await settled()
    return table


@pytest.fixture
def settled(url):
    return lambda: until_all_is_told(url)


async def logged(discord, bot, answer):
    """The line of the log that holds the id which this reply gave."""
    [reference] = re.findall(r"error ([0-9a-f]{8})", answer.text)
    return (await discord.until(lambda: re.search(f".*Error {reference}.*", bot.output)))[0]


async def test_an_action_makes_one_call_to_discord(discord, table, settled):
    before = len(discord.calls)
    await table.give()
    await settled()
    assert [call.route for call in discord.calls[before:]] == ["callback"]


async def test_what_is_sent_while_the_socket_is_down_is_played_on_resuming(discord, table, url):
    identifies, resumes = discord.gateway.identifies, discord.gateway.resumes
    discord.gateway.drop()
    gift = await table.give()
    assert (discord.gateway.identifies, discord.gateway.resumes) == (identifies, resumes + 1)
    assert await audited(url, table) == [gift]


async def test_play_goes_on_after_a_session_that_cannot_be_resumed(discord, table):
    identifies = discord.gateway.identifies
    discord.gateway.drop(resumable=False)
    await discord.until(lambda: discord.gateway.identifies > identifies)
    assert is_success(await table.give())


@pytest.mark.parametrize(("status", "arrived"), [(429, False), (500, False), (500, True)])
async def test_a_reply_that_needs_a_retry_is_told_once(
    discord, table, url, settled, status, arrived
):
    discord.fail("callback", status, channel=table.channel, after_effect=arrived)
    gift = await table.give()
    await settled()
    assert await audited(url, table) == [gift]
    assert table.tellings(gift) == [gift.original]
    assert not [c for c in discord.calls_to("send_message") if c.id("channel") == table.channel.id]


async def test_a_saved_action_whose_reply_fails_is_still_told(discord, table, url, settled):
    discord.fail("callback", 404, code=10062, channel=table.channel)
    discord.fail("send_message", 500, channel=table.channel, after_effect=True)
    gift = table.give()
    await discord.until(lambda: table.tellings(gift))
    await settled()
    assert not gift.acknowledged
    assert len(table.tellings(gift)) == 1
    assert await audited(url, table) == [gift]


async def test_a_channel_that_refuses_the_bot_is_tried_once(discord, table, settled):
    discord.fail("callback", 404, code=10062, channel=table.channel)
    refusing = discord.fail("send_message", 403, channel=table.channel, times=math.inf)
    table.give()

    def refusals():
        return sum(call.status == refusing.status for call in discord.calls)

    await discord.until(refusals)
    await settled()
    assert refusals() == 1


async def test_an_interaction_delivered_twice_acts_once(discord, table, url, settled):
    at_once = table.give()
    discord.deliver(at_once)
    later = await table.give()
    await settled()

    def answered_again():
        # A repeat is dropped unanswered while the bot is still finishing the first, so keep on.
        return len(later.calls) > 1 or discord.deliver(later)

    await discord.until(answered_again)
    assert await audited(url, table) == [at_once, later]
    assert [len(table.tellings(each)) for each in (at_once, later)] == [1, 1]


async def test_one_person_over_the_rate_holds_up_nobody_else(table, url):
    # A new minute may start during the burst, which lets a second minute's worth through.
    gifts = await asyncio.gather(*(table.give().wait() for _ in range(2 * RATE + 1)))
    refused = [each for each in gifts if each.ephemeral]
    assert 0 < len(refused) <= RATE + 3
    assert all(f"over {RATE} commands in a minute" in each.text for each in refused)
    assert await audited(url, table) == [each for each in gifts if each not in refused]
    await table.do(table.ben, "say", text="Still here.")


async def test_a_bug_has_the_same_id_in_the_reply_and_the_log(discord, bot, table, file):
    with closing(sqlite3.connect(file, isolation_level=None)) as database:
        mine = f"SELECT campaign_id FROM channels WHERE channel_id = {table.channel.id}"
        database.execute(f"UPDATE characters SET document = '{{}}' WHERE campaign_id = ({mine})")
    answer = await table.give()
    assert answer.ephemeral
    assert "our fault" in answer.text
    assert "ERROR" in await logged(discord, bot, answer)


async def test_a_reply_that_discord_finds_malformed_is_owned_up_to(discord, bot, table):
    discord.fail("callback", 400, code=50035, channel=table.channel)
    gift = await table.give()
    assert "ERROR" in await logged(discord, bot, gift)
    await discord.until(lambda: table.tellings(gift))


@contextmanager
def no_room_for(process):
    import resource  # Windows has none.

    before = resource.prlimit(process.pid, resource.RLIMIT_FSIZE)
    resource.prlimit(process.pid, resource.RLIMIT_FSIZE, (0, before[1]))
    yield
    resource.prlimit(process.pid, resource.RLIMIT_FSIZE, before)


@pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")
async def test_a_disk_that_takes_no_more_changes_nothing(discord, bot, table, url):
    with no_room_for(bot):
        refused = await table.give()
        assert "Brak" in (await table.send(table.ann, "character show")).text
    assert refused.ephemeral
    assert "full or out of reach. Nothing changed." in refused.text
    assert "unavailable" in await logged(discord, bot, refused)
    assert await audited(url, table) == []
    gift = await table.give()
    assert await audited(url, table) == [gift]
