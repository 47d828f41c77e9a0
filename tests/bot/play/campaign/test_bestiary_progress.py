"""What a GM sees while a large file is read. The simulated server's timers would not fire."""

import threading
from types import SimpleNamespace
from unittest.mock import AsyncMock

from turnkeeper.cogs.campaign import bestiary as cog
from turnkeeper.play.files import bestiary_files
from turnkeeper_rules.catalog import RULESETS

MONSTERS = b"name,kick,bad,smart\nEft,1,1,1\nOlm,2,2,2\n"


async def test_a_slow_import_shows_how_far_it_has_come(monkeypatch):
    read, seen = bestiary_files.read, threading.Event()

    def read_until_seen(*args, **options):
        found = read(*args, **options)
        seen.wait(10)
        return found

    async def edit(content):
        if content == "📖 Checking 2 of 2…":
            seen.set()

    monkeypatch.setattr(bestiary_files, "read", read_until_seen)
    monkeypatch.setattr(cog, "PROGRESS_SECONDS", 0.01)
    interaction = SimpleNamespace(edit_original_response=edit)
    file = SimpleNamespace(size=len(MONSTERS), read=AsyncMock(return_value=MONSTERS))

    found = await cog._read_showing_progress(interaction, RULESETS["dance"], file)

    assert seen.is_set()
    assert [block.name for block in found.blocks] == ["Eft", "Olm"]
