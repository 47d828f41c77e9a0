"""The commands that players can propose. A new one is a subclass of `PartyAction`."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import ClassVar

from turnkeeper.play.engine.context import PlayContext
from turnkeeper.store.records import Proposal
from turnkeeper_rules.core.model.events import PLAYERS
from turnkeeper_rules.core.model.state import PARTY, AnyCreature
from turnkeeper_rules.core.wording import listing
from turnkeeper_rules.refusal import Refused

_KINDS: dict[str, type["PartyAction"]] = {}


@dataclass(frozen=True)
class PartyAction:
    """A command as data. Its fields are stored, so they are numbers, texts or tuples of texts."""

    kind: ClassVar[str]

    def __init_subclass__(cls, kind: str | None = None) -> None:
        if kind:
            cls.kind, _KINDS[kind] = kind, cls

    def summary(self, context: PlayContext) -> str:
        """Finish the sentence “Ada proposes to …”, with nothing that players may not know."""
        raise NotImplementedError

    def check_for_players(self, context: PlayContext) -> None:
        """Refuse what only a GM may decide. By default, that is doing it during a fight."""
        if context.encounter:
            raise Refused("There is a fight here. That has to wait until it has ended.")

    def needs_agreement(self, context: PlayContext) -> bool:
        return True

    def take_part(self, context: PlayContext) -> None:
        """Do what follows for the caller from proposing this, or from agreeing to it."""

    def play(self, context: PlayContext) -> Iterable[None] | None:
        """Do it, as a GM's command would. One that takes long yields as it goes."""
        raise NotImplementedError


@dataclass(frozen=True)
class GroupAction(PartyAction):
    """An action of some characters, who are settled when it is proposed."""

    who: tuple[str, ...]

    def group(self, context: PlayContext) -> list[AnyCreature]:
        found = filter(None, map(context.characters.get, self.who))
        return [character.creature for character in found if not character.retired]

    def names(self, context: PlayContext) -> str:
        return listing([member.name for member in self.group(context) if PLAYERS.sees(member)])

    def check_for_players(self, context: PlayContext) -> None:
        super().check_for_players(context)
        group = self.group(context)
        if not group:
            raise Refused("None of those characters is in play any more.")
        for member in filter(PLAYERS.sees, group):
            if member.side != PARTY or member.id not in context.table.creatures:
                raise Refused(f"{member.name} is not with the party here.")
        if context.onlookers(group) != group:
            raise Refused("Only a GM can name someone whose player cannot see this channel.")


def ids(group: Sequence[AnyCreature]) -> tuple[str, ...]:
    return tuple(member.id for member in group)


def proposed(proposal: Proposal) -> PartyAction:
    return _KINDS[proposal.kind](**proposal.options)
