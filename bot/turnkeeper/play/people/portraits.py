"""The addresses of portraits."""

import re

from turnkeeper_rules.refusal import Refused

LONGEST = 500

_ADDRESS = re.compile(r"https://[\w-]+(\.[\w-]+)+(:\d{1,5})?/[!-~]+", re.ASCII)
_UPLOAD = re.compile(
    r"https://(cdn|media)\.discordapp\.(com|net)/(ephemeral-)?attachments/[^?#]+", re.IGNORECASE
)


def lasting(url: str) -> str:
    """Drop the signature of an upload to Discord. It expires, and Discord renews a missing one."""
    upload = _UPLOAD.match(url)
    return upload[0] if upload else url


def checked(url: str) -> str:
    """Return an address as it is to be stored, or refuse it."""
    url = lasting(url.strip())
    if len(url) > LONGEST or not _ADDRESS.fullmatch(url):
        raise Refused(f"Give an image's https:// address, of up to {LONGEST} characters.")
    return url
