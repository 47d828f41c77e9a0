"""`/character import` of a PDF."""

import json
import sys
from dataclasses import replace
from functools import partial

import pytest

from tests.support.pdf_forms import BEYOND, pdf
from turnkeeper.play.files import pdf_fields
from turnkeeper.workers import Workers
from turnkeeper_rules.refusal import Refused

WIZARD = {
    **BEYOND,
    "CLASS  LEVEL": "Wizard 1",
    "PLAYER NAME": "Real Name",
    "MaxHP": "8",
    "FeaturesTraits1": "* Time Slip • Book\n | 2 / Long Rest • 1 Reaction",
    "Eq Name0": "Dagger",
}
SPELLS = {"spellHeader1": "=== 1st LEVEL ===", "spellName0": "Frost Pin", "spellSaveHit0": "+5"}


@pytest.fixture
async def ann(server):
    await server.gm("campaign start", ruleset="d20")
    return server.ann


async def test_a_character_comes_from_a_file_and_is_updated_by_the_next(server, ann):
    reply = await ann("character import", file=("ada.pdf", pdf(WIZARD, SPELLS)))
    assert reply.private
    assert "to fill in: Time Slip and Frost Pin" in reply
    assert b"Real Name" not in await server.export()
    await ann("use", name="Time Slip")
    await server.gm("homebrew save", name="Frost Pin", text="level: 1; does: +{attack}, 2d6 cold")
    await ann("item add", name="golden idol")
    await ann("action save", name="Kick", does="+2, 1d4 bludgeoning")
    await ann("character set", stats="hp 5")

    later = {**WIZARD, "CLASS  LEVEL": "Wizard 2", "MaxHP": "15", "Eq Name0": "Club"}
    assert "updated: Ada" in await ann("character import", file=("ada.pdf", pdf(later, SPELLS)))
    ada = await server.creature("Ada")
    assert (ada.sheet.hp, ada.sheet.max_hp, ada.sheet.used) == (12, 15, {"Time Slip": 1})
    assert [item.name for item in ada.items] == ["Club", "golden idol"]
    assert "action Kick" in ada.sheet.stats
    assert "2d6 cold" in dict(ada.sheet.homebrew)["Frost Pin"]

    bad = pdf({**later, "CLASS  LEVEL": "Wizard 30"})
    await ann.refused("character import", "class and level says", file=("ada.pdf", bad))
    await server.ben.refused("character import", "taken by someone", file=("a.pdf", pdf(WIZARD)))
    await ann("character import", file=("a.json", await (await ann("character export")).file()))
    assert (await server.creature("Ada")).sheet == ada.sheet
    await ann("undo")
    await ann("undo")
    assert (await server.creature("Ada")).sheet.max_hp == 8


async def test_what_is_sent_in_place_of_the_pdf_is_told_which_file_to_send(ann):
    link = "https://www.dndbeyond.com/characters/1"
    data = json.dumps({"data": {"name": "Ada", "baseHitPoints": 6, "overrideStats": []}})
    for name, content, reason in (
        ("a.url", f"[InternetShortcut]\r\nURL={link}".encode(), "cannot use a link. Send the PDF"),
        ("a.json", data.encode(), "D&D Beyond's JSON"),
        ("a.pdf", b"<html>", "damaged. Download it again. Send the PDF"),
    ):
        await ann.refused("character import", reason, file=(name, content))
    await ann.refused("character create", "cannot use a link", name="Ada", stats=link)


@pytest.mark.parametrize(
    ("make", "reason"),
    [
        (lambda: pdf(BEYOND)[:300], "is damaged"),
        (lambda: pdf(BEYOND, password="secret"), "is encrypted"),
        (lambda: pdf({}), "it was flattened"),
        (lambda: pdf(*[{}] * 41), "has 41 pages"),
        (lambda: pdf({"Backstory": "a" * 300_001}), "far more than a character sheet"),
    ],
)
def test_a_pdf_that_cannot_be_read_is_refused_with_advice(make, reason):
    with pytest.raises(Refused, match=f"{reason}.* Send another."):
        pdf_fields.read(make(), "Send another.")


@pytest.mark.no_shortcuts
@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux has the cap.")
async def test_a_worker_has_a_cap_on_its_memory():
    job = replace(pdf_fields.job("Send another."), seconds=60)
    with pytest.raises(Refused, match="far more than a character sheet"):
        await Workers().do(job, 1, partial(bytearray, pdf_fields.MEMORY))
