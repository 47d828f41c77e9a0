"""`[[…]]` takes whatever /roll takes, wherever there is narration."""

import pytest


@pytest.mark.parametrize(
    ("typed", "faces", "shown"),
    [
        ("d20+kick vs 15", [11], "🎲 15: Success (1d20 + 4[kick] vs 15: 11)"),
        ("axe", [5], "🎲 9 (1d8 + 4[kick]: 5) (axe)"),
        ("4d6k3", [1, 2, 3, 4], "🎲 9 (4d6kh3: 1, 2, 3, 4) (keeps the highest 3)"),
        ("2#d6 vs 4", [3, 4], "3), 🎲 4: Success (1d6 vs 4: 4) (1 of 2 succeeded)"),
    ],
)
async def test_in_a_post_in_an_action_and_in_the_log(server, typed, faces, shown):
    await server.dance()
    await server.fight()
    await server.ann("macro save", name="axe", dice="d8+kick")
    words = f"I swing [[{typed}]], hard."
    assert f"{shown}, hard." in await server.ann("say", text=words, faces=faces)
    assert f"{shown}, hard." in await server.ann("act", what="wave", say=words, faces=faces)
    assert (await server.ben("log")).text.count(shown) == 2


async def test_a_foes_narration_keeps_its_stats_secret(server):
    await server.dance()
    await server.fight(faces=(2, 1, 12))
    post = await server.gm("done", say="[[d12 vs bad]] and [[d12+bad]]", faces=[5, 5])
    assert "🎲 Success and 🎲 6\n" in post
    assert "1[bad]" in await server.gm("log")


async def test_narration_that_waits_for_a_confirmation_can_name_a_macro(server):
    await server.dance()
    await server.fight(faces=(2, 1, 12))
    await server.gm("macro save", name="laugh", dice="d4")
    await server.gm("damage", target="Brak", amount="99")
    asked = await server.gm("kill", target="Brak", say="Ha [[laugh]]")
    assert "Ha 🎲 3" in await server.gm.click(asked, "Kill", faces=[3, 1])


async def test_a_repeated_comparison_is_counted(server):
    await server.dance()
    post = await server.ann("roll", dice="3#1d20 vs 10; 2#1d6", faces=[9, 10, 20, 1, 1])
    assert post.text.splitlines()[4] == "2 of 3 succeeded"
    assert post.text.count("succeeded") == 1
    assert "2 of 3 succeeded" in await server.ben("log")
