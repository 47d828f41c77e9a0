"""Nothing is timed here. A benchmark is run seldom, so this notices when its rig breaks."""

from benchmarks import maps
from benchmarks.rig import open_rig


async def test_the_rig_plays_a_round(tmp_path, caplog):
    async with open_rig(tmp_path / "rig.db") as rig:
        fight = await rig.fight(3)
        for _ in range(3):
            await fight.attack()  # A refusal raises.
    assert not [each for each in caplog.records if each.levelname == "ERROR"]


async def test_the_map_benchmark_sees_each_commit_before_its_reply(tmp_path):
    async with open_rig(tmp_path / "rig.db") as rig:
        table = await maps.Table(rig).set_up((40, 30))
        for case in (table.attack, table.move):
            committed, replied = await case()
            assert 0 < committed < replied
