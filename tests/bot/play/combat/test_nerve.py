"""What the demoralized do, chosen from the tracker."""

import pytest

from tests.support import command_tree
from tests.support.server import GOBLIN
from turnkeeper_rules.catalog import RULESETS

CHOICES = {"Flees", "Surrenders", "Another course…"}


@pytest.mark.parametrize("ruleset", RULESETS)
async def test_the_tracker_offers_the_gm_each_course(server, ruleset):
    await command_tree.begin_fight(server, ruleset, lurker=True)
    await server.gm("condition add", target="Foe", name="demoralized")
    assert not CHOICES & {*(await server.ann("encounter show")).buttons}
    tracker = await server.gm("encounter turn", name="Foe")
    assert {*tracker.buttons} >= CHOICES
    await server.refusal(server.ann.click(tracker, "Another course…"), "Only a GM")

    form = await server.gm.click(tracker, "Another course…")
    hid = await server.gm.submit(form, course="Stays, but does not fight", say="It hides.")
    assert ("It hides." in hid, "Foe" in await server.up()) == (True, False)
    tracker = await server.gm("undo")
    form = await server.gm.click(tracker, "Another course…")
    rallied = await server.gm.submit(form, course="Fights on, no longer demoralized")
    assert "no longer demoralized" in rallied
    assert not CHOICES & {*rallied.buttons}
    await server.refusal(server.gm.click(tracker, "Flees"), "already been settled")


async def test_the_last_foes_can_be_settled_together_whoever_is_up(server):
    await server.dance()
    await server.fight()
    await server.gm("encounter add", name="Rat", stats=GOBLIN, faces=[1])
    await server.gm("condition add", target="Goblin, Rat", name="demoralized")
    tracker = await server.ann("encounter show")
    assert "Goblin: Surrenders" in tracker.buttons
    await server.refusal(server.ann.click(tracker, "All flee"), "Only a GM")
    await server.gm.click(tracker, "All surrender")
    for name in ("Goblin", "Rat"):
        assert (await server.creature(name)).has("surrendered")
    await server.gm.click(await server.gm("undo"), "All flee")
    assert [each.name for each in (await server.context()).table.fighters] == ["Brak", "Mira"]
