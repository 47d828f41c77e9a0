"""Items of fifth edition, as a player types them."""


async def test_gear_gives_an_attack_and_ac_and_a_potion_heals(server):
    ann = server.ann
    await server.gm("campaign start", ruleset="d20")
    await ann("character create", name="Ada", stats="fighter 1, str 16; without: defaults")
    gear = "Longsword, +1, chain mail, shield, 3 potions of healing"
    told = await ann("item add", name=gear)
    assert "AC 18" in told
    assert "Longsword (+6, 1d8+4 slashing)" in told
    await ann.refused("use", "is not used", name="chain mail")
    await ann("character set", stats="hp 1")
    assert "2 Potion of Healing left" in await ann("use", name="healing potion", faces=(1, 1))
    await ann("item use", name="potion", faces=(1, 1))
    assert "9/" in await ann("character show")
    assert "750 gp" in await ann("lookup", name="half plate armour")
