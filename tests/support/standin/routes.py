"""The handlers of Discord's REST routes. Tests name a route by its handler's name."""

from datetime import timedelta

from discord.utils import snowflake_time, utcnow

from tests.support.standin import commands, limits, messages
from tests.support.standin.limits import ApiError
from tests.support.standin.world import BOT, OWNER, DirectChannel

NONCE_LIFE = timedelta(minutes=2)  # The least that Discord's "past few minutes" can mean.
ROUTES = []
WEBHOOK = "/webhooks/{application}/{token}"
MESSAGES = "/channels/{channel}/messages"
COMMANDS = "/applications/{application}/commands"
GUILD_COMMANDS = "/applications/{application}/guilds/{guild}/commands"


def route(method, *paths):
    """Serve the decorated function at these paths."""

    def register(handler):
        ROUTES.extend((method, path, handler) for path in paths)
        return handler

    return register


@route("GET", "/users/@me")
def log_in(world, call):
    return BOT.payload()


@route("GET", "/oauth2/applications/@me", "/applications/@me")
def get_application(world, call):
    return {
        "id": str(BOT.id),
        "name": BOT.name,
        "description": "",
        "icon": None,
        "bot_public": True,
        "bot_require_code_grant": False,
        "owner": OWNER.payload(),
        "verify_key": "",
    }


@route("GET", "/gateway/bot")
def get_gateway(world, call):
    limit = {
        "total": 1000,
        "remaining": world.logins_left,
        "reset_after": world.logins_reset_ms,
        "max_concurrency": 1,
    }
    return {"url": world.gateway_url, "shards": 1, "session_start_limit": limit}


@route("GET", COMMANDS, GUILD_COMMANDS)
def get_commands(world, call):
    return world.commands.get(call.id("guild"), [])


@route("PUT", COMMANDS, GUILD_COMMANDS)
def register_commands(world, call):
    limits.check_commands(call.body)
    earlier = {command["name"]: command for command in get_commands(world, call)}
    new = sum(command["name"] not in earlier for command in call.body)
    if new > world.creations_left:
        words = "Max number of daily application command creates has been reached (200)"
        raise ApiError(400, 30034, words)
    world.creations_left -= new
    where = {"guild_id": call.parameters["guild"]} if call.id("guild") else {}
    world.commands[call.id("guild")] = [
        commands.registered(command, earlier.get(command["name"])) | where for command in call.body
    ]
    return get_commands(world, call)


@route("POST", "/interactions/{interaction}/{token}/callback")
def callback(world, call):
    answer = world.answers.get(call.parameters["token"])
    if not answer or answer.id != call.id("interaction"):
        raise ApiError(404, 10062, "Unknown interaction")
    answer.respond(call.body, call.files)
    wanted = call.query.get("with_response", "").lower() in ("1", "true")
    return answer.callback_payload() if wanted else None


@route("POST", WEBHOOK)
def follow_up(world, call):
    return _answer(world, call).follow_up(call.body, call.files).payload()


@route("GET", WEBHOOK + "/messages/{message}")
def get_reply(world, call):
    return _answer(world, call).find(call.parameters["message"]).payload()


@route("PATCH", WEBHOOK + "/messages/{message}")
def edit_reply(world, call):
    return _answer(world, call).edit(call.parameters["message"], call.body, call.files).payload()


@route("DELETE", WEBHOOK + "/messages/{message}")
def delete_reply(world, call):
    _answer(world, call).find(call.parameters["message"]).delete()


@route("GET", "/channels/{channel}")
def get_channel(world, call):
    return _channel(world, call).payload()


@route("POST", MESSAGES)
def send_message(world, call):
    channel = _channel(world, call)
    if isinstance(channel, DirectChannel) and not channel.recipient.accepts_direct_messages:
        raise ApiError(403, 50007, "Cannot send messages to this user")
    nonce = str(call.body["nonce"]) if "nonce" in call.body else None
    limits.at_most(25, "nonce", nonce)
    earlier = world.nonces.get(nonce) if call.body.get("enforce_nonce") else None
    if earlier and utcnow() - snowflake_time(earlier.id) < NONCE_LIFE:
        return earlier.payload()
    body = call.body | {"flags": call.body.get("flags", 0) & ~messages.EPHEMERAL}
    message = messages.send(world, channel, body, call.files)
    if nonce:
        message.nonce, world.nonces[nonce] = nonce, message
    return message.payload()


@route("GET", MESSAGES + r"/{message:\d+}")
def get_message(world, call):
    return _message(world, call).payload()


@route("PATCH", MESSAGES + "/{message}")
def edit_message(world, call):
    message = _message(world, call)
    message.edit(call.body, call.files)
    return message.payload()


@route("DELETE", MESSAGES + "/{message}")
def delete_message(world, call):
    _message(world, call).delete()


@route("PUT", MESSAGES + "/pins/{message}")
def pin(world, call):
    _message(world, call).pinned = True


@route("DELETE", MESSAGES + "/pins/{message}")
def unpin(world, call):
    _message(world, call).pinned = False


@route("GET", r"/users/{user:\d+}")
def get_user(world, call):
    return _user(world, call.id("user")).payload()


@route("GET", "/guilds/{guild}/members/{user}")
def get_member(world, call):
    return _user(world, call.id("user")).member_payload()


@route("POST", "/users/@me/channels")
def open_direct_messages(world, call):
    return world.direct_channel(_user(world, int(call.body["recipient_id"]))).payload()


def _answer(world, call):
    if answer := world.answers.get(call.parameters["token"]):
        return answer
    raise ApiError(404, 10015, "Unknown Webhook")


def _user(world, user_id):
    if user := world.users.get(user_id):
        return user
    raise ApiError(404, 10013, "Unknown User")


def _channel(world, call):
    if channel := world.channels.get(call.id("channel")):
        return channel
    raise ApiError(404, 10003, "Unknown Channel")


def _message(world, call):
    channel, message = _channel(world, call), world.messages.get(call.id("message"))
    if message and message.channel is channel and not (message.deleted or message.ephemeral):
        return message
    raise ApiError(404, 10008, "Unknown Message")
