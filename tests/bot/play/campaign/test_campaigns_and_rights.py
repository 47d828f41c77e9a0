"""Campaigns, channels, characters, and who may do what."""

import pytest

from tests.support import command_tree
from tests.support.server import BRAK, GOBLIN
from turnkeeper_rules.core import limits


async def test_a_player_is_refused(server):
    await server.dance()
    await server.fight()
    for command, because, options in [
        ("campaign set", "Only a GM", {"option": "eight_percent", "value": "on"}),
        ("campaign link", "GM of no campaign", {}),
        *((f"campaign {verb}", "Only a GM", {}) for verb in ("gm", "delete", "export")),
        ("character assign", "Only a GM", {"name": "Mira"}),
        ("character retire", "Only a GM", {"name": "Mira"}),
        ("character set", "cannot be edited during a fight", {"stats": "kick 9"}),
        ("character show", "Only the GM", {"name": "Goblin"}),
        ("encounter add", "Only a GM", {"name": "Rat"}),
        ("encounter add", "Only a GM", {"name": "Rat", "stats": GOBLIN}),
        *(
            (f"encounter {verb}", "Only a GM", {})
            for verb in ("start", "begin", "next", "pause", "resume", "extend", "end")
        ),
        *(
            (f"encounter {verb}", "Only a GM", {"name": "Goblin"})
            for verb in ("turn", "remove", "reveal")
        ),
        ("encounter set", "Only a GM", {"option": "eight_percent", "value": "on"}),
        ("damage", "Only a GM", {"target": "Goblin", "amount": "1"}),
        ("heal", "Only a GM can set “amount”", {"target": "Brak", "with": "Magic", "amount": "9"}),
        ("attack", "Only a GM can set “cost”", {"target": "Goblin", "cost": 0}),
        ("attack", "Goblin is not yours", {"target": "Brak", "as": "Goblin"}),
        ("act", "Only a GM can set “cost”", {"what": "run", "cost": 0}),
        ("done", "Mira is not yours", {"as": "Mira"}),
        ("condition add", "Only a GM", {"target": "Goblin", "name": "dead"}),
        ("item add", "cannot be conjured in a fight", {"name": "sword"}),
        ("item set", "Only a GM", {"name": "sword", "kind": "d6"}),
        ("log", "Only a GM", {"everywhere": True}),
    ]:
        await server.ann.refused(command, because, **options)


async def test_a_player_may_not_turn_a_gms_option_off(server):
    await command_tree.begin_fight(server, "dummies")
    await server.ann.refused("attack", "Only a GM can set “unaware”", target="Foe", unaware=False)


async def test_acting_out_of_turn_is_refused(server):
    await server.dance()
    tracker = await server.fight()
    await server.ben.refused("attack", "waiting on Brak", target="Goblin")
    await server.ben.refused("done", "not Mira's turn")
    for button in ("Attack", "End turn"):
        await server.refusal(server.ben.click(tracker, button), "not Mira's turn")
    await server.refusal(server.person("cat").click(tracker, "End turn"), "/character create")


async def test_a_player_lifts_their_own_conditions_but_not_death(server):
    await server.dance()
    await server.ann("condition add", target="Brak", name="Prone")
    await server.ann("condition remove", target="Brak", name="pro")
    await server.gm("condition add", target="Brak", name="prone")
    await server.gm("condition add", target="Brak", name="dead")
    assert await server.ann.suggestions("condition remove", "name", target="Brak") == [
        "prone",
        "dead",
    ]
    await server.ann.refused(
        "condition remove", "Only a GM can lift the condition dead", target="Brak", name="dead"
    )
    await server.ann.refused(
        "condition add",
        "Only a GM can lift the condition dead",
        target="Brak",
        name="Dead",
        rounds=1,
    )


async def test_a_player_cannot_lift_what_the_gm_swapped_in_at_zero_hp(server):
    await server.dance()
    await server.gm("damage", target="Brak", amount="99")
    await server.gm("condition add", target="Brak", name="paralysed")
    await server.gm("condition remove", target="Brak", name="unconscious")
    await server.ann.refused(
        "condition remove",
        "Only a GM can lift the condition paralysed",
        target="Brak",
        name="paralysed",
    )
    assert "Kill" in (await server.ben("kill", target="Brak")).buttons
    await server.gm("condition remove", target="Brak", name="paralysed")
    assert "unconscious" in await server.gm("damage", target="Brak", amount="1")


async def test_a_players_edit_is_announced_old_to_new(server):
    await server.dance()
    edited = await server.ann("character set", stats="kick 5")
    assert "kick_ass 4 → 5" in edited
    assert not edited.private


async def test_a_form_cannot_write_back_a_sheet_that_has_changed(server):
    await server.dance()
    form = await server.ann("character set")
    await server.gm("damage", target="Brak", amount="3")
    await server.refusal(server.ann.submit(form), "changed")
    form = await server.ann("character set")
    stats = form.fields["stats"]["value"].replace("tough: 0", "tough: 1")
    assert (await server.ann.submit(form, stats=stats)).text == "Brak: tough 0 → 1."


async def test_threads_inherit_the_campaign_and_hold_their_own_fights(server):
    await server.dance()
    thread = server.thread()
    await server.gm.refused(
        "campaign start", "already has a campaign", ruleset="dance", where=thread
    )
    await server.fight(thread)
    await server.gm("encounter start")
    for command, options in (
        ("encounter join", {}),
        ("act", {"what": "wave"}),
        ("heal", {"target": "Brak", "with": "Salve"}),
    ):
        await server.ann.refused(command, "another channel's fight", **options)
    await server.gm.refused("damage", "another channel's fight", target="Brak", amount="1")
    await server.gm("damage", target="Brak", amount="1", where=thread)
    await server.gm("encounter end", where=thread)
    await server.ann("encounter join")
    assert "14/15 HP" in await server.ann("encounter show")


async def test_linking_channels_and_forums(server):
    await server.dance()
    second, forum = (
        server.guild.create_text_channel("two"),
        server.guild.create_forum_channel("posts"),
    )
    await server.ann.refused("character show", "no campaign", where=second)
    await server.gm("campaign link", where=second)
    await server.gm("campaign link", channel=forum)
    await server.gm.refused("campaign link", "already has a campaign", where=second)
    for where in (second, server.thread(parent=forum)):
        assert "Brak" in await server.ann("character show", where=where)


async def test_a_gm_of_several_campaigns_says_which_to_link(server):
    one, two, three = (server.guild.create_text_channel(name) for name in "abc")
    await server.gm("campaign start", ruleset="dance", name="Alpha", where=one)
    await server.gm("campaign start", ruleset="dance", name="Beta", where=two)
    await server.gm.refused("campaign link", "Alpha or Beta", where=three)
    assert await server.gm.suggestions("campaign link", "campaign", "b", where=three) == ["Beta"]
    await server.gm("campaign link", campaign="beta", where=three)
    assert "Beta" in await server.gm("campaign show", where=three)


async def test_several_characters_are_told_apart(server):
    await server.dance()
    await server.ann("character create", name="Éowyn", stats=BRAK)
    await server.ben.refused("character create", "is taken", name="eowyn", stats=BRAK)
    await server.ann.refused("act", "Brak or Éowyn", what="wave")
    assert "Éowyn" in await server.ann("act", what="wave", as_="eo")
    thread = server.thread()
    await server.ann("character use", name="Brak")
    await server.ann("character use", name="Eowyn", where=thread)
    assert "Brak" in await server.ann("act", what="wave")
    assert "Éowyn" in await server.ann("act", what="wave", where=thread)


async def test_a_hireling_is_open_to_the_party_and_can_be_handed_over(server):
    await server.dance()
    await server.fight()
    await server.gm("encounter add", name="Porter", stats=GOBLIN, side="Party", faces=[11])
    assert "13/13 HP" in await server.ann("character show", name="Porter")
    await server.gm("character assign", name="Porter", player=server.ben)
    assert (await server.ann("done")).pings == [server.ben.id]
    assert "Porter" in await server.ben("act", what="carry")
    await server.gm("character assign", name="Porter")
    await server.ben.refused("act", "waiting on Porter", what="carry")
    await server.gm("encounter end")
    roster = await server.ann("character list")
    assert "Porter" in roster
    assert "Goblin" not in roster


async def test_retiring_frees_the_name_and_can_be_undone(server):
    await server.dance()
    await server.ann.retire()
    assert "Brak" not in await server.ann("character list")
    await server.ann("undo")
    await server.ann.retire()
    await server.ben("character create", name="Brak", stats=BRAK, where=server.thread())
    await server.gm.refused("undo", "clash")


async def test_gms_are_appointed_and_the_last_cannot_leave(server):
    await server.dance()
    await server.gm.refused("campaign gm", "needs a GM", remove=True)
    await server.gm("campaign gm", player=server.ann)
    await server.gm("campaign gm", remove=True)
    await server.gm.refused("encounter start", "Only a GM can start a fight")
    await server.ann("encounter start")


async def test_manage_server_takes_over_only_from_a_gm_who_left(server):
    await server.dance()
    admin = server.person("admin", manage_guild=True)
    await admin.refused("campaign gm", "still on the server")
    server.guild.remove_member(server.gm.actor)
    await server.ann.refused("campaign gm", "Only a GM can appoint a GM")
    await admin("campaign gm")
    assert (await server.context()).gm_ids == [admin.id]


async def test_deleting_asks_first_and_leaves_other_campaigns(server):
    other = server.guild.create_text_channel("other")
    await server.gm("campaign start", ruleset="dance", where=other)
    before = await server.rows()
    await server.dance()
    await server.fight()
    asked = await server.gm("campaign delete")
    assert await server.up() == {"Brak": 3}
    await server.gm.click(asked, "Delete")
    assert await server.rows() == before
    await server.gm("campaign start", ruleset="dance")
    await server.refusal(server.gm.click(asked, "Delete"), "already gone")


async def test_an_option_for_one_fight_ends_with_it(server):
    await server.dance()
    await server.fight()
    assert await server.gm.suggestions("encounter set", "value", option="eight") == ["on", "off"]
    await server.gm.refused("encounter set", "on or off", option="eight_percent", value="maybe")
    await server.gm("encounter set", option="Eight Percent", value="ON")
    assert "critical" in await server.ann("attack", target="Goblin", faces=[12])
    await server.gm("encounter end")
    assert "critical" not in await server.ann("attack", target="Mira", faces=[12])


async def test_limits_are_refused_with_their_numbers(server, monkeypatch):
    await server.dance()
    await server.ann.refused("character create", "80", name="x" * 81, stats=BRAK)
    await server.gm("encounter start")
    await server.gm("encounter add", name="Rat", stats=GOBLIN, count=200)
    await server.ann.refused("encounter join", "200")
    monkeypatch.setattr(limits, "CHARACTERS_IN_A_CAMPAIGN", 2)
    await server.ann.refused("character create", "2 characters", name="C", stats=BRAK)


@pytest.mark.parametrize("ruleset", ["dance", "dummies"])
async def test_every_help_topic_shows_whole(server, ruleset):
    await server.gm("campaign start", ruleset=ruleset)
    topics = await server.ann.suggestions("help", "topic")
    assert {"rules", "rulings", "playing"} <= set(topics)
    for topic in topics:
        assert "more than fits" not in await server.ann("help", topic=topic)
    await server.ann.refused("help", "Did you mean", topic="rulez")
