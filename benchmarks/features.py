"""Time every command, control and autocomplete, on a small and a large campaign of each game.

    python -m benchmarks.features [PATTERN] [--game GAME] [--top N] [--no-controls] [--rebuild]

Commands and autocompletes come from the command tree. Buttons, menus and forms, shown as [action],
are found by pressing whatever the answers offer. Each is sent to the real bot on SQLite, and timed
in this process's processor time from the gateway's event to the answer. "In all" adds what follows,
such as the map's picture. The database is put back before each use. The two campaigns take turns
for three rounds, and the least time counts. Squares differ in each round, so that sight lines are
new. A refusal or an empty list of suggestions is no timing, and is listed as not exercised. A
control that only the large campaign offers, such as Next, has “nan” for the small one.

The large campaign has about 200 in the fight, 2,000 monsters, 20,000 table rows, and a map of
100x100 with fog. What a fight forbids is timed after ending it, and so without the foes. Campaigns
are built once, and kept in the temporary folder. Each game takes over a minute.

The exit status is 1 if something that touches one thing takes over twice as long on the large
campaign, or if an autocomplete there takes longer than an `/attack` there.
"""

import argparse
import asyncio
import gc
import re
import sys
from collections import Counter, deque
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from math import nan
from typing import Any

from discord import ComponentType, InteractionType

from benchmarks.every_feature import uses
from benchmarks.every_feature.campaigns import (
    GM,
    PLAYER,
    TABLE,
    Campaign,
    Heard,
    Payload,
    Unexercised,
    open_campaign,
)
from tests.support import command_tree
from tests.support.standin import inputs, limits
from tests.support.standin.messages import Message
from tests.support.standin.world import User
from turnkeeper.ui.transport import controls
from turnkeeper_rules.catalog import RULESETS

ROUNDS = 3
MOST_TRIES = 3
"""A control that is refused may work under another answer."""
MOST_GROWTH, MOST_TO_SUGGEST = 2, 1

Commands = dict[str, Payload]


@dataclass(frozen=True)
class Feature:
    """A use of a command, and then the controls that are pressed or the option that is typed."""

    use: str
    presses: tuple[str, ...] = ()
    option: str = ""

    @property
    def title(self) -> str:
        if self.presses:
            return f"[{self.presses[-1]}]"
        return f"{self.use} {self.option}:…" if self.option else self.use


@dataclass
class Timing:
    game: str
    feature: Feature
    small: float
    large: float
    in_all: float
    attack: float = 0

    @property
    def misses(self) -> bool:
        if self.feature.option:
            return self.large > MOST_TO_SUGGEST * self.attack
        return self.feature.title not in uses.TOUCH_MANY and self.large > MOST_GROWTH * self.small

    def __str__(self) -> str:
        return (
            f"{self.feature.title:34} {self.game:8}{self.small * 1000:8.1f}{self.large * 1000:8.1f}"
            f"{self.in_all * 1000:8.0f}{self.large / self.small:8.1f}"
            f"{self.large / self.attack:9.2f}{'  MISSED' if self.misses else ''}"
        )


class NotOffered(Unexercised):
    """The answer lacks a control, as a short list lacks a button to its next page."""


class Tester:
    """Uses features in one campaign."""

    def __init__(self, campaign: Campaign, commands: Commands) -> None:
        self._campaign, self._commands = campaign, commands
        self._usual = uses.usual(campaign.ruleset)

    async def time(self, feature: Feature, turn: int) -> Heard:
        """Set the scene, and return the answer to the feature's last step."""
        await self._campaign.restore()
        listed = uses.uses(self._campaign.ruleset, turn)
        use = listed.get(feature.use) or uses.use(feature.use[1:])
        if feature.option:
            return await self._suggest(use, feature.option)
        user, heard = await self._command(use)
        for action in feature.presses:
            heard = await self._press(user, heard, action, turn)
        return heard

    def _options(self, use: uses.Use) -> dict[str, Any]:
        required = [o["name"] for o in self._commands[use.command]["options"] if o["required"]]
        return {name: self._usual[name] for name in required if name in self._usual} | use.options

    async def _command(self, use: uses.Use) -> tuple[User, Heard]:
        options, description = self._options(use), self._commands[use.command]["description"]
        for earlier in use.before:
            _, heard = await self._command(earlier)
            if earlier.command.endswith("export"):
                options["file"] = heard.files[0]
        user = GM if options.pop("by_gm", description.startswith("GM")) else PLAYER
        user = GM if use.command.startswith(("campaign", "homebrew")) else user
        try:
            return user, await self._campaign.slash(user, use.command, **options)
        except ValueError as error:
            raise Unexercised(error) from error

    async def _suggest(self, use: uses.Use, option: str) -> Heard:
        """Type as the GM, who is offered the most, or else as the hero's player."""
        declared = {entry["name"] for entry in self._commands[use.command]["options"]}
        given = {"as": "Hero"} | self._options(use) | {option: ""}
        filled = {name: value for name, value in given.items() if name in declared}
        data = inputs.command_data(self._campaign.commands, use.command, filled, focused=option)
        for earlier in ((), use.before):
            for step in earlier:
                await self._command(step)
            for user in (GM, PLAYER):
                heard = await self._campaign.send(InteractionType.autocomplete, user, TABLE, data)
                if heard.messages[0]["choices"]:
                    return heard
        raise Unexercised("Nothing was suggested.")

    async def _press(self, user: User, heard: Heard, action: str, turn: int) -> Heard:
        found = [(control, shown) for name, control, shown in offered(heard) if name == action]
        if not found:
            raise NotOffered("It is offered only at times.")
        control, shown = found[0]
        flags, content = shown.get("flags") or 0, shown.get("content") or ""
        source = Message(TABLE, flags, content, id=heard.message_id)
        if control is shown:
            kind, data = InteractionType.modal_submit, self._fill_in(control)
        else:
            source.components, source.embeds = shown["components"], shown.get("embeds") or []
            kind, data = InteractionType.component, _click(control, turn)
        try:
            return await self._campaign.send(kind, user, TABLE, data, source)
        except Unexercised:  # It may be meant for the other side of the screen.
            with suppress(Unexercised):
                other = PLAYER if user is GM else GM
                return await self._campaign.send(kind, other, TABLE, data, source)
            raise

    def _fill_in(self, form: Payload) -> Payload:
        fields = [row["component"] for row in form["components"] if "component" in row]
        entries = {
            field["custom_id"]: str(self._usual[field["custom_id"]])
            for field in fields
            if field["type"] == ComponentType.text_input.value
            and field["custom_id"] in self._usual
            and not field.get("value")
        }
        for field in fields:
            if field.get("options") and field.get("required"):
                entries[field["custom_id"]] = [field["options"][0]["value"]]
        return inputs.form_data(form, entries)


def _click(control: Payload, turn: int) -> Payload:
    data = {"custom_id": control["custom_id"], "component_type": control["type"]}
    if options := control.get("options"):
        picks = options[turn % len(options) :] + options
        data["values"] = [pick["value"] for pick in picks[: control.get("min_values") or 1]]
    return data


def offered(heard: Heard) -> Iterator[tuple[str, Payload, Payload]]:
    """Yield the action of each control or form in an answer, with it and its message."""
    for shown in heard.messages:
        every = [shown] if "custom_id" in shown else limits.walk(shown.get("components") or [])
        for control in every:
            if "custom_id" in control and not control.get("disabled"):
                yield control["custom_id"].split(":")[1], control, shown


def features_of(game: str, commands: Commands) -> Iterator[Feature]:
    own = {name: c for name, c in commands.items() if not command_tree.is_foreign(c, game)}
    titles = dict.fromkeys([*(f"/{name}" for name in own), *uses.uses(game, 0)])
    yield from (Feature(title) for title in titles if title[1:].partition(",")[0] in own)
    for name, command in own.items():
        for option in command["options"]:
            if option.get("autocomplete") and not command_tree.is_foreign(option, game):
                yield Feature(f"/{name}", option=option["name"])


async def measure(
    game: str, commands: Commands, asked: argparse.Namespace, failed: dict[str, str]
) -> list[Timing]:
    """Time a game's features that match the pattern, and the controls that they lead to."""
    async with (
        open_campaign(game, "small", rebuild=asked.rebuild) as few,
        open_campaign(game, "large", rebuild=asked.rebuild) as many,
    ):
        small, large = Tester(few, commands), Tester(many, commands)

        async def time(feature: Feature, rounds: int = ROUNDS) -> tuple[Timing, Heard]:
            on_small, on_large = [], []
            for turn in range(rounds):
                with suppress(NotOffered):
                    on_small.append(await small.time(feature, turn % ROUNDS))
                on_large.append(await large.time(feature, turn % ROUNDS))
            least = [min((h.seconds for h in side), default=nan) for side in (on_small, on_large)]
            return Timing(game, feature, *least, min(h.in_all for h in on_large)), on_large[0]

        attack, _ = await time(Feature("/attack"), rounds=3 * ROUNDS)
        gc.freeze()  # Or a full collection would be charged to whichever feature met it.
        queue = deque(f for f in features_of(game, commands) if re.search(asked.pattern, f.title))
        timings: dict[str, Timing] = {}
        tries = Counter[str]()
        while queue:
            feature = queue.popleft()
            if feature.title in timings or feature.title in uses.TIMED_APART:
                continue
            tries[feature.title] += 1
            if tries[feature.title] > MOST_TRIES:
                continue
            try:
                timing, heard = await time(feature)
            except Unexercised as why:
                failed.setdefault(feature.title, f"{game}: {why}")
                continue
            timings[feature.title] = replace(timing, attack=attack.large)
            actions = dict.fromkeys(action for action, _, _ in offered(heard))
            if not asked.no_controls:
                queue.extend(replace(feature, presses=(*feature.presses, a)) for a in actions)
        return list(timings.values())


def report(timings: list[Timing], failed: dict[str, str], top: int | None) -> None:
    print(f"{'':43}{'small':>8}{'large':>8}{'in all':>8}{'growth':>8}{'/attack':>9}")
    for timing in sorted(timings, key=lambda t: t.large / t.attack, reverse=True)[:top]:
        print(timing)
    timed = {timing.feature.title for timing in timings}
    print("\nNot exercised in any game:")
    for title, why in sorted(failed.items()):
        if title not in timed:
            print(f"  {title}  {why[:130]}")
    suggesting = [timing for timing in timings if timing.feature.option]
    acting = [t for t in timings if not t.feature.option and t.feature.title not in uses.TOUCH_MANY]
    print(f"\n{len(timed)} features were timed, in {len(timings)} cases.")
    for kind, goal, cases in (
        ("that touch one thing", f"{MOST_GROWTH}x the small campaign", acting),
        ("autocompletes", f"{MOST_TO_SUGGEST}x an /attack", suggesting),
    ):
        print(f"Of {len(cases)} {kind}, {sum(t.misses for t in cases)} take over {goal}.")


async def main(asked: argparse.Namespace) -> bool:
    commands, failed, timings = dict(await command_tree.commands()), {}, []
    for game in [asked.game] if asked.game else RULESETS:
        timings += await measure(game, commands, asked, failed)
    if not (asked.pattern or asked.game or asked.no_controls):
        unseen = {f"[{action}]": "No answer offered it." for action in controls._handlers}
        failed = unseen | uses.TIMED_APART | failed
    report(timings, failed, asked.top)
    return bool(timings) and not any(timing.misses for timing in timings)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("pattern", nargs="?", default="", help="a regular expression for titles")
    parser.add_argument("--game", choices=list(RULESETS))
    parser.add_argument("--top", type=int, help="print only this many of the worst")
    parser.add_argument("--no-controls", action="store_true", help="press nothing")
    parser.add_argument("--rebuild", action="store_true", help="build the campaigns anew")
    sys.exit(not asyncio.run(main(parser.parse_args())))
