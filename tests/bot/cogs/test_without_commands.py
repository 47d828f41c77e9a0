"""Playing by buttons alone: from the welcome to a first attack, and from Join to the last blow."""

import re

import pytest
from simcord.components import walk_components

from tests.support.server import BRAK, GOBLIN, OpenForm, Person
from turnkeeper import demo
from turnkeeper.demo.simcord_hooks import announce_join
from turnkeeper.play.moves.catalog import feet
from turnkeeper.ui.transport.mentions import link_commands
from turnkeeper_rules.catalog import RULESETS


def roll_always(server, face):
    server.env.bot.services.pipeline.die = lambda sides: min(face, sides)


def rows(post):
    return [[each["label"] for each in row["components"]] for row in post.record.components]


@pytest.mark.parametrize("ruleset", RULESETS)
async def test_from_the_welcome_to_a_first_attack(server, ruleset):
    rules, (channel, [you, _]) = RULESETS[ruleset], await demo.add_bot(server.env)
    newcomer = Person(server, you)
    roll_always(server, 5)
    started = await newcomer.click(server.posts(channel)[-1], rules.title)
    if rules.editions:
        started = await newcomer.click(started, "5e (2024)")
    opening = await newcomer.click(started, "Try a sample fight")
    tracker = await newcomer.click(opening, "Begin")
    attacked = await newcomer.click(tracker, "Attack")
    assert f"{next(iter(rules.examples))} attacks {rules.demo_foe}" in attacked
    await newcomer.click(attacked, "End turn")
    if rules.editions:
        assert "2d8" in await newcomer("lookup", name="Cure Wounds", where=channel)
    await newcomer("encounter end", where=channel)
    await server.refusal(newcomer.click(started, "Try a sample fight"), "has had its first fight")


async def test_the_welcome_goes_once_to_a_channel_that_allows_it(server):
    server.env.backend.delete_channel(server.channel.id)
    closed = server.channel_without(send_messages=False)
    general = server.guild.create_text_channel("general")
    await announce_join(server.env, server.guild)
    await server.wait(hours=1)
    await announce_join(server.env, server.guild)
    assert (len(server.posts(closed)), len(server.posts(general))) == (0, 1)


@pytest.mark.parametrize(
    ("ruleset", "hero", "face"), [("dance", "Brak", 12), ("dummies", "Pip", 1)]
)
async def test_from_join_to_the_last_blow(server, ruleset, hero, face):
    gm, ann = server.gm, server.ann
    roll_always(server, face)
    await gm("campaign start", ruleset=ruleset)
    opening = await gm("encounter start")
    await ann.click(await ann.click(opening, "Join"), f"Play {hero}")
    await gm("encounter add", name="Goblin", count=2)
    newest = await gm("encounter begin")
    await server.restart()
    roll_always(server, face)
    while "End fight" not in newest.buttons:
        targets = [each for each in newest.buttons if each.startswith("⚔️")]
        if hero not in await server.up():
            newest = await gm.click(newest, "End turn")
            continue
        wanted = [*targets, *({"Attack"} & set(newest.buttons)), "End turn"][0]
        newest = await ann.click(newest, wanted)
        if isinstance(newest, OpenForm):
            last_foe = {"target": "Goblin 2"} if "target" in newest.fields else {}
            newest = await ann.submit(newest, **last_foe)
        assert not newest.private, newest
    assert "One side is left standing" in newest


async def test_joining_edits_the_opening_message(server):
    await server.dance()
    opening = await server.gm("encounter start")
    before = len(server.posts())
    await server.ann.click(opening, "Join")
    assert len(server.posts()) == before
    assert not (await server.ben("encounter join")).record.embeds
    assert re.findall(r"▰ (\w+)", server.posts()[before - 1].text) == ["Brak", "Mira"]


async def test_an_undone_join_leaves_the_opening_message(server):
    await server.dance()
    opening = await server.gm("encounter start")
    index = len(server.posts()) - 1
    await server.ann.click(opening, "Join")
    await server.ann("undo")
    assert not re.findall(r"▰ (\w+)", server.posts()[index].text)


async def test_join_under_a_speech_leaves_the_speech(server):
    await server.dance()
    await server.gm("encounter start")
    await server.gm("encounter add", name="Ogre", stats=GOBLIN, hidden=True)
    speech = await server.gm("say", as_="Ogre", text="Fee fi fo fum")
    index = len(server.posts()) - 1
    assert "Brak joins" in await server.ann.click(speech, "Join")
    assert "Fee fi fo fum" in server.posts()[index]


async def test_join_offers_each_of_several_characters(server):
    ann = server.ann
    await server.dance()
    for name in ("Zed", "Yan"):
        await ann("character create", name=name, stats=BRAK)
    await ann("character use", name="Brak")
    opening = await server.gm("encounter start")
    assert "Brak joins" in await ann.click(opening, "Join")
    offered = await ann.click(opening, "Join")
    assert offered.buttons == ["All of them", "Join as Yan", "Join as Zed"]
    assert "Zed joins" in await ann.click(offered, "Join as Zed")
    await server.refusal(ann.click(offered, "Join as Zed"), "out of date")
    assert "Yan joins" in await ann.click(offered, "All of them")
    await server.refusal(ann.click(opening, "Join"), "already in this fight")


async def test_join_serves_the_bereaved_and_a_gm_with_a_character(server):
    gm, ben = server.gm, server.ben
    await server.dance()
    await gm("condition add", target="Mira", name="dead")
    await gm("character create", name="Guide", stats=BRAK)
    opening = await gm("encounter start")
    form = await ben.click(await ben.click(opening, "Join"), "Make my own")
    assert "Zed joins" in await ben.submit(form, name="Zed", stats=BRAK)
    assert "Guide joins" in await gm.click(await gm.click(opening, "Join"), "Join as Guide")


async def test_join_claims_an_imported_character(server):
    await server.dance()
    file = "campaign.json", await server.export()
    server.channel = server.guild.create_text_channel("new")
    await server.gm("campaign import", file=file)
    offered = await server.ann.click(await server.gm("encounter start"), "Join")
    assert "Brak joins" in await server.ann.click(offered, "Join as Brak")
    await server.ann.refused("character claim", "No character is waiting")


async def test_an_undone_sample_fight_can_be_opened_again(server):
    channel, [you, _] = await demo.add_bot(server.env)
    newcomer = Person(server, you)
    started = await newcomer.click(server.posts(channel)[-1], RULESETS["dance"].title)
    await newcomer.click(started, "Try a sample fight")
    await newcomer("undo", where=channel)
    assert "Begin" in (await newcomer.click(started, "Try a sample fight")).buttons


@pytest.mark.parametrize("typed", ["30", "30ft", "30 ft.", "30 Feet ", "30'"])
def test_a_distance_may_name_its_unit(typed):
    assert feet(typed) == 30


async def test_a_newcomer_makes_a_character_from_join(server):
    await server.dance()
    cat = server.person("cat")
    offered = await cat.click(await server.gm("encounter start"), "Join")
    assert offered.buttons == ["Make my own"]
    form = await cat.click(offered, "Make my own")
    assert "Zed joins the fight" in await cat.submit(form, name="Zed", stats=BRAK)
    await server.refusal(
        cat.submit(await cat.click(offered, "Make my own"), name="Yan"), "already have a character"
    )


async def test_only_what_would_work_is_offered(server):
    ann = server.ann
    await server.dance(goblin_tactics="on", psychological_warfare="on")
    await server.gm("damage", target="Mira", amount="5")
    tracker = await server.fight(faces=(12, 6, 1, 3))
    assert rows(tracker)[0] == ["Plan", "End turn", "More…"]
    planned = await ann.submit(await ann.click(tracker, "Plan"), text="Hit it")
    panel = await ann.click(planned, "More…")
    assert {"Attack", "Taunt", "Heal", "Something else"} <= set(panel.buttons)
    assert not {"Plan", "Kill"} & set(panel.buttons)
    taunted = await ann.submit(await ann.click(panel, "Taunt"), target="Goblin", faces=[12])
    await server.refusal(ann.click(panel, "Heal"), "has been used")
    await server.gm("condition add", target="Goblin", name="helpless")
    panel = await ann.click(taunted, "More…")
    assert ("Kill" in panel.buttons, "Attack" in panel.buttons) == (True, False)
    await ann.submit(await ann.click(panel, "Heal"), target="Mira", text="Salve", faces=[2, 1])
    assert (await server.creature("Mira")).sheet.hp == 11


async def test_a_shared_turns_button_works_once_for_each_player_and_for_nobody_else(server):
    gm, ann, ben = server.gm, server.ann, server.ben
    roll_always(server, 20)
    await gm("campaign start", ruleset="dummies")
    await gm("encounter start")
    for player, name in ((ann, "Ada"), (ben, "Pip")):
        await player("character create", name=name, stats="weapon sword")
        await player("encounter join")
    await gm("encounter add", name="Ogre")
    tracker = await gm("encounter begin")
    await server.refusal(server.person("cat").click(tracker, "⚔️ Ogre"), "no character here")
    await ann.click(tracker, "⚔️ Ogre")
    await server.refusal(ann.click(tracker, "⚔️ Ogre"), "has been used")
    assert re.search(r"Pip: \d actions left · Ada", (await ben.click(tracker, "⚔️ Ogre")).text)
    panel = await ann.click(tracker, "More…")
    assert panel.buttons[:3] == ["Attack with sword", "Attack unarmed", "Move"]
    assert "Ada moves" in await ann.click(panel, "Move")


async def test_an_archer_without_arrows_is_told_why_and_what_else_to_press(server):
    await server.gm("campaign start", ruleset="dummies")
    await server.ann("character create", name="Pip", stats="weapon bow")
    await server.ann("item drop", name="arrows")
    await server.ben("character create", name="Ada", stats="weapon sword")
    await server.gm("encounter start")
    await server.gm("encounter join", character="party")
    await server.gm("encounter add", name="Ogre")
    tracker = await server.gm("encounter begin", faces=[20, 1])
    refused = await server.refusal(server.ann.click(tracker, "⚔️ Ogre"), "no arrows")
    assert re.search("no arrows.*More…", refused.text)


async def test_delaying_readying_and_acting_out_of_turn(server):
    ann, ben = server.ann, server.ben
    await server.dance()
    form = await ann.click(await ann.click(await server.fight(), "More…"), "Delay")
    delayed = await ann.submit(form, target="Mira")
    form = await ben.click(await ben.click(delayed, "More…"), "Ready")
    readied = await ben.submit(form, text="It moves")
    await server.refusal(ann.click(readied, "🎯 Mira"), "cannot act as Mira")
    panel = await ben.click(readied, "🎯 Mira")
    assert not {"Delay", "Ready"} & set(panel.buttons)
    assert "Mira attacks" in await ben.click(readied, "Attack", faces=[12])
    await server.refusal(ben.click(panel, "Attack"), "cannot act as Mira")
    assert await server.up() == {"Brak": 3}


async def test_a_hidden_monster_changes_no_button(server):
    await server.dance()
    await server.fight()
    await server.gm("encounter add", name="Imp", stats=GOBLIN, faces=[1])

    async def seen():
        tracker = await server.ann("encounter show")
        panel = await server.ann.click(tracker, "More…")
        form = await server.ann.click(panel, "Attack")
        return [*walk_components(tracker.record.components), panel.buttons, form.fields["target"]]

    before = await seen()
    await server.gm("encounter add", name="Lurker", stats=BRAK, hidden=True, faces=[1])
    assert await seen() == before


async def test_a_recap_folds_turns_that_only_ended(server):
    await server.dance()
    await server.fight()
    await server.ann("act", what="wave", done=True)
    await server.ben("done")
    await server.gm("done")
    recap = await server.ann("recap")
    assert "Turn ended: Mira and Goblin. Round 2 begins." in recap
    assert "Mira ends" not in recap


async def test_a_reply_mentions_the_commands_that_it_names(server):
    registered = {each.name: each.id for each in await server.env.bot.tree.fetch_commands()}
    mention = f"</campaign start:{registered['campaign']}>."
    assert mention in (await server.ann.refused("done", "no campaign")).raw
    await server.restart()
    assert mention in (await server.ann.refused("done", "no campaign")).raw


def test_only_whole_commands_outside_code_become_mentions():
    ids = {"roll": 1, "item add": 2}
    assert link_commands("/roll it, `/item add`.", ids) == "</roll:1> it, </item add:2>."
    untouched = "`/roll d20`, /item, /rolls, a/roll, ```\n/roll\n```"
    assert link_commands(untouched, ids) == untouched
