"""A class, wherever stats are typed or read."""


async def test_a_character_is_made_changed_exported_and_imported(server):
    gm, ann = server.gm, server.ann
    await gm("campaign start", ruleset="d20")
    made = await ann(
        "character create", name="Brak", stats="fighter 3, rogue 2, half-orc, xp 6,500"
    )
    assert "Subclass: Champion" in made
    assert "Relentless Endurance" in made
    assert "no longer has Relentless Endurance" in await ann("feature remove", name="Relentless")
    assert "has Brave" in await ann("feature add", name="Brave")
    shown = await ann("character show")
    assert "Brave" in shown
    assert "Relentless" not in shown
    assert "prof" not in (await ann("character set")).fields["stats"]["value"]

    sheet = (await server.creature("Brak")).sheet
    exported = await (await ann("character export")).file()
    assert b'"level": 5' in exported
    assert b'"xp": 6500' in exported
    await ann("character set", stats="wizard 1")
    tampered = exported.replace(b'"speed": 30', b'"speed": 999999')
    assert tampered != exported
    await ann("character import", file=("brak.json", tampered))
    assert (await server.creature("Brak")).sheet == sheet


async def test_hirelings_the_bestiary_and_spreadsheets(server):
    gm = server.gm
    await gm("campaign start", ruleset="d20")
    await gm("party hire", name="Bo", stats="cleric 2, con 10")
    await gm("bestiary save", name="Hexer", stats="wizard 3, con 10")
    table = b"Name,Class,Level,Race,Con\nThug,Fighter,2,Dwarf,10\n"
    await gm("bestiary import", file=("npcs.csv", table))
    await gm("encounter start")
    for name in ("Hexer", "Thug"):
        await gm("encounter add", name=name)
    points = [(await server.creature(name)).sheet.max_hp for name in ("Bo", "Hexer", "Thug")]
    assert points == [13, 14, 18]
