"""Finds the name that a misspelt one was meant to be."""

import re
from collections.abc import Iterable
from difflib import get_close_matches

_NEGATIVE = ("no", "not", "non", "without", "off", "disable", "disallow", "deny", "skip", "ignore", "exclude")
_OPPOSITES = (("min", "max"), ("input", "output"), ("prefill", "decode"), ("encoder", "decoder"))
_DECISIVE_WORDS = (*_NEGATIVE, "enable", "allow", "include", *(word for pair in _OPPOSITES for word in pair))
_NEGATING_PREFIXES = ("no", "non", "un", "dis")
MAX_CANDIDATES = 5


def closest_name(name: str, known: Iterable[str], cutoff: float) -> str | None:
    """Never one of the opposite sense: `--no-allow-x` is only three letters from `--allow-x`."""
    candidates = get_close_matches(name[:80], sorted(known), MAX_CANDIDATES, cutoff)
    return next((each for each in candidates if not _are_opposite(_words(name), _words(each))), None)


def _words(name: str) -> list[str]:
    """A word that decides the sense may itself be the misspelt one."""
    words = []
    for word in re.findall(r"[a-z]+", name[:80].lower()):
        meant = get_close_matches(word, _DECISIVE_WORDS, 1, 0.8) if _may_be_typo(word) else []
        words.append(meant[0] if meant else word)
    return words


def _may_be_typo(word: str) -> bool:
    return len(word) > 3 and not any(word.removeprefix(prefix) in _DECISIVE_WORDS for prefix in _NEGATING_PREFIXES)


def _are_opposite(one: list[str], other: list[str]) -> bool:
    if sum(word in _NEGATIVE for word in one) != sum(word in _NEGATIVE for word in other):
        return True
    ours, theirs = set(one) - set(other), set(other) - set(one)
    pairs = [*_OPPOSITES, *((word, prefix + word) for word in ours | theirs for prefix in _NEGATING_PREFIXES)]
    return any((a in ours and b in theirs) or (b in ours and a in theirs) for a, b in pairs)
