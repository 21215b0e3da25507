"""Caches what follows from a model's shape. A plan asks for it again with every layout."""

from collections.abc import Callable
from functools import lru_cache, wraps
from typing import TypeVar

from inspectors.facts.fact import Fact, Facts
from inspectors.facts.keys import Key

T = TypeVar("T")


def keys_from(first: Key, last: Key) -> tuple[Key, ...]:
    keys = list(Key)
    return tuple(keys[keys.index(first) : keys.index(last) + 1])


def by_values(*keys: Key) -> Callable[[Callable[[Facts], T]], Callable[[Facts], T]]:
    """The function sees only the facts in effect for these keys, and its result is cached by them."""

    def decorate(function: Callable[[Facts], T]) -> Callable[[Facts], T]:
        @lru_cache(maxsize=64)
        def cached(in_effect: tuple[Fact, ...]) -> T:
            return function(Facts(in_effect))

        @wraps(function)
        def wrapper(facts: Facts) -> T:
            return cached(facts.in_effect(*keys))

        return wrapper

    return decorate
