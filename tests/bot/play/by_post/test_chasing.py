"""Players who do not join a fight, or who keep missing their turns."""


async def test_the_party_is_invited_to_a_fight_and_reminded_once(server):
    await server.dance(deadline="4 min")
    opened = await server.gm("encounter start")
    assert opened.pings == [server.ann.id, server.ben.id]
    await server.ann.click(opened, "Join")
    assert "to join" not in await server.ann("turns")
    assert "Mira to join" in await server.ben("turns")
    seen = len(server.posts())
    await server.wait(minutes=8)
    [reminder] = server.posts()[seen:]
    assert (reminder.pings, "Join" in reminder.buttons) == ([server.ben.id], True)


async def test_the_gm_is_offered_mark_away_after_a_second_missed_deadline_in_a_row(server):
    async def miss():
        await server.wait(minutes=2.5)
        post = server.posts()[-1]
        await server.ben("done")
        await server.gm("done")
        return post

    await server.dance(deadline="2 min", reminder="off", on_deadline="pass")
    await server.fight()
    assert "Mark away" not in (await miss()).buttons
    stale = await miss()
    assert stale.pings == [server.ben.id, server.gm.id]
    await server.ann("act", what="waves")
    await server.refusal(server.gm.click(stale, "Mark away"), "no longer missing deadlines")

    assert "Mark away" not in (await miss()).buttons
    offer = await miss()
    await server.refusal(
        server.ben.click(offer, "Mark away"), "Only a GM can mark a player as away"
    )
    assert "Brak passes (away)" in await server.gm.click(offer, "Mark away")
    await server.refusal(server.gm.click(offer, "Mark away"), "already away")


async def test_a_missed_turn_that_was_undone_does_not_count_again(server):
    async def miss():
        await server.wait(minutes=2.5)
        return server.posts()[-1]

    await server.dance(deadline="2 min", reminder="off")
    await server.fight()
    await server.gm("character set", name="Goblin", stats="bad 30")
    await server.ann("orders set", target="Goblin")
    server.env.bot.services.pipeline.die = lambda sides: 2
    assert "follows standing orders" in await miss()
    await server.gm("undo")
    overdue = await miss()
    assert ("deadline has passed" in overdue, "in a row" in overdue) == (True, False)
    await server.gm.click(overdue, "Pass")
    await server.gm("undo")
    assert "in a row" not in await miss()

    await server.gm("encounter next")
    await server.gm("undo")
    await server.gm("redo")
    await server.ben("done")
    await server.gm("done")
    assert "missed 2 deadlines in a row" in await miss()
