"""Every button, menu and form that release 0.1.0 could post, by its literal id.

Old messages keep their buttons for good. So each id is pressed on a message that today's bot did
not write, and must also be what today's bot puts on its own message.
"""

import re

from simcord.components import walk_components

from tests.support.server import BRAK, GOBLIN, Post


def ids_on(post):
    return [e["custom_id"] for e in walk_components(post.record.components) if "custom_id" in e]


def number_in(post, pattern):
    """What the group of a pattern matches in the id of one of a message's buttons."""
    [found] = [match[1] for each in ids_on(post) if (match := re.fullmatch(pattern, each))]
    return found


async def press(person, post, id, *, choose=None, faces=()):
    assert id in ids_on(post)
    return await press_old(person, id, choose=choose, faces=faces)


async def press_old(person, id, *, choose=None, faces=()):
    server = person.server
    button = {"type": 2, "style": 1, "label": "Old", "custom_id": id}
    menu = {"type": 3, "custom_id": id, "options": [{"label": "Old", "value": choose}]}
    row = {"type": 1, "components": [menu if choose else button]}
    record = server.env.backend.create_message(
        server.channel.id, server.env.bot.user.id, components=[row]
    )
    old = Post(server, record)
    return await (person.choose if choose else person.click)(old, "Old", faces=faces)


async def submit(person, form, id, keys, **typed):
    assert (form.result.modal["custom_id"], list(form.fields)) == (id, keys)
    return await person.submit(form, **typed)


async def token(server):
    return (await server.context()).timer.token


async def id_of(server, name):
    return (await server.creature(name)).id


async def test_a_fight_from_join_to_end(server):
    gm, ann = server.gm, server.ann
    await server.dance()
    opened = await gm("encounter start")
    fight, brak = (await server.context()).encounter.id, await id_of(server, "Brak")
    assert "Brak joins" in await press(ann, opened, f"tk:join:{fight}")
    form = await gm("encounter add", name="Imp")
    added = await submit(gm, form, "tk:add_monster:1:0", ["name", "stats", "side"], stats=GOBLIN)
    assert "Imp joins" in added
    tracker = await press(gm, added, f"tk:begin:{fight}", faces=[12, 1])

    turn = await token(server)
    hit = await press(ann, tracker, f"tk:attack:{turn}:0", faces=[12])
    step = number_in(hit, r"tk:details:(\d+):\1")
    assert "9/13 HP" in await press(gm, hit, f"tk:details:{step}:{step}")
    tracker = await press(ann, hit, f"tk:end_turn:{turn}")
    tracker = await press(gm, tracker, f"tk:attack:{await token(server)}:1", faces=[1])
    assert await server.up() == {"Brak": 3}

    turn = await token(server)
    await ann("act", what="roar")
    form = await press(ann, tracker, f"tk:attack:{turn}:1")
    id = f"tk:attack_form:{turn}:1:1:{brak}"
    assert "miss" in await submit(ann, form, id, ["target", "say"], target="Imp", faces=[1])
    assert "Imp" in await press(gm, await ann("encounter show"), "tk:details:0:0")
    won = await gm("damage", target="Imp", amount="99")
    assert "ends in round 3" in await press(gm, won, f"tk:end:{fight}")


async def test_the_gms_choices_after_a_deadline(server):
    await server.dance(deadline="2m", reminder="off")
    await server.fight()
    outcomes = {"extend": "extends the deadline", "pass": "Brak passes", "take_over": "plays Mira"}
    for action, words in outcomes.items():
        await server.wait(minutes=3)
        assert words in await press(
            server.gm, server.posts()[-1], f"tk:{action}:{await token(server)}"
        )


async def test_fumbles_kills_and_broken_nerve(server):
    gm = server.gm
    await server.dance(eight_percent="on")
    await server.fight()
    brak, mira, goblin = [await id_of(server, name) for name in ("Brak", "Mira", "Goblin")]
    fumbled = await gm("attack", target="Goblin", as_="Mira", faces=[1])
    assert "waives the fumble" in await press(gm, fumbled, f"tk:fumble:{mira}:1")
    fumbled = await gm("attack", target="Goblin", as_="Mira", faces=[1])
    menu = await press(gm, fumbled, f"tk:fumble_ally:{mira}:2")
    assert "Brak takes 3" in await press(gm, menu, f"tk:fumble_onto:{mira}:2", choose=brak)

    await gm("damage", target="Mira", amount="99")
    asked = await gm("kill", target="Mira", as_="Goblin")
    id = f"tk:kill:{await token(server)}:{goblin}:{mira}:0"
    assert "Mira is dead" in await press(gm, asked, id, faces=[12])

    broken = await gm("condition add", target="Goblin", name="demoralized")
    assert "has surrendered" in await press(gm, broken, f"tk:surrenders:{goblin}")
    await gm("undo")
    assert "flees the fight" in await press(gm, broken, f"tk:flees:{goblin}")


async def test_rests(server):
    gm, ann = server.gm, server.ann
    await gm("campaign start", ruleset="dummies")
    await ann("character create", name="Ada", stats="armor light, shield wood, block ask")
    await server.ben("character create", name="Pip", stats="fighting 2")

    plan = await gm("rest", kind="night", who="Ada")
    rest = (await server.creature("Ada")).sheet.camp.token
    plan = await press(ann, plan, f"tk:rest_armor:{rest}:on")
    assert "stays in armor" in plan
    plan = await press(ann, plan, f"tk:rest_armor:{rest}:off")
    form = await press(ann, plan, f"tk:rest_plan:{rest}")
    plan = await submit(ann, form, f"tk:rest_plan_form:{rest}", ["maintain"])
    assert "night's rest" in await press(gm, plan, f"tk:rest:{rest}")


async def test_a_group_attacks_a_shield_and_rests_at_a_workshop(server):
    gm, ann = server.gm, server.ann
    await gm("campaign start", ruleset="dummies")
    await ann("character create", name="Ada", stats="armor light, shield wood, block ask")
    await gm("encounter start")
    await ann("encounter join")
    await gm("encounter add", name="Imp", stats="fighting 2", count=2)
    tracker = await gm("encounter begin", faces=[1, 20])
    turn, ada, imp = await token(server), await id_of(server, "Ada"), await id_of(server, "Imp 1")
    form = await press(gm, tracker, f"tk:attack:{turn}:0")
    id, keys = f"tk:attack_form:{turn}:0:0:{imp}", ["as", "target", "distance", "say"]
    asked = await submit(gm, form, id, keys, as_="Imp 2", target="Ada", faces=[1])
    assert "Imp 2 attacks" in asked
    assert "Ada takes" in await press(ann, asked, f"tk:answer:{await token(server)}:{ada}:take")

    await gm("encounter end")
    plan = await gm("rest", kind="workshop", who="Ada")
    rest = (await server.creature("Ada")).sheet.camp.token
    form = await press(ann, plan, f"tk:rest_plan:{rest}")
    assert "Ada" in await submit(ann, form, f"tk:rest_plan_form:{rest}", ["maintain", "renew"])


async def test_sheets_speech_and_the_bestiary(server):
    gm, ann = server.gm, server.ann
    await gm("campaign start", ruleset="dance")
    form = await ann("character create", name="Brak")
    assert "Brak joins" in await submit(ann, form, "tk:create_character", ["name", "stats"])
    brak, form = await id_of(server, "Brak"), await ann("character set")
    id = f"tk:edit_character:{brak}:b9324921"
    assert "3 → 4" in await submit(ann, form, id, ["stats"], stats=BRAK)
    assert "Hail" in await submit(ann, await ann("say"), f"tk:say:{brak}", ["text"], text="Hail")
    assert "Dusk" in await submit(gm, await gm("say"), "tk:say:", ["text"], text="Dusk")
    form = await gm("bestiary save", name="Imp")
    assert "Saved Imp" in await submit(gm, form, "tk:save_monster", ["name", "stats"])


async def test_the_pages_of_long_lists(server):
    gm = server.gm
    await server.dance()
    crowd = "name,kick,bad,smart\n" + "".join(f"{'z' * 70} {n:02},1,1,1\n" for n in range(50))
    await gm("bestiary import", file=("crowd.csv", crowd.encode()))
    assert "z 49" in await press(gm, await gm("bestiary list"), "tk:bestiary:1")
    await gm("character import", file=("crowd.csv", crowd.encode()))
    assert "z 49" in await press(gm, await gm("character list"), "tk:roster:1")
    await gm("encounter start")
    await gm("encounter add", name="y" * 70, stats=GOBLIN, count=50)
    tracker = await gm("encounter begin", faces=[1] * 50)
    fight = (await server.context()).encounter.id
    first = await press(gm, tracker, f"tk:order:{fight}:0:0")
    assert "page 2 of 2" in await press(gm, first, f"tk:order:{fight}:1:1")
    for number in range(5):
        await gm("macro save", name=f"roll_{number}", dice="1d6 # " + "a" * 990)
    assert "roll_4" in await press(gm, await gm("macro list"), "tk:macros:1")


async def test_the_log_undo_and_deletion(server):
    gm = server.gm
    await server.dance()
    for number in range(15):
        await gm("condition add", target="Brak", name=f"curse {number}")
    newest = await gm("log")
    older = await press(gm, newest, f"tk:log:0:{number_in(newest, 'tk:log:0:([0-9]+):1')}:1")
    assert "begins here" in older
    step = number_in(older, r"tk:log:0:(\d+):0")
    assert "curse 14" in await press(gm, older, f"tk:log:0:{step}:0")
    assert b"curse 14" in await (await press(gm, newest, "tk:transcript:0")).file()
    everywhere = await gm("log", everywhere=True)
    step = number_in(everywhere, r"tk:log:1:(\d+):1")
    assert "begins here" in await press(gm, everywhere, f"tk:log:1:{step}:1")
    assert b"curse 14" in await (await press(gm, everywhere, "tk:transcript:1")).file()
    preview = await gm("undo", steps=2)
    step = number_in(preview, r"tk:undo:2:(\d+)")
    assert "Undone" in await press(gm, preview, f"tk:undo:2:{step}")

    assert "forgotten you" in await press(server.ann, await server.ann("forget-me"), "tk:forget_me")
    id = f"tk:delete_campaign:{(await server.context()).campaign.id}"
    assert "has been deleted" in await press(gm, await gm("campaign delete"), id)


async def test_rolls_and_their_odds(server):
    ann = server.ann
    await server.dance()
    for visibility in ("public", "me"):
        rolled = await ann("roll", dice="d6+kick", visibility=visibility, faces=[1])
        assert "= 7" in await press(ann, rolled, f"tk:roll:{visibility}:1d6 + kick", faces=[3])
    rolled = await ann("roll", dice="d6 # épée", faces=[1])
    assert "épée" in await press(
        ann, rolled, "tk:roll:public:@2c849c99d2b5ff12093de554f9b2ba50", faces=[3]
    )
    secret = await ann("roll", dice="d6", visibility="gm", faces=[5])
    seen = await press(ann, secret, f"tk:secret_roll:{number_in(secret, 'tk:secret_roll:(.+)')}")
    assert "rolls in secret" in await press(ann, seen, "tk:roll:gm:1d6", faces=[2])
    unclear = await ann.attempt("odds roll", dice="2d6r1", at_least=7)
    assert "At least 7" in await press(ann, unclear, "tk:odds:7:2d6ro1")
    assert "Mean" in await press(
        ann, await ann.attempt("odds roll", dice="2d6r1"), "tk:odds::2d6rr1"
    )
