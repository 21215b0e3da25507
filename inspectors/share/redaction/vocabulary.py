"""The generated tables of public words, and the forms in which they hold a word. `tools/vocabulary` writes them."""

import re
from enum import StrEnum
from functools import cache, lru_cache
from pathlib import Path

TABLES = Path(__file__).with_name("tables")

WORD = re.compile(r"\w+(?:-+\w+)*")
"""A name with hyphens or underscores is one word, since its parts may all be ordinary."""

MIN_PARTS_OF_A_KEY, MIN_LETTERS_A_PART = 5, 2.3

_PART = re.compile(r"[A-Z]{2,}s(?![a-z])|[A-Z]+(?![a-z])|[A-Z]?[a-z]+|[^\W_a-zA-Z]+")
_INDEX = re.compile(r"(?<!\d)[1-9]\d?(?!\d)")

_QUANTITIES = frozenset(
    """batch blocks budget bytes capacity count dim dims factor free gib hard heads kb layers len length limit line
    max maximum mb mem memory mib min ms ns num pid port ports seconds seed seqs size soft steps theta threshold
    timeout token tokens total us used width window""".split()  # noqa: SIM905 - as a list it would take 45 lines
)
"""A name with one of these parts is that of a number."""
_CHOICES = frozenset(
    """act algo algorithm architecture architectures backend class code connector debug device dtype format impl kind
    level method mode parser platform plugin policy precision protocol quantization reason role state status strategy
    type types""".split()  # noqa: SIM905
)
IDS = frozenset(("account", "case", "id", "key", "number", "order", "pin", "tenant", "ticket", "uid", "user"))
"""The number after one of these identifies something."""
_NUMBERED = frozenset(("bos", "device", "end", "eos", "gpu", "pad", "participant", "token"))
"""The id of anything else may be an account's."""


class Type(StrEnum):
    """What a setting takes. A switch counts as a number."""

    NUMBER = "number"
    CHOICE = "choice"
    TEXT = "text"


def parts_of(word: str) -> list[str]:
    """`maxNumTokens`, `max_num_tokens` and `MAX-NUM-TOKENS` have the same ones."""
    return [part.lower() for part in _PART.findall(word)]


def word_form(word: str) -> str:
    """In lower case, with 0 for each small number, so that `Worker_TP3` and `worker_tp0` are one word."""
    return _INDEX.sub("0", word.lower())


def setting_form(name: str) -> str:
    """The same for a flag, a variable and a key in any style."""
    return name.lower().replace("-", "").replace("_", "")


def type_by_name(name: str) -> Type:
    """For a setting that is declared as a string or not at all. Many such strings are choices."""
    parts = parts_of(name)
    if parts and parts[-1] in _CHOICES:
        return Type.CHOICE
    if parts[-1:] in (["id"], ["ids"]):
        return Type.NUMBER if _NUMBERED.intersection(parts) else Type.TEXT
    is_text = parts[-1:] in (["token"], ["name"], ["key"], ["path"], ["dir"])
    return Type.NUMBER if _QUANTITIES.intersection(parts) and not is_text else Type.TEXT


@cache
def table(name: str) -> frozenset[str]:
    return frozenset((TABLES / f"{name}.txt").read_text(encoding="utf-8").split())


@cache
def settings() -> dict[str, Type]:
    """By `setting_form`."""
    return {setting_form(name): kind for kind in reversed(Type) for name in table(f"{kind}_settings")}


@lru_cache(maxsize=4096)
def type_of(key: str) -> Type:
    name = key.rpartition(".")[2]
    declared = settings().get(setting_form(name), Type.TEXT)
    return type_by_name(name) if declared is Type.TEXT or IDS.intersection(parts_of(name)[-1:]) else declared


@lru_cache(maxsize=4096)
def takes_a_choice(key: str) -> bool:
    """A name such as `level` is a number in one program and a choice in another."""
    return Type.CHOICE in (type_of(key), type_by_name(key))


def looks_random(word: str) -> bool:
    """A key or a hash falls apart into many tiny parts, and each of those is in some table."""
    for chunk in re.split(r"(?i)[-_.](?:w\da\d+c\d)?", word):  # such as W4A8C8, which is a quantisation
        parts = parts_of(chunk)
        if len(parts) >= MIN_PARTS_OF_A_KEY and sum(map(str.isalpha, chunk)) < MIN_LETTERS_A_PART * len(parts):
            return True
    return False


def is_made_of(word: str, parts: frozenset[str]) -> bool:
    """Whether it has several parts, each one of these, a letter or a small number."""
    own = parts_of(word)
    listed = [part for part in own if part in parts]
    if len(own) < 2 or not all(part in parts or _is_filler(part) for part in own):
        return False
    is_separated = len(re.split(r"[-_]+", word.strip("_"))) >= sum(map(str.isalpha, own))
    is_readable = any(len(part) > (1 if is_separated else 3) for part in listed) or min(map(len, own)) >= 3
    return bool(listed) and is_readable and not looks_random(word)


def _is_filler(part: str) -> bool:
    """A number of three digits may be a customer's or a host's, unless it is as round as a size."""
    is_size = len(part) == 3 and part.isdecimal() and int(part) % 32 == 0
    return part.isascii() and (len(part) == 1 or is_size or bool(_INDEX.fullmatch(part)))
