"""The game in our own words for `/help`, and monsters of our own to start with."""

TOPICS = {
    "rules": """\
**d20** runs the fights of fifth edition. The option `style` picks `5e` (2014), `2024`, or `osr` \
for old-school games.
- In the form of `/character create`, pick a class or paste a stat block. Or type \
`wizard 5, int 18, starting gear`, or `hp 24, ac 16, dex 14, attack +5 1d8+3 slashing`.
- In 5e, fights earn XP for `/character level`. `/character choices` swaps skills and spells.
- `/attack` uses your default action, or the one in `weapon`. A d20 plus its bonus that reaches AC \
hits. A 1 misses, and a 20 hits, in 5e with twice the dice.
- `/cast` casts a spell. `/use` is for other actions, such as a rage, Dash, Dodge, Hide or Grapple.
- In 5e a turn has an action, a bonus action and movement. The tracker shows what is left, and \
the turn lasts until `/done`. An action out of turn is a reaction.
- On a map you move your speed, or twice that with a dash.
- In 5e, a character at 0 HP makes a death save each turn, and `/heal` can give first aid.
- `/check` takes an ability, a skill or `dex save`.
- `/counter` keeps spell slots and the like, and the GM's `/rest` refills them.
- In osr each side rolls a d6 each round, a check is at or under the score, 0 HP is death, and \
the GM has `/morale`.""",
    "actions": """\
`/action save` takes a name, and what it does:
- `+5, 1d8+3 slashing` is an attack. Add `plus 1d6 fire`, `reach 10`, `range 80/320` or \
`magical`, or name stats: `+str+2`.
- `DC 15 dex, 8d6 fire, half` is a save for each target, which can be a group. \
Add `radius 20`, `cone 30`, `line 60`, `cube 15` or `emanation 15`, aim it at a square or at \
creatures, and the map finds who is caught.
- `+4, 2d4+2 piercing, DC 11 str, prone` calls for a save after a hit.
- `heals 2d4+2` is for `/heal`. `heals amount, 25 per long rest` is a pool to draw from.
- `3 darts, always hits, 1d4+1 force` and `3 rays, +6, 2d6 fire` are shared among their targets.
- Start with `bonus action` or `legendary action` if that is its cost. The GM's buttons for \
legendary actions are under Details.
- `Bite + 2 Claw` is a multiattack of your other actions.
- `/action default` chooses the one that your buttons use.
- End any with `3 per long rest`, `recharge 5`, or `uses` and a counter's name.
- The topic `effects` has blessings, zones and reactions.""",
    "effects": """\
Write these in `/action save`, and use them by button or with `/use`. They need no GM.
- `gives blessed (+1d4 attacks, +1d4 saves) for 10 rounds, up to 3 targets, range 30, concentration`
- `bonus action, self, gives raging (+2 to damage, resist slashing) for 10 rounds, 2 per long rest`
- `DC 14 wis, paralyzed for 10 rounds, save ends, concentration`
- `zone (rough, on entering or starting a turn), cube 20, range 60, DC 14 dex, restrained`
- Other effects are `+5 AC`, `advantage on attacks`, `advantage against it`, `half speed` and \
`crit on 19`. They also work in `/condition add`.

**Reactions** start with their trigger:
- `reaction when hit, self, gives shielded (+5 AC) until next turn, uses Slots`
- Others are `when taking damage`, `when hitting`, `when failing a save` and `when a spell is cast`.
- The bot asks you only when one could help. One that spends nothing is used without asking.
- `/reactions set` answers in advance: `auto`, `ask`, `never`, `over 10`, `on a critical` or \
`level 3+`. `/reactions show` lists your answers.""",
    "2024": """\
With the option `style` at `2024`, these rules differ from those of `5e`.
- Surprise is disadvantage on initiative. Grapple and Shove call for a save. Hiding needs 15.
- One slot can be spent in a turn. A potion is a bonus action. A long rest gives back all hit dice.
- Each level of exhaustion is -2 on d20 rolls and -5 ft. `/lookup` has the other conditions.
- A feature such as `Maul Mastery` works by itself. `/reactions set` can hold back a push.
- After a hit that can cleave, use `Cleave` on a second foe. Nick makes the off-hand attack free.
- The condition `heroic inspiration` rerolls the next failed d20, or asks if you set it to.
- **Our ruling:** the stunned lose their whole turn, and so do not move.""",
    "rulings": """\
These are **our rulings**.
- Without a map, any attack but a shot is made from within 5 ft.
- When a multiattack drops its target, the rest is left for another. `extra` adds to its first hit.
- Doing more than a turn allows is shown to the table. A sheet with a class is refused first.
- Opportunity attacks need a map, and use your best single melee attack.
- On a map, a creature or a corner in the way gives half cover.
- Hiding is Stealth against passive Perception.
- One who is prone stands up by moving, which takes half of the turn's speed.
- The frightened have disadvantage while they see what they fear, or always if no action caused it.
- A rest brings the stable back to 1 HP, and counts as a short one.
- XP is for foes who fall, flee or give up. The living who fought share it, hirelings included.
- In osr the party wins ties, each creature rolls its own morale, and a long rest heals 1d3.""",
}

SAMPLES = {
    "Road Robber": """hp 11, ac 12, dex 12, stealth +3, save 16, morale 7
        action Hatchet: +3, 1d6+1 slashing
        action Sling: +3, 1d4+1 bludgeoning, range 30/120""",
    "Gutter Goblin": """hp 2d6, ac 13, size small, str 8, dex 15, stealth +5, save 17, morale 6
        action Shiv: +4, 1d4+2 piercing, reach 5, range 20/60""",
    "Barrow Bones": """hp 3d8, ac 13, dex 12, save 16, morale 12, vulnerable bludgeoning
        immune poison, poisoned, frightened
        action Rusty Spear: +3, 1d8+1 piercing""",
    "Moor Hound": """hp 3d8+3, ac 12, speed 45, str 14, dex 14, perception +4, save 15, morale 8
        action Bite: +4, 1d8+2 piercing, DC 12 str, prone""",
    "Hedge Witch": """hp 5d8, ac 11, wis 16, wis save +5, save 13, morale 7
        action Thorn Dart: +5, 1d10 piercing, range 60, magical
        action Nettle Cloud: DC 13 con, 3d6 poison, half, range 60, 2 per long rest
        action Poultice: heals 1d8+3, reach 5, 1 per short rest""",
    "Lantern Wraith": """hp 6d8, ac 13, speed 40, dex 16, save 12, morale 11
        resist cold; bludgeoning, piercing, slashing from nonmagical unless silvered
        immune necrotic, poison, grappled, prone, poisoned
        action Cold Hand: +5, 2d8 necrotic
        action Wail: DC 12 wis, frightened for 3 rounds, save ends, reach 30, recharge 6""",
    "Quarry Brute": """hp 8d10+16, ac 13, size large, speed 35, str 20, dex 8, con 15, save 11
        morale 9
        action Sledge: +7, 2d10+5 bludgeoning, reach 10
        action Boulder: +7, 2d6+5 bludgeoning, range 30/90""",
    "Cinder Drake": """hp 10d10+30, ac 16, size large, speed 40, str 19, dex 12, con 17
        con save +6, save 9, morale 10, immune fire
        action Multiattack: Bite + 2 Claw
        action Bite: +6, 1d12+4 piercing plus 1d4 fire, reach 10
        action Claw: +6, 1d8+4 slashing
        action Cinder Breath: DC 14 dex, 7d6 fire, half, cone 20, recharge 5""",
}

EXAMPLES = {
    "Brak": "barbarian 3, half-orc, starting gear",
    "Mira": "cleric 3, hill dwarf, starting gear",
}

EXAMPLES_OF_2024 = {
    "Brak": "barbarian 3, orc, soldier, starting gear",
    "Mira": "cleric 3, dwarf, acolyte, starting gear",
}

OLD_SCHOOL_EXAMPLES = {
    "Brak": "hp 28, ac 17, str 16, dex 12, con 14, save 13; action Longsword: +5, 1d8+3 slashing; "
    "action Rage: bonus action, self, gives raging (+2 to damage, resist slashing) for 10 rounds, "
    "2 per long rest",
    "Mira": "hp 21, ac 14, dex 16, wis 14, save 13; action Shortbow: +5, 1d6+3 piercing, "
    "range 80/320; action Mend: heals 1d8+2, reach 5, 2 per long rest; counter Slots: 3; "
    "action Bless: gives blessed (+1d4 attacks, +1d4 saves) for 10 rounds, up to 3 targets, "
    "range 30, concentration, uses Slots; "
    "action Shield: reaction when hit, self, gives shielded (+5 AC) until next turn, uses Slots",
}

HINTS = {
    ("attack", "weapon"): "one of your actions",
    ("check", "ability"): "also a skill, or dex save",
    ("heal", "amount"): "also 5 temp",
    ("damage", "amount"): "7 fire",
}

EXAMPLES_BY_STYLE = {"5e": EXAMPLES, "2024": EXAMPLES_OF_2024, "osr": OLD_SCHOOL_EXAMPLES}
