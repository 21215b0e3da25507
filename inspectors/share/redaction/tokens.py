"""Judges one token: a word, a file's name, a host, a path or a model's id. What is not known to be public is masked."""

import ipaddress
import re
from collections.abc import Iterator
from functools import lru_cache

from inspectors.share.redaction import public
from inspectors.share.redaction.found import Found, Private
from inspectors.share.redaction.vocabulary import table
from inspectors.share.redaction.words import VERSION, Position, is_own_word, is_public_word

MAX_TOKEN_LENGTH = 1000

_BEFORE_A_SUFFIX = re.compile(r"[-+_]|\.(?=cu\d|rocm|cpu|precompiled|empty)")
"""What separates a version from the suffix of an image's tag or of a local build."""
_RELEASE = re.compile(rf"(?P<name>[\w-]+?)[-_](?:{VERSION.pattern})", re.ASCII)
_FOUR_NUMBERS = re.compile(r"\d{1,3}(?:\.\d{1,3}){3}", re.ASCII)
_DOCKER_BRIDGE = "172.17.0.1"
_LIBRARY = re.compile(r"(?:lib)?(?P<stem>.+?)(?:\.cpython-\d+-\w+-linux-gnu|\.abi3)?\.(?:so(?:\.\d{1,3})*|dll)")
_SEGMENT = re.compile(r"(?:[^/\\]|\\u[0-9a-fA-F]{4})+")
_PIECE = re.compile(r"[^.+@]+")
_PYTHON_LIBRARY = re.compile(r"python3\.\d+|Lib")


def _is_public(token: str, place: Position) -> bool:
    return all(is_public_word(piece, place) for piece in _PIECE.findall(token))


def _whole(token: str, kind: Private) -> list[Found]:
    return [Found(0, len(token), kind)]


def as_names(found: list[Found]) -> list[Found]:
    return [each._replace(kind=Private.NAME) if each.kind is Private.VALUE else each for each in found]


def _address(token: str) -> list[Found]:
    try:
        address = ipaddress.ip_address(token)
    except ValueError:
        return _whole(token, Private.VALUE)
    is_public = address.is_loopback or address.is_unspecified or token == _DOCKER_BRIDGE
    return [] if is_public else _whole(token, Private.IP)


def _dotted(token: str, place: Position) -> list[Found]:
    """One with no slash: a word, a version, a module, a file, a host or an e-mail address."""
    if _FOUR_NUMBERS.fullmatch(token):
        return _address(token)
    if token.lower() in public.HOSTS or is_public_word(token, Position.VALUE):
        return []
    if "@" in token:
        user, _, host = token.rpartition("@")
        if "." in host and host.lower() not in public.HOSTS and not VERSION.fullmatch(host):
            return _whole(token, Private.EMAIL)
        return [*_dotted(user, Position.VALUE), *(each.moved(len(user) + 1) for each in _dotted(host, Position.VALUE))]
    if (version := VERSION.match(token)) and _BEFORE_A_SUFFIX.match(token, version.end()):
        rest = version.end() + 1
        return [each.moved(rest) for each in _dotted(token[rest:], Position.VALUE)]

    if (release := _RELEASE.fullmatch(token)) and is_public_word(release["name"], place):
        return []
    if (library := _LIBRARY.fullmatch(token)) and _is_public(library["stem"], Position.PUBLIC):
        return []

    if _FOUR_NUMBERS.search(token):  # an address with a port or a label joined to it
        return _whole(token, Private.IP)

    stem, dot, ending = token.rpartition(".")
    first = token.lstrip(".").partition(".")[0]
    if dot and ending.lower() in public.ENDINGS:
        is_code = ending in public.SOURCE_ENDINGS and place is not Position.VALUE
        own = _dotted(stem, place if is_code or place is Position.PUBLIC else Position.VALUE) if stem else []
        return as_names(own)
    if first in public.PACKAGES and dot:
        place = Position.PUBLIC
    elif stem and public.DOMAIN_ENDING.fullmatch(ending.lower()) and first not in ("self", "os"):
        return _whole(token, Private.HOST)
    return [] if _is_public(token, place) else _whole(token, Private.VALUE)


def _opens_public_part(segments: list[str], index: int) -> bool:
    """Whether what follows this segment of a path belongs to a public site, publisher or package."""
    segment, before = segments[index].lower(), segments[index - 1] if index else ""
    follows_a_host = before in public.HOSTS or (index == 1 and "." in before.strip("."))  # a mirror, too
    if segment in public.SITES or (segment in public.PUBLISHERS and follows_a_host):
        return True
    if segments[-1].rpartition(".")[2] not in public.SOURCE_ENDINGS and ".so." not in segments[-1]:
        return False
    if _PYTHON_LIBRARY.fullmatch(segments[index]):
        return not {"site-packages", "dist-packages"}.intersection(segments)
    is_installed = before.endswith("-packages") and segment.replace("_", "-") in table("packages")
    return is_installed or segment in public.PACKAGES


def is_public_file(path: str) -> bool:
    segments = _SEGMENT.findall(path)
    return any(_opens_public_part(segments, index) for index in range(len(segments) - 1))


def _path(token: str, place: Position) -> Iterator[Found]:
    found = list(_SEGMENT.finditer(token))
    segments = [each[0] for each in found]
    for index, segment in enumerate(found):
        is_port = segment.start() == 0 and re.fullmatch(r"\d{1,5}", segment[0])
        if not is_port:
            yield from (each.moved(segment.start()) for each in as_names(_dotted(segment[0], place)))
        is_publisher = segment.start() == 0 and segment[0].lower() in public.PUBLISHERS
        if is_publisher or _opens_public_part(segments, index):
            place = Position.PUBLIC


@lru_cache(maxsize=2**16)
def private_parts(token: str, place: Position) -> tuple[Found, ...]:
    if len(token) > MAX_TOKEN_LENGTH:
        return tuple(_whole(token, Private.VALUE))
    if "/" not in token and "\\" not in token:
        return tuple(_dotted(token, place))
    if token.lower().lstrip("~./") in table("own_names"):
        return ()
    if place is Position.VALUE or token.startswith(("/", "~")):
        return tuple(_path(token, Position.VALUE))
    halves = token.lower().split("/")
    is_pair = len(halves) == 2 and all(half in table("parts") or is_own_word(half) for half in halves)
    is_prose = is_pair or token.lower() in table("words")  # such as MHA/MLA
    is_compiled_in = token.endswith((".cc", ".cpp", ".cu", ".h"))  # as in NCCL's `transport/nvls.cc:287`
    return () if is_prose else tuple(_path(token, Position.MESSAGE if is_compiled_in else Position.VALUE))
