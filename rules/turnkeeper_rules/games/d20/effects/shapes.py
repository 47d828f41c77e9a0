"""Taking another shape. The sheet becomes the monster's, and holds the true one inside it."""

from contextlib import suppress

from turnkeeper_rules.core.combat import conditions
from turnkeeper_rules.core.map import growth
from turnkeeper_rules.core.model.frozen import replace
from turnkeeper_rules.core.model.state import Cause
from turnkeeper_rules.core.parsing.stats import Stats
from turnkeeper_rules.games.d20 import defences
from turnkeeper_rules.games.d20.actions import choosing, library
from turnkeeper_rules.games.d20.actions.steps import beings as steps
from turnkeeper_rules.games.d20.events import Remark
from turnkeeper_rules.games.d20.sheet import ACTION, COUNTER, D20Creature, D20Table, Sheet
from turnkeeper_rules.games.d20.stats import CLASS, PACT_SLOTS
from turnkeeper_rules.games.d20.terms import SKILLS
from turnkeeper_rules.refusal import Refused

TRANSFORMED, REVERT = "transformed", "Revert"

_MIND = (
    *("int", "wis", "cha", "int save", "wis save", "cha save", "level", CLASS, "prof"),
    *("casts", "spells", "slots", PACT_SLOTS, "spell dc", "spell attack"),
)
"""Its spells stay on the sheet even if it cannot cast them, so that their zones go on."""


def wanted(creature: D20Creature) -> Cause | None:
    causes = (held.cause for held in creature.conditions if held.name == TRANSFORMED)
    return next((cause for cause in causes if cause and cause.form), None)


def is_worn_through(creature: D20Creature) -> bool:
    cause = None if creature.sheet.temp_hp else wanted(creature)
    return cause is not None and steps.WHILE_THEY_LAST in (cause.manner or "")


def take(table: D20Table, creature: D20Creature, cause: Cause, form: Sheet) -> None:
    own, keeps = creature.sheet, (cause.manner or "").split()
    stats = _with_mind(own.stats, form.stats) if steps.MIND in keeps else dict(form.stats)
    if steps.TRAITS in keeps:
        stats |= {key: value for key, value in own.stats.items() if key in defences.KINDS}
    if steps.HP in keeps:
        # It is still the same foe, worth as much, with the same last resorts.
        actions = library.actions(creature).items()
        kept = (n for n, a in actions if not a.harms and (a.trigger or steps.TRAITS in keeps))
        keys = "cr", *(f"{ACTION} {name}" for name in kept)
        stats |= {key: own.stats[key] for key in keys if key in own.stats}
    # A cantrip that it cannot cast must not become its usual attack.
    usual = next(iter(choosing.free_actions(replace(creature, sheet=form))), None)
    shaped = replace(own, stats=stats, default=usual, true_form=own, shares_hp=steps.HP in keeps)
    if steps.TEMP_HP in (cause.manner or ""):
        stats = stats | {"type": own.stats.get("type", "humanoid")}
        shaped = replace(shaped, stats=stats, temp_hp=form.hp, shares_hp=True, lends_hp=True)
    elif not shaped.shares_hp:
        shaped = replace(shaped, hp=form.hp, max_hp=form.max_hp)
    _change(table, creature, shaped, f"takes the shape of: {cause.form}.")


def _with_mind(own: Stats, form: Stats) -> dict[str, int | str]:
    stats = {key: value for key, value in form.items() if key not in _MIND}
    for key, value in own.items():
        if key in _MIND or key.startswith(f"{COUNTER} "):
            stats[key] = value
        elif key in SKILLS:
            stats[key] = max(int(value), int(stats.get(key, value)))
        elif key == "features":
            stats[key] = ", ".join(str(part) for part in (stats.get(key), value) if part)
    return stats


def revert(table: D20Table, creature: D20Creature, excess: int = 0) -> D20Creature:
    """Give a creature back its own shape, less any damage that the other could not take."""
    creature = table.current(creature)
    shaped, own = creature.sheet, creature.sheet.true_form
    if own is None:
        return creature
    counted = library.of(replace(creature, sheet=own)).limits
    used = {name: n for name, n in {**own.used, **shaped.used}.items() if name in counted}
    if shaped.shares_hp:
        own = replace(own, hp=shaped.hp, max_hp=shaped.max_hp, max_hp_change=shaped.max_hp_change)
        excess = 0
    temporary = 0 if shaped.lends_hp else shaped.temp_hp
    own = replace(own, hp=max(0, own.hp - excess), temp_hp=temporary, used=used)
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
