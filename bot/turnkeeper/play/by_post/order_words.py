"""Standing orders in plain words."""

from turnkeeper_rules.core.model.state import AnyCreature, Orders
from turnkeeper_rules.core.model.table import AnyTable

_PREFERRED = {
    "nearest": "the nearest foe",
    "weakest": "the weakest foe",
    "strongest": "the strongest foe",
    "casters": "casters first",
    "whoever hit me": "whoever last hit it",
}
_STYLES = {
    "smart": "Do whatever promises most.",
    "charge": "Close to melee.",
    "keep away": "Shoot, and back off.",
    "hold": "Never move.",
}
_SPENDING = {True: "Use slots and limited actions.", False: "Spend nothing that is limited."}
_MOMENTS = {"turn": "as soon as the turn comes, once", "always": "every turn, at once"}


def describe(orders: Orders, table: AnyTable, creature: AnyCreature | None = None) -> str:
    """Say when orders run and what they do. Those in the bestiary have no creature."""
    has_player = creature is not None and creature.player is not None
    is_on_map = table.map is not None
    otherwise = "when away" if has_player else "whenever the bot plays the turn"
    moment = _MOMENTS.get(orders.when, f"at a deadline, or {otherwise}")
    anyone = "the next foe standing" if has_player and not is_on_map else "the nearest foe"
    whom = _PREFERRED[orders.prefers] if orders.prefers else anyone
    names = {other.id: other.name for other in table.everyone}
    if foe := names.get(orders.target or ""):
        whom = f"{foe}, or else {whom}"
    is_merciless = foe and creature and creature.is_monster
    weapon = f", with {orders.weapon}" if orders.weapon else ""
    measured = ". The map gives the distance" if is_on_map else f", at {orders.distance} ft"
    ward = names.get(orders.ward or "")
    sentences = (
        f"{moment}: attack {whom}{weapon}{measured if orders.distance else ''}.",
        f"Go on attacking once {foe} has fallen, to the death." if is_merciless else None,
        f"Stay by {ward}, and go for whoever threatens them." if ward else None,
        _STYLES.get(orders.style or ""),
        None if orders.flee == "never" else f"Flee when {orders.flee}.",
        None if orders.spend is None else _SPENDING[orders.spend],
    )
    return " ".join(filter(None, sentences))
