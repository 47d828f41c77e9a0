import pytest


async def test_a_manager_frees_a_channel_and_its_campaign_carries_on_elsewhere(server):
    await server.dance(deadline="2m", on_deadline="pass")
    thread, other = server.thread(), server.guild.create_text_channel("other")
    await server.fight(thread)
    await server.ann("attack", target="Goblin", faces=[9], where=thread)
    admin = server.person("admin", manage_guild=True)
    await server.ann.refused("campaign unlink", "Manage Server")
    freed = await admin("campaign unlink")
    assert all(words in freed for words in ("no longer part", "A fight there waits", "link"))

    posted = len(server.posts(thread))
    await server.wait(minutes=5)
    assert len(server.posts(thread)) == posted
    await admin("campaign start", ruleset="dummies")
    await server.gm("campaign link", where=other)
    assert (await server.gm("encounter resume", where=other)).pings == [server.ann.id]
    assert (await server.creature("Goblin", other)).sheet.hp == 9


async def test_another_channel_is_unlinked_in_one_step_that_undo_takes_back(server):
    await server.dance()
    other = server.guild.create_text_channel("other")
    await server.gm.refused("campaign unlink", "not one of this campaign's", channel=other)
    await server.gm("campaign link", channel=other)
    await server.fight(other)
    await server.gm("encounter start")
    before, admin = await server.rows(), server.person("admin", manage_guild=True)
    await admin("campaign unlink", channel=other)
    await server.ann.refused("done", "no campaign", where=other)
    assert (await server.context()).encounter
    await admin.refused("undo", "with a GM's rights")
    await server.gm("undo")
    assert await server.rows() == before
    await server.ann("done", where=other)


async def test_a_forum_is_unlinked_from_one_of_its_posts(server):
    await server.dance()
    forum = server.guild.create_forum_channel("games")
    await server.gm("campaign link", channel=forum)
    post = server.thread(parent=forum)
    await server.gm("encounter start", where=post)
    assert "A fight there waits" in await server.gm("campaign unlink", where=post)
    await server.ann.refused("character show", "no campaign", where=post)
    await server.ann("character show")


async def test_a_manager_may_delete_a_campaign(server):
    await server.dance()
    admin = server.person("admin", manage_guild=True)
    await server.ann.refused("campaign delete", "or someone with Manage Server")
    await admin.click(await admin("campaign delete"), "Delete")
    assert await server.rows() == {}


@pytest.mark.parametrize(("status", "code"), [(404, 10004), (404, 0), (403, 50001), (500, 0)])
async def test_a_failed_look_up_is_not_the_gm_having_left(server, status, code):
    await server.dance()
    admin = server.person("admin", manage_guild=True)
    server.env.inject_error("GET", "/guilds/*/members/*", status=status, code=code)
    await admin.refused("campaign gm", "did not say")


async def test_a_manager_can_bring_back_a_campaign_that_has_no_channel(server):
    await server.dance()
    admin, other = server.person("admin", manage_guild=True), server.guild.create_text_channel("b")
    await admin.refused("campaign link", "GM of no campaign", where=other)
    await admin("campaign unlink")
    await server.ann.refused("campaign link", "GM of no campaign")
    await admin("campaign link")
    assert "Brak" in await server.ann("character show")
    await admin.refused("campaign link", "GM of no campaign", where=other)
