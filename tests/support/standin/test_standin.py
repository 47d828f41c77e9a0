"""Check that the stand-in enforces the Discord rules that the process tests rely on."""

import json

import aiohttp
import pytest

from tests.support.standin.answers import Unanswered
from tests.support.standin.messages import EPHEMERAL

COUNT = {"name": "count", "type": 4, "required": True, "min_value": 1}
COMMANDS = [
    {"name": "roll"},
    {"name": "encounter", "options": [{"name": "add", "type": 1, "options": [COUNT]}]},
]


@pytest.fixture
async def session():
    async with aiohttp.ClientSession() as session:
        yield session


@pytest.fixture
async def api(discord, session):
    async def call(method, path, body=None, token=discord.token, **more):
        url, headers = discord.api_url + path, {"Authorization": f"Bot {token}"}
        async with session.request(method, url, json=body, headers=headers, **more) as response:
            await response.read()
        return discord.calls[-1]

    await call("PUT", "/applications/1/commands", COMMANDS)
    return call


@pytest.fixture
def table(discord):
    return discord.channel()


@pytest.fixture
def roll(discord, api, table):
    return discord.slash(discord.user("player"), table, "roll")


def callback(answer):
    return f"/interactions/{answer.id}/{answer.token}/callback"


async def test_an_interaction_is_acknowledged_only_once(api, roll):
    await api("POST", callback(roll), {"type": 4, "data": {"content": "7"}})
    second = await api("POST", callback(roll), {"type": 4, "data": {"content": "8"}})
    assert second.code == 40060
    assert (await roll).text == "7"


async def test_an_acknowledgement_after_three_seconds_is_too_late(api, roll):
    roll.sent_at -= 3
    assert (await api("POST", callback(roll), {"type": 5})).code == 10062
    with pytest.raises(Unanswered):
        await roll


@pytest.mark.parametrize(("deferred", "later"), [(0, EPHEMERAL), (EPHEMERAL, 0)])
async def test_the_first_follow_up_is_as_private_as_the_deferral(api, roll, table, deferred, later):
    await api("POST", callback(roll), {"type": 5, "data": {"flags": deferred}})
    assert not roll.finished
    for content in ("first", "second"):
        await api("POST", f"/webhooks/1/{roll.token}", {"content": content, "flags": later})
    assert (await roll).original.content == "first"
    assert [message.content for message in table.messages] == ["second" if deferred else "first"]


async def test_a_callback_can_carry_a_file(api, roll):
    form = aiohttp.FormData({"payload_json": json.dumps({"type": 4, "data": {}})})
    form.add_field("files[0]", b"chart", filename="odds.png")
    await api("POST", callback(roll), data=form)
    assert [(file.name, file.data) for file in roll.original.files] == [("odds.png", b"chart")]


@pytest.mark.parametrize(("length", "code"), [(0, 50006), (2000, None), (2001, 50035)])
async def test_a_reply_that_does_not_fit_acknowledges_nothing(api, roll, length, code):
    call = await api("POST", callback(roll), {"type": 4, "data": {"content": "x" * length}})
    assert (call.code, roll.acknowledged) == (code, code is None)


async def test_a_retry_with_the_same_nonce_posts_once(discord, api, table):
    discord.fail("send_message", 500, after_effect=True)
    body = {"content": "Your turn", "nonce": "turn-1", "enforce_nonce": True}
    first = await api("POST", f"/channels/{table.id}/messages", body)
    assert (first.status, len(table.messages)) == (500, 1)
    second = await api("POST", f"/channels/{table.id}/messages", body)
    assert (second.status, len(table.messages)) == (200, 1)


@pytest.mark.parametrize(
    ("allowed", "pings"), [(None, {1, 2, "everyone"}), ({"parse": [], "users": [2, 3]}, {2})]
)
async def test_only_allowed_mentions_ping(api, table, allowed, pings):
    body = {"content": "<@1> <@2> @everyone", "allowed_mentions": allowed}
    await api("POST", f"/channels/{table.id}/messages", body)
    assert table.messages[0].pings == pings


async def test_a_wrong_token_is_rejected(api):
    assert (await api("GET", "/users/@me", token="wrong")).status == 401


@pytest.mark.parametrize("options", [{}, {"count": 0}, {"count": "2"}, {"count": 2, "hp": 7}])
async def test_options_must_fit_the_registered_command(discord, api, table, options):
    with pytest.raises((ValueError, TypeError), match="count"):
        discord.slash(discord.user("gm"), table, "encounter add", **options)


async def test_a_resumed_shard_gets_what_it_missed_of_its_own_guilds(discord, api, session):
    async def connect(opcode, **data):
        socket = await session.ws_connect(discord.world.gateway_url)
        await socket.receive_json()
        await socket.send_json({"op": opcode, "d": {"token": discord.token, **data}})
        return [await socket.receive_json(), await socket.receive_json()]

    tables = [discord.channel(guild=discord.guild()) for _ in range(2)]
    ready, guild = await connect(2, shard=[1, 2])
    discord.gateway.drop()
    rolls = [discord.slash(discord.user("player"), table, "roll") for table in tables]
    missed, resumed = await connect(6, session_id=ready["d"]["session_id"], seq=guild["s"])
    assert (missed["d"]["id"], resumed["t"]) == (str(rolls[1].id), "RESUMED")
