"""The guide to the notation says only what can be written."""

import pytest

from turnkeeper_rules.games.d20 import content
from turnkeeper_rules.games.d20.actions import does


@pytest.mark.parametrize("topic", content.notation())
async def test_a_topic_is_shown_whole_and_its_examples_are_read(server, topic):
    await server.gm("campaign start", ruleset="d20")
    shown = (await server.gm("lookup", name=topic)).text
    for row in content.notation()[topic]:
        assert row["means"].replace("`", "") in shown
        if "example" in row:
            line = does.read(row["example"])
            assert does.read(str(line)) == line


async def test_a_condition_says_whether_it_takes_its_bearers_turns(server):
    await server.gm("campaign start", ruleset="d20")
    assert "no actions" in await server.gm("lookup", name="stunned")
    assert "no actions" not in await server.gm("lookup", name="poisoned")
