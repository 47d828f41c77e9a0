"""What `/recap` and the log tell of the past."""

from tests.support.server import GOBLIN


async def test_a_recap_runs_from_the_last_turn_across_fights(server):
    await server.dance()
    await server.fight()
    await server.ann("done", say="Before")
    await server.ben("done", say="After")
    await server.gm("encounter end")
    await server.gm("encounter start", name="The second fight")
    recap = await server.ann("recap")
    assert ("Before" in recap, "After" in recap, "The second fight" in recap) == (False, True, True)
    assert "Older" not in recap.buttons

    for number in range(3):
        await server.ben("say", text=f"Speech {number} " + "la " * 500)
    recap = await server.ann("recap")
    older = await server.ann.click(recap, "Older")
    assert [f"Speech {number}" in recap for number in range(3)] == [False, True, True]
    assert [f"Speech {number}" in older for number in range(3)] == [True, False, False]


async def test_an_undo_names_what_its_reader_may_know_of(server):
    await server.dance()
    await server.fight()
    await server.gm("encounter add", name="Lurker", stats=GOBLIN, hidden=True, faces=[1])
    await server.gm("damage", target="Mira", amount="2", say="A rock falls")
    await server.gm.click(await server.gm("undo", steps=2), "Undo 2 steps")
    await server.gm("redo")
    log = await server.ann("log")
    transcript = (await (await server.ann.click(log, "Download")).file()).decode()
    for text in ((await server.ann("recap")).text, log.text, transcript):
        assert "Undone: 💥 Mira takes 2 damage" in text
        assert "Redone: 💥 Mira takes 2 damage" in text
        assert "Lurker" not in text
    assert "Undone: Lurker" in await server.gm("log")
