import io
import json
import threading
from dataclasses import astuple

import pytest
from PIL import Image
from simcord.components import walk_components
from sqlalchemy import func, select

from tests.support.map_files import dungeon, picture, universal_vtt
from tests.support.server import GOBLIN
from turnkeeper.store import tables
from turnkeeper.store.queries import snapshots
from turnkeeper.ui.map import drawing
from turnkeeper_rules.core.interface.ruleset import Ruleset


async def mapped_fight(server, goblin="H2"):
    """Brak is up at B2, with Mira at B3 and a Goblin."""
    await server.dance()
    await server.gm("map new")
    await server.gm("map place", who="Brak", at="B2")
    await server.gm("map place", who="Mira", at="b3")
    await server.gm("encounter start")
    await server.gm("encounter join", character="party")
    await server.gm("encounter add", name="Goblin", stats=GOBLIN, at=goblin)
    return await server.gm("encounter begin", faces=(12, 6, 1))


async def squares(server, where=None):
    table = (await server.context(where)).table
    return {table.creatures[id].name: str(each.at) for id, each in table.board.tokens.items()}


async def pick(person, post, menu, label):
    menus = (each for each in walk_components(post.record.components) if "options" in each)
    [found] = [each for each in menus if each["placeholder"].startswith(menu)]
    [value] = [each["value"] for each in found["options"] if each["label"] == label]
    sending = person.actor.select(post.handle, [value], custom_id=found["custom_id"])
    return await person.server.post(sending)


async def test_the_tracker_has_the_picture_and_each_mark_and_square(server):
    tracker = await mapped_fight(server)
    assert "└ Br at B2 · 3 actions" in tracker
    assert tracker.record.embeds[-1]["image"]["url"].endswith("map.png")
    assert Image.open(io.BytesIO(await tracker.file())).format == "PNG"


async def test_the_picture_is_drawn_off_the_loop_after_the_answer(server, monkeypatch):
    await mapped_fight(server)
    real, seen = drawing.picture, []

    def noting(*arguments):
        answered = list(server.env.backend.interactions.values())[-1].responded
        seen.append((answered, threading.current_thread() is threading.main_thread()))
        return real(*arguments)

    monkeypatch.setattr(drawing, "picture", noting)
    await server.ann("move", to="C2")
    assert seen == [(True, False)]


async def test_play_goes_on_without_attach_files(server):
    server.channel = server.channel_without(attach_files=False)
    tracker = await mapped_fight(server)
    assert ("Go at H2" in tracker, tracker.handle.attachments) == (True, [])


async def test_a_picture_that_is_not_delivered_costs_nothing_else(server):
    await mapped_fight(server)
    server.env.inject_error("PATCH", "*", status=500)
    post = await server.ann("move", to="C2")
    assert ("moves 5 ft" in post, post.handle.attachments) == (True, [])
    await server.wait(minutes=5)
    assert server.posts()[-1].record is post.record


async def test_moving_without_typing(server):
    panel = await server.ann.click(await mapped_fight(server), "Move")
    assert (panel.private, bool(panel.handle.attachments)) == (True, True)
    panel = await pick(server.ann, panel, "Column", "E")
    moved = await pick(server.ann, panel, "Square", "E9 · 35 ft · 2 actions")
    assert (moved.private, "from B2 to E9" in moved) == (False, True)
    again = pick(server.ann, panel, "Square", "E8 · 30 ft · 1 action")
    await server.refusal(again, "That move is over")


async def test_going_up_to_someone_from_the_menu(server):
    panel = await server.ann.click(await mapped_fight(server), "Move")
    assert "Attack" in (await pick(server.ann, panel, "Go up", "Goblin · 25 ft · 1 action")).buttons


async def test_the_menus_mark_a_move_that_provokes(server, monkeypatch):
    def threats(rules, table, mover):
        return {foe.id: 5 for foe in table.fighters if foe.side != mover.side}

    monkeypatch.setattr(Ruleset, "threats", threats)
    panel = await server.ann.click(await mapped_fight(server, goblin="C2"), "Move")
    panel = await pick(server.ann, panel, "Column", "C")
    menus = (menu for menu in walk_components(panel.record.components) if "options" in menu)
    labels = {option["label"] for menu in menus for option in menu["options"]}
    assert {"C3 · 5 ft · 1 action", "C4 · 10 ft · 1 action · ⚠️ provokes"} <= labels
    await pick(server.ann, panel, "Square", "C4 · 10 ft · 1 action · ⚠️ provokes")
    tracker = await server.ann("move", to="C5")
    assert "at C5 · 1 action" in tracker


async def test_another_players_press_of_move_is_refused(server):
    tracker = await mapped_fight(server)
    await server.refusal(server.ben.click(tracker, "Move"), "not Mira's turn")


async def test_move_and_attack_is_one_press_and_one_undo(server):
    tracker = await mapped_fight(server)
    assert "Attack" not in tracker.buttons
    before = await server.rows()
    post = await server.ann.click(tracker, "Move and attack", faces=[12])
    assert ("to G2" in post, "Brak attacks Goblin" in post) == (True, True)
    assert (await server.gm("undo")).handle.attachments
    assert await server.rows() == before


async def test_out_of_reach_offers_move_and_attack_if_the_actions_allow(server):
    await mapped_fight(server)
    refusal = await server.ann.refused("attack", "30 ft from Brak", target="Goblin", say="Charge!")
    assert refusal.text == "Goblin is 30 ft from Brak, and that reaches 5 ft."
    await server.gm("map place", who="Goblin", at="J2")
    assert (await server.ann.refused("attack", "40 ft from Brak", target="Goblin")).buttons == []
    await server.gm("undo")
    post = await server.ann.click(refusal, "Move and attack", faces=[12])
    assert all(words in post for words in ("Charge!", "to G2", "Brak attacks Goblin"))


async def test_an_area_is_a_target(server):
    await mapped_fight(server, goblin="D2")
    post = await server.gm("damage", target="within 10 of D1", amount="3")
    assert [name in post for name in ("Brak", "Goblin", "Mira")] == [True] * 3
    post = await server.gm("damage", target="within 5 of E2, Mira", amount="3")
    assert [name in post.text.split("\n")[0] for name in ("Goblin", "Brak")] == [True, False]
    await server.gm.refused("damage", "nobody in the area", target="K9:M12", amount="1")


async def test_the_gm_moves_the_party_at_once_outside_a_fight(server):
    await server.dance()
    await server.gm("map new", size="60x5")
    await server.gm("map place", who="party", at="A1")
    post = await server.gm("move", to="BH5")
    assert await squares(server) == {"Brak": "BH5", "Mira": "BH4"}
    assert "Move" in post.buttons


async def test_a_door_has_a_button(server):
    await server.dance()
    await server.gm("map import", file=("vault.json", dungeon()))
    post = await server.gm("map place", who="party", at="E3")
    assert "Brak opens the door at F3" in await server.ann.click(post, "🚪 Open F3")
    await server.refusal(server.ben.click(post, "🚪 Open F3"), "already open")


async def test_a_name_that_is_also_a_square_is_asked_about(server):
    await mapped_fight(server)
    await server.gm("encounter add", name="R 2", stats=GOBLIN, at="E2", faces=[1])
    question = await server.ann.refused("move", "both a square and a creature", to="R 2")
    assert "to D2" in await server.ann.click(question, "next to R 2")


async def test_standing_orders_move_and_attack_at_a_deadline(server):
    await mapped_fight(server)
    await server.gm("campaign set", option="deadline", value="10 min")
    await server.ann("orders set", target="nearest foe")
    server.die.faces = [12]
    await server.wait(minutes=11)
    post = server.posts()[-1]
    assert ("to G2" in post, "Brak attacks Goblin" in post) == (True, True)
    assert post.handle.attachments


async def test_odds_use_the_map(server):
    await mapped_fight(server)
    await server.ann.refused("odds attack", "30 ft from Brak", target="Goblin")
    assert "fights smart" in await server.gm("odds encounter")


async def test_odds_leave_out_a_monster_that_is_shut_in(server):
    await mapped_fight(server)
    await server.gm("map draw", what="wall", at="R1:R15")
    await server.gm("encounter add", name="Boss", stats=GOBLIN, at="T1", faces=[1])
    odds = await server.gm("odds encounter")
    assert ("no way to a foe: Boss" in odds, "Undecided" in odds) == (True, False)
    await server.gm("encounter remove", name="Goblin")
    await server.gm.refused("odds encounter", "neither see nor reach")


async def test_a_wall_over_someone_who_is_fighting_elsewhere_takes_them_off(server):
    await server.dance()
    await server.gm("map new")
    await server.gm("map place", who="Brak", at="C3")
    await server.fight(thread := server.thread())
    await server.gm("map draw", what="wall", at="C3")
    await server.gm("encounter end", where=thread)
    assert await squares(server) == {}


async def test_only_a_gm_undoes_a_move_that_revealed_a_monster(server):
    await mapped_fight(server)
    await server.gm("encounter add", name="Imp", stats=GOBLIN, at="D2", hidden=True, faces=[1])
    assert "Imp appears" in await server.ann("move", to="E2")
    await server.ann.refused("undo", "only a GM")


async def test_a_map_outlasts_its_fight_and_a_bad_file(server):
    await mapped_fight(server)
    await server.gm("encounter end")
    await server.gm.refused(
        "map import", "picture is damaged", file=("map.png", picture()[:50]), size="2x1"
    )
    assert await squares(server) == {"Brak": "B2", "Mira": "B3"}


async def test_every_change_is_undone_and_redone(server):
    await mapped_fight(server)
    for command, options in (
        ("map draw", {"what": "door", "at": "D1, E4:E5 F7"}),
        ("map door", {"at": "D1"}),
        ("map place", {"who": "Goblin", "at": "K9", "size": "huge"}),
        ("map import", {"file": ("tower.dd2vtt", universal_vtt())}),
        ("map new", {}),
        ("map clear", {}),
    ):
        before = await server.rows()
        await server.gm(command, **options)
        after = await server.rows()
        await server.gm("undo")
        assert await server.rows() == before != after, command
        await server.gm("redo")
        assert await server.rows() == after, command


async def test_a_background_is_in_no_snapshot_and_is_kept_while_undo_needs_it(server, monkeypatch):
    async def kept():
        async with server.env.bot.database.reading() as connection:
            longest = await connection.scalar(
                select(func.max(func.length(tables.snapshots.c.packed)))
            )
            assert (longest or 0) < 600
            return await connection.scalar(select(func.count()).select_from(tables.backgrounds))

    await server.gm("campaign start", ruleset="dance")
    for colour in ("red", "green", "blue"):
        await server.gm("map import", file=("4x2.png", picture(colour=colour)))
    shown = Image.open(io.BytesIO(await (await server.gm("undo")).file()))
    assert (shown.getpixel((80, 80)), await kept()) == (pytest.approx((0, 128, 0), abs=4), 3)
    monkeypatch.setattr(snapshots, "UNDO_DEPTH", 0)
    async with server.env.bot.database.writing() as connection:
        await snapshots.drop_old(connection, [astuple((await server.context()).channel)])
    await server.gm("map import", file=("4x2.png", picture()))
    assert await kept() == 2


async def test_a_map_goes_through_export_and_import_and_follows_its_fight(server):
    await server.dance()
    await server.gm("map import", file=("tower.dd2vtt", universal_vtt()))
    await server.gm("map place", who="Brak", at="C2")
    await server.gm("encounter start")
    await server.gm("encounter add", name="Goblin", stats=GOBLIN, at="F1")
    shown, exported = await (await server.ann("map show")).file(), await server.export()
    at = {each["name"]: each["at"] for each in json.loads(exported)["characters"]}
    assert at == {"Brak": "C2", "Mira": None, "Goblin": "F1"}
    other = server.guild.create_text_channel("other")
    await server.gm("campaign import", file=("all.json", exported), where=other)
    thread = server.thread(parent=other)
    await server.gm("encounter resume", where=thread)
    assert await (await server.ann("map show", where=thread)).file() == shown
    assert "Goblin appears" in await server.gm("map door", at="C2", where=thread)


async def test_several_imported_maps_wait_for_their_channels(server):
    await server.dance()
    await server.gm("map new")
    await server.gm("map import", file=("vault.json", dungeon()), where=server.thread())
    other = server.guild.create_text_channel("other")
    await server.gm("campaign import", file=("all.json", await server.export()), where=other)
    await server.gm.choose(await server.gm("map show", where=other), "Vault of Moths")
    assert (await server.context(other)).table.map.terrain.width == 13


async def test_a_damaged_map_in_an_export_is_refused(server):
    await server.dance()
    await server.gm("map import", file=("tower.dd2vtt", universal_vtt()))
    await server.gm("map place", who="Brak", at="C2")
    exported, other = await server.export(), server.guild.create_text_channel("other")
    for damage in (
        lambda m, e: m["map"]["terrain"]["rows"].append("."),
        lambda m, e: m["map"]["terrain"].update(rows=["......", "..X...", "......", "......"]),
        lambda m, e: m["map"]["terrain"].update(walls="MULTILINESTRING ((0 0, 1e9 1e9))"),
        lambda m, e: m["map"]["terrain"].update(doors=["POINT (1 1)"], opened=[]),
        lambda m, e: m["map"]["terrain"].update(opened=[7]),
        lambda m, e: m["board"].update(seen=["."]),
        lambda m, e: m["board"].update(trail=[[-1, 0]]),
        lambda m, e: m["board"]["tokens"].update(nobody={"at": [0, 0]}),
        lambda m, e: m.update(picture=m["picture"][:400]),
        lambda m, e: m.update(encounter=0),
        lambda m, e: e["characters"][0].update(at="A1"),
    ):
        export = json.loads(exported)
        damage(export["maps"][0], export)
        file = "all.json", json.dumps(export).encode()
        await server.gm.refused("campaign import", "damaged", file=file, where=other)
