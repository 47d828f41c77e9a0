"""Discord's gateway: shards identify, receive their guilds' events, and resume after a drop."""

import asyncio
import json
from collections import deque

from aiohttp import WSMsgType, web

from tests.support.standin.world import BOT, snowflake

DISPATCH, HEARTBEAT, IDENTIFY, RESUME, INVALID_SESSION, HELLO, HEARTBEAT_ACK = 0, 1, 2, 6, 9, 10, 11
AUTHENTICATION_FAILED, INVALID_SHARD = 4004, 4010


class Connection:
    """One socket, whose frames leave in the order in which they were queued."""

    def __init__(self, socket, transport):
        self.socket = socket
        self.transport = transport
        self.session = None
        self.outbox = asyncio.Queue()

    def send(self, opcode, data=None):
        self.outbox.put_nowait(json.dumps({"op": opcode, "d": data}))

    async def write(self):
        # discord.py asks for compression but accepts plain text, which is lighter on a burst.
        try:
            while True:
                await self.socket.send_str(await self.outbox.get())
        except ConnectionError:
            return


class Session:
    """One shard's numbered events, kept until a heartbeat confirms them."""

    def __init__(self, shard, shard_count):
        self.id = str(snowflake())
        self.shard = shard
        self.shard_count = shard_count
        self.connection = None
        self.sequence = 0
        self._unconfirmed = deque()

    def serves(self, guild):
        return guild.shard(self.shard_count) == self.shard

    def dispatch(self, event, data):
        self.sequence += 1
        frame = json.dumps({"op": DISPATCH, "t": event, "s": self.sequence, "d": data})
        self._unconfirmed.append((self.sequence, frame))
        if self.connection:
            self.connection.outbox.put_nowait(frame)

    def confirm(self, sequence):
        while self._unconfirmed and self._unconfirmed[0][0] <= (sequence or 0):
            self._unconfirmed.popleft()

    def attach(self, connection):
        """Continue on this connection, starting with whatever has not been confirmed."""
        self.connection, connection.session = connection, self
        for _, frame in self._unconfirmed:
            connection.outbox.put_nowait(frame)


class Gateway:
    """Every shard's session, with counts of how often the bot identified and resumed."""

    def __init__(self, world, token):
        self.identifies = 0
        self.resumes = 0
        self._world = world
        self._token = token
        self._sessions = {}
        self._connections = set()

    @property
    def connected_shards(self):
        return sorted(session.shard for session in self._sessions.values() if session.connection)

    def dispatch(self, guild, event, data):
        """Tell the guild's shard; if no bot has identified as that shard, the event is lost."""
        for session in self._sessions.values():
            if session.serves(guild):
                session.dispatch(event, data)

    def drop(self, shard=None, *, resumable=True):
        """Cut one shard's socket or all of them, so that the next events are missed."""
        for session in list(self._sessions.values()):
            if shard not in (None, session.shard):
                continue
            if session.connection:
                session.connection.transport.abort()
                session.connection = None
            if not resumable:
                del self._sessions[session.id]

    def close(self):
        for connection in self._connections:
            connection.transport.abort()

    async def serve(self, request):
        socket = web.WebSocketResponse(compress=False)
        await socket.prepare(request)
        connection = Connection(socket, request.transport)
        self._connections.add(connection)
        writer = asyncio.create_task(connection.write())
        try:
            await self._converse(connection)
        finally:
            writer.cancel()
            self._connections.remove(connection)
            if connection.session and connection.session.connection is connection:
                connection.session.connection = None
        return socket

    async def _converse(self, connection):
        connection.send(HELLO, {"heartbeat_interval": 41_250})
        async for frame in connection.socket:
            if frame.type is WSMsgType.TEXT:
                payload = frame.json()
                await self._receive(connection, payload["op"], payload["d"])

    async def _receive(self, connection, opcode, data):
        if opcode == HEARTBEAT:
            connection.send(HEARTBEAT_ACK)
            if connection.session:
                connection.session.confirm(data)
        elif opcode in (IDENTIFY, RESUME) and data["token"] != self._token:
            await connection.socket.close(code=AUTHENTICATION_FAILED)
        elif opcode == IDENTIFY:
            await self._identify(connection, *data.get("shard", (0, 1)))
        elif opcode == RESUME:
            self._resume(connection, data["session_id"], data["seq"])

    async def _identify(self, connection, shard, shard_count):
        if not 0 <= shard < shard_count:
            await connection.socket.close(code=INVALID_SHARD)
            return
        self.identifies += 1
        self._world.logins_left -= 1
        if self._world.logins_left <= 0:  # Discord resets the token.
            await connection.socket.close(code=AUTHENTICATION_FAILED)
            return
        self._forget_abandoned(shard)
        session = Session(shard, shard_count)
        self._sessions[session.id] = session
        session.attach(connection)
        guilds = [guild for guild in self._world.guilds.values() if session.serves(guild)]
        session.dispatch("READY", self._ready(session, guilds))
        for guild in guilds:
            session.dispatch("GUILD_CREATE", guild.payload() | {"unavailable": False})

    def _forget_abandoned(self, shard):
        for session in list(self._sessions.values()):
            if session.shard == shard and not session.connection:
                del self._sessions[session.id]

    def _ready(self, session, guilds):
        return {
            "v": 10,
            "user": BOT.payload(),
            "application": {"id": str(BOT.id), "flags": 0},
            "guilds": [{"id": str(guild.id), "unavailable": True} for guild in guilds],
            "session_id": session.id,
            "resume_gateway_url": self._world.gateway_url,
            "shard": [session.shard, session.shard_count],
        }

    def _resume(self, connection, session_id, sequence):
        if not (session := self._sessions.get(session_id)):
            connection.send(INVALID_SESSION, False)
            return
        self.resumes += 1
        session.confirm(sequence)
        session.attach(connection)
        session.dispatch("RESUMED", {})
