"""Compressed files and archives, read as streams. Nothing is written to disk."""

import bz2
import gzip
import io
import lzma
import tarfile
import zipfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import PurePosixPath
from typing import IO, Any, cast

from inspectors.facts.errors import InputError
from inspectors.facts.units import GIB, MIB

MAX_UNPACKED = 4 * GIB
MAX_ENTRIES = 50_000
MAX_PIPED_ZIP_BYTES = 200 * MIB
"""A zip's index is at its end, so one that cannot be sought in is held in memory."""

_OPENERS: dict[bytes, Callable[[Any], Any]] = {
    b"\x1f\x8b\x08": gzip.open,
    b"\xfd7zXZ\0": lzma.open,
    **{b"BZh%d1AY" % level: bz2.open for level in range(1, 10)},
}


class TooLarge(InputError):
    """A limit of the whole archive is passed."""


class UnpackLimit:
    """What one archive, with all that is nested in it, may still unpack."""

    def __init__(self) -> None:
        self._bytes, self._entries = MAX_UNPACKED, MAX_ENTRIES

    def check(self, size: int) -> None:
        if size > self._bytes:
            raise TooLarge(f"it unpacks to more than {MAX_UNPACKED // GIB} GiB, which is the limit; unpack it first")

    def spend(self, size: int, entries: int = 0) -> None:
        self.check(size)
        self._bytes, self._entries = self._bytes - size, self._entries - entries
        if self._entries < 0:
            raise TooLarge(f"it has more than {MAX_ENTRIES:,} entries, which is the limit")


class Unpacked:
    """Ends where the data is damaged or cut off, and says so afterwards."""

    def __init__(self, stream: IO[bytes], limit: UnpackLimit | None) -> None:
        self._read, self._limit = getattr(stream, "read1", stream.read), limit
        self.damage: str | None = None

    def read(self, size: int) -> bytes:
        parts, left = [], size
        while left > 0 and not self.damage:
            try:
                part = self._read(left)
            except TooLarge:
                raise
            except Exception as error:  # each library has errors of its own
                self.damage = "it is cut off" if isinstance(error, EOFError) else f"it is damaged ({error})"
                break
            if not part:
                break
            parts.append(part)
            left -= len(part)
        if self._limit:
            self._limit.spend(size - left)
        return b"".join(parts)


@dataclass(frozen=True)
class Member:
    name: str
    size: int | None
    """None for a folder."""
    open: Callable[[], Unpacked]


class _Rejoined(io.RawIOBase):
    """A stream with its first bytes put back."""

    def __init__(self, first: bytes, read: Callable[[int], bytes]) -> None:
        self._first, self._read = io.BytesIO(first), read

    def read(self, size: int = -1) -> bytes:
        return self._first.read(size) or self._read(size)


def decompressed(first: bytes, stream: IO[bytes], limit: UnpackLimit) -> Unpacked | None:
    """None unless `first`, which was read from the stream, begins a gzip, xz or bzip2 file."""
    for magic, open_compressed in _OPENERS.items():
        if first.startswith(magic):
            return Unpacked(open_compressed(_Rejoined(first, stream.read)), limit)
    return None


def members(first: bytes, stream: IO[bytes], limit: UnpackLimit) -> Iterator[Member] | None:
    """None unless it is a zip or a tar archive. The iterator raises InputError; open a member before the next."""
    if first.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        return _zip(first, stream, limit)
    return _tar(first, stream, limit) if first[257:262] == b"ustar" else None


def _inside(name: str) -> str:
    return "/".join(part for part in PurePosixPath(name.replace("\\", "/")).parts if part.strip("/") not in ("", ".."))


def _zip(first: bytes, stream: IO[bytes], limit: UnpackLimit) -> Iterator[Member]:
    if not (hasattr(stream, "seekable") and stream.seekable()):
        stream = io.BytesIO(data := first + stream.read(MAX_PIPED_ZIP_BYTES))
        if len(data) > MAX_PIPED_ZIP_BYTES:
            raise TooLarge(f"a piped or nested zip may have {MAX_PIPED_ZIP_BYTES // MIB} MiB, and this has more")
    try:
        archive = zipfile.ZipFile(stream)
    except Exception as error:
        raise InputError(f"it is a damaged or cut-off zip archive ({error})") from None

    def open_member(info: zipfile.ZipInfo) -> Unpacked:
        limit.check(info.file_size)
        if info.flag_bits & 1:
            raise InputError("it is protected by a password")
        try:
            return Unpacked(archive.open(info), limit)
        except Exception as error:
            raise InputError(f"it cannot be unpacked ({error})") from None

    limit.spend(0, len(archive.infolist()))
    for info in archive.infolist():
        size = None if info.filename.endswith(("/", "\\")) else info.file_size
        yield Member(_inside(info.filename), size, partial(open_member, info))


def _tar(first: bytes, stream: IO[bytes], limit: UnpackLimit) -> Iterator[Member]:
    def open_member(archive: tarfile.TarFile, info: tarfile.TarInfo) -> Unpacked:
        limit.check(info.size)
        # A sparse member grows as it is read. Any other was counted by the stream that holds it, if that is packed.
        return Unpacked(cast("IO[bytes]", archive.extractfile(info)), limit if info.issparse() else None)

    try:
        with tarfile.open(
            fileobj=cast("IO[bytes]", _Rejoined(first, stream.read)), mode="r|", bufsize=1 << 16
        ) as archive:
            for info in archive:
                limit.spend(0, 1)
                if info.isfile() or info.isdir():
                    yield Member(
                        _inside(info.name), info.size if info.isfile() else None, partial(open_member, archive, info)
                    )
    except (tarfile.TarError, ValueError, OverflowError) as error:
        if isinstance(error, InputError):
            raise
        raise InputError(f"it is a damaged or cut-off tar archive ({error})") from None
