"""Maps and piles whose channel is gone."""

from tests.support.map_files import picture
from turnkeeper.play.map import maps


async def pile(server, where=None):
    return {item.name: item.count for item in (await server.context(where)).table.pile}


async def test_any_map_can_be_listed_and_removed_from_anywhere_which_frees_its_room(
    server, monkeypatch
):
    await server.dance()
    monkeypatch.setattr(maps, "BACKGROUND_BYTES", 2000)
    river = "River 4x2.png", picture()
    await server.gm("map import", file=river, where=server.thread())
    await server.gm("map new", where=server.thread())
    await server.gm("map new", where=server.thread())
    await server.gm.refused("map import", "/map list", file=river)

    listed = await server.gm("map list")
    assert (listed.private, "4x2 · 2 KiB" in listed) == (True, True)
    assert len(await server.gm.suggestions("map clear", "name")) == 3
    assert await server.ann.suggestions("map clear", "name") == []
    await server.ann.refused("map list", "Only a GM")
    await server.ann.refused("map clear", "Only a GM", name="River")

    before = await server.rows()
    assert (await server.gm("map clear", name="River")).private
    await server.gm("undo")
    assert await server.rows() == before
    await server.gm("map clear", name="River")
    await server.gm("map import", file=river)


async def test_a_fight_brings_its_pile_and_a_pile_can_be_fetched_alone(server):
    await server.dance()
    fought, camped = server.thread(), server.thread()
    for where, items in ((fought, "2 torches"), (camped, "ruby"), (None, "3 torches")):
        await server.gm("item add", name=items, as_="Brak", where=where)
        await server.gm("item drop", name=items, as_="Brak", where=where)
    await server.gm("encounter start", name="Ambush", where=fought)

    before = await server.rows()
    await server.gm("encounter resume", name="Ambush")
    assert ([*(await pile(server)).values()], await pile(server, fought)) == ([5], {})
    await server.gm("undo")
    assert await server.rows() == before

    await server.gm.choose(await server.gm("map list"), "On the ground: ruby")
    assert ("ruby" in await pile(server), await pile(server, camped)) == (True, {})


async def test_a_pile_follows_its_fight_out_of_an_unlinked_channel(server):
    await server.dance()
    other = server.guild.create_text_channel("other")
    await server.gm("campaign link", where=other)
    await server.gm("item add", name="ruby", as_="Brak", where=other)
    await server.gm("item drop", name="ruby", as_="Brak", where=other)
    await server.gm("encounter start", where=other)
    await server.gm("campaign unlink", where=other)
    await server.gm("encounter resume")
    assert await pile(server) == {"ruby": 1}
