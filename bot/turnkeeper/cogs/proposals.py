"""The buttons under a proposal."""

from functools import partial

from discord import Interaction

from turnkeeper.play.proposals import proposing
from turnkeeper.ui.flow import play, play_long
from turnkeeper.ui.reply import Reply
from turnkeeper.ui.transport.controls import control


@control("agree")
async def agree_pressed(interaction: Interaction, proposal_id: str) -> Reply:
    return await play_long(interaction, partial(proposing.agree, proposal_id=proposal_id))


@control("wait")
async def wait_pressed(interaction: Interaction, proposal_id: str) -> Reply:
    return await play(interaction, proposing.call_off, proposal_id)
