"""Events of a proposal. A player is named by their character, since no event holds a Discord id."""

from turnkeeper_rules.core.model.events import Event, Offer, Viewer, event
from turnkeeper_rules.core.wording import listing
from turnkeeper_rules.markup import Markup, lines, md


@event("proposal_waits")
class ProposalWaits(Event):
    """Someone has proposed or agreed, and others have yet to. It brings the buttons."""

    proposal: str
    who: str
    summary: str
    waiting: tuple[str, ...]
    is_new: bool

    def describe(self, viewer: Viewer) -> Markup:
        verb = "proposes" if self.is_new else "agrees"
        return lines(
            (
                md("🗳️ **{}** {} to {}.", self.who, verb, self.summary),
                md("-# Still to agree: {}.", listing(self.waiting)),
            )
        )

    def offers(self) -> tuple[Offer, ...]:
        return Offer("Agree", "agree", (self.proposal,)), Offer("Wait", "wait", (self.proposal,))


@event("proposal_closed")
class ProposalClosed(Event):
    summary: str
    goes_ahead: bool
    why: str

    def describe(self, viewer: Viewer) -> Markup:
        verdict = "goes ahead" if self.goes_ahead else "is off"
        return md("🗳️ The proposal to {} {}. {}", self.summary, verdict, self.why)
