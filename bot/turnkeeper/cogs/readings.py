"""The button that carries out a command or a form with one reading of its unclear text."""

from discord import Interaction

from turnkeeper.ui import readings
from turnkeeper.ui.reply import Response
from turnkeeper.ui.transport.controls import control, route
from turnkeeper.ui.transport.deferral import defer_privately

from .declare import handler_of


@control("reading")
async def reading_pressed(interaction: Interaction, name: str) -> Response:
    defer_privately(interaction)
    request = await readings.take_up(interaction, name)
    if request.is_form and (routed := route(request.target)):
        handler, arguments = routed
        return await handler(interaction, *arguments)
    command = readings.command_called(interaction, request.target)
    values = {
        each.name: request.values.get(each.display_name, each.default)
        for each in command.parameters
    }
    return await handler_of(command)(interaction, **values)
