"""The checks for searching, and for locks and traps. The text names none, so these are rulings."""

import re

from turnkeeper_rules.core.gear.item_lists import ItemRequest
from turnkeeper_rules.core.gear.stacks import carried
from turnkeeper_rules.core.interface.values import Check, Task
from turnkeeper_rules.core.parsing.names import fold
from turnkeeper_rules.games.dummies.combat import checks
from turnkeeper_rules.games.dummies.gear import hands, wear
from turnkeeper_rules.games.dummies.gear.items import DummiesItem
from turnkeeper_rules.games.dummies.sheet import DummiesCreature, DummiesTable

_USUAL_DIFFICULTY = 1
_TESTED: dict[Task, tuple[str, str]] = {
    "search": ("wisdom", r"\b(search|percep|spot|notic|investigat)"),
    "disarm": ("dexterity", r"\b(trap|disarm|thie|tinker)"),
    "pick": ("dexterity", r"\b(lock|pick(?!.?pocket)|thie|burgl)"),
    "force": ("strength", r"\b(forc|athletic|break)"),
    "sneak": ("dexterity", r"\b(sneak|stealth|hid|thie)"),
}
"""The ability, and the names of the Skills that help."""
_LEVER = re.compile(r"\b(crow ?bar|pry ?bar|pickaxe|sledge|hammer|axe|hatchet)")


def attempt(
    table: DummiesTable, creature: DummiesCreature, task: Task, difficulty: int | None
) -> bool:
    """Roll the check. Forcing strains a tool, and is harder by 1 without one."""
    (ability, helpful), skills = _TESTED[task], creature.sheet.skills
    fitting = (name for name in skills if re.search(helpful, fold(name)))
    skill = max(fitting, key=skills.__getitem__, default=None)
    tool = _lever(creature) if task == "force" else None
    difficulty = _USUAL_DIFFICULTY if difficulty is None else difficulty
    difficulty += task == "force" and tool is None
    result = checks.check(
        table, creature, Check(ability=ability, skill=skill, difficulty=difficulty)
    )
    if tool:
        wear.strain(table, creature, [ItemRequest(tool.name, None)])
    return bool(result.passed)


def _lever(creature: DummiesCreature) -> DummiesItem | None:
    """Return a crowbar or the like, or else the melee weapon in hand."""
    items = carried(creature.items)
    tools = [item for item in items if _LEVER.search(fold(item.name))]
    tools.sort(key=lambda tool: tool.is_weapon)
    weapons = (weapon for weapon in hands.weapons(creature) if not weapon.is_ranged)
    return next((t for t in (*tools, *weapons) if t.wears_out and not t.broken), None)
