"""A GM ends a player's turn only on purpose."""


async def test_a_gms_bare_done_leaves_a_players_turn_alone(server):
    await server.dance()
    tracker = await server.fight()
    for refusal in (
        await server.gm.refused("done", "No monster is up"),
        await server.refusal(server.gm.click(tracker, "End turn"), "No monster is up"),
    ):
        assert "“as”" in refusal
        assert "/encounter next" in refusal
    await server.gm("done", as_="Brak")
    await server.gm("encounter next")
    await server.gm("done")
    assert await server.up() == {"Brak": 3}


async def test_a_turn_that_was_taken_over_is_the_gms_to_end(server):
    await server.dance(deadline="4m")
    await server.fight()
    await server.wait(minutes=5)
    await server.gm.click(server.posts()[-1], "Take over")
    await server.gm("done")
    assert await server.up() == {"Mira": 3}
