"""Whatever is played, each undo restores the exact state before it."""

import random

import pytest

THINGS = ["sword", "shield", "bow", "3 arrows", "60 coins", "rope", "chainmail", "Bandit 1", "Pip"]


def command(source):
    who, other = source.sample(["Ada", "Pip", "Bandit 1", "Bandit 2"], 2)
    thing = source.choice(THINGS)
    verb = source.choice(["add", "drop", "take", "equip", "stow", "store", "strain", "use"])
    return source.choice(
        [
            *[(f"item {verb}", {"name": thing, "as_": who})] * 3,
            *[("attack", {"target": other, "as_": who, "distance": 5})] * 3,
            ("item give", {"name": thing, "to": other, "as_": who}),
            ("drag start", {"what": thing, "as_": who}),
            ("drag stop", {"as_": who}),
            ("move", {"as_": who}),
            ("morale", {"target": who}),
            ("heal", {"target": who}),
            ("encounter next", {}),
            ("time pass", {"duration": "9 days"}),
            ("rest", {"kind": "workshop"}),
        ]
    )


@pytest.mark.parametrize("seed", range(3))
async def test_undo_walks_back_through_every_state(server, seed):
    source, gm = random.Random(seed), server.gm
    server.env.bot.services.pipeline.die = lambda sides: source.randint(1, sides)
    await gm("campaign start", ruleset="dummies")
    await server.ann("character create", name="Ada", stats="weapon sword, shield wood, block ask")
    await server.ben("character create", name="Pip", stats="weapon bow, armor medium")
    await gm("encounter start")
    await server.ann("encounter join")
    await server.ben("encounter join")
    await gm("encounter add", name="Bandit", count=2)
    await gm("encounter begin")

    states = [await server.rows()]

    async def note(posting):
        post = await posting
        if not server.refusals:
            states.append(await server.rows())
        return post

    for number in range(50):
        name, options = ("encounter end", {}) if number == 25 else command(source)
        post = await note(gm.attempt(name, **options))
        for label in {"Block", "Rest"} & set(post.buttons):
            await note(gm.click(post, label))

    assert len(states) > 12
    for state in reversed(states[:-1]):
        await gm("undo")
        assert await server.rows() == state
