"""Confine a Python process to loopback: any other look-up or connection fails before it starts."""

import functools
import ipaddress
import socket
import sys

LOOK_UPS = {"socket.getaddrinfo", "socket.gethostbyname", "socket.gethostbyaddr"}
SENDS = {"socket.connect", "socket.sendto", "socket.sendmsg"}
# These open sockets from C, out of sight of the audit hook.
NATIVE_NETWORKING = ("aiodns", "pycares", "uvloop")


class OutsideLoopback(RuntimeError):
    """Not an OSError, which network code would catch and retry."""


def is_loopback(host):
    """Judge a host by its spelling alone, without looking anything up."""
    host = host.decode() if isinstance(host, bytes) else host
    try:
        return host == "localhost" or ipaddress.ip_address(host).is_loopback
    except ValueError:
        return False


@functools.cache
def confine():
    """Install the guard, for the rest of this process's life."""
    sys.addaudithook(_audit)
    sys.modules.update(dict.fromkeys(NATIVE_NETWORKING))
    # These methods resolve a name first and raise their audit event only afterwards.
    for name in ("bind", "connect", "connect_ex", "sendto"):
        setattr(socket.socket, name, _guarded(getattr(socket.socket, name)))


def _guarded(method):
    @functools.wraps(method)
    def guarded(self, *arguments):
        _check_address(self, arguments[-1])
        return method(self, *arguments)

    return guarded


def _audit(event, arguments):
    if event in LOOK_UPS:
        _check_host(arguments[0])
    elif event == "socket.getnameinfo":
        _check_host(arguments[0][0])
    elif event in SENDS:
        _check_address(*arguments)


def _check_address(sender, address):
    if address is not None and sender.family != socket.AF_UNIX:
        _check_host(address[0])


def _check_host(host):
    if not is_loopback(host):
        raise OutsideLoopback(f"This process may reach only loopback, not {host!r}.")
