"""A new character: the menus that make one, and what it is then offered."""

from collections.abc import Mapping, Sequence

from turnkeeper_rules.core.model.options import Options
from turnkeeper_rules.games.d20.gear import starting
from turnkeeper_rules.games.d20.options import OLD_SCHOOL, STYLE, edition_in
from turnkeeper_rules.games.d20.sheet import D20Creature, D20Table
from turnkeeper_rules.games.d20.stats import STARTING_GEAR
from turnkeeper_rules.refusal import Refused

from . import answering, building, classes
from .events import StartedOut

_BOTH = "Species and background"


def menus(options: Options) -> Mapping[str, Sequence[str]]:
    if options.get(STYLE.name) == OLD_SCHOOL:
        return {}
    species, backgrounds = (classes.origins(stat, edition_in(options)) for stat in classes.ORIGINS)
    # A form has room for three menus.
    both = [*(f"Species: {n}" for n in species), *(f"Background: {n}" for n in backgrounds)]
    return {
        "Class": [cls.name for cls in classes.every().values()],
        "Level": [str(level) for level in range(1, classes.HIGHEST_LEVEL + 1)],
        **({_BOTH: both} if len(backgrounds) > 1 else {"Species": [*species]}),
    }


def stats_picked(picks: Mapping[str, str]) -> str:
    if "Class" not in picks:
        raise Refused("Pick a class too, or leave the menus empty and give the stats.")
    if any(picks.get(_BOTH, "").lower().count(f"{stat}:") > 1 for stat in classes.ORIGINS):
        raise Refused("Pick one species and one background.")
    levels = f"{picks['Class']} {picks.get('Level', 1)}"
    return ", ".join(filter(None, (levels, picks.get("Species"), picks.get(_BOTH), STARTING_GEAR)))


def offer(table: D20Table, creature: D20Creature) -> None:
    if (given := creature.sheet.given) is None:
        return
    unanswered = (
        answering.key_of(picked.name)
        for picked in building.derive(given).choices
        if picked.choice.picks == "scores" and picked.held.of_class
        if any(name not in given for name in picked.defaults)
    )
    carried = tuple(map(table.rules.require_gear().label, creature.items))
    gear = starting.offered(creature)
    table.record(StartedOut(table.ref(creature), gear, carried, next(unanswered, None)))
