"""The words beside a monster's name, which tell a “goblin archer” from a “goblin camp”.

The things that can be named after a monster have no end, so a name that another word follows is the
monster only if that word is one of those known here to leave it so.
"""

import re

BANDS = (
    "ambush|army|band|clan|colony|company|crew|family|flock|gang|group|herd|horde|hunting|mob|pack"
    "|party|patrol|platoon|raid|raiding|scouting|squad|swarm|tribe|troop|war|warband"
    "|bandits"
)

_REMAINS = (
    r"(?:track|(?:foot)?print|trail|sign|spoor|dropping|dung|ear|tooth|teeth|tusk|tail|skull|head"
    r"|bone|blood|hide|pelt|skin|egg|corpse|carcass|body|bodies|remains|statue|idol|carving|mural"
    r"|painting|drawing|rumou?r|tale|grave|tomb)(?:e?s)?"
)
_REMAINS_BEFORE = re.compile(rf"\b(?:dead|slain|stuffed|no|{_REMAINS} of(?: \S+)?)$")
_ROLES = (
    "acolyte adept alpha assassin baby bard baron bodyguard boss brave brigand "
    "brute bull captain champion chief chieftain child children cleric cook cub druid elite "
    "emissary envoy exile female general guard guide hermit hero king knight lady lieutenant "
    "lookout lord mage male matriarch mercenary minion monk noble nomad pilgrim pirate priest "
    "prince pup queen recruit refugee rogue runt sage scout sentinel sentry shaman slave "
    "spies spy thief thieves thug veteran warchief warlock warlord whelp witch wizard youth"
)
_ROLE_ENDINGS = r"\w{2,}(?:er|(?<!m)or|ar|ist|man|men|ess|ant|ian)"
# These end like a role or a verb, and are things.
_THINGS = (
    "altar banner barrier beer building cellar chamber clothing collar corridor dagger "
    "dwelling fortress hammer harness lair larder leather letter litter marking mirror quarter "
    "quiver scimitar shelter spear spider tower treasure warning watchtower water writing"
)
_GOES_ON = (
    "a about above across after against alone along among an and angry are around as asleep "
    "astride at atop awake behind below beneath bent beside between beyond bound busy but by can "
    "caught down drunk eager for from full gone has have hd held here hidden hp hungry hurt in "
    "inside intent into is just level lost mad may near nearby next of off on or out outside over "
    "plus ready sent shot sick still stuck that the there through to too under up upon was which "
    "while who whose will with within without x"
)
_ROLE = rf"{_ROLES.replace(' ', '|')}|{_ROLE_ENDINGS}"
_KEEPING = re.compile(
    rf"(?:{_ROLE}|{BANDS})(?:e?s)?"
    rf"|{_GOES_ON.replace(' ', '|')}|\w{{2,}}(?:ing|ed|ly)|x[0-9]+|[\W0-9].*|"
)
_THING = re.compile(rf"(?:{_THINGS.replace(' ', '|')})s?|{_REMAINS}")
_OBJECT = re.compile(r"(?:an?|the|you|your|them|their|his|her|its)\b")
_JUST_ONE = re.compile(r"\b(?:an?|one|1|lone)(?: (?!of\b)[^\W\d]+){0,2}$")


def ends_in_remains(before: str) -> bool:
    """Check for words such as `dead` or `the tracks of`, after which no monster is present."""
    return bool(_REMAINS_BEFORE.search(before))


def keeps_the_creature(before: str, after: str) -> bool:
    """Check whether a name in the singular still means the monster, given the words around it."""
    following, _, rest = after.partition(" ")
    is_verb = following.endswith("s") and not following.endswith("ss")
    # “An ogre hides” and “ogre hides the loot”, but not “ogre hides”.
    if is_verb and (_JUST_ONE.search(before) or _OBJECT.match(rest)):
        return True
    return not _THING.fullmatch(following) and bool(_KEEPING.fullmatch(following))


def makes_several(before: str, after: str) -> bool:
    """Check for a word such as `patrol` or `archers` after a name in the singular."""
    following = after.partition(" ")[0]
    is_roles = re.fullmatch(rf"(?:{_ROLE})s", following) and not _JUST_ONE.search(before)
    return bool(is_roles or re.fullmatch(BANDS, following))
