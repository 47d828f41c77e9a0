"""The game in our own words for `/help`, and monsters of our own to start with."""

TOPICS = {
    "rules": """\
**The Slow Dungeon Dance** is turn-by-turn combat on a d12.
- A sheet has **Kick Ass**, **Bad Ass** and **Smart Ass**; 1 to 6 is a good range. Martial Artist \
and Inept Combatant raise and lower Kick Ass in combat, as Tough and Fragile do Bad Ass.
- HP is 12 + Bad Ass, Armor is 6 + Bad Ass, and the order is d12 + a third of all three scores.
- For a boss or a minion, the GM sets those apart with the stats `max_hp` and `armor`.
- A turn has **3 actions**. `/attack` and `/taunt` take 2, anything else 1.
- `/attack` rolls d12 + Kick Ass. Higher than Armor hits, for Kick Ass in damage. A tie misses.
- At 0 HP a creature is unconscious. `/kill` finishes it on d12 + Kick Ass over its Kick Ass.
- `/heal` needs a Feature or effect, and gives 1d4 HP or removes one bodily condition.
- List your Features with `/character note text:Features: First Aid`, and `/heal` suggests them.""",
    "options": """\
The GM turns these on with `/campaign set`, or for one fight with `/encounter set`.
- `damage_percent`: attacks do this share of their damage, rounded up.
- `dice_addict`: a hit rolls half your Kick Ass, rounded up, in the weapon's dice. Unarmed is d2.
- `eight_percent`: a natural 12 hits for double. A natural 1 misses and hurts you or an ally.
- `goblin_tactics`: each turn you get d12 + Smart Ass words for a `/plan`, which binds you.
- `psychological_warfare`: `/taunt` rolls d12 + Smart Ass over 6 + theirs. Once one theme has \
dealt twice their current HP, they stop fighting.
- `block_turns`: neighbouring players share one turn, and none waits for another.""",
    "rulings": """\
The published rules leave these open, so they are **our rulings**.
- A `/check` is passed if d12 + the score, without Features, beats the difficulty.
- Reaction Bonus breaks ties in the order, and after that the order of joining.
- Unspent actions are lost. No turn comes to anyone unconscious or dead.
- Damage is never negative. Healing above 0 HP wakes a creature; the dead stay dead.
- A fumble lands on the attacker until the GM moves or waives it. It is never rolled damage.
- Emotional Damage pools by theme across attackers, and clears when the fight ends.
- Turns played by the GM or by standing orders take no `/plan`.""",
}

SAMPLES = {
    "Cellar Rat": "kick 1, bad -6, smart 0",
    "Goblin": "kick 2, bad 1, smart 1, weapon d3",
    "Skeleton": "kick 3, bad 2, smart 0, fragile 2, weapon d4",
    "Bandit": "kick 3, bad 2, smart 2, weapon d4",
    "Heckling Imp": "kick 1, bad 0, smart 6, weapon d2",
    "Duelist": "kick 3, bad 2, smart 4, martial artist 2, weapon d4",
    "Ogre": "kick 6, bad 4, smart 0, weapon d6",
    "Bog Drake": "kick 7, bad 5, smart 3, tough 2, weapon d6",
}

EXAMPLES = {
    "Brak": "kick 4, bad 3, smart 2, weapon d6",
    "Mira": "kick 3, bad 2, smart 5, weapon d4",
}


HINTS = {
    ("character create", "stats"): "kick 4, bad 3, smart 2",
    ("bestiary save", "stats"): "kick 2, bad 1, smart 1",
    ("character note", "text"): "Features: First Aid",
    ("heal", "with"): "a Feature or effect",
    ("roll", "dice"): "d12+kick",
}
