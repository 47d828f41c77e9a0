"""Two games that differ only in what players may not know look the same to players."""

import hashlib
import io
import re

import pytest
from PIL import Image
from simcord.components import walk_components

from tests.support.map_files import dungeon, universal_vtt
from turnkeeper_rules.catalog import RULESETS


class Game:
    """One campaign in a channel of its own, and all that its player has been shown."""

    def __init__(self, server, ruleset):
        self.server, self.rules = server, RULESETS[ruleset]
        self.channel = server.guild.create_text_channel("table")
        self.shown, self._read = [], 0
        server.env.bot.services.pipeline.die = lambda sides: 2

    async def gm(self, command, **options):
        await self.server.gm(command, where=self.channel, **options)

    async def arrive(self, file, at, **options):
        await self.gm("campaign start", ruleset=self.rules.key)
        for option, value in options.items():
            await self.gm("campaign set", option=option, value=value)
        stats = next(iter(self.rules.examples.values()))
        await self.server.ann("character create", name="Hero", stats=stats, where=self.channel)
        await self.gm("map import", file=file)
        await self.gm("map place", who="Hero", at=at)

    async def set_up(self, file, at):
        await self.arrive(file, at)
        await self.gm("encounter start")
        await self.gm("encounter join", character="Hero")

    async def add(self, name, at, **options):
        await self.gm("encounter add", name=name, like=self.rules.demo_foe, at=at, **options)

    async def look(self, *commands):
        """Send each as the player, and note every answer, suggestion and public message."""
        ann, where = self.server.ann, self.channel
        for command, options in (*commands, ("map show", {}), ("encounter show", {}), ("move", {})):
            post = await ann.attempt(command, where=where, **options)
            self.shown += [await seen(post)] if post.private else []
        for command, option in (("move", "to"), ("map door", "at"), ("attack", "target")):
            self.shown.append(await ann.suggestions(command, option, where=where))
        posts = self.server.posts(where)
        self.shown += [await seen(each) for each in posts[self._read :]]
        self._read = len(posts)


async def seen(post):
    controls = [
        (each.get("label"), [option["label"] for option in each.get("options", ())])
        for each in walk_components(post.record.components)
    ]
    files = [
        (a.description, hashlib.sha256(await a.read()).digest()) for a in post.handle.attachments
    ]
    return re.sub(r"https://discord\S+", "link", post.text), controls, files


def moves(*squares):
    return [("move", {"to": each}) for each in squares]


@pytest.mark.parametrize("ruleset", ["dance", "dummies"])
async def test_unseen_rooms_secret_doors_notes_and_hidden_monsters(server, ruleset):
    async def play(file, secrets):
        game = Game(server, ruleset)
        await game.set_up(("vault.json", file), "B3")
        await game.add("Imp", "E4")
        for name, at, hidden in secrets:
            await game.add(name, at, hidden=hidden)
        await game.look(*moves("H3", "L3", "Z40", "F2", "Ogre", "E3"), ("map door", {"at": "J3"}))
        await game.gm("map door", at="F3")
        await game.look(*moves("I3", "J3", "K3"), ("map door", {"at": "J3"}), *moves("E3"))
        await game.gm("encounter begin")
        await game.gm("encounter turn", name="Hero")
        await game.look(
            *((command, {"target": "Ogre"}) for command in ("attack", "odds attack")),
            ("attack", {"target": "Imp"}),
            ("condition add", {"target": "within 60 of D3", "name": "wet"}),
            ("recap", {}),
        )
        return game.shown

    rooms = [{"x": -3, "y": -1, "w": 4, "h": 3}, {"x": 2, "y": -1, "w": 3, "h": 3}]
    doors = [{"x": 1, "y": 0, "type": 1}, {"x": -3, "y": 0, "type": 3}]
    bare = await play(dungeon(rects=rooms, doors=doors, notes=[], title="Other"), [])
    full = await play(dungeon(), [("Ogre", "K2", False), ("Imp", "D2", True), ("Imp", "L4", False)])
    assert full == bare
    assert sum(bool(each[2]) for each in full if isinstance(each, tuple)) > 12


async def test_where_a_known_foe_has_gone_and_what_it_has_done_there(server):
    async def play(to, changes):
        game = Game(server, "dance")
        await game.set_up(("vault.json", dungeon()), "E3")
        await game.gm("map door", at="F3")
        await game.add("Imp", "H3")
        await game.gm("move", to="G3", as_="Hero")
        await game.gm("move", to="B2", as_="Hero")
        await game.gm("map door", at="F3")
        await game.gm("encounter begin")
        await game.gm("encounter turn", name="Imp")
        for square in to:
            await game.gm("move", to=square)
        for at in changes:
            await game.gm("map draw", what="wall", at=at)
        await game.look()
        await game.gm("done")
        await game.look(("attack", {"target": "Imp"}), *moves("Imp", "G2", "I4"))
        return game.shown

    assert await play(["G2"], []) == await play(["I4", "I2"], ["H2"])


async def test_the_part_of_a_background_that_is_out_of_sight(server):
    async def play(colour):
        image = Image.new("RGB", (300, 200), "tan")
        image.paste(colour, (150, 0, 300, 200))
        image.save(file := io.BytesIO(), "PNG")
        game = Game(server, "dance")
        await game.set_up(("tower.dd2vtt", universal_vtt(file.getvalue())), "A1")
        await game.look(*moves("C2", "D2"))
        closed = list(game.shown)
        await game.look(("map door", {"at": "C2"}))
        return closed, game.shown

    (red, red_opened), (blue, blue_opened) = await play("red"), await play("blue")
    assert (red == blue, red_opened == blue_opened) == (True, False)


async def test_details_give_the_gm_alone_the_whole_map(server):
    game = Game(server, "dance")
    await game.set_up(("vault.json", dungeon()), "B3")
    await game.add("Ogre", "K2")
    shown = await server.ann("map show", where=game.channel)
    await server.refusal(server.ann.click(shown, "Details"), "Only a GM can see the details")
    details = await server.gm.click(shown, "Details")
    assert (details.private, "Og at K2" in details) == (True, True)
    assert r"H3: A \*cursed\* key." in details.raw
    assert details.handle.attachments[0].description.startswith("The map from A1 to M5")


@pytest.mark.parametrize("fog", ["on", "off"])
async def test_why_one_of_a_group_cannot_follow_is_for_the_gm_alone(server, fog):
    await server.dance(fog=fog)
    await server.gm("map import", file=("vault.json", dungeon()))
    await server.gm("map place", who="Brak", at="K2")
    await server.gm("map place", who="Mira", at="H3")
    post = await server.gm("move", to="L4")
    assert "Mira has no way to L4. The door at J3 is closed" in post.aside
    assert "Mira holds back" in post
    assert "J3" not in post.text + (await server.ann("log")).text


async def test_the_gm_has_a_move_button_for_a_monster_that_is_unseen(server):
    game = Game(server, "dance")
    await game.set_up(("vault.json", dungeon()), "B3")
    await game.add("Ogre", "K2")
    await game.gm("encounter begin")
    tracker = await server.ann("done", where=game.channel)
    assert "Ogre is at K2" in await server.gm.click(tracker, "Move")


async def test_stock_that_has_not_been_found(server):
    async def play(stock):
        game = Game(server, "dummies")
        server.env.bot.services.pipeline.die = lambda sides: sides  # Every search fails.
        await game.arrive(("vault.json", dungeon()), "B3")
        for options in stock:
            await game.gm("map stock", **options)
        await game.look(*moves("B2", "E3"), ("map go", {}), ("search", {}), ("party show", {}))
        await game.look(*moves("B4", "H3"), ("item take", {"name": "ruby"}), ("log", {}))
        return game.shown

    foe = RULESETS["dummies"].demo_foe
    stock = [
        {"at": "G2:I4", "text": "Moths.", "monsters": f"2 {foe}", "loot": "ruby"},
        {"at": "E4", "damage": "1 injury"},
        {"at": "E2", "stairs": "Cellar"},
    ]
    assert await play(stock) == await play([])


async def test_what_lies_in_the_dark_beyond_a_torch_and_darkvision(server):
    async def play(*, is_full):
        game = Game(server, "d20")
        hall = dungeon(rects=[{"x": 0, "y": 0, "w": 22, "h": 3}], doors=[], notes=[])
        await game.arrive(("hall.json", hall), "B3", dark="on")
        await game.gm("item add", name="torch", as_="Hero")
        if is_full:
            await game.gm("map draw", what="wall", at="S2")
            await game.gm("map stock", at="T2:U4", text="Bones.", monsters="Goblin")
            await game.gm("map stock", at="F2", damage="1d6")
        await game.look(("item use", {"name": "torch"}), *moves("D3", "S3", "S2"))
        before = list(game.shown)
        await game.look(*moves("K3", "M3"))
        return before, game.shown

    (full, full_nearer), (bare, bare_nearer) = await play(is_full=True), await play(is_full=False)
    assert full == bare
    assert full_nearer != bare_nearer
