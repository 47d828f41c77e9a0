"""Events of the campaign, its people and its deadlines."""

from turnkeeper_rules.core.model.events import CreatureRef, Event, Offer, Viewer, event
from turnkeeper_rules.core.model.options import MONSTERS
from turnkeeper_rules.core.parsing import durations
from turnkeeper_rules.core.wording import counted, listing
from turnkeeper_rules.markup import Markup, lines, md
from turnkeeper_rules.narration import formatted, quoted


@event("announced")
class Announced(Event):
    """Housekeeping that needs no more than a sentence, such as an option being set."""

    text: str
    about: CreatureRef | None = None
    gm_only: bool = False

    def describe(self, viewer: Viewer) -> Markup | None:
        return md("{}", self.text) if viewer.gm or not self.gm_only else None


@event("character_made")
class CharacterMade(Event):
    who: CreatureRef
    stats: str
    chosen: tuple[str, ...] = ()

    def describe(self, viewer: Viewer) -> Markup:
        joins = md("**{}** joins the campaign ({}).", self.who, self.stats)
        return lines((joins, *(md("-# {}", line) for line in self.chosen)))


@event("noted")
class Noted(Event):
    who: CreatureRef
    text: str
    replaces: bool = False
    """The text is all of the notes, and not one more."""
    member: str | None = None
    """Who wrote it. Nobody else but a GM is told."""

    def describe(self, viewer: Viewer) -> Markup | None:
        if not (viewer.gm or (self.member and self.member == viewer.member)):
            return None
        if not self.text:
            return md("📝 **{}** no longer has notes.", self.who)
        heading = "📝 **{}**'s notes now read:" if self.replaces else "📝 **{}** has a new note:"
        return lines((md(heading, self.who), quoted(formatted(self.text))))


@event("fight_opened")
class FightOpened(Event):
    name: str

    def describe(self, viewer: Viewer) -> Markup:
        return md("⚔️ **{}** is about to begin.", self.name)


@event("fight_ended")
class FightEnded(Event):
    name: str
    rounds: int

    def describe(self, viewer: Viewer) -> Markup:
        when = f"in round {self.rounds}" if self.rounds else "before it began"
        return md("🏁 **{}** ends {}.", self.name, when)


@event("rewound")
class Rewound(Event):
    """An undo or redo. The log shows it beside the steps, struck through or not."""

    steps: int
    redo: bool
    secret: bool
    """Players know of none of those steps."""

    def describe(self, viewer: Viewer) -> Markup | None:
        if self.secret and not viewer.gm:
            return None
        count = f" {counted(self.steps, 'step')}" if viewer.gm and self.steps > 1 else ""
        return md("↪️ **Redone**{}." if self.redo else "↩️ **Undone**{}.", count)


@event("called")
class Called(Event):
    """The fight now waits on someone new, who is to be pinged and shown the tracker."""

    token: str | None
    """The timer's; None for a question outside a fight."""
    newcomers: tuple[str, ...] = ()
    """If the wait has only widened, the creatures that it now includes."""

    def describe(self, viewer: Viewer) -> None:
        return None


@event("reminded")
class Reminded(Event):
    token: str

    def describe(self, viewer: Viewer) -> None:
        return None


@event("overdue")
class Overdue(Event):
    token: str
    late: tuple[CreatureRef, ...]

    def describe(self, viewer: Viewer) -> Markup:
        return md("⏰ The deadline has passed for **{}**.", listing([w.name for w in self.late]))


@event("missed_again")
class MissedAgain(Event):
    who: CreatureRef
    deadlines: int

    def describe(self, viewer: Viewer) -> Markup:
        return md("-# {} has missed {} deadlines in a row.", self.who, self.deadlines)

    def offers(self) -> tuple[Offer, ...]:
        return (Offer("Mark away", "mark_away", (self.who.id,)),)


@event("played_for")
class PlayedFor(Event):
    """Labels what follows as the bot's doing, not the player's."""

    who: CreatureRef
    how: str
    why: str
    secret: bool = False
    """Players are not told whether it has orders."""

    def describe(self, viewer: Viewer) -> Markup:
        if self.secret and not viewer.gm:
            return md("🤖 **{}** is played by the bot.", self.who)
        return md("🤖 **{}** {} ({}).", self.who, self.how, self.why)


@event("ran_fight")
class RanFight(Event):
    """Labels the beginning, the end or a retreat that follows as the bot's doing."""

    what: str
    why: str

    def describe(self, viewer: Viewer) -> Markup:
        return md("🤖 {} ({}).", self.what, self.why)


@event("stalled")
class Stalled(Event):
    rounds_alone: int | None
    """How long only the bot has played, or None if nobody can reach a foe."""

    def describe(self, viewer: Viewer) -> Markup:
        alone = f"Only the bot has played for {self.rounds_alone} rounds"
        why = alone if self.rounds_alone else "Nobody can reach a foe"
        return md("⏸️ {}, so the fight is paused.", why)


@event("monsters_offered")
class MonstersOffered(Event):
    id: str = ""
    """Of the fight that the choice is for, unless it is for the campaign."""

    def describe(self, viewer: Viewer) -> Markup:
        return md("-# {}", MONSTERS.summary)

    def offers(self) -> tuple[Offer, ...]:
        return tuple(
            Offer(f"Monsters: {value}", "monsters", (self.id, value)) for value in MONSTERS.choices
        )


@event("extended")
class Extended(Event):
    seconds: int

    def describe(self, viewer: Viewer) -> Markup:
        return md("⏳ The GM extends the deadline by {}.", durations.show(self.seconds))


@event("idled")
class Idled(Event):
    def describe(self, viewer: Viewer) -> Markup:
        return md(
            "⏸️ Every player has missed a whole round, so the fight is paused. "
            "It carries on when a player acts, or with `/encounter resume`."
        )
