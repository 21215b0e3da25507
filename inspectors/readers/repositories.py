"""What the names and sizes of a folder's entries show about the model repositories in it."""

from collections.abc import Mapping
from pathlib import PurePosixPath

from inspectors.facts.excerpt import Excerpt
from inspectors.facts.topics.repository import ModelFolder
from inspectors.runtimes.reading import Kind, Reading

MAX_DEPTH = 4
"""How far into a model's folder its entries are kept."""


def read_layout(entries: Mapping[str, int | None]) -> list[Reading]:
    """One reading for each folder whose subfolders have a config.pbtxt. `entries` gives sizes, None for a folder."""
    configs = (PurePosixPath(name) for name in entries if name.endswith("/config.pbtxt"))
    roots: dict[tuple[str, ...], dict[str, dict[str, int | None]]] = {path.parts[:-2]: {} for path in configs}
    if not roots:
        return []
    for name, size in entries.items():
        parts = PurePosixPath(name).parts
        for depth in range(max(len(parts) - 1 - MAX_DEPTH, 0), len(parts)):
            folders, inner = roots.get(parts[:depth]), parts[depth + 1 :]
            if folders is not None and (inner or size is None):
                held = folders.setdefault(parts[depth], {})
                held |= {"/".join(inner[:end]): size if end == len(inner) else None for end in range(1, len(inner) + 1)}
    return [
        Reading(
            str(PurePosixPath(*root)),
            Kind.MENTION,
            hints=frozenset({"triton"}),
            records=[ModelFolder(str(PurePosixPath(*root, name)), held) for name, held in sorted(folders.items())],
            excerpt=Excerpt(str(PurePosixPath(*root)), entries=_entries(root, folders)),
        )
        for root, folders in roots.items()
    ]


def _entries(root: tuple[str, ...], folders: Mapping[str, Mapping[str, int | None]]) -> dict[str, int | None]:
    """The entries that a snapshot needs to give the same reading again."""
    return {
        str(PurePosixPath(*root, name, inner)): size
        for name, held in folders.items()
        for inner, size in {"": None, **held}.items()
    }
