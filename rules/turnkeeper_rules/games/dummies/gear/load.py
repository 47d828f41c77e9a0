"""Load: the weight of a creature's gear, and the penalties for it."""

from collections import Counter
from collections.abc import Iterable, Sequence

from turnkeeper_rules.core.gear.stacks import carried
from turnkeeper_rules.core.memo import by_identity
from turnkeeper_rules.core.wording import counted, listing
from turnkeeper_rules.games.dummies.sheet import DummiesCreature

from .items import AMMO, DummiesItem, divide_up

BANDS = 4
DRAGGING = 2
"""A creature drags this many times what it can carry."""
SHOTS_WITH_A_BOW = 10

# For each kind, how many together weigh 1, however they are split into stacks.
_POOLED = {"coins": 50, "traditional ammo": 15, "advanced ammo": 5, "firearm ammo": 1}


def of(creature: DummiesCreature) -> int:
    return _weight_of(creature.items)


@by_identity
def _weight_of(items: tuple[DummiesItem, ...]) -> int:
    return weigh(items)


def weigh(items: Iterable[DummiesItem]) -> int:
    """Return the total weight of items that are not stored or worn.

    Held items count, and so does a loaded shot.
    """
    total = 0
    pools: dict[str, int] = {}
    for item in items:
        if item.stored or item.natural or (item.equipped and item.is_armor):
            continue
        if is_pooled(item):
            pools[item.kind] = pools.get(item.kind, 0) + item.count
            continue
        total += item.total_weight
        if item.is_ranged:
            shots = -SHOTS_WITH_A_BOW if item.kind == "traditional" else item.loaded
            pools[AMMO[item.kind]] = pools.get(AMMO[item.kind], 0) + shots * item.count
    for kind, count in pools.items():
        total += divide_up(max(0, count), _POOLED[kind])
    return total


def itemised(items: Sequence[DummiesItem]) -> str:
    """List what makes up a load, heaviest first: `plate (6), tent (3)`."""
    weights, counts = Counter[str](), Counter[str]()
    # Each adds to those before it, as a bow must come before the arrows that it makes weightless.
    ordered = sorted(carried(items), key=is_pooled)
    for index, item in enumerate(ordered):
        weights[item.name] += weigh(ordered[: index + 1]) - weigh(ordered[:index])
        counts[item.name] += item.count
    labels = {name: f"{name} ×{count:,}" if count > 1 else name for name, count in counts.items()}
    return listing([f"{labels[name]} ({weight})" for name, weight in (+weights).most_common()])


def is_pooled(item: DummiesItem) -> bool:
    """Check whether an item is weighed together with the rest of its kind."""
    return item.kind in _POOLED and item.weight is None and item.bundle == 1


def limit(creature: DummiesCreature) -> int:
    """Return the most that a creature can carry or, while it drags, twice that."""
    return creature.sheet.max_load * (DRAGGING if creature.sheet.dragging else 1)


@by_identity
def actions(creature: DummiesCreature, load: int | None = None) -> int:
    """Return the Actions per turn: three, less one in the second band and another in the fourth."""
    band = _band(creature, load)
    return 3 - (band > 1) - (band > 3)


def difficulty(creature: DummiesCreature, load: int | None = None) -> int:
    """Return the Difficulty that load adds to every check: 1 from the third band."""
    return int(_band(creature, load) > 2)


def cost(creature: DummiesCreature, load: int) -> str:
    """Format the effects of a load, as in `2 Actions, +1 Difficulty`."""
    left = counted(actions(creature, load), "Action")
    return f"{left}, +1 Difficulty" if difficulty(creature, load) else left


def _band(creature: DummiesCreature, load: int | None) -> int:
    """Return which quarter of a creature's `max_load` a load is in: by default, its present one."""
    return divide_up(BANDS * (of(creature) if load is None else load), creature.sheet.max_load)
