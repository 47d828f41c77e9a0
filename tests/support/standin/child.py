"""The entry point of a `BotProcess`: point discord.py at the stand-in, then run the bot."""

import json
import pkgutil
import sys

from tests.support.standin import loopback

READY = "stand-in: the bot is ready"
GUILD_READY_SECONDS = 0.1


def redirect(api_url, gateway_url):
    """Replace Discord's addresses; the one for resuming arrives from the stand-in itself."""
    import discord
    import yarl

    discord.http.Route.BASE = api_url
    discord.gateway.DiscordWebSocket.DEFAULT_GATEWAY = yarl.URL(gateway_url)


def hurry_and_announce():
    """Skip discord.py's 5 s between shards and 2 s after the last guild, and say when ready."""
    from discord import Client

    initialize, become_ready = Client.__init__, Client._handle_ready

    def initialize_in_a_hurry(self, **options):
        initialize(self, **options | {"guild_ready_timeout": GUILD_READY_SECONDS})

    async def identify_at_once(self, shard_id, *, initial=False):
        pass

    def announce(self):
        become_ready(self)
        sys.stdout.write(f"{READY}\n")

    Client.__init__ = initialize_in_a_hurry
    Client.before_identify_hook = identify_at_once
    Client._handle_ready = announce


def main(api_url, gateway_url, entry_point, arguments, set_up):
    loopback.confine()
    redirect(api_url, gateway_url)
    hurry_and_announce()
    for name in set_up:
        pkgutil.resolve_name(name)()
    return pkgutil.resolve_name(entry_point)(arguments)


if __name__ == "__main__":
    sys.exit(main(**json.loads(sys.argv[1])))
