"""Rights are those of now, in every command."""

import pytest

from tests.support import command_tree
from turnkeeper_rules.catalog import RULESETS

ANYONE_MAY = {"character create", "character import"}


async def dismiss_gm(server):
    """Do it in a thread, so that the latest change in the channel is still the old GM's."""
    thread, cat = server.thread(), server.person("cat")
    await server.gm("campaign gm", player=cat, where=thread)
    await cat("campaign gm", player=server.gm, remove=True, where=thread)
    return cat


@pytest.mark.parametrize("ruleset", RULESETS)
async def test_a_dismissed_gm_can_change_nothing_and_learns_nothing(server, ruleset):
    await command_tree.begin_fight(server, ruleset, lurker=True)
    await server.gm("condition add", target="Hero", name="prone")
    await server.gm("condition add", target="Foe", name="prone")
    await server.gm("undo")
    await dismiss_gm(server)
    before, commands = await server.rows(), await command_tree.commands()
    for name, command in commands.items():
        if name in ANYONE_MAY:
            continue
        for about, actor in (("Hero", "Foe"), ("Foe", "Hero"), ("Lurk", None)):
            options = command_tree.options_for(
                server, ruleset, name, command, about=about, actor=actor, also=("name", "character")
            )
            answer = await server.gm.attempt(name, **options)
            assert await server.rows() == before, (name, options)
            assert "Lurker" not in getattr(answer, "text", ""), name
            if command["description"].startswith(("GM:", "GM,", "GM or party")):
                assert server.refusals, name
            if not options:
                break


@pytest.mark.parametrize("ruleset", RULESETS)
async def test_a_player_is_refused_all_that_is_described_as_the_gms(server, ruleset):
    await command_tree.begin_fight(server, ruleset)
    tried = []
    for name, command in (await command_tree.commands()).items():
        marked = [
            each for each in (command, *command["options"]) if each["description"].startswith("GM")
        ]
        for part in marked:
            if any(command_tree.is_foreign(owner, ruleset) for owner in (command, part)):
                continue
            options = command_tree.options_for(
                server, ruleset, name, command, about="Foe", also=(part["name"],)
            )
            because = "GM of no campaign" if name == "campaign link" else "Only a GM"
            if ruleset == "dance" and name in (
                "morale",
                "rest",
            ):  # The other two games share these.
                because = "this campaign plays"
            await server.ann.refused(name, because, **options)
            tried.append(name)
    assert len(tried) > 30


async def test_a_dismissed_gm_can_neither_undo_nor_redo_their_own_steps(server):
    await server.dance()
    await server.gm("damage", target="Brak", amount="1")
    await server.gm("damage", target="Brak", amount="2")
    await server.gm("undo")
    cat = await dismiss_gm(server)
    await server.gm.refused("redo", "Only a GM")
    await server.gm.refused("undo", "Only a GM")
    await cat("redo")
    assert (await server.creature("Brak")).sheet.hp == 12


async def test_stepping_down_cannot_be_undone_by_whoever_did(server):
    await server.dance()
    await server.gm("campaign gm", player=server.ben)
    await server.gm("campaign gm", remove=True)
    await server.gm.refused("undo", "with a GM's rights")


async def test_a_former_gm_undoes_what_they_have_since_done_as_a_player(server):
    await server.dance()
    await dismiss_gm(server)
    await server.gm("character create", name="Tom", stats="kick 1, bad 1, smart 1")
    await server.gm("undo")
    await server.gm("redo")
    assert await server.creature("Tom")
