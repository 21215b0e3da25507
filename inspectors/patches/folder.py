"""Chooses the folder in which a patch is applied, and the names that its files have from there."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path, PurePath

from inspectors.facts.safe_text import safe


def locate(sources: Sequence[str], paths: Mapping[str, Path]) -> tuple[str | None, list[str]]:
    """The folder is None unless every source is a file on this machine.

    Neither `patch` nor `git apply` follows a link, an absolute name or `..`, so each name leads straight down.
    """
    if all(source in paths for source in sources):
        files = [paths[source].resolve() for source in sources]
        folder = os.path.commonpath([_folder_of(source, paths[source]) for source in sources])
        if safe(folder) == folder:
            return folder, [file.relative_to(folder).as_posix() for file in files]
    return None, _downward_names([PurePath(source) for source in sources])


def _folder_of(source: str, path: Path) -> Path:
    """The one from which the source's own name leads to it, or else the working folder, or else the file's own."""
    name, file = PurePath(source), path.resolve()
    if not name.is_absolute() and path.parts[-len(name.parts) :] == name.parts:
        start = Path(*path.parts[: -len(name.parts)])
    else:
        start = Path()
    try:
        folder = start.resolve()
    except OSError:  # the working folder has been deleted
        return file.parent
    return folder if file.is_relative_to(folder) else file.parent


def _downward_names(names: list[PurePath]) -> list[str]:
    if not any(name.is_absolute() or ".." in name.parts for name in names):
        return [name.as_posix() for name in names]
    rooted = [PurePath(os.path.normpath(os.sep / name)) for name in names]
    folder = os.path.commonpath([name.parent for name in rooted])
    return [name.relative_to(folder).as_posix() for name in rooted]
