"""The scheduler and deferrals, when the host's clock is not Discord's."""

from datetime import timedelta
from types import SimpleNamespace

import discord
import pytest

YEAR = 365 * 24 * 3600


@pytest.fixture
def host(server):
    """Set `error` to move the clock that discord.py reads, and leave Discord's own alone."""
    host, simulated = SimpleNamespace(error=0), discord.utils.datetime.datetime
    now = simulated.now
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(simulated, "now", lambda tz=None: now(tz) + timedelta(seconds=host.error))
        yield host


async def test_a_fast_clock_defers_nothing(server, host):
    host.error = 3
    await server.dance()
    refused = await server.ann.refused("damage", "Only a GM", target="Mira", amount="1")
    assert not refused.result.deferred


async def test_deadlines_are_kept_after_a_jump_back(server, host):
    await server.dance(deadline="2 min", on_deadline="pass")
    await server.fight()
    host.error = -3600
    await server.wait(minutes=2.5)
    assert await server.up() == {"Mira": 3}


async def test_a_jump_forward_costs_one_turn_and_leaves_no_deadline_a_year_off(server, host):
    await server.dance(deadline="4 min", on_deadline="pass")
    await server.fight()
    host.error = YEAR
    await server.wait(minutes=1)
    assert await server.up() == {"Mira": 3}
    host.error = 0
    await server.ann("roll", dice="1", where=server.guild.create_text_channel("elsewhere"))
    await server.wait(minutes=5)
    assert await server.up() == {"Goblin": 3}
