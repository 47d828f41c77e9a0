"""The HTTP side of Discord's REST API: authorization, injected faults and the log of calls."""

import json
from dataclasses import dataclass, field
from functools import partial
from http import HTTPStatus

from aiohttp import web

from tests.support.standin.limits import ApiError
from tests.support.standin.routes import ROUTES

PREFIX = "/api/v10"
USUAL_CODES = {403: 50013}


@dataclass
class Call:
    """One request, with the status and error code that it got."""

    route: str
    method: str
    path: str
    body: dict | list
    parameters: dict = field(repr=False)
    query: dict = field(repr=False)
    files: list = field(repr=False)
    status: int | None = None
    code: int | None = None

    def id(self, name):
        """Return an id from the path, or None if the path has no such part."""
        return int(self.parameters[name]) if name in self.parameters else None


@dataclass
class Fault:
    """An error to give in place of a route's answer; set `times` to 0 to end it."""

    route: str
    status: int
    times: float = 1
    code: int | None = None
    channel: object = None
    retry_after: float = 0.05
    after_effect: bool = False

    def error(self):
        code = self.code or USUAL_CODES.get(self.status, 0)
        return ApiError(self.status, code, HTTPStatus(self.status).phrase)


class Rest:
    """Serves the routes, and records every call to them."""

    def __init__(self, world, token):
        self.calls = []
        self._faults = []
        self._world = world
        self._token = token

    def routes(self):
        for method, path, handler in ROUTES:
            yield web.route(method, PREFIX + path, partial(self._serve, handler))
        yield web.route("*", PREFIX + "/{path:.*}", partial(self._serve, unknown))
        yield web.get("/attachments/{file}", self._download)

    def inject(self, fault):
        names = {handler.__name__ for _, _, handler in ROUTES}
        if fault.route not in names:
            raise LookupError(f"{fault.route!r} is not one of the routes {sorted(names)}")
        self._faults.append(fault)
        return fault

    async def _download(self, request):
        return web.Response(body=self._world.files[int(request.match_info["file"])].data)

    async def _serve(self, handler, request):
        try:
            call = await self._read(handler.__name__, request)
        except ConnectionError:
            return web.Response(status=400)  # The bot was killed half way through its request.
        self.calls.append(call)
        if answer := self._world.answers.get(call.parameters.get("token")):
            answer.calls.append(call)
        response = self._respond(handler, call, answer, request.headers.get("Authorization"))
        call.status = response.status
        return response

    async def _read(self, route, request):
        body, files = {}, []
        if request.content_type == "multipart/form-data":
            async for part in await request.multipart():
                if part.name == "payload_json":
                    body = json.loads(await part.read())
                else:
                    files.append(self._world.host(part.filename, bytes(await part.read())))
        elif request.body_exists:
            body = await request.json()
        path = request.path.removeprefix(PREFIX)
        parameters, query = dict(request.match_info), dict(request.query)
        return Call(route, request.method, path, body, parameters, query, files)

    def _respond(self, handler, call, answer, authorization):
        fault = self._take_fault(call, answer.channel.id if answer else call.id("channel"))
        try:
            if "token" not in call.parameters and authorization != f"Bot {self._token}":
                raise ApiError(401, 0, "401: Unauthorized")
            if not fault:
                return _json(handler(self._world, call))
            if fault.after_effect:
                handler(self._world, call)
            raise fault.error()
        except ApiError as error:
            call.code = error.code
            if error.status == 429:
                return _rate_limited(fault.retry_after)
            return _json({"code": error.code, "message": error.message}, error.status)

    def _take_fault(self, call, channel_id):
        for fault in self._faults:
            here = fault.channel is None or fault.channel.id == channel_id
            if fault.times > 0 and fault.route == call.route and here:
                fault.times -= 1
                return fault
        return None


def unknown(world, call):
    raise ApiError(404, 0, f"The stand-in has no route for {call.method} {call.path}")


def _json(payload, status=200, headers=None):
    if payload is None:
        return web.Response(status=204)
    # discord.py parses a body only if its content type carries no charset.
    body = json.dumps(payload).encode()
    return web.Response(body=body, status=status, headers=headers, content_type="application/json")


def _rate_limited(seconds):
    headers = {
        "Via": "1.1 google",  # Without this, discord.py treats a 429 as a ban and gives up.
        "Retry-After": str(int(seconds) + 1),
        "X-RateLimit-Limit": "5",
        "X-RateLimit-Remaining": "0",
        "X-RateLimit-Reset-After": str(seconds),
        "X-RateLimit-Scope": "user",
    }
    body = {"message": "You are being rate limited.", "retry_after": seconds, "global": False}
    return _json(body, 429, headers)
