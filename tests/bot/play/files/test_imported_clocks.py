"""A character joins at the party's time, whatever day its file was written on."""

import pytest


async def day(server, name):
    return (await server.creature(name)).sheet.clock // (24 * 60) + 1


async def exported_on_day_6(server):
    await server.gm("campaign start", ruleset="dummies")
    await server.ann("character create", name="Ada", stats="str 12")
    await server.ben("character create", name="Bo", stats="str 12")
    await server.gm("time pass", duration="5 days")
    return "ada.json", await (await server.ann("character export")).file()


@pytest.mark.parametrize("replaces", [False, True])
async def test_it_catches_up(server, replaces):
    file = await exported_on_day_6(server)
    if not replaces:
        await server.ann.retire()
    await server.gm("time pass", duration="5 days")
    await server.ann("character import", file=file)
    assert await day(server, "Ada") == 11


async def test_it_goes_back_to_a_younger_party(server):
    file = await exported_on_day_6(server)
    server.channel = server.guild.create_text_channel("new")
    await server.gm("campaign start", ruleset="dummies")
    await server.ben("character create", name="Cy", stats="str 12")
    await server.ann("character import", file=file)
    assert await day(server, "Ada") == 1


async def test_a_party_that_is_fighting_elsewhere_sets_the_time(server):
    await exported_on_day_6(server)
    thread = server.thread()
    await server.gm("encounter start", where=thread)
    for player in (server.ann, server.ben):
        await player("encounter join", where=thread)
    await server.ann("character create", name="Cy", stats="str 12")
    assert await day(server, "Cy") == 6
