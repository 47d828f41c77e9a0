"""Every kind of `does` survives the commands that type and store a sheet."""

import pytest

from tests.rules.games.d20.test_costs_in_blocks import LINES
from turnkeeper_rules.games.d20.sheet import named


@pytest.mark.parametrize("label", ["action ", ""])
async def test_a_sheet_is_typed_edited_exported_and_imported(server, label):
    gm, ann = server.gm, server.ann
    lines = "; ".join(f"{label}{name}: {text}" for name, text in LINES.items())
    typed = f"hp 9, ac 12, class bard 3, legendary 2, counter Slots: 3; {lines}"
    await gm("campaign start", ruleset="d20")
    await ann("character create", name="Ada", stats=typed)
    stats = (await server.creature("Ada")).sheet.stats
    assert named(stats, "action") == LINES
    assert "Class bard 3 · Legendary 2" in await ann("character show")

    form = await ann("character set")
    await ann.submit(form, stats=form.fields["stats"]["value"].replace("ac: 12", "ac: 13"))
    exported = await (await ann("character export")).file()
    await ann("character set", stats="class none, action Bless: none")
    await ann("character import", file=("ada.json", exported))
    assert (await server.creature("Ada")).sheet.stats == {**stats, "ac": 13}

    await gm("bestiary save", name="Bard", stats=typed)
    table = await (await gm("bestiary export")).file()
    await gm("bestiary delete", name="Bard")
    await gm("bestiary import", file=("bestiary.csv", table))
    assert await (await gm("bestiary export")).file() == table

    campaign = await server.export()
    server.channel = server.guild.create_text_channel("new")
    await gm("campaign import", file=("campaign.json", campaign))
    assert (await server.creature("Ada")).sheet.stats == {**stats, "ac": 13}
