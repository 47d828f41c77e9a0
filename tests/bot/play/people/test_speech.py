"""Speaking without a sheet, and changing a post."""

import pytest


async def everything_told(server):
    """The channel, the log, a recap, the transcript and an export, each as text."""
    log = await server.ben("log")
    files = await server.ben.click(log, "Download"), await server.gm("campaign export")
    return [
        "\n".join(each.text for each in server.posts()),
        log.text,
        (await server.ben("recap")).text,
        *[(await each.file()).decode() for each in files],
    ]


async def test_only_the_gm_speaks_without_a_sheet(server):
    await server.dance()
    post = await server.gm("say", as_="*Inn*: keeper", text="Ale?")
    assert (post.text, post.private) == ("*Inn*: keeper\nAle?", False)
    form = await server.gm("say", as_="*Inn*: keeper")
    assert (await server.gm.submit(form, text="Wine?")).text == "*Inn*: keeper\nWine?"
    assert "*Inn*: keeper says:" in await server.ann("log")
    assert await server.gm.suggestions("say", "as", "keep") == ["*Inn*: keeper"]
    await server.ann.refused("say", "no creature called", as_="Innkeeper", text="Free ale!")


async def test_a_name_that_is_nearly_a_creatures_is_asked_about(server):
    await server.dance()
    gm = server.gm
    asked = await gm.refused("say", "Did you mean Brak", as_="Brka", text="Hm.")
    assert asked.buttons == ["Brak", "Brka (no sheet)"]
    assert (await gm.click(asked, "Brak")).text == "Brak\nHm."
    form = await gm.click(
        await gm.refused("say", "Did you mean Mira", as_="Myra"), "Myra (no sheet)"
    )
    assert (await gm.submit(form, text="Hm.")).text == "Myra\nHm."
    assert await gm.suggestions("say", "as", "my") == ["Myra (no sheet)"]


async def test_an_edit_and_a_deletion_reach_everything_that_tells_of_a_post(server):
    await server.dance()
    ann = server.ann
    post = await ann("say", text="I *trust* the duke.")
    form = await ann.click(post, "Edit")
    assert form.fields["text"]["value"] == "I *trust* the duke."
    await server.restart()
    await ann.submit(form, text="I doubt the duke.")
    for told in await everything_told(server):
        assert ("I doubt the duke." in told, "trust" in told) == (True, False)
    assert "Brak says (edited):" in await ann("log")
    await ann.click(await ann.click(post, "Delete"), "Delete for good")
    assert not any("duke" in told for told in await everything_told(server))
    assert post.record.id not in [each.record.id for each in server.posts()]


async def test_nobody_else_changes_a_post_and_dice_stand(server):
    await server.dance()
    ann, post = server.ann, await server.ann("say", text="Mine.")
    for other, label in ((server.ben, "Edit"), (server.gm, "Edit"), (server.gm, "Delete")):
        await server.refusal(other.click(post, label), "Only whoever wrote")
    form = await ann.click(post, "Edit")
    await server.refusal(ann.submit(form, text="Mine [[1d20]]"), "cannot roll")
    assert (await ann("say", text="[[1d20]]", faces=[1])).buttons == []


async def test_deleting_a_post_keeps_the_reveal_that_came_with_it(server):
    await server.dance()
    await server.fight()
    gm = server.gm
    await gm("encounter add", name="Ogre", hidden=True, faces=[2])
    post = await gm("say", as_="Ogre", text="Fee fi.")
    await gm.click(await gm.click(post, "Delete"), "Delete for good")
    left = server.posts()[-1]
    assert ("Ogre appears" in left, "Fee fi" in left, left.buttons) == (True, False, ["Details"])


@pytest.mark.parametrize("denied", ["view_channel", "embed_links"])
async def test_a_post_is_changed_where_the_bot_lacks_a_permission(server, denied):
    where, gm = server.channel_without(**{denied: False}), server.gm
    await gm("campaign start", ruleset="dance", where=where)
    post = await gm("say", text="Dawn.", where=where)
    await gm.submit(await gm.click(post, "Edit"), text="Dusk.")
    assert server.posts(where)[-1].text == "The GM\nDusk."
    done = await gm.click(await gm.click(post, "Delete"), "Delete for good")
    if "again" in done:
        await gm.click(post, "Delete")
    assert not any("Dusk" in each for each in server.posts(where))
