"""Reads one stream, whether it is a text, a snapshot, a compressed text or an archive."""

import io
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import IO, cast

from inspectors.facts.errors import InputError
from inspectors.facts.report import Status
from inspectors.facts.safe_text import safe
from inspectors.formats.archives import Member, TooLarge, Unpacked, UnpackLimit, decompressed, members
from inspectors.formats.text import CHUNK, NotText, chunks
from inspectors.formats.wrapped_logs import unwrap
from inspectors.sources.inputs import Inputs, failed, layout_of, skipped
from inspectors.sources.skipping import why_not_read
from inspectors.sources.snapshots import MAX_SNAPSHOT_BYTES, is_snapshot, read_snapshot
from inspectors.sources.texts import read_head, read_text

MAX_PACKING_DEPTH = 4
"""Enough for a compressed log in a compressed tar archive."""

# Readers take a hint from these endings.
_PACKED_CONFIG = re.compile(r"(.*\.(?:pbtxt|json|ya?ml|sh|py))\.(?:gz|xz|bz2)")


def read_bytes(name: str, data: bytes, named: bool = True) -> Inputs:
    return read_stream(name, io.BytesIO(data), named)


def read_stream(name: str, stream: IO[bytes], named: bool = True) -> Inputs:
    """Never raises. An empty or binary file is a failure when the user named it, and skipped inside a folder."""
    try:
        return _attempt(safe(name), stream, named, UnpackLimit(), 0)
    except TooLarge as error:
        return failed(name, str(error), "archive")


def _attempt(name: str, stream: IO[bytes], named: bool, allowance: UnpackLimit, depth: int) -> Inputs:
    try:
        return _read(name, stream, named, allowance, depth)
    except TooLarge:
        raise
    except NotText as error:
        return failed(name, str(error)) if named else skipped(name, str(error))
    except InputError as error:
        return failed(name, str(error))
    except OSError as error:
        return failed(name, f"it could not be read: {error.strerror or error}")
    except Exception as error:  # a fault of ours costs this source alone
        return failed(name, f"Servescope failed while reading it ({type(error).__name__}: {error})")


def _read(name: str, stream: IO[bytes], named: bool, allowance: UnpackLimit, depth: int) -> Inputs:
    first = stream.read(CHUNK)
    inner, entries = decompressed(first, stream, allowance), members(first, stream, allowance)
    if (inner or entries) and depth >= MAX_PACKING_DEPTH:
        raise InputError(f"it is packed more than {MAX_PACKING_DEPTH} times over, which is the limit")
    if inner:
        return _read_unpacked(_PACKED_CONFIG.sub(r"\1", name), inner, named, allowance, depth + 1)
    if entries:
        return _read_archive(name, entries, allowance, depth + 1)
    rest = chunks(first, stream)
    part = next(rest)
    if unwrapped := unwrap(part, rest):
        rest, part = unwrapped, next(unwrapped, b"")
    if is_snapshot(part):
        data, is_whole = read_head(part, rest, MAX_SNAPSHOT_BYTES)
        return read_snapshot(name, data, is_whole, read_stream)
    return read_text(name, first, part, rest, named)


def _read_unpacked(name: str, stream: Unpacked, named: bool, allowance: UnpackLimit, depth: int) -> Inputs:
    """No patch applies to a packed file, so no original is kept."""
    inputs = _attempt(name, cast("IO[bytes]", stream), named, allowance, depth)
    sources = inputs.sources
    if stream.damage and len(sources) == 1 and sources[0].was_read:
        sources = [replace(sources[0], status=Status.PARTIAL, message=f"{stream.damage}; what came before was read")]
    elif stream.damage:
        sources = [source for source in sources if source.name != name] + failed(name, stream.damage).sources
    return Inputs(sources, inputs.readings, snapshots=inputs.snapshots)


def _read_archive(name: str, entries: Iterator[Member], allowance: UnpackLimit, depth: int) -> Inputs:
    read: dict[str, Inputs] = {}
    layout: dict[str, int | None] = {}
    try:
        for member in (member for member in entries if member.name):
            inner = safe(f"{name}/{member.name}")
            layout[inner] = member.size
            if member.size is not None:
                read[inner] = _read_member(inner, member, allowance, depth)
    except TooLarge:
        raise
    except InputError as error:
        read[name], layout = failed(name, str(error), "archive"), {}
    inputs = Inputs()
    for inner in sorted(read, key=lambda inner: inner.split("/")):  # as a folder is read
        inputs += read[inner]
    return inputs + layout_of(layout) if read else failed(name, "the archive holds no files", "archive")


def _read_member(name: str, member: Member, allowance: UnpackLimit, depth: int) -> Inputs:
    if reason := why_not_read(member.name, member.size or 0):
        return skipped(name, reason)
    try:
        return _read_unpacked(name, member.open(), False, allowance, depth)
    except TooLarge:
        raise
    except InputError as error:
        return failed(name, str(error))
