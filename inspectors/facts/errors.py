"""The one exception that users are meant to see."""

from inspectors.facts.safe_text import safe


class InputError(ValueError):
    """Something the user handed over cannot be used. The message names the cause."""

    def __init__(self, message: str) -> None:
        super().__init__(safe(message))
