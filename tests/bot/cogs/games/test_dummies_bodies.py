"""The dead stay on the ground when their fight is over."""


async def won(server):
    """Bandit 1 and a hidden Lurker are dead, Bandit 2 is unconscious, and Bandit 3 stands."""
    gm = server.gm
    await gm("campaign start", ruleset="dummies")
    await server.ann("character create", name="Ada", stats="str 12")
    await gm("encounter start")
    await server.ann("encounter join")
    await gm("encounter add", name="Bandit", count=3)
    await gm("encounter add", name="Lurker", stats="weapon bow", hidden=True)
    await gm("encounter begin", faces=[20, 1])
    for name, save in (("Bandit 1", 20), ("Bandit 2", 1), ("Lurker", 20)):
        await gm("damage", target=name, amount="3 injuries", faces=[save])


async def bodies(server):
    return [(i.name, i.count) for i in (await server.context()).table.pile if i.kind == "body"]


async def test_a_body_can_be_searched_dragged_and_set_down(server):
    ann = server.ann
    await won(server)
    await server.gm("encounter end")
    assert "The body of Bandit 1 stays here" in server.posts()[-1]
    assert await bodies(server) == [("Bandit 1", 1)]
    assert await ann.suggestions("drag start", "what", "ban") == ["Bandit 2 (captive)", "Bandit 1"]
    await ann("item take", name="sword")
    assert "load 10" in await ann("drag start", what="bandit 1")
    assert await bodies(server) == []
    assert "leaves Bandit 1" in await ann("drag stop")
    assert await bodies(server) == [("Bandit 1", 1)]
    assert "Lurker" not in (await ann("log")).text + (await ann("character show")).text


async def test_a_body_is_in_no_list_of_creatures_and_no_later_fight(server):
    gm = server.gm
    await won(server)
    await gm("encounter end")
    assert await gm.suggestions("attack", "target") == ["Bandit 2 (captive)", "Ada"]
    assert "Bandit" not in await gm("character list")
    await gm("encounter start")
    await gm("encounter add", name="Bandit", count=2)
    await gm("damage", target="Bandit 1", amount="3 injuries", faces=[20])
    await gm("encounter remove", name="Bandit 1")
    await server.ann("drag start", what="Bandit 1")
    assert await bodies(server) == [("Bandit 1", 1)]


async def test_a_body_that_is_being_hauled_is_not_left_twice(server):
    await won(server)
    await server.ann("drag start", what="Bandit 1")
    await server.gm("encounter end")
    assert await bodies(server) == []
    await server.ann("drag stop")
    assert await bodies(server) == [("Bandit 1", 1)]


async def test_bodies_go_through_undo_and_export(server):
    await won(server)
    await server.gm("encounter end")
    data = await server.export()
    await server.gm("undo")
    assert await bodies(server) == []
    server.channel = server.guild.create_text_channel("new")
    await server.gm("campaign import", file=("won.json", data))
    assert await bodies(server) == [("Bandit 1", 1)]
