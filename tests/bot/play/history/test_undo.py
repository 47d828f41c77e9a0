import random

import pytest

from tests.support import command_tree
from tests.support.server import BRAK, GOBLIN, MIRA
from turnkeeper.store.queries import snapshots
from turnkeeper_rules.catalog import RULESETS
from turnkeeper_rules.core import limits


async def test_undo_and_redo_use_the_same_dice_and_show_in_the_log(server):
    await server.dance()
    await server.fight()
    before = await server.rows()
    await server.ann("attack", target="Goblin", done=True, faces=[9])
    after = await server.rows()
    undone = await server.gm("undo")
    assert (undone.private, undone.pings, await server.rows()) == (False, [server.ann.id], before)
    assert "~~⚔️ **Brak** attacks" in (await server.ann("log")).raw
    await server.gm("redo")
    assert await server.rows() == after
    assert "~~" not in (await server.ann("log")).raw
    await server.gm.refused("redo", "nothing to redo")


async def test_a_player_undoes_only_their_own_diceless_change(server):
    await server.dance()
    await server.fight()
    await server.ann("act", what="wave")
    await server.ben.refused("undo", "only their own")
    await server.ann("undo")
    await server.ben.refused("redo", "not your undo")
    await server.ann("attack", target="Goblin", faces=[1])
    await server.ann.refused("undo", "rolled dice")


async def test_undo_takes_back_a_miss_and_leaves_the_hit_before_it(server):
    await server.dance()
    await server.fight()
    await server.ann("attack", target="Goblin", faces=[9])
    hit = await server.rows()
    await server.gm("attack", target="Brak", as_="Goblin", faces=[2])
    await server.ann("say", text="Missed me [[1d6]]", faces=[1])
    await server.ann("roll", dice="1d6", faces=[1])
    assert await server.rows() == hit

    undone = await server.gm("undo")
    assert "~~⚔️ **Goblin** attacks" in undone.raw
    assert (undone.pings, await server.rows()) == ([], hit)
    assert "Goblin attacks" in await server.gm("redo")
    assert "~~" not in (await server.ann("log")).raw
    await server.gm.click(await server.gm("undo", steps=2), "Undo 2 steps")
    assert await server.up() == {"Brak": 3}
    await server.gm("check", ability="kick", as_="Goblin", faces=[5])
    await server.gm.refused("redo", "nothing to redo")


@pytest.mark.parametrize("ruleset", RULESETS)
async def test_undo_stops_at_any_deed_that_changed_nothing(server, ruleset):
    await command_tree.begin_fight(server, ruleset)
    ability, before = RULESETS[ruleset].abilities[0], await server.rows()
    for command, options in (
        ("check", {"ability": ability, "as_": "Foe"}),
        ("ask", {"ability": ability, "who": "Foe"}),
        ("act", {"what": "snarls", "as_": "Foe"}),
    ):
        await server.gm(command, **options)
        undone = await server.gm("undo")
        assert ("Foe" in undone, "hands the turn" in undone) == (True, False), command
        assert await server.rows() == before


async def test_the_table_is_shown_that_the_turn_has_gone_back_to_a_hidden_monster(server):
    await server.dance()
    await server.fight()
    await server.gm("encounter add", name="Lurker", stats=GOBLIN, hidden=True, faces=[12])
    for command, title in (
        ("encounter next", "The GM is up"),
        ("done", "Mira is up"),
        ("undo", "The GM is up"),
        ("redo", "Mira is up"),
        ("undo", "The GM is up"),
        ("undo", "Brak is up"),
    ):
        await server.gm(command)
        assert title in server.posts()[-1], command
    assert not any("Lurker" in post for post in (*server.posts(), await server.ann("log")))


async def test_undo_passes_over_speech(server):
    await server.dance()
    await server.gm("damage", target="Brak", amount="3")
    await server.ann("say", text="Ow")
    await server.gm("undo")
    await server.ann("say", text="Oh")
    assert (await server.creature("Brak")).sheet.hp == 15
    await server.gm("redo")
    await server.gm("undo")
    await server.gm("damage", target="Mira", amount="1")
    await server.gm.refused("redo", "nothing to redo")


async def test_a_timed_condition_follows_its_bearer_through_undo(server):
    await server.dance()
    await server.gm("condition add", target="Brak", name="dazed", rounds=1)
    await server.fight()
    assert "no longer dazed" in await server.ann("done")
    assert "dazed (1)" in await server.gm("undo")
    await server.gm("encounter remove", name="Mira")
    assert "no longer dazed" in await server.ann("done")


async def test_several_steps_are_previewed_first(server):
    await server.dance()
    for amount in "123":
        await server.gm("damage", target="Brak", amount=amount)
    await server.gm.refused("undo", "Only 5 steps", steps=99)
    stale = await server.gm("undo", steps=2)
    await server.gm("damage", target="Brak", amount="4")
    await server.refusal(server.gm.click(stale, "Undo 2 steps"), "moved on")
    preview = await server.gm("undo", steps=2)
    assert preview.private
    assert "takes 3" in preview
    await server.gm.click(preview, "Undo 2 steps")
    assert (await server.creature("Brak")).sheet.hp == 12
    await server.gm("redo")
    assert (await server.creature("Brak")).sheet.hp == 5
    await server.refusal(server.gm.click(preview, "Undo 2 steps"), "already been done")


async def test_a_later_change_in_another_channel_stands_in_the_way(server):
    await server.dance()
    thread = server.thread()
    await server.gm("damage", target="Brak", amount="1")
    await server.gm("damage", target="Brak", amount="2", where=thread)
    await server.gm.refused("undo", "another channel")
    await server.gm("damage", target="Brak", amount="4")
    await server.refusal(
        server.gm.click(await server.gm("undo", steps=2), "Undo 2 steps"),
        "another channel has changed",
    )
    for where in (None, thread, None):
        await server.gm("undo", where=where)
    assert (await server.creature("Brak")).sheet.hp == 15


async def test_undo_never_leaves_a_campaign_without_a_gm(server):
    await server.dance()
    await server.gm("campaign gm", player=server.ben)
    await server.gm("campaign gm", remove=True, where=server.thread())
    await server.ben.refused("undo", "without a GM")


async def test_undo_never_unlinks_a_channel_from_under_a_fight(server):
    await server.dance()
    second = server.guild.create_text_channel("two")
    await server.gm("campaign link", channel=second)
    await server.gm("encounter start", where=second)
    await server.gm.refused("undo", "would unlink a channel")
    await server.gm("encounter end", where=second)
    await server.gm("undo")
    await server.ann.refused("character show", "no campaign", where=second)


async def test_the_channel_that_a_fight_left_cannot_change_it(server):
    await server.dance()
    await server.fight()
    await server.gm("damage", target="Mira", amount="1")
    await server.gm("encounter resume", name="The fight", where=server.thread())
    await server.gm.refused("undo", "another channel's fight")


async def test_old_snapshots_are_shed_and_events_kept(server, monkeypatch):
    monkeypatch.setattr(snapshots, "UNDO_DEPTH", 3)
    await server.dance()
    for _ in range(5):
        await server.gm("damage", target="Brak", amount="1")
    monkeypatch.setattr(snapshots, "UNDO_DEPTH", 200)
    await server.gm.refused("undo", "Only 3 steps", steps=4)
    assert (await server.ann("log")).text.count("takes 1 damage") == 5


async def test_the_log_pages_through_everything_and_downloads(server):
    await server.dance()
    for number in range(35):
        await server.ann("say", text=f"`line` {number:02}")
    page = newest = await server.ben("log")
    read = [page.text]
    while "Older" in page.buttons:
        page = await server.ben.click(page, "Older")
        read.append(page.text)
    assert all("\n".join(read).count(f"`line` {number:02}") == 1 for number in range(35))
    assert (await server.ben.click(page, "Newer")).text == read[-2]
    transcript = (await (await server.ben.click(newest, "Download")).file()).decode()
    assert "2026-01-01 00:00\n    Brak says:\n    `line` 34" in transcript


@pytest.mark.parametrize("seed", range(4))
async def test_undo_restores_the_exact_state_of_any_game(server, seed):
    chance = random.Random(seed)
    await server.dance(eight_percent="on", psychological_warfare="on")
    await server.fight()
    server.env.bot.services.pipeline.die = lambda sides: chance.randint(1, sides)
    states = [await server.rows()]
    for number in range(45):
        name, other = chance.sample(["Brak", "Mira", "Goblin", "Rat"], 2)
        command, options = chance.choice(
            [
                ("attack", {"target": name, "done": True}),
                ("attack", {"target": name, "as": other}),
                ("taunt", {"target": name}),
                ("damage", {"target": name, "amount": "2d6"}),
                ("heal", {"target": name}),
                ("condition add", {"target": name, "name": "slow", "rounds": 2}),
                ("encounter next", {}),
                ("encounter add", {"name": "Rat", "stats": GOBLIN, "hidden": number % 2 == 0}),
                ("encounter remove", {"name": name}),
                ("encounter join", {"character": name}),
                ("encounter turn", {"name": name}),
                (f"encounter {chance.choice(['end', 'start', 'start', 'begin', 'begin'])}", {}),
                ("item add", {"name": "sword, 3 coins", "as": name}),
                ("item drop", {"name": "coin", "as": name}),
                ("character create", {"name": f"C{number}", "stats": BRAK}),
                ("campaign set", {"option": "damage_percent", "value": str(number)}),
            ]
        )
        await server.gm.attempt(command, **options)
        is_deed = command in ("attack", "taunt", "damage", "heal", "condition add")
        if (state := await server.rows()) != states[-1] or (is_deed and not server.refusals):
            states.append(state)
    assert len(states) > 10
    for state in reversed(states[:-1]):
        await server.gm("undo")
        assert await server.rows() == state
    for state in states[1:]:
        await server.gm("redo")
        assert await server.rows() == state


async def test_undo_cannot_overfill_the_roster(server, monkeypatch):
    monkeypatch.setattr(limits, "CHARACTERS_IN_A_CAMPAIGN", 2)
    await server.dance()
    await server.ann.retire()
    await server.ben("character create", name="Wren", stats=MIRA, where=server.thread())
    await server.gm.refused("undo", "holds 2 characters")
