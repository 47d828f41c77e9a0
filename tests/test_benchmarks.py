"""Nothing is timed here. A benchmark is run seldom, so this notices when its rig breaks."""

from benchmarks.rig import open_rig


async def test_the_rig_plays_a_round(tmp_path, caplog):
    async with open_rig(tmp_path / "rig.db") as rig:
        fight = await rig.fight(3)
        for _ in range(3):
            await fight.attack()  # A refusal raises.
    assert not [each for each in caplog.records if each.levelname == "ERROR"]
