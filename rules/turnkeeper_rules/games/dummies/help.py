"""The game in our own words for `/help`, and monsters of our own to start with."""

TOPICS = {
    "rules": """\
**Dungeons & Dummies** is quick, deadly fights and a pack that is never big enough.
- Each **side** rolls a d20 for the order. Its members act in any order, with **3 Actions** each, \
fewer under load. An `/attack`, a `/move` or an `/item equip` is one Action.
- An attack is a check of Strength (Dexterity for a shot) with the Skill Fighting. Its Difficulty \
is 1, plus armor, range and load. The reply adds it up for you.
- A target that is surprised, dragging or **outnumbered** is *unaware*: the 1 becomes 0, and a \
success fills all its Injuries. It takes 1 + Fighting foes to outnumber the armed.
- A **shield** turns a hit into a failure, and may break doing it.
- Between fights the GM runs `/explore`, `/travel`, `/time` and `/rest`.

**Our reconstruction.** The published text takes checks, Injuries and saves from the game's first \
post, "A Formal Introduction", of which we could read only the opening. So these are \
house rules of ours:
- A **check** rolls a d20 at or under a Score. Skill and Difficulty cancel. Each point left over \
adds a d20: keep the lowest if Skill won, the highest if Difficulty did.
- 4 **Afflictions** make an **Injury**. From the third Injury on, each calls for a Strength \
save. Passing leaves you unconscious, and failing dead.
- A night's rest clears Afflictions. A day's also heals an Injury.

More in `/help`: weapons, gear, time, expeditions, town, options, rulings.""",
    "weapons": """\
**Weapons**, with what a success and a failure do
- unarmed: 1 Affliction; nothing. No better against the unaware.
- `small`: 3 Afflictions; 1 on a d2 of 2. Takes no Action to draw. Drawn in round 1 by one \
who holds no weapon, it catches unaware a foe who fails a Wisdom check.
- `standard`: 1 Injury; 1 Affliction.
- `big`: 2 Injuries; 1 Affliction on a d2 of 2. +2 Difficulty, two hands, weight 3.
- `traditional` (bow): 1 Injury, or 3 Afflictions on medium or heavy armor. 90 ft.
- `advanced` (crossbow): 2 Injuries, or 1 on heavy armor. 180 ft, half the range penalty. \
`/reload` is an Action.
- `firearm`: 2 Injuries through any armor. Double the range penalty, 10 minutes to `/reload`, and \
a Wear check at each shot: if it breaks, it explodes.

A shot needs a `distance` or a map, and is +1 Difficulty for every 30 ft or part of it. With \
`shooting` optimal that is every 60 ft, and bows reach twice as far.

**Armor**
- `light`: +1 to attacks on you, +1 on your movement checks.
- `medium`: +2 to attacks on you. As light, +1 on Dexterity checks, and no swimming.
- `heavy`: as medium. Failures do nothing and melee weapons hit one kind smaller. Half speed, and \
movement checks fail.

**Shields** follow your stat `block`: `injuries` (the default) blocks what would injure you, \
`always` any hit, `never` none, and `ask` waits for you to press Block or Take it.""",
    "gear": """\
Shop in one go: `/item add name:sword, leather armor, shield, 3 rations, 30 coins`. Everyday names \
imply kind and weight. For others give `kind` and `weight`, or write `chest weighing 5`. \
`kind:bundle of 6` makes six weigh as one.

**Load**
- Up to 3: 3 Actions. Up to 6: 2 Actions. Up to 9: also +1 Difficulty. Up to 12: 1 Action.
- Most things weigh 1. A shield is 2, a big weapon 3, a body 9 plus its load.
- Armor is nothing when worn, and 1, 3 or 6 when not.
- Weighing 1: 50 coins; a bow with 10 arrows; 15 more arrows; 5 bolts; 1 shot for a firearm.
- Past 12, `/drag start` hauls up to 24: 10 ft an Action, unaware, and nothing but moving.
- Dead foes stay on the ground after a fight, to be dragged, with their gear beside them.
- `speed 40 ft`, `carries 20` and `weapon bite` make wolves and mules. A beast does no work, and \
has no share.

**Wear**
- A Wear check has Score 10, Durability as its Skill and Wear as its Difficulty. A success adds 1 \
Wear. A failure breaks the item.
- Durability: wood 0, steel +2, glass −1; masterwork +1, cheap −1.
- It is made on a block, on a firearm's shot, on misuse (`/item strain`), at the end of a day of \
use, and weekly unless at a safe place. Treasure never wears. \
Maintenance in a `/rest` skips that day's and that week's.
- `/item store` keeps things safe and weightless. `/item take` gets them back, and loot too.""",
    "time": """\
Each character has a clock, so a party can split. `who` picks some; the default is all who are in \
no fight. Those who are over an hour apart cannot meet.
- `/explore` is 10 minutes: 120 ft with care or 360 ft without, at the pace of the slowest. \
On a map, each 120 ft that you `/move`, a `/search`, Pick and Disarm take that long by themselves.
- `/time pass` finishes reloads and changes of armor, and rolls daily and weekly Wear.
- Armor takes 10 minutes to `/item equip` or `/item stow`. Heavy armor needs `assistants`: 10 \
minutes with two, 30 with one.
- `/rest` shows a plan that anyone resting can change, and rolls only when the GM confirms it.
- A **night** clears Afflictions and maintains weight 3 a head. A **day** also heals an Injury, \
clears strain, and maintains 12. A day at a **workshop** maintains 24, and each worker clears one \
item's Wear. The work is pooled.
- With `days`, a rest needs no plan. At a workshop it then also mends what is broken.
- Resting in armor gives nothing, so armor comes off unless you press Armor on.
- `/morale` works like Wear: a success adds strain, and a failure demoralizes.""",
    "expeditions": """\
- `/travel` makes a whole journey. Each day has a wandering check, a ration a head, a night's rest \
and any Wear. It stops at an encounter, or before the food runs out. **Carry on** takes it up \
again. After 14:00, the party sets out at dawn.
- People eat their own rations, and then the party's. The hungry do not heal.
- The pile and what is stored stay at their place, until you travel back `to` it. The first is Home.
- `/explore turns:6` is an hour. It stops at an encounter, or when the last light goes out.
- `/item use` lights a torch or a candle for an hour, or oil in a lantern for four.
- `/party show` counts the days of food and hours of light.
- The GM lays out a hoard with `/item add as:pile`. `/item take name:all` takes what fits, and \
`/item give to:party` splits evenly.
- Beaten foes stay as captives until `/party release`.

The GM turns on wandering checks with `/campaign set option:wandering`.""",
    "town": """\
- Home is a **safe place**, and the GM marks others with `/party place`. Time wears nothing there, \
and nobody needs rations. Use still wears things.
- Nobody is safe in a fight or on a map, and `/travel` takes you off the map. After `/explore` you \
are not safe until you travel, or stop for a whole day.
- `/rest kind:day days:14` heals and maintains for a fortnight, or up to 100 days.
- The stat `wages 2` costs the party 2 coins as each day ends. The unpaid check Morale each day, \
and one who fails is demoralized until it is paid a day's wages, or a fight ends.
- Players' retired characters stay where they retired, and share the work of any rest there. \
`/character return` brings one back.""",
    "options": """\
The GM sets these with `/campaign set`, or for one fight with `/encounter set`.
- `shooting`: `poor` (the default), or `optimal` outdoors in daylight with no strong wind. \
With `dark` it is always poor.
- `outnumbering`: `written` (the default), or `lenient`, which takes one more opponent.
- `wandering`: `off` (the default), or a table to roll when exploring, travel or a gunshot meets \
something. That happens `wandering_chance` of the time: 1 in 6 by default.
- `rations`: `off` (the default), or `on` for `/rest` to eat as `/travel` does.
- `safe_places`: `Home` by default. `/party place` adds or removes one.

These belong to **our reconstruction** of the core rules:
- `check`: `best_die` (the default) adds a d20 for each net point. `flat` rolls one d20 against \
Score + 2 for each net point, except that 1 is a sure success and 20 a sure failure.
- `afflictions_per_injury`: 4 by default.
- `injury_penalty`: 0 (the default) to 3 Difficulty on checks and attacks, for each Injury.""",
    "rulings": """\
The published rules leave these open, so they are **our rulings**. Checks, Injuries, saves and the \
sheet are ours altogether.
- Sides roll once a fight. The party wins ties. A surprised side goes last, unaware until it acts.
- Without a map, a melee attack *engages* its target until the attacker picks another, or either \
moves or drops. Those engaged with you are around you, and each ally engaged with one of them \
cancels one.
- The unconscious are unaware. The monstrous are never outnumbered or felled at a stroke.
- A block is free and chosen after the roll, and the failure still applies. The outnumbered can \
block; the surprised, dragging and unconscious cannot.
- Shields and firearms make a Wear check when used. An explosion deals 1 Injury.
- Big weapons, bows and crossbows take both hands. Heavy armor lowers damage only.
- A range penalty is rounded up once, and a shot is spent hit or miss.
- What is held counts as load, and part of a bundle rounds up.
- Shields, bows and crossbows are wood; other arms and armor steel. Coins, ammunition and \
consumables never wear. Broken armor hinders and does not protect.
- Maintenance lowers no Wear. A workshop can mend a broken item in place of clearing one's Wear.
- A day runs from dawn to dawn, and a night's rest lasts until dawn.
- Morale has Score 10, `morale` as its Skill and strain as its Difficulty.""",
}

SAMPLES = {
    "Sewer Rat": "str 6, fighting 0, max_injuries 1, monstrous",
    "Goblin": "str 8, dex 11, max_injuries 2, weapon knife",
    "Bandit": "str 10, weapon sword, armor light",
    "Poacher": "str 9, dex 12, weapon bow",
    "Gate Guard": "str 11, morale 1, weapon spear, armor medium, shield wood",
    "Highwayman": "dex 13, fighting 2, weapon pistol, armor light",
    "Rust Knight": "str 14, fighting 3, morale 3, weapon sword, armor heavy, shield steel",
    "Ogre": "str 16, fighting 2, morale 2, max_injuries 6, monstrous, weapon maul",
}

SAMPLE_TABLES = {
    "Wanderers": """\
2d6
2 An Ogre, asking the way to a wedding
3 A Highwayman, who would rather talk than reload
4-5 1d2+1 Bandits, quarrelling over [[2d6*5]] coins
6-7 1d3+1 Goblins, hauling a stolen door
8 2d4 Sewer Rats, running from something worse
9 Two Poachers, who take the party for wardens
10 Fresh tracks that stop in the open
11 A pedlar with 2d4 rations to sell, and bad news
12 A Rust Knight, who lets nobody pass""",
}

EXAMPLES = {
    "Ada": "str 12, dex 10, fighting 2, weapon sword, armor light, shield wood",
    "Pip": "str 9, dex 13, fighting 1, climbing 1, weapon bow, armor light",
}


HINTS = dict.fromkeys([("damage", "amount"), ("heal", "amount")], "2 injuries")
ODDS_TAGS = {"blocked": "A success that the shield blocks counts as a miss."}
