"""Adds uploaded files and folders to a workspace, each under a name of its own."""

from collections import Counter, defaultdict

from inspectors.runtimes.reading import Kind
from inspectors.sources.files import read_uploaded_folder
from inspectors.sources.streams import read_bytes
from pages.state.workspace import Entry, Workspace

Upload = tuple[str, bytes]
"""A file's name and its content."""


def is_launch(entry: Entry) -> bool:
    kinds = {reading.kind for reading in entry.inputs.readings}
    return Kind.LAUNCH in kinds and Kind.LOG not in kinds


def add_files(workspace: Workspace, uploads: list[Upload], replace_launch: bool) -> tuple[list[Entry], bool]:
    """Gives the new entries, and whether one of them replaced an earlier one.

    With `replace_launch`, a launch file is taken for an edit of the earlier upload of its name. Other files always add
    up, since every model has a config.json or a config.pbtxt.
    """
    editable = {entry.label: entry for entry in workspace.entries if replace_launch and _is_uploaded_launch(entry)}
    entries, replaced = [], False
    for name, content in uploads:
        if name in editable and is_launch(entry := _read_file(name, content)):
            workspace.remove(editable.pop(name))
            replaced = True
        else:
            entry = _read_file(workspace.unused_label(name), content)
        workspace.add(entry)
        entries.append(entry)
    return entries, replaced


def _read_file(label: str, content: bytes) -> Entry:
    return Entry(label, read_bytes(label, content))


def _is_uploaded_launch(entry: Entry) -> bool:
    """A folder or an archive that holds a launch file does not count: its other files would go with it."""
    return not entry.origin and is_launch(entry) and [source.name for source in entry.inputs.sources] == [entry.label]


def add_folders(workspace: Workspace, uploads: list[Upload]) -> list[Entry]:
    """One upload may hold several folders. A name that comes twice belongs to a second folder of the same name."""
    folders: defaultdict[tuple[str, int], dict[str, bytes]] = defaultdict(dict)
    seen: Counter[str] = Counter()
    for name, content in uploads:
        seen[name] += 1
        folders[name.partition("/")[0], seen[name]][name] = content
    entries = []
    for (folder, _), files in folders.items():
        label = workspace.unused_label(folder)
        renamed = {label + name.removeprefix(folder): content for name, content in files.items()}
        entries.append(Entry(label, read_uploaded_folder(renamed)))
        workspace.add(entries[-1])
    return entries
