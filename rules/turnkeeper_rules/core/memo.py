"""A cache for functions of frozen values that are slow to hash, or cannot be hashed."""

from collections.abc import Callable, Hashable
from functools import wraps
from typing import Any, TypeVar, cast

FunctionT = TypeVar("FunctionT", bound=Callable[..., Any])

MOST_KEPT = 1024


def by_identity(function: FunctionT, most: int = MOST_KEPT) -> FunctionT:
    """Cache by which object the first argument is, and by the values of any others.

    That object must never change. It is kept with its result, so no other can take its id.
    """
    kept: dict[Hashable, tuple[object, object]] = {}

    @wraps(function)
    def cached(value: object, *others: Hashable) -> object:
        key = (id(value), others) if others else id(value)
        if (found := kept.get(key)) is None:
            if len(kept) >= most:
                kept.clear()
            found = kept[key] = value, function(value, *others)
        return found[1]

    return cast(FunctionT, cached)
