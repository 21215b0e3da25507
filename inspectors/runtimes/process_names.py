"""How a runtime's server looks among a machine's processes. Each runtime exposes `PROCESSES` in its `processes.py`."""

import importlib
import re
from collections.abc import Mapping, Sequence
from functools import cache
from importlib.util import find_spec
from itertools import takewhile
from pathlib import PurePosixPath
from typing import NamedTuple

from inspectors.runtimes import runtime_ids

PYTHON = re.compile(r"python[\d.]*[a-z]?")
_INTERPRETER_OPTIONS_WITH_VALUES = ("-W", "-X", "--check-hash-based-pycs")


class Listener(NamedTuple):
    flag: str
    default: int | None = None
    scheme: str = "http"
    secure_flag: str | None = None
    """With this flag it speaks TLS."""


class Processes(NamedTuple):
    """Flags are named without their dashes, with underscores, and several are separated by spaces."""

    programs: Mapping[str, str | None]
    """The programs and modules that serve, each with the subcommand that makes it do so."""
    listeners: tuple[Listener, ...]
    """The first that is open is its address."""
    metrics: Listener | None = None
    model_flags: str = "model"
    """The model may also be the first word after the subcommand."""
    repository_flags: str = ""
    options_flags: str = ""
    """The flags that name a YAML file of further settings."""
    workers: str | None = None
    """Found in the command line of a process that only ever runs under a Python program or a server of this runtime."""
    retitled: str | None = None
    """The start of a title that may replace the server's command line. It counts only above one of the workers."""
    ray_workers: str | None = None
    mpi_workers: str | None = None
    """Both are started by another program on the server's behalf, and may serve one on another machine."""
    environment: tuple[str, ...] = ()
    """How the names of its own variables begin."""


class ServerLaunch(NamedTuple):
    runtime: str
    program: str
    words: tuple[str, ...]
    """The words after the program."""

    @property
    def names(self) -> Processes:
        return process_names()[self.runtime]

    def values(self, flags: str) -> list[str]:
        """The value of each use of one of the flags, in order."""
        found = []
        for word, following in zip(self.words, (*self.words[1:], ""), strict=False):
            flag, equals, attached = word.partition("=")
            if flag.startswith("--") and flag[2:].replace("-", "_") in flags.split():
                found.append(attached if equals else following)
        return found

    def value(self, flags: str) -> str | None:
        return next(reversed(self.values(flags)), None)

    @property
    def model(self) -> str | None:
        leading = list(takewhile(lambda word: not word.startswith("-"), self.words))
        leading = leading[1:] if leading[:1] == ["serve"] else leading
        return leading[0] if len(leading) == 1 and self.names.model_flags else self.value(self.names.model_flags)


@cache
def process_names() -> dict[str, Processes]:
    """By runtime."""
    modules = {name: f"{__package__}.{name.replace('-', '_')}.processes" for name in runtime_ids()}
    return {name: importlib.import_module(module).PROCESSES for name, module in modules.items() if find_spec(module)}


def program_of(words: Sequence[str]) -> tuple[str, tuple[str, ...]]:
    """The program, script or module that a command line runs, and the words after it."""
    if not words or not PYTHON.fullmatch(PurePosixPath(words[0]).name):
        return (words[0] if words else ""), tuple(words[1:])
    at = 1
    while at < len(words) and words[at].startswith("-"):
        if found := re.fullmatch(r"-[bBdEiIOPqsSuv]*([mc])(.*)", words[at], re.DOTALL):
            rest = (found[2], *words[at + 1 :]) if found[2] else tuple(words[at + 1 :])
            return (rest[0], rest[1:]) if rest and found[1] == "m" else ("", ())
        at += 2 if words[at] in _INTERPRETER_OPTIONS_WITH_VALUES else 1
    return (words[at] if at < len(words) else ""), tuple(words[at + 1 :])


def launch_of(words: Sequence[str]) -> ServerLaunch | None:
    """Only for a server's own command line: not for a shell, mpirun or `docker run` that has one among its words."""
    program, rest = program_of(words)
    dotted = "." + program.removesuffix(".py").replace("/", ".")
    for runtime, names in process_names().items():
        for name, subcommand in names.programs.items():
            is_it = dotted.endswith(f".{name}") if "." in name else PurePosixPath(program).name == name
            if is_it and (subcommand is None or rest[:1] == (subcommand,)):
                return ServerLaunch(runtime, name, rest)
    return None
