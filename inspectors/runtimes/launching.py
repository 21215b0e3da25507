"""Writes launch commands."""

import shlex
from collections.abc import Iterable, Mapping
from typing import TypeVar

from inspectors.facts.fact import Facts, Standing
from inspectors.facts.keys import Key

GPUS_IN_A_NODE = 8
WIDTH = 66
K = TypeVar("K")


def dashed(flags: Mapping[K, str]) -> dict[K, str]:
    """From a reader's names to the flag that a user would write."""
    return {key: "--" + names.split()[0].replace("_", "-") for key, names in flags.items()}


def command(program: str, *options: Iterable[tuple[str, object]]) -> str:
    """An option whose value is None or False is left out, and one whose value is True stands alone."""
    lines = [program]
    for flag, value in (option for group in options for option in group):
        if value is not None and value is not False:
            text = flag if value is True else f"{flag} {shlex.quote(str(value))}"
            if len(lines[-1]) + len(text) < WIDTH:
                lines[-1] += f" {text}"
            else:
                lines.append(f"  {text}")
    return " \\\n".join(lines)


def chosen_options(facts: Facts, flags: Mapping[Key, str], *keys: Key) -> list[tuple[str, object]]:
    """The user's own settings among `keys`."""
    options: list[tuple[str, object]] = []
    for key in keys:
        if (fact := facts.get(key, Standing.CHOSEN)) and fact.value != "auto":
            options.append((flags[key], fact.value))
    return options


def several(size: int) -> int | None:
    return size if size > 1 else None


def online_quantization(facts: Facts) -> str | None:
    """FP8 is the one scheme that runtimes apply while they load. Any other must be in the checkpoint."""
    asked = facts.get(Key.QUANTIZATION, Standing.CHOSEN)
    return "fp8" if asked and asked.value == "fp8" and len(facts.all(Key.QUANTIZATION)) == 1 else None
