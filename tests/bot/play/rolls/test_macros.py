import pytest

from turnkeeper.play.rolls import macros


async def test_a_macro_is_saved_used_replaced_and_deleted(server):
    assert "Saved fireball" in await server.ann("macro save", name="Fireball", dice="2d6 fireball")
    assert "= 10" in await server.ann("roll", dice="FIREBALL + 3", faces=(3, 4))
    assert "It was: 2d6 fireball" in await server.ann("macro save", name="fireball", dice="3d6")
    listed = await server.ann("macro list")
    assert listed.private
    assert "fireball: 3d6" in listed
    assert await server.ann.suggestions("macro delete", "name", "fi") == ["fireball"]
    await server.ann.refused("macro delete", "Did you mean fireball?", name="fire")
    assert "which was: 3d6" in await server.ann("macro delete", name="Fireball")
    assert "no macros" in await server.ann("macro list")


async def test_a_macro_is_one_persons(server):
    await server.ann("macro save", name="hit", dice="1d20")
    await server.ben.refused("roll", "“hit” isn't dice", dice="hit")
    await server.ben.refused("macro delete", "no macro called", name="hit")
    assert "hit: 1d20" in await server.ann("macro list")


async def test_a_macro_reads_the_stat_when_it_is_rolled(server):
    await server.ann("macro save", name="shove", dice="d12+kick")
    await server.ann.refused("roll", "but whose?", dice="shove")
    await server.dance()
    await server.ann("character set", stats="kick 6")
    assert "= 11 · shove" in await server.ann("roll", dice="shove", faces=(5,))


async def test_a_macro_comes_before_a_stat_of_the_same_name(server):
    await server.dance()
    await server.ann("macro save", name="kick", dice="d12+kick_ass")
    assert "= 9 · kick" in await server.ann("roll", dice="kick", faces=(5,))


@pytest.mark.parametrize(
    ("name", "dice", "words"),
    [
        ("one", "one+1", "uses itself"),
        ("one", "two+1", "uses itself"),
        ("big", "two+two", "1,000 dice"),
        ("long", "1+" * 500 + "1", "1,000 characters"),
        ("d6", "1d8", "already means something"),
        ("two words", "1d8", "can't be a name"),
        ("vague", "2d6r1", "Did you mean “2d6ro1” or “2d6rr1”?"),
    ],
)
async def test_a_macro_that_could_not_be_rolled_is_not_saved(server, name, dice, words):
    await server.ann("macro save", name="one", dice="600d6")
    await server.ann("macro save", name="two", dice="one+1")
    before = await server.ann("macro list")
    await server.ann.refused("macro save", words, name=name, dice=dice)
    assert (await server.ann("macro list")).text == before.text


async def test_a_full_list_is_paged_and_takes_no_more(server, monkeypatch):
    monkeypatch.setattr(macros, "MOST_MACROS", 5)
    for number in range(5):
        await server.ann("macro save", name=f"roll_{number}", dice="1d6 # " + "a" * 990)
    await server.ann.refused("macro save", "5 macros", name="more", dice="1d6")
    await server.ann("macro save", name="roll_4", dice="1d8 # " + "a" * 990)
    first = await server.ann("macro list")
    assert "roll_4" not in first
    assert "roll_4: 1d8" in await server.ann.click(first, "Page 2 of 2")
