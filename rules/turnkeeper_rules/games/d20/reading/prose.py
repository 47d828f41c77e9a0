"""Reading an action as a fifth-edition stat block words it.

Each sentence is cut into tokens, and each figure goes to the hit or the save that it follows.
Whatever hangs on something that the bot cannot tell is passed over. If any word that matters is
left, the whole text is kept as a note, which the GM is shown when the action is used.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import takewhile

from turnkeeper_rules.core.model.state import Effect, End
from turnkeeper_rules.games.d20.actions import does, library
from turnkeeper_rules.games.d20.actions.clauses import MOST_PARTS
from turnkeeper_rules.games.d20.actions.formulas import Formula
from turnkeeper_rules.games.d20.actions.model import ACTION, Damage, Restore
from turnkeeper_rules.games.d20.actions.notation import ROUNDS_IN, Harm, Line, Save
from turnkeeper_rules.games.d20.effects.facts import IN_SIGHT
from turnkeeper_rules.games.d20.terms import CREATURE_TYPES, HOLDS, MAGICAL, PRONE

from . import tokens
from .extents import with_extent
from .tokens import Token

_FILLER = frozenset(
    """a additional also an area away back be become becomes becoming being by condition conditions
    creature creatures damage effect extra failure fall falling falls feet from has in is it its
    knocked magic magically make makes melee must of on one ranged spell straight succeed take
    takes taking target target's targets that the this to weapon webbing
    """.split()  # noqa: SIM905 - It reads better as words.
)
_GIVES = frozenset(
    {"is", "are", "be", "being", "become", "becomes", "becoming", "also", "magically", "the"}
    | {"fall", "falls", "falling", "knocked", "knocks", "knocking", "it", "target", "and", ","}
)
"""The words that come before a condition when it is being given."""
_ABOUT_THE_TARGET = re.compile(
    r"(?:in addition, |additionally, )?"
    r"(?:it|they|the (?:\w+ )?(?:target|creature)|if|until th\w+ grapple|while)\b",
    re.I,
)
_ANOTHER_TIME = re.compile(
    r"\b(?:starts?|ends its turn|first time|attack|enters|when(?:ever)?|roars?)\b", re.I
)
"""Words before a save that show it is not rolled as the action is used."""
_MORE_THAN_AN_AREA = re.compile(
    r"\b(?:if|while|only|unless|not|non\w*|\w+n['’]t|hear|aware|grappl\w+|speed|teleports?|then"
    r"|humanoids?|living|willing|[0-9]+d[0-9]+)\b",
    re.I,
)
_SEES_ITS_TARGET = re.compile(r"\bcan see\b(?! (?:it|its|the|him|her|or|and)\b)")
_ONLY_DICE = re.compile(r"\bHit: [0-9]{1,4} \([0-9]{1,3}d[0-9 +-]{1,12}\)(?=\.|$)")
"""A hit whose book has left out the word “damage”."""
_ENDS: dict[tuple[bool, bool], End] = {
    (False, True): "bearer starts",
    (True, True): "bearer next ends",
    (False, False): "giver starts",
    (True, False): "giver next ends",
}
_MOST_ROUNDS = 24 * ROUNDS_IN["hour"]


@dataclass
class Read:
    action: Line
    is_whole: bool
    """Nothing in the text is left for the GM."""
    two_handed: Line | None = None
    remarks: Sequence[str] = ()


def action(words: str) -> Read | None:
    """Read an action that has an attack roll, calls for a save as it is used, or heals."""
    sentences = tokens.sentences(_ONLY_DICE.sub(r"\g<0> damage", words))
    for index, sentence in enumerate(sentences):
        for at, token in enumerate(sentence):
            if token.kind in ("attack", "save", "heals"):
                earlier = " ".join(other[0].found.string for other in sentences[:index])
                before = f"{earlier} {token.found.string[: token.found.start()]}".strip()
                read = {"attack": _attack, "save": _save, "heals": _healing}[token.kind]
                return read(before, [sentence[at:], *sentences[index + 1 :]])
    return None


def outcome(words: str) -> tuple[Damage | None, Save | None]:
    """Read a trait's first damage, and its first save with all that follows from that."""
    sentences, reader = tokens.sentences(words), _Reader(Line())
    places = [(i, at, t) for i, sentence in enumerate(sentences) for at, t in enumerate(sentence)]
    if first := next((place for place in places if place[2].kind == "save"), None):
        index, at, _ = first
        reader.read([sentences[index][at:], *sentences[index + 1 :]])
    damage = next((token for _, _, token in places if token.kind == "damage"), None)
    return damage and reader.damage(damage), reader.line.save


def _attack(before: str, sentences: list[list[Token]]) -> Read:
    """What lies between the bonus and the hit is the reach, and whom it can be used on."""
    head, flat = sentences[0][0].found, [token for sentence in sentences for token in sentence]
    start = next((t for t in flat if t.kind == "hit"), None)
    start = start or next((t for t in flat if t.kind in ("damage", "save")), flat[-1])
    aiming = flat[1 : flat.index(start)]
    reach = next((t.number for t in aiming if t.kind == "reach"), None)
    far = next((t.found for t in aiming if t.kind == "range"), None)
    reader = _Reader(
        Line(
            bonus=Formula.read((head["bonus"] or head["to_hit"]).replace(" ", "")),
            reach=reach if reach and (far or reach > 5) else None,
            range=(int(far[1]), max(int(far[1]), int(far[2] or 0))) if far else None,
            properties=(MAGICAL,) if re.search(r"\bspell\b", before[-20:], re.I) else (),
        )
    )
    odd = (t for t in aiming if t.kind not in ("reach", "range", "or", "and", "comma"))
    opening = set(re.findall(r"\w+", before.lower())) - {"or", "attack"}
    reader.is_whole = not head["aside"] and {*opening, *(token.text for token in odd)} <= _FILLER
    index = next(index for index, sentence in enumerate(sentences) if start in sentence)
    reader.read([sentences[index][sentences[index].index(start) :], *sentences[index + 1 :]])
    line, other = reader.line, None
    if not (line.save or line.harm.condition or line.harm.push):
        line = replace(line, only=())
    if reader.two_handed:
        harm = replace(line.harm, damage=(*reader.two_handed, *line.harm.damage[1:]))
        other = replace(line, harm=harm, range=None, reach=reach if (reach or 0) > 5 else None)
    return Read(line, reader.is_whole, other, reader.remarks)


def _save(before: str, sentences: list[list[Token]]) -> Read | None:
    if _ANOTHER_TIME.search(before):
        return None
    save, *rest = sentences[0]
    if save.found["first"] and rest and rest[0].kind == "comma":  # Whom it affects comes after it.
        whom = list(takewhile(lambda token: token.kind != "failure", rest))
        before += save.found.string[save.found.end() : whom[-1].found.end()] + "."
        sentences = [[save, *rest[len(whom) :]], *sentences[1:]]
    reader = _Reader(Line())
    reader.read(sentences)
    line, earlier = reader.line, _Reader(Line())
    assert line.save is not None
    last = tokens.sentences(before)[-1:]
    first = next((at for s in last for at, token in enumerate(s) if token.kind == "damage"), None)
    if first is not None:
        earlier.read([last[0][first:]])
    if (sure := earlier.line.harm.damage) and not line.save.harm.damage:
        is_saved = re.search(r"\b(?:half|halved|unless|avoid)", f"{before} {save.found.string}")
        harm = replace(line.save.harm, damage=sure)
        saved = replace(line.save, harm=harm, half=bool(is_saved and "hal" in is_saved[0]))
        line = Line(save=saved) if is_saved else Line(harm=Harm(sure), also=line)
    line = with_extent(line, before)
    is_plain = not _MORE_THAN_AN_AREA.search(before) and (line.area or line.reach) and not sure
    if not line.area and re.search(r"\b(?:one|targets an?) (?:\w+ )?(?:creature|target)\b", before):
        line = replace(line, most_targets=1)
    if not line.area and _SEES_ITS_TARGET.search(before):
        line = replace(line, facts=(*line.facts, f"if {IN_SIGHT}"))
    return Read(line, reader.is_whole and bool(is_plain), None, reader.remarks)


def _healing(before: str, sentences: list[list[Token]]) -> Read | None:
    is_for_another = re.search(r"\b(?:touch\w*|target|ally|creature)\b", before, re.I)
    if re.search(r"\b(?:if|when\w*|each|all|start)\b", before, re.I) or not before:
        return None
    formula, remark = tokens.amount(sentences[0][0])
    line = Line(heals=Restore(formula), on_self=not is_for_another)
    line = replace(line, reach=5) if "touch" in before else with_extent(line, before)
    is_whole = sum(map(len, sentences)) == 1 and not _MORE_THAN_AN_AREA.search(before)
    return Read(line, is_whole, None, [remark] if remark else ())


@dataclass
class _Reader:
    """Adds to a line what follows its roll."""

    line: Line
    is_whole: bool = True
    two_handed: tuple[Damage, ...] = ()
    remarks: list[str] = field(default_factory=list)
    has_stopped: bool = False
    """It has passed over a save, so whatever follows may hang on that."""
    has_other_save: bool = False
    is_hold_in_doubt: bool = False

    def read(self, sentences: Sequence[list[Token]]) -> None:
        for index, sentence in enumerate(sentences):
            kinds = {token.kind for token in sentence}
            is_about_it = _ABOUT_THE_TARGET.match(sentence[0].found.string)
            is_outcome = (
                not index or is_about_it or kinds & {"save", "failure", "success", "repeats"}
            )
            if self.has_stopped and kinds >= {"success", "half"} and not self.has_other_save:
                self._success(sentence)
            elif self.has_stopped or (index and kinds & {"worse", "later"}) or not is_outcome:
                self._pass_over(sentence)
            else:
                self._sentence(sentence, is_first=index == 0)

    def _sentence(self, sentence: list[Token], *, is_first: bool) -> None:
        """Read clause by clause. A doubt that opens a clause lasts to the sentence's end."""
        is_in_doubt = is_success = False
        for clause in _clauses(sentence):
            kinds = [token.kind for token in clause]
            marks = [kind for kind in kinds if kind in ("success", "failure", "half")]
            if marks and self.line.save and "save" not in kinds:
                is_success, is_in_doubt = marks[0] != "failure", is_in_doubt and is_first
            if "repeats" in kinds and self.line.save and self.line.save.harm.condition:
                self._change_save(repeats=True)
            elif is_success:
                self._success(clause)
            elif is_in_doubt or self.has_stopped:
                self._pass_over(clause)
            else:
                is_in_doubt = not self._clause(clause, bool(marks))

    def _success(self, clause: list[Token]) -> None:
        save = self.line.save
        if save and save.harm.damage and any(token.kind == "half" for token in clause):
            self._change_save(half=True)
        self._pass_over([t for t in clause if t.kind not in ("half", "success")], only_words=True)

    def _clause(self, clause: list[Token], is_marked: bool) -> bool:
        """Take a clause's figures. Return False if it puts the rest of the sentence in doubt."""
        before, kinds = self.line, [token.kind for token in clause]
        if kinds[0] in ("or", "comma") and "damage" in kinds[1:2] and self._harm.damage:
            if "hands" in kinds and not self.line.save:
                self.two_handed = (self.damage(clause[1]),)
            if kinds[0] == "or" or "hands" in kinds:  # It is dealt in place of the first.
                self._pass_over(clause[2:] if "hands" in kinds else clause, only_words=True)
                return True
        for at, token in enumerate(clause):
            is_a_failure = is_marked and "failure" in kinds[at + 1 : at + 5]
            if token.kind in ("guard", "block", "later") and not is_a_failure:
                has_figures, is_own_damage = self.line != before, not before.harm.damage
                if (
                    token.kind == "guard"
                    and token.text != "until"
                    and not (is_own_damage and before.bonus)
                ):
                    self.line = replace(before, save=before.save or self._bare_save())
                    self._pass_over(clause[:at] if before.bonus else [])
                self._pass_over(clause[at:])
                return has_figures or (token.kind == "block" and "save" not in kinds)
            self._take(token, clause[at - 1].text if at else ",")
        return True

    def _take(self, token: Token, after: str) -> None:
        harm, found = self._harm, token.found
        match token.kind:
            case "damage" if not found["ongoing"] and len(harm.damage) < MOST_PARTS:
                self._change(damage=(*harm.damage, self.damage(token)))
                self.is_whole &= not found["or_type"]
            case "save" if not self.line.save:
                ability, dc = found["ability"] or found["first"], found["dc"] or found["last"]
                self.line = replace(self.line, save=Save(ability[:3].lower(), int(dc)))
            case "hands" | "free":  # A limit on how many it can hold is left to the GM.
                self.is_whole = False
            case "condition" if after in _GIVES and not harm.is_gift and not self.is_hold_in_doubt:
                self._change(**vars(harm.with_condition(token.text)))
            case "slow" if not harm.condition:
                slowed = Effect(modifiers=(f"-{token.number} speed",))
                self._change(condition="slowed", effect=slowed, is_gift=True)
            case "escape" if harm.condition in HOLDS:
                self._change(escape=token.number)
            case "push" if token.number:
                self._change(push=token.number)
            case "until" if harm.condition not in (None, PRONE):
                self._change(until=_ENDS[found["edge"].lower() == "end", bool(found["bearer"])])
            case "lasts" if harm.condition not in (None, PRONE) and not harm.rounds:
                count = int(found[1]) if found[1].isdigit() else 1
                self._change(rounds=min(_MOST_ROUNDS, count * ROUNDS_IN[found[2].lower()]) or None)
            case "size" if not found["size"]:
                pass
            case "size" if self.line.bonus and not (self.line.only or self.line.save):
                self.line = replace(self.line, only=(f"if {found['size'].lower()} or smaller",))
            case "kind" if self.line.bonus and not (self.line.only or self.line.save):
                self._pick_out(token)
            case _:
                self._pass_over([token], only_words=True)

    def _pick_out(self, token: Token) -> None:
        """A sheet does not say who is an elf, so that part of an exception is left to the GM."""
        names = re.findall(r"\b(?!(?:an?|or)\b)\w+", token.found["kinds"].lower())
        types = " or ".join(name for name in names if name in CREATURE_TYPES)
        self.is_whole &= set(names) <= set(CREATURE_TYPES)
        self.line = replace(
            self.line, only=(f"{'unless' if token.found['not'] else 'if'} {types}",)
        )

    def _pass_over(self, passed: Sequence[Token], *, only_words: bool = False) -> None:
        """Note that these tokens were not read. With `only_words`, filler does not count."""
        joints = ("and", "or", "comma", "hit", "failure", "meanwhile", "hands", "aside")
        mattering = [t for t in passed if t.kind not in joints and t.text not in _FILLER]
        self.is_whole &= only_words and not mattering
        self.is_hold_in_doubt |= any(token.kind == "escape" for token in passed)
        self.has_other_save |= any(token.kind == "save" for token in passed)
        self.has_stopped |= any(token.kind in ("save", "later") for token in passed)

    def damage(self, token: Token) -> Damage:
        formula, remark = tokens.amount(token)
        self.remarks += [remark] if remark else []
        return Damage(formula, (token.found["type"] or "").lower())

    def _bare_save(self) -> Save | None:
        """Keep an action's own save when what it leads to is in doubt."""
        save = None if self.line.bonus else self.line.save
        return save and Save(save.ability, save.dc)

    @property
    def _harm(self) -> Harm:
        return self.line.save.harm if self.line.save else self.line.harm

    def _change(self, **changes: object) -> None:
        harm = replace(self._harm, **changes)  # type: ignore[arg-type]
        if self.line.save:
            self._change_save(harm=harm)
        else:
            self.line = replace(self.line, harm=harm)

    def _change_save(self, **changes: object) -> None:
        assert self.line.save is not None
        self.line = replace(self.line, save=replace(self.line.save, **changes))  # type: ignore[arg-type]


def _clauses(sentence: list[Token]) -> list[list[Token]]:
    """Cut before each “and” and “or”, and each comma that starts something new."""
    clauses: list[list[Token]] = [[]]
    for at, token in enumerate(sentence):
        following = sentence[at + 1] if at + 1 < len(sentence) else token
        is_in_guard = any(earlier.kind == "guard" for earlier in clauses[-1])
        is_hinge = token.kind in ("and", "or") and (
            not is_in_guard or following.kind == "damage" or sentence[at - 1].kind == "comma"
        )
        is_pause = token.kind == "comma" and following.kind not in ("and", "or")
        clauses += [[]] if (is_hinge or is_pause) and clauses[-1] else []
        clauses[-1].append(token)
    return clauses


def defence(words: str) -> Read | None:
    """Read a parry, or a success in place of a failed save."""
    if re.match(r"(?:if|when) [\w' -]+ fails a sav\w+[\w ]*,.*\bsucceed", words, re.I):
        return Read(does.read("when failing a save, succeeds"), words.count(".") == 1)
    parry = re.search(r"adds? ([1-9]) to \w+ ac against (?:one melee|that) attack", words, re.I)
    if parry is None or "melee attack" not in words:
        return None
    gives = f"gives parrying (+{parry[1]} AC) until end of turn, once"
    sight = ", if it sees them" if re.search(r"\bsee\b", words) else ""
    line = does.read(f"reaction when hit, self, {gives}, if melee{sight}")
    return Read(line, words.count(".") == 1 and words[: parry.start()].count(",") == 0)


def another(words: str, actions: Mapping[str, Line]) -> Read | None:
    """Read a text that only says to make one of these attacks."""
    found = re.fullmatch(
        r"(?:the )?(?:(?!and |then |can )[\w'-]+ ){1,4}(?:makes (?:an?|one)|uses(?: its)?|attacks) "
        r"(?:(?:attack )?with its ([\w' -]+)|([\w' -]+?)(?: attack)?)\.?",
        words,
        re.I,
    )
    usable = (name for name, line in actions.items() if line.hurts and line.cost == ACTION)
    name = found and library.same_as(found[1] or found[2], usable)
    return Read(Line(routines=(((1, name),),)), True) if name else None
