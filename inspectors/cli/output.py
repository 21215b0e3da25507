"""Standard output and standard error that never raise, so that a command always gets as far as its exit status."""

import os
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
