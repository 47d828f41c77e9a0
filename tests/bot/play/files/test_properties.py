"""Over random games: a move loses nothing, and no edit to a file can break a later command."""

import json
from contextlib import suppress

import pytest
from hypothesis import HealthCheck, Phase, example, given, settings
from hypothesis import strategies as st

from tests.support import shortcuts
from tests.support.random_campaign import RandomCampaign, content, ids_in, open_pipeline
from turnkeeper_rules.catalog import RULESETS
from turnkeeper_rules.refusal import Refused

# The campaigns of one test share a database, and each has a channel of its own.
SHARING = {
    "suppress_health_check": list(HealthCheck),
    "phases": [Phase.generate],
}
ODD = [None, True, False, 0, 1, -1, 7, 10**6, -(10**12), 10**30, 1.5, [], {}, [[]], "", " ", "x"]
ODD += [
    "party",
    "foes",
    "dead",
    "gear",
    "d6",
    "shield",
    "turn",
    "@everyone",
    "a\nb",
    "\0",
    "\ud800",
]
ODD += ["0" * 16, "9" * 19, "ﷺ" * 80, "x" * 5000]


@pytest.fixture
async def pipeline(database_url, monkeypatch):
    shortcuts.take(monkeypatch)
    async with open_pipeline(database_url) as pipeline:
        yield pipeline


@pytest.mark.parametrize("ruleset", RULESETS)
@settings(max_examples=12, **SHARING)
@given(seed=st.integers(0, 2**32), moves=st.integers(10, 80))
@example(seed=90246, moves=77)  # In Dungeons & Dummies, this ends at a question.
async def test_export_import_and_export_give_the_same_content(pipeline, ruleset, seed, moves):
    here, there = RandomCampaign(pipeline, seed), RandomCampaign(pipeline, seed)
    await here.start(ruleset)
    await here.play(moves)
    first = await here.export()

    await there.take_in(first)
    second = await there.export()

    arrived = content(second)
    assert "carries on here" in arrived["log"].pop()["events"][0]["data"]["text"]
    assert arrived == content(first)
    assert not ids_in(first) & ids_in(second)
    assert await here.export() == first


def places(value):
    """Every container with each of its keys."""
    for key in range(len(value)) if isinstance(value, list) else value:
        yield value, key
        if isinstance(value[key], list | dict):
            yield from places(value[key])


def mutate(export, random):
    part = export[random.choice(["characters", "encounters"] * 3 + ["log"])]
    every = list(places(part if part and random.random() < 0.9 else export))
    holder, key = random.choice(every)
    old = holder[key]
    alike = [h[k] for h, k in every if type(h[k]) is type(old)]
    alike += [each for each in ODD if type(each) is type(old)]
    match random.randrange(6):
        case 0:
            del holder[key]
        case 1 if isinstance(holder, list):
            holder.append(old)
        case 2:
            holder[key] = random.choice(ODD)
        case _:
            holder[key] = json.loads(json.dumps(random.choice(alike)))


@pytest.fixture(params=RULESETS)
async def original(request, pipeline):
    campaign = RandomCampaign(pipeline, 7)
    await campaign.start(request.param)
    await campaign.play(25, threads=[0])
    return campaign, await campaign.export()


@settings(max_examples=40, **SHARING)
@given(seed=st.integers(0, 2**32))
async def test_an_edited_file_is_refused_or_else_plays_on(pipeline, original, seed):
    (source, data), campaign = original, RandomCampaign(pipeline, seed)
    export = json.loads(data)
    mutate(export, campaign.random)

    with suppress(Refused):
        await campaign.take_in(json.dumps(export).encode())
    if await campaign.has_begun():
        threads = await campaign.carry_on()
        await campaign.look_around(0)
        await campaign.play(12, threads)
        assert not ids_in(data) & {
            each["id"] for each in json.loads(await campaign.export())["characters"]
        }

    assert await source.export() == data
