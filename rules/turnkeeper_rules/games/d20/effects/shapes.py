"""Taking another shape. The sheet becomes the monster's, and holds the true one inside it."""

from contextlib import suppress

from turnkeeper_rules.core.combat import conditions
from turnkeeper_rules.core.map import growth
from turnkeeper_rules.core.model.frozen import replace
from turnkeeper_rules.core.model.state import Cause
from turnkeeper_rules.games.d20.actions import library
from turnkeeper_rules.games.d20.actions.steps.beings import KEEPS_MIND
from turnkeeper_rules.games.d20.events import Remark
from turnkeeper_rules.games.d20.sheet import COUNTER, D20Creature, D20Table, Sheet
from turnkeeper_rules.games.d20.terms import SKILLS
from turnkeeper_rules.refusal import Refused

TRANSFORMED = "transformed"

_MIND = ("int", "wis", "cha", "int save", "wis save", "cha save", "level", "class", "prof", "casts")


def wanted(creature: D20Creature) -> Cause | None:
    causes = (held.cause for held in creature.conditions if held.name == TRANSFORMED)
    return next((cause for cause in causes if cause and cause.form), None)


def take(table: D20Table, creature: D20Creature, cause: Cause, form: Sheet) -> None:
    own, stats = creature.sheet, dict(form.stats)
    if cause.manner == KEEPS_MIND:
        stats = {key: value for key, value in stats.items() if key not in _MIND}
        for key, value in own.stats.items():
            if key in _MIND or key.startswith(f"{COUNTER} "):
                stats[key] = value
            elif key in SKILLS:
                stats[key] = max(int(value), int(stats.get(key, value)))
            elif key == "features":
                stats[key] = ", ".join(str(part) for part in (stats.get(key), value) if part)
    kept = replace(own, hp=form.hp, max_hp=form.max_hp, stats=stats, default=None, true_form=own)
    _change(table, creature, kept, f"takes the shape of: {cause.form}.")


def revert(table: D20Table, creature: D20Creature, excess: int = 0) -> D20Creature:
    """Give a creature back its own shape, less any damage that the other could not take."""
    creature = table.current(creature)
    shaped, own = creature.sheet, creature.sheet.true_form
    if own is None:
        return creature
    counted = library.of(replace(creature, sheet=own)).limits
    used = {name: n for name, n in {**own.used, **shaped.used}.items() if name in counted}
    own = replace(own, hp=max(0, own.hp - excess), temp_hp=shaped.temp_hp, used=used)
    said = f"is back in its own shape{f', which takes the last {excess} damage' * bool(excess)}."
    _change(table, creature, own, said)
    conditions.lift(table, creature, TRANSFORMED, quietly=True)
    table.rules.after_lifting(table, table.current(creature), TRANSFORMED)
    return table.current(creature)


def _change(table: D20Table, creature: D20Creature, sheet: Sheet, said: str) -> None:
    table.set_sheet(creature, sheet)
    table.record(Remark(table.ref(creature), said, said.partition(",")[0].rstrip(".") + "."))
    with suppress(Refused):  # With no room to grow, it squeezes.
        growth.follow_sheet(table, creature)
