"""Judges one word: whether the tables have it, or it is made in a way that is known to be harmless."""

import re
import string
from enum import Enum, auto
from functools import cache

from inspectors.calculators.capabilities import capability_of
from inspectors.readers.models.known_models import FAMILIES, known_models
from inspectors.share.redaction import public
from inspectors.share.redaction.found import Private
from inspectors.share.redaction.vocabulary import (
    is_made_of,
    looks_random,
    parts_of,
    setting_form,
    settings,
    table,
    word_form,
)

MIN_TYPO_LENGTH = 10

_KINDS = "|".join([*Private, "user", "gpu"])  # the last two stand in snapshots of format 1
PLACEHOLDER = re.compile(rf"masked[-_]({_KINDS})[-_](\d{{1,6}})(?!\d)")

_UNIT = r"(?i:[kmgt]i?b?|[mnu]?s|[bchwx]|d|it|bits?|m\d+s|h\d+m(?:\d+s)?|[gm]hz|st|nd|rd|th)"
_FIGURE = re.compile(
    rf"\d{{1,3}}(?:\.\d+)?(?:[eE][-+]?\d\d?)?|\d{{1,6}}(?:\.\d+)?-?{_UNIT}|\d{{1,3}}-\d{{1,4}}|\d{{1,7}}(?:x\d{{1,7}})++",
    re.ASCII,
)
VERSION = re.compile(
    r"[vVr]?(?:\d{1,4}\.\d{1,3}|YY\.MM)(?:\.\d{1,3})?(?:\.?(?:dev|rc|post|a|b)\d{1,10})*+(?!\d)"
    r"(?:\+g[0-9a-f]{7,10}(?:\.d\d{8})?)?",
    re.ASCII,
)
_NUMBERED = re.compile(r"(?P<stem>.*?[a-z])(?:[1-9]?\d|(?:[-_]\d){1,3}|-\d{5}-of-\d{5})", re.ASCII)
_BUILD_OR_DEVICE = re.compile(
    r"(?:cu|cuda|py|cp|sm_?|ubuntu|rocm|torch|tp|pp|ep|dp|v|rc|post|dev|fp|bf|int|w\da)\d{1,4}a?"
    r"|(?:glibc|glibcxx|cxxabi)_[\d.]{1,8}|(?:eth|ib|bond|eno|ens|mlx\d_)\d{1,3}|enp\d{1,3}s\d\w{0,5}",
    re.ASCII,
)
_TEMPLATE = re.compile(r"tool_chat_template_(?P<model>.+)")
_CUDA_WHEEL = re.compile(r"nvidia-(?P<library>[a-z-]+)-cu\d\d")
_FAMILIES = tuple({family.lower() for family in FAMILIES} | {f"{each}-" for each in public.PUBLISHERS})


class Position(Enum):
    """Where a token stands decides which words are harmless there."""

    VALUE = auto()
    """A value, or a part of a path. People choose these, so only conventional and public names stay."""
    KEY = auto()
    """The name of a flag, a key or a variable."""
    LISTED_KEY = auto()
    """The same, where people put names of their own too: a Compose service, an adapter."""
    MESSAGE = auto()
    """Running text. The runtimes' own words stay."""
    PUBLIC = auto()
    """Inside a public package, site or repository. Names made of the runtimes' words stay too."""


def is_figure(token: str) -> bool:
    """A number too small or too round to identify anything, or one with a unit."""
    if token.isascii() and token.isdecimal() and len(token) < 20 and token[0] != "0":
        binary, decimal = (512, 1000) if len(token) <= 6 else (2**16, 10**5)
        return len(token) <= 3 or int(token) % binary in (0, binary - 1) or int(token) % decimal == 0
    return bool(_FIGURE.fullmatch(token))


def is_own_word(word: str) -> bool:
    return word_form(word) in table("own_words")


def is_ordinary(word: str) -> bool:
    """Both Servescope and the runtimes use it often."""
    return word.lower() in table("parts") and is_own_word(word)


def _is_word(word: str) -> bool:
    form = word_form(word)
    return form in table("words") or form in table("own_words") or form in public.PRINTED


@cache
def _common_parts() -> frozenset[str]:
    return table("parts") | public.NAMES | public.KEY_PARTS


@cache
def _model_parts() -> frozenset[str]:
    names = (*table("models"), *public.MODEL_WORDS, *(model.hub for model in known_models()))
    return frozenset(part for name in names for part in parts_of(name))


def _lettered_parts(name: str) -> list[str]:
    """Without its sizes, versions and dates. A longer number is a part that no table has."""
    return [
        part for part in parts_of(name) if not re.fullmatch(r"\d{1,3}|(?:0\d|1[0-2]|2[0-9])\d\d|\d{3}0|20\d{6}", part)
    ]


def _is_public_model(name: str) -> bool:
    """A public model or GPU, also with the words that people add to its folder: `llama-3.1-8b-awq-tp2`."""
    if name.lower() in table("models"):
        return True
    words = _lettered_parts(name)
    has_family = name.lower().removeprefix("models--").startswith(_FAMILIES) or capability_of(name) is not None
    return (
        has_family
        and all(word in _model_parts() or re.fullmatch("[a-z]", word) for word in words)
        and not looks_random(name)
    )


def _is_name(word: str) -> bool:
    lower = word.lower()
    if lower in public.NAMES or lower in table("own_names") or _BUILD_OR_DEVICE.fullmatch(lower):
        return True
    parts = parts_of(word)
    if len(parts) > 1 and (lower in table("packages") or setting_form(word) in settings()):
        return True
    if "-" not in word and public.TENSOR_PARTS.intersection(parts) and is_made_of(word, _common_parts()):
        return True
    if (template := _TEMPLATE.fullmatch(lower)) and is_public_word(template["model"], Position.PUBLIC):
        return True
    if (wheel := _CUDA_WHEEL.fullmatch(lower)) and is_public_word(wheel["library"], Position.PUBLIC):
        return True
    if (numbered := _NUMBERED.fullmatch(lower)) and numbered["stem"] in public.NAMES:
        return True
    return (len(word) == 1 and word.isascii()) or _is_conventional(lower) or _is_public_model(word)


def _is_conventional(name: str) -> bool:
    """Such as `model-cache`, `trtllm-python-py3` and `cu129-amd64`."""
    chunks = re.split("[-_]", name)
    rest = [each for each in chunks if each not in public.NAMES and not _BUILD_OR_DEVICE.fullmatch(each)]
    return len(rest) < len(chunks) and all(
        re.fullmatch(r"[a-z\d]|\d{1,3}b|devel|min|runtime|sdk", each) for each in rest
    )


def _is_typo(name: str) -> bool:
    """One letter away from a known setting. A finding about it has to show how it is spelt."""
    form, known = setting_form(name), settings()
    if not MIN_TYPO_LENGTH <= len(form) <= 60:
        return False
    for at in range(len(form) + 1):
        head, tail = form[:at], form[at:]
        tails = [tail[1:], tail[1:2] + tail[:1] + tail[2:]]
        tails += [letter + rest for letter in string.ascii_lowercase for rest in (tail, tail[1:])]
        if any(head + each in known for each in tails):
            return True
    return False


def _is_listed_key(word: str) -> bool:
    is_section = word.endswith(("_config", "_args", "_options", "_path", "_dir")) and is_made_of(word, _common_parts())
    return is_section or word.lower() in public.KEYS or setting_form(word) in settings() or _is_typo(word)


def _is_key(word: str) -> bool:
    if _is_listed_key(word) or word.lower() in table("packages"):
        return True
    if len(parts_of(word)) == 1:
        return is_ordinary(word)
    is_about_serving = not public.SERVING_PARTS.isdisjoint(parts_of(word))
    return _is_word(word) or (is_about_serving and is_made_of(word, _common_parts()))


def is_public_word(word: str, place: Position) -> bool:
    if placeholder := PLACEHOLDER.search(word):
        rest = (word[: placeholder.start()].removesuffix("-"), word[placeholder.end() :].lstrip("-_"))
        return all(is_public_word(each, Position.VALUE) for each in rest if each)
    if is_figure(word) or VERSION.fullmatch(word) or _is_name(word):
        return True
    match place:
        case Position.VALUE:
            return False
        case Position.KEY:
            return _is_key(word)
        case Position.LISTED_KEY:
            return _is_listed_key(word)
        case Position.MESSAGE:
            is_listed = _is_word(word) or _is_word(word.lstrip("_")) or word.lower() in table("packages")
            # People name their things with hyphens, and programs name theirs with underscores and capitals.
            is_identifier = "-" not in word and is_made_of(word, _common_parts())
            is_function = re.fullmatch(r"[a-z]+(?:[A-Z][a-z]+)+", word) and all(map(_is_word, parts_of(word)))
            return bool(is_listed or is_identifier or is_function) or _is_public_class(word) or _is_public_symbol(word)
        case Position.PUBLIC:
            parts = _lettered_parts(word)
            is_readable = not looks_random(word) and (len(parts) <= 2 or any(len(part) > 3 for part in parts))
            return _is_word(word) or (is_readable and all(map(_is_in_public_code, parts)))


def _is_in_public_code(part: str) -> bool:
    return (
        (len(part) == 1 and part.isascii()) or _is_word(part) or part in table("code_parts") or part in _model_parts()
    )


def _is_public_class(word: str) -> bool:
    """One that a public model brings along in its own code, such as `QWenTokenizer`."""
    family = re.fullmatch(r"([A-Za-z]+)\d{0,2}(?:Config|Tokenizer(?:Fast)?|ForCausalLM)", word)
    return bool(family and family[1].lower() in _model_parts())


def _is_public_symbol(word: str) -> bool:
    """A C++ symbol, as the linker mangles it: each name in it follows its length."""
    if not word.startswith("_Z"):
        return False
    at = 0
    while found := re.search(r"[1-9]\d?(?=[A-Za-z_])", word[at:]):
        start, end = at + found.end(), at + found.end() + int(found[0])
        if _has_a_word(word[at:start]) or not is_public_word(word[start:end], Position.PUBLIC):
            return False
        at = end
    return not _has_a_word(word[at:])


def _has_a_word(codes: str) -> bool:
    """Between a symbol's names stand only short codes, and a run of `E` closes its brackets."""
    return bool(re.search(r"[a-z]{5}|[A-Za-z]{8}", re.sub("E{2,}", "E", codes)))
