"""The header of a safetensors file: an 8-byte length, then JSON. The tensors themselves are never read."""

import json
from typing import IO, NamedTuple

from inspectors.facts.errors import InputError
from inspectors.facts.units import MIB, format_bytes

INDEX = "model.safetensors.index.json"
MAX_HEADER_BYTES = 100 * MIB


class StoredTensor(NamedTuple):
    name: str
    dtype: str
    bytes: int


def read_header(file: IO[bytes], size: int) -> list[StoredTensor]:
    """`size` is the file's. Raises InputError."""
    start = file.read(8)
    if start == b"version ":
        raise InputError("it is a Git LFS pointer, not the weights")
    length = int.from_bytes(start, "little")
    if len(start) < 8 or not 2 <= length <= MAX_HEADER_BYTES:
        raise InputError("it is not a safetensors file")
    if length > size - 8:
        raise InputError("it is cut off inside its header")
    try:
        entries = {name: entry for name, entry in json.loads(file.read(length)).items() if name != "__metadata__"}
        spans = {
            name: (int(entry["data_offsets"][0]), int(entry["data_offsets"][1])) for name, entry in entries.items()
        }
        tensors = [StoredTensor(name, str(entries[name]["dtype"]), end - begin) for name, (begin, end) in spans.items()]
    except (ValueError, TypeError, LookupError, AttributeError, OverflowError, RecursionError):
        raise InputError("its header is not valid") from None
    if any(tensor.bytes < 0 for tensor in tensors):
        raise InputError("its header is not valid")
    whole = 8 + length + max((end for _, end in spans.values()), default=0)
    if size < whole:
        raise CutOff(f"it has {format_bytes(size)} of {format_bytes(whole)}, so its download was cut off", tensors)
    return tensors


class CutOff(InputError):
    """The header is whole, so it still gives the sizes."""

    def __init__(self, message: str, tensors: list[StoredTensor]) -> None:
        super().__init__(message)
        self.tensors = tensors
