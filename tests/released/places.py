"""The server, channels and people that `0007.db` was played in, by the ids that it stores."""

from unittest import mock

import discord

from tests.support.server import Person

GUILD, GM, ANN, BEN = range(100_000_000_000_000_001, 100_000_000_000_000_005)
CHANNELS = {
    name: 100_000_000_000_000_010 + number
    for number, name in enumerate(("d20", "dummies", "dance", "backstage"))
}


def recreate(server):
    """Give a simulated server those ids, and return its channels. Only the GM sees backstage."""
    env = server.env
    env.backend.advance_clock(60)  # Or the ids of commands would repeat those that it has seen.

    def with_id(id, create, *arguments, **options):
        with mock.patch.object(env.backend, "snowflake", return_value=id):
            return create(*arguments, **options)

    server.guild = guild = env.create_guild(id=GUILD)
    server.gm, server.ann, server.ben = (
        Person(server, guild.add_member(with_id(id, env.create_user, name)))
        for name, id in (("gm", GM), ("ann", ANN), ("ben", BEN))
    )
    unseen = discord.PermissionOverwrite(view_channel=False)
    hidden = {server.ann.actor: unseen, server.ben.actor: unseen}
    return {
        name: with_id(
            id, guild.create_text_channel, name, overwrites=hidden if name == "backstage" else None
        )
        for name, id in CHANNELS.items()
    }
