"""Files, folders and pipes on this machine."""

import os
import re
import stat
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

from inspectors.facts.errors import InputError
from inspectors.facts.fact import Evidence, Facts
from inspectors.facts.keys import Key
from inspectors.formats.archives import MAX_ENTRIES
from inspectors.readers.models.tensors import stored_facts
from inspectors.sources.inputs import Inputs, failed, layout_of, skipped
from inspectors.sources.progress import watched
from inspectors.sources.skipping import SKIPPED_FOLDERS, why_not_read
from inspectors.sources.stored_weights import add_weights
from inspectors.sources.streams import read_bytes, read_stream

HUB = "hf://"


def read_uploaded_folder(files: dict[str, bytes]) -> Inputs:
    inputs = Inputs()
    for name, data in sorted(files.items()):
        reason = why_not_read(name, len(data))
        inputs += skipped(name, reason) if reason else read_bytes(name, data, named=False)
    return inputs + layout_of({name: len(data) for name, data in files.items()})


def read_source(source: str, hub_timeout: float) -> Inputs:
    """A path, or a model on the Hub."""
    if source.startswith(HUB):
        return _read_hub(source, hub_timeout)
    return read_path(Path(source).expanduser()) if source else failed('""', "the name is empty")


def _read_hub(address: str, timeout: float) -> Inputs:
    from inspectors.sources.hub import fetch_model  # it loads asyncio, which is slow to import

    try:
        model = fetch_model(address, timeout)
    except InputError as error:
        return failed(address, str(error), "model")
    inputs = sum((read_bytes(f"{address.rstrip('/')}/{name}", data) for name, data in model.files.items()), Inputs())
    for reading in inputs.readings:
        if reading.has(Key.LAYERS) and model.tensors:
            evidence = Evidence(address, None, "the headers of its safetensors files")
            reading.facts += stored_facts(model.tensors, Facts(reading.facts), evidence)
    return Inputs(inputs.sources, inputs.readings)


def read_path(path: Path, name: str | None = None) -> Inputs:
    """A file, a named pipe or a folder. `name` is what to call it, if not its path."""
    name = name or str(path)
    if not os.path.isdir(path):  # noqa: PTH112 - unlike Path.is_dir, it never raises
        return _read_file(path, name, named=True)
    try:
        entries = list(_walk(path))
    except InputError as error:
        return failed(name, str(error), "folder")
    inputs, layout = Inputs(), {}
    for entry, size in entries:
        relative = entry.relative_to(path).as_posix()
        inner = str(PurePosixPath(name, relative))
        if isinstance(size, OSError):
            is_gone = isinstance(size, FileNotFoundError)
            inputs += skipped(inner, _explain(size)) if is_gone else failed(inner, _explain(size))
            continue
        layout[inner] = size
        if size is None:
            continue
        if reason := why_not_read(relative, size):
            inputs += skipped(inner, reason)
        else:
            inputs += _read_file(entry, inner, named=False)
    return inputs + layout_of(layout) if inputs.sources else failed(name, "the folder holds no files", "folder")


def files_under(path: Path) -> list[Path]:
    """The files and folders under `path`, or the file itself. Raises OSError and ValueError."""
    entries = (entry for entry, _ in _walk(path)) if path.is_dir() else [path]
    return [entry for entry in entries if entry.exists()]


def fingerprint(path: Path) -> int:
    """Changes when a file under `path` does."""
    try:
        return hash(tuple((file, (info := file.stat()).st_ctime_ns, info.st_size) for file in files_under(path)))
    except (OSError, ValueError):
        return 0


def _read_file(path: Path, name: str, named: bool) -> Inputs:
    try:
        with path.open("rb") as stream:
            inputs = read_stream(name, watched(name, stream), named)
        if path.name == "config.json":
            for reading in inputs.readings:
                add_weights(reading, path.parent)
        if path.is_file():
            inputs.paths = dict.fromkeys(inputs.originals, path.absolute())
        return inputs
    except OSError as error:
        hint = "; for a server, write http:// or grpc:// before it" if re.fullmatch(r"[\w.-]+:\d+", name) else ""
        return failed(name, _explain(error) + hint)
    except ValueError:
        return failed(name, "that is not a valid path")


def _explain(error: OSError) -> str:
    if isinstance(error, FileNotFoundError):
        return "there is no such file or folder"
    return f"it could not be read: {(error.strerror or str(error)).lower()}"


def _walk(root: Path) -> Iterator[tuple[Path, int | OSError | None]]:
    """Regular files with their sizes, and folders, by name. Links are followed, and no folder is entered twice."""
    entered: set[tuple[int, int]] = set()
    pending, entries = [root], 0
    while pending:
        path = pending.pop()
        try:
            info = path.stat()
            if stat.S_ISREG(info.st_mode):
                yield path, info.st_size
            elif stat.S_ISDIR(info.st_mode) and (info.st_dev, info.st_ino) not in entered:
                entered.add((info.st_dev, info.st_ino))
                children = [child for child in path.iterdir() if not SKIPPED_FOLDERS.fullmatch(child.name)]
                if (entries := entries + len(children)) > MAX_ENTRIES:
                    raise InputError(f"it has more than {MAX_ENTRIES:,} entries, which is the limit; name a subfolder")
                yield path, None
                pending += sorted(children, reverse=True)
        except OSError as error:
            if not path.is_symlink() or isinstance(error, FileNotFoundError | PermissionError):  # else a loop of links
                yield path, error
