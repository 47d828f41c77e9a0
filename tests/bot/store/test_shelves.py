"""Shelves are kept between commands, and must follow every change."""

from turnkeeper.store.queries import shelves


async def test_a_kept_bestiary_follows_saves_deletions_and_undo(server):
    async def imp():
        listed = (await server.gm("bestiary list")).text.splitlines()
        return next((line for line in listed if line.startswith("Imp")), "none")

    await server.dance()
    await server.gm("bestiary save", name="Imp", stats="kick 1, bad 1, smart 1")
    first = await imp()
    await server.gm("bestiary save", name="Imp", stats="kick 7, bad 1, smart 1")
    second = await imp()
    assert "7" in second
    assert "7" not in first
    await server.gm("bestiary delete", name="Imp")
    assert await imp() == "none"
    for earlier in (second, first):
        await server.gm("undo")
        assert await imp() == earlier


async def test_older_shelves_make_room(server, monkeypatch):
    monkeypatch.setattr(shelves, "_kept", {})
    monkeypatch.setattr(shelves, "_KEPT_CHARACTERS", 10)
    await server.dance()
    await server.gm("bestiary save", name="Imp", stats="kick 1, bad 1, smart 1")
    await server.gm("table save", name="Lair", rows="- 2 Imps")
    assert "Imp ×2" in await server.gm("table roll", name="Lair", faces=[1])
    assert len(shelves._kept) == 1
