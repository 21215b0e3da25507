"""A model repository as it lies on disk, and the values that a script fills into its templates."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from inspectors.facts.fact import Evidence

_VERSION = re.compile(r"0|[1-9]\d{0,17}")


class ModelFolder(NamedTuple):
    """One folder of a repository."""

    path: str
    entries: Mapping[str, int | None]
    """What it holds, by relative path: a size in bytes, or None for a folder."""

    @property
    def name(self) -> str:
        return self.path.rpartition("/")[2]

    @property
    def root(self) -> str:
        return self.path.rpartition("/")[0]

    @property
    def subfolders(self) -> list[str]:
        return [name for name, size in self.entries.items() if size is None and "/" not in name]

    @property
    def versions(self) -> list[int]:
        """Triton reads the digits that a name begins with, and passes over a name with a leading zero."""
        numbers = ((name, _VERSION.match(name)) for name in self.subfolders)
        return sorted(int(found[0]) for name, found in numbers if found and (name == "0" or name[0] != "0"))

    def files(self, folder: str) -> list[str]:
        """Those under one of its folders, without the hidden ones that only keep a folder in git."""
        names = (name for name, size in self.entries.items() if size is not None and name.startswith(f"{folder}/"))
        return [name.removeprefix(f"{folder}/") for name in names if "/." not in name and "__pycache__" not in name]


class TemplateFill(NamedTuple):
    """One `name:value` item of a call of fill_template.py."""

    model: str
    name: str
    value: str
    evidence: Evidence
    unsplittable: str | None
    """The item as it was meant, if the script cannot split it into one name and one value."""
    follows_a_space: bool
