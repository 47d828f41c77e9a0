"""One monster of our own, as stat blocks are laid out."""

BLOCK = """\
Mire Stalker
Large monstrosity (swampkin), neutral evil
Armor Class 15 (natural armor)
Hit Points 52 (7d10 + 14)
Speed 30 ft., swim 40 ft.
STR DEX CON INT WIS CHA
17 (+3) 14 (+2) 15 (+2) 6 (−2) 12 (+1) 8 (−1)
Saving Throws Dex +4, Con +4
Skills Perception +3, Stealth +6
Damage Resistances cold; bludgeoning, piercing, and slashing from
nonmagical attacks that aren't silvered
Damage Immunities poison
Condition Immunities poisoned, prone
Senses darkvision 60 ft., passive Perception 13
Languages understands Common but can't speak
Challenge 3 (700 XP)
Mud Skin. The stalker has advantage on Dexterity (Stealth) checks
made in mud.
Actions
Multiattack. The stalker makes three attacks: one with its bite and two with its
claws.
Bite. Melee Weapon Attack: +5 to hit, reach 10 ft., one
target. Hit: 10 (2d6 + 3) piercing damage plus 3 (1d6) acid damage.
Claw. Melee Weapon Attack: +5 to hit, reach 5 ft., one target. Hit: 7 (1d8 + 3) slashing \
damage.
Bile Spray (Recharge 5–6). The stalker spits bile in a 15-foot cone. Each creature in that area\
 must make a DC 12 Dexterity saving throw, taking 14 (4d6) acid damage on a failed save, or \
half as much damage on a successful one.
Reactions
Sink. The stalker sinks when hit."""

MARKDOWN = """\
___
> ## Mire Stalker
>*Large monstrosity, neutral evil*
> ___
> - **Armor Class** 15 (natural armor)
> - **Hit Points** 52 (7d10 + 14)
> - **Speed** 30 ft.
>___
>|STR|DEX|CON|INT|WIS|CHA|
>|:---:|:---:|:---:|:---:|:---:|:---:|
>|17 (+3)|14 (+2)|15 (+2)|6 (-2)|12 (+1)|8 (-1)|
>___
> - **Saving Throws** Dex +4
> - **Damage Resistances** Fire; Bludgeoning, Piercing, and Slashing from Nonmagical Attacks
> - **Languages** —
> - **Challenge** 3 (700 XP) **Proficiency Bonus** +2
> ### Actions
> ***Bite.*** *Melee Weapon Attack:* +5 to hit, reach 10 ft., one target. *Hit:* 10 (2d6 + 3) \
piercing damage plus 3 (1d6) acid damage.
>
> ***Multiattack.*** The stalker makes two bite attacks.
>
> ***Bile Spray (Recharge 5-6).*** The stalker spits bile in a 15-foot cone. Each creature in \
that area must make a DC 12 Dexterity saving throw, taking 14 (4d6) acid damage on a failed \
save, or half as much damage on a successful one."""

REVISED = """\
Mire Stalker
Large Monstrosity, Neutral Evil
AC 15 Initiative +2 (12)
HP 52 (7d10 + 14)
Speed 30 ft.
MOD SAVE MOD SAVE MOD SAVE
Str 17 +3 +3 Dex 14 +2 +4 Con 15 +2 +2
Int 6 −2 −2 Wis 12 +1 +1 Cha 8 −1 −1
Skills Stealth +6
Immunities Poison; Poisoned
Senses Darkvision 60 ft.; Passive Perception 13
Languages None
CR 3 (XP 700; PB +2)
Traits
Mud Skin. It hides well.
Actions
Multiattack. The stalker makes two Bite attacks.
Bite. Melee Attack Roll: +5, reach 10 ft. Hit: 10 (2d6 + 3) Piercing damage plus 3 (1d6) Acid \
damage.
Bile Spray (Recharge 5–6). Dexterity Saving Throw: DC 12, each creature in a 15-foot Cone. \
Failure: 14 (4d6) Acid damage. Success: Half damage."""
