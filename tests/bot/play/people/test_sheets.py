"""Names, notes, the GM's overrides, the party, and whom a command means."""

import json
from dataclasses import replace

import pytest

from tests.support.server import BRAK, GOBLIN
from turnkeeper.ui.transport import payload
from turnkeeper.ui.views import sheets
from turnkeeper_rules.catalog import RULESETS


async def test_renaming_is_for_the_owner_and_gives_no_hidden_monster_away(server):
    await server.dance()
    await server.fight()
    ann, gm = server.ann, server.gm
    await gm("encounter add", name="Ogre", hidden=True, faces=[2])
    await server.ben.refused("character rename", "Brak is not yours", name="Brak", to="Fool")
    await ann.refused("character rename", "taken", name="Brak", to="goblin")
    before = await server.rows()
    renamed = await ann("character rename", name="Brak", to="Ogre")
    assert ("Brak is now called Ogre." in renamed, "hidden" in renamed) == (True, False)
    assert await server.up() == {"Ogre": 3}
    await ann("undo")
    assert await server.rows() == before
    assert (await gm("character rename", name="Ogre", to="Grum")).private
    assert (await server.creature("Grum")).hidden


async def test_notes_are_shown_suggested_and_taken_along(server):
    await server.dance()
    ann = server.ann
    await ann("character note", text="First Aid: binds wounds, slowly")
    assert await ann.suggestions("heal", "with") == ["First Aid"]
    stale = await ann("character note")
    await ann("character note", text="Features: Herbalist (roots, leaves), Lay on Hands")
    assert await ann.suggestions("heal", "with") == ["Herbalist", "Lay on Hands"]
    await server.refusal(ann.submit(stale, notes="Nothing"), "changed while")
    file = await (await ann("character export")).file()
    await ann.submit(await ann("character note"), notes="")
    assert "Notes" not in await ann("character show")
    await ann("character import", file=("brak.json", file))
    assert "slowly\nFeatures: Herbalist" in await ann("character show")


async def test_a_note_on_a_foe_is_the_gms_alone(server):
    await server.dance()
    await server.fight()
    await server.gm("character note", name="Goblin", text="A prince")
    assert "A prince" in await server.gm("character show", name="Goblin")
    assert not any("prince" in each for each in (*server.posts(), await server.ann("log")))


async def test_a_boss_keeps_its_numbers_until_they_are_given_back(server):
    await server.dance()
    gm = server.gm

    async def numbers():
        sheet = (await server.creature("Boss")).sheet
        return sheet.hp, sheet.max_hp, sheet.armor

    await gm("bestiary import", file=("b.csv", b"name,ka,ba,sa,Max HP,armor\nBoss,2,1,1,60,0\n"))
    await gm("encounter start")
    await gm("encounter add", name="Boss")
    await gm("character set", name="Boss", stats="bad 5")
    assert await numbers() == (60, 60, 0)
    await gm("character set", name="Boss", stats="max hp auto, armor auto")
    assert await numbers() == (17, 17, 11)


async def test_a_player_cannot_change_an_override_by_any_way(server):
    await server.dance()
    ann, gm = server.ann, server.gm
    await ann.refused("character create", "GM", name="Tank", stats=f"{BRAK}, armor 30")
    await gm("character set", name="Brak", stats="max_hp 40")
    file = await (await ann("character export")).file()
    await gm("character set", name="Brak", stats="max_hp 5")
    await ann.refused("character set", "GM", stats="max_hp auto")
    form = await ann("character set")
    await ann.submit(form, stats=form.fields["stats"]["value"].replace("ass: 4", "ass: 5"))
    for each in (("brak.json", file), ("brak.csv", b"name,ka,ba,sa,max_hp\nBrak,1,1,1,99\n")):
        assert "only a GM can set them: max_hp" in await ann("character import", file=each)
        assert (await server.creature("Brak")).sheet.max_hp == 5


@pytest.mark.parametrize("ruleset", RULESETS)
async def test_hirelings_join_the_party_card_in_one_step(server, ruleset):
    gm, sample = server.gm, next(iter(RULESETS[ruleset].samples))
    await gm("campaign start", ruleset=ruleset)
    await gm("party hire", name=sample, count=2)
    await gm("undo")
    assert "Nobody yet" in await server.ann("party show")
    form = await gm("party hire", name="Porter", count=2)
    await gm.submit(form, stats=RULESETS[ruleset].samples[sample])
    await gm("item add", name="3 rations", as_="Porter 2")
    await gm("condition add", target="Porter 2", name="prone")
    *_, heading, carrying = (await server.ann("party show")).text.splitlines()
    assert (heading.startswith("Porter 2"), heading.endswith("prone")) == (True, True)
    assert ("×3" in carrying, "Load" in carrying) == (True, ruleset == "dummies")


async def test_the_party_card_leaves_out_the_hidden(server):
    await server.dance()
    await server.gm("encounter start")
    await server.gm("encounter add", name="Spy", stats=GOBLIN, side="party", hidden=True)
    assert "Spy" in await server.gm("party show")
    assert "Spy" not in await server.ann("party show")


async def test_the_dead_are_nobodys_default(server):
    await server.dance()
    ann = server.ann
    await ann("character use", name="Brak")
    await server.gm("condition add", target="Brak", name="dead")
    await ann.refused("say", "Brak is dead", text="Hello?")
    assert "/character create" in await ann("help")
    assert (await ann("say", text="Avenge me.", as_="Brak")).text.startswith("Brak")
    await ann("character create", name="Tor", stats=BRAK)
    assert (await ann("say", text="I will.")).text.startswith("Tor")


async def test_a_gms_only_character_is_the_default_once_it_is_chosen(server):
    await server.dance()
    gm = server.gm
    await gm("character create", name="Mayor", stats=BRAK)
    assert "Mayor" not in await gm("roll", dice="d6", faces=[1])
    await gm.refused("item add", "Add the name of the creature", name="rope")
    await gm("character use", name="Mayor")
    assert "Mayor" in await gm("item add", name="rope")


async def test_retiring_asks_first_and_checks_again(server):
    await server.dance()
    ann, before = server.ann, await server.rows()
    asked = await ann("character retire")
    assert (asked.private, "Retire Brak" in asked, await server.rows()) == (True, True, before)
    await server.gm("encounter start")
    await ann("encounter join")
    await server.refusal(ann.click(asked, "Retire"), "in a fight")
    await server.gm("encounter end")
    assert "Brak retires" in await ann.click(asked, "Retire")
    await server.refusal(ann.click(asked, "Retire"), "no longer in play")


async def test_an_uploaded_portrait_loses_its_signature_by_every_way(server):
    await server.dance()
    ann, lasting = server.ann, "https://cdn.discordapp.com/attachments/1/2/brak.png"
    signed, other = f"{lasting}?ex=65d903de&is=65c68ede&hm={'a' * 64}&", "https://a.test/b?ex=1"
    for given, kept in ((other, other), (signed, lasting)):
        await ann("character portrait", url=given)
        assert (await server.creature("Brak")).portrait == kept
    file = (await (await ann("character export")).file()).replace(lasting.encode(), signed.encode())
    await ann("character portrait")
    await ann("character import", file=("brak.json", file))
    brak = await server.creature("Brak")
    assert brak.portrait == lasting
    as_stored_before = sheets.sheet(await server.context(), replace(brak, portrait=signed))
    assert payload.message(as_stored_before)["embeds"][0].thumbnail.url == lasting


async def test_no_new_name_is_one_that_means_a_group_or_a_place(server):
    await server.dance()
    gm, ann = server.gm, server.ann
    await gm("encounter start")
    await gm("encounter add", name="Imp", stats=GOBLIN, side="rivals")
    for name in (
        "party",
        "All the Foes",
        "everyone",
        "captives",
        "Pile",
        "the pile",
        "nearest",
        "Rivals",
        "K5",
        "within 5 of Imp",
    ):
        for person, command, options in (
            (ann, "character create", {"name": name, "stats": BRAK}),
            (ann, "character rename", {"name": "Brak", "to": name}),
            (gm, "party hire", {"name": name, "stats": BRAK, "count": 2}),
            (gm, "encounter add", {"name": name, "stats": GOBLIN, "hidden": True}),
        ):
            await person.refused(command, "already means something else", **options)
    await gm("encounter add", name="Dragon", stats=GOBLIN, side="dragon")
    await gm("party hire", name="Al", stats=BRAK, count=2)
    await ann("character create", name="Party Animal", stats=BRAK)
    await ann("character import", file=("c.csv", b"name,ka,ba,sa\nparty,1,1,1\n"))
    assert await server.creature("Character party")


async def test_a_character_that_is_already_called_party_plays_on(server):
    await server.dance()
    export = json.loads(await server.export())
    export["characters"][0]["name"] = "party"
    server.channel = server.guild.create_text_channel("new")
    await server.gm("campaign import", file=("c.json", json.dumps(export).encode()))
    await server.ann("character claim")
    assert "Mira" in await server.gm("damage", target="the party", amount="1")
    assert "now called Brak" in await server.ann("character rename", name="party", to="Brak")


async def test_a_dead_character_joins_no_fight(server):
    await server.dance()
    await server.gm("condition add", target="Brak", name="dead")
    await server.gm("encounter start")
    await server.ann.refused("encounter join", "Brak is dead")
