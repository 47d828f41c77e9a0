"""Once one side is left, a fight waits for nobody but the GM."""

import pytest

from tests.support import command_tree
from tests.support.server import GOBLIN
from turnkeeper_rules.catalog import RULESETS


@pytest.mark.parametrize("ruleset", RULESETS)
async def test_the_clock_stops_and_the_gm_is_pinged_once(server, ruleset):
    await command_tree.begin_fight(server, ruleset)
    await server.gm("campaign set", option="deadline", value="2 min")
    seen = server.posts()[-1].record.id
    await server.gm("condition add", target="Foe", name="dead")
    await server.wait(minutes=3)
    await server.ann("done")
    await server.wait(minutes=3)
    assert [user for post in server.posts(after=seen) for user in post.pings] == [server.gm.id]
    assert "clock has stopped" in server.posts()[-1]
    assert "No fight is waiting" in await server.ann("turns")
    assert "yours to end" in await server.gm("turns")
    await server.gm.refused("encounter extend", "clock has stopped")


async def test_nobody_is_played_for_until_a_new_foe_starts_the_clock_again(server):
    await server.dance(deadline="2 min", reminder="off")
    await server.fight()
    assert (await server.gm("encounter remove", name="Goblin")).pings == [server.gm.id]
    assert "passes" not in await server.ann("away", duration="1 day")
    await server.ann("back")
    joined = await server.gm("encounter add", name="Rat", stats=GOBLIN, faces=[1])
    assert (joined.pings, "Deadline" in joined) == ([server.ann.id], True)
    await server.gm("undo")
    await server.wait(minutes=3)
    assert "clock has stopped" in server.posts()[-1]
