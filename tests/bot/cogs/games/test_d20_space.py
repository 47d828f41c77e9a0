"""Actions that are aimed at a square and have no area, through the real bot."""

from tests.bot.cogs.games.test_d20_features import fight

SQUARES = ("B2", "B4", "K2", "K8")


async def test_a_teleport_goes_to_the_square_that_is_typed(server):
    await fight(server, {"Hop": "bonus action, self, teleports 30"}, squares=SQUARES)
    await server.ann.refused("use", "needs a square", name="Hop")
    assert "is at F2" in await server.ann("use", name="Hop", target="F2")


async def test_a_zone_is_moved_to_the_square_that_is_typed(server):
    beam = "zone (movable 60, on entering), DC 15 con, 2d10 radiant, range 120, radius 5"
    await fight(server, {"Beam": beam}, squares=SQUARES)
    await server.ann("use", name="Beam", target="F2")
    assert "centred on H6" in await server.ann("use", name="Move Beam", target="H6")
