"""Unclear text in any command or form is asked about, with a button for each reading."""


async def test_a_press_carries_out_the_whole_command_even_after_a_restart(server):
    await server.dance()
    await server.fight()
    asked = await server.ann.refused(
        "attack", "“d66” could be", target="Goblin", say="Luck: [[d66]]", done=True
    )
    assert asked.buttons == ["[[1d6*10+1d6]]", "[[1d66]]"]
    await server.restart()
    done = await server.ann.click(asked, "[[1d6*10+1d6]]", faces=[3, 4, 2])
    assert ("Luck: 🎲 34" in done, "attacks Goblin" in done, done.private) == (True, True, False)
    assert await server.up() == {"Mira": 3}


async def test_a_second_press_does_nothing_more(server):
    await server.dance()
    asked = await server.gm.refused(
        "damage", "“r1” means different things", target="Brak", amount="1d6r1", say="Try 1d6r1"
    )
    assert "Try 1d6r1" in await server.gm.click(asked, "1d6ro1", faces=[3])
    server.die.faces = [3]
    await server.refusal(server.gm.click(asked, "1d6rr1"), "already been done")


async def test_a_form_with_two_unclear_rolls_asks_twice(server):
    await server.dance()
    form = await server.ann("say")
    first = await server.ann.submit(form, text="A [[2d4r1]]\n\nB [[d66]]")
    server.die.faces = [2, 2]
    second = await server.ann.click(first, "[[2d4ro1]]")
    posted = await server.ann.click(second, "[[1d66]]", faces=[2, 3, 60])
    assert ("A 🎲 5" in posted, "\n\nB 🎲 60" in posted) == (True, True)


async def test_a_macro_is_saved_as_the_reading_that_is_pressed(server):
    asked = await server.ann.refused("macro save", "“d66” could be", name="loot", dice="d66")
    assert "Saved loot: 1d66" in await server.ann.click(asked, "1d66")


async def test_the_unclear_entry_of_a_list_is_the_one_replaced(server):
    await server.gm("campaign start", ruleset="dummies")
    await server.ann("character create", name="Brak", stats="str 18")
    asked = await server.ann.refused("item add", "“armor” could be", name="leather armor, armor")
    await server.ann.click(asked, asked.buttons[1])
    names = [each.name for each in (await server.creature("Brak")).items]
    assert names == ["leather armor", asked.buttons[1]]
