"""`/forget-me`."""

from sqlalchemy import select

from turnkeeper.store import tables


async def is_stored(server, person):
    """Whether their id is anywhere in the database, in a column or inside a document."""
    async with server.env.bot.database.reading() as connection:
        every = [list(await connection.execute(select(t))) for t in tables.metadata.sorted_tables]
    return any(str(person.id) in str(cell) for rows in every for row in rows for cell in row)


async def forget(person, where=None):
    return await person.click(await person("forget-me", where=where), "Forget me")


async def test_a_player_is_forgotten_and_the_fight_goes_on(server):
    await server.dance(deadline="1h")
    await server.ann("macro save", name="smash", dice="2d6")
    await server.ann("roll", dice="smash", faces=[1, 2])
    await server.fight()
    await server.ann("character use", name="Brak")
    asked = await server.ann("forget-me")
    assert asked.private
    assert await is_stored(server, server.ann)

    await server.ann.click(asked, "Forget me")

    assert not await is_stored(server, server.ann)
    assert await is_stored(server, server.ben)
    assert not any(each.using for each in (await server.context()).members.values())
    await server.wait(minutes=1)
    assert "The GM runs Brak" in server.posts()[-1]
    assert server.posts()[-1].pings == [server.gm.id]
    assert (await server.gm("done")).pings == [server.ben.id]

    for _ in range(6):
        await server.gm("undo")
    assert not await is_stored(server, server.ann)
    await server.ann.refused("character use", "not yours", name="Brak")
    await server.gm("character assign", name="Brak", player=server.ann)


async def test_it_reaches_every_campaign_from_a_direct_message(server):
    await server.dance()
    file = "campaign.json", await server.export()
    await server.gm("campaign import", file=file, where=server.guild.create_text_channel("copy"))
    user = server.ann.actor.user

    asked = await server.post(user.slash("forget-me"))
    await server.post(user.click(asked.handle, label="Forget me"))

    assert not await is_stored(server, server.ann)


async def test_a_campaign_that_loses_its_last_gm_can_be_taken_over(server):
    await server.dance()
    await server.fight(faces=(1, 1, 12))
    await forget(server.gm)
    assert not await is_stored(server, server.gm)

    admin = server.person("admin", manage_guild=True)
    await server.ann.refused("campaign gm", "Only a GM can appoint a GM")
    await admin("campaign gm")

    await admin("done")
    assert "Goblin" not in await server.up()
