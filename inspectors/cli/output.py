"""Writes to standard output and standard error safely: a write never raises, and GitHub's runner obeys no line."""

import json
import os
import re
from typing import Any, TextIO


class GuardedStream:
    """Passes text on to a stream. After a failed write, it keeps the error and discards the rest."""

    def __init__(self, stream: TextIO | None) -> None:
        # Python gives None for a stream that was closed before it started.
        self._stream = stream or open(os.devnull, "w")  # noqa: PTH123, SIM115
        self.error: OSError | None = None
        if hasattr(self._stream, "reconfigure"):
            self._stream.reconfigure(errors="replace")

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    def write(self, text: str) -> int:
        try:
            self._stream.write(text)
        except OSError as error:
            self._discard_the_rest(error)
        return len(text)

    def flush(self) -> None:
        try:
            self._stream.flush()
        except OSError as error:
            self._discard_the_rest(error)

    def _discard_the_rest(self, error: OSError) -> None:
        """The interpreter flushes the buffer again when it exits, and a failure there would replace the status."""
        self.error = error
        null = os.open(os.devnull, os.O_WRONLY)
        os.dup2(null, self._stream.fileno())
        os.close(null)


def defuse(text: str) -> str:
    """GitHub's runner obeys a line that starts with `::`, however it is indented, and `##[` anywhere."""
    if "::" in text:
        text = re.sub(r"((?:^|[\r\n])[^\S\r\n]*)::", r"\1\\::", text)
    return text.replace("##[", "##\\[")


def print_json(value: object) -> None:
    """GitHub's runner obeys `##[` anywhere in a line. The escape reads back as the same text."""
    print(json.dumps(value, indent=2).replace("##[", "##\\u005b"))
