"""The small config files that a running server's flags point to, as that process sees them."""

import posixpath
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from inspectors.facts.keys import Key
from inspectors.facts.units import MIB
from inspectors.live.processes.owners import model_of
from inspectors.live.processes.table import Process
from inspectors.readers.repositories import MAX_DEPTH
from inspectors.runtimes.process_names import ServerLaunch
from inspectors.sources.inputs import Inputs, layout_of
from inspectors.sources.skipping import SKIPPED_FOLDERS
from inspectors.sources.stored_weights import add_weights
from inspectors.sources.streams import read_bytes
from inspectors.sources.texts import MAX_CONFIG_BYTES

MAX_ENTRIES = 5000
_MODEL_FILES = ("config.json", "generation_config.json", "hf_quant_config.json", "tokenizer_config.json")
_REPOSITORY_FILES = re.compile(r"[^/]+/(?:config\.pbtxt|\d+/model\.(?:json|yaml))")


class ProcessFiles:
    def __init__(self, name: str, server: Process, launch: ServerLaunch) -> None:
        self.inputs = Inputs()
        self.problems: list[str] = []
        self._name, self._server, self._launch = name, server, launch
        self._seen: set[str] = set()

    def read(self) -> None:
        names = self._launch.names
        if not self._server.root:
            self.problems.append("its files can be read only by its own user or root")
            return
        if (options := self._launch.value(names.options_flags)) and not self._read_file(options):
            self.problems.append(f"its options file {options} cannot be read")
        for repository in self._launch.values(names.repository_flags):
            self._read_repository(repository)
        named = [reading.text(key) for reading in self.inputs.readings for key in (Key.ENGINE_PATH, Key.MODEL_PATH)]
        for model in dict.fromkeys(filter(None, (model_of(self._server), *named))):
            if "${" not in model:
                self._read_model(model)

    def _source(self, path: str) -> str:
        return self._name + posixpath.normpath(self._server.absolute(path) or f"/{path}")

    def _read_file(self, path: str) -> bool:
        name, found = self._source(path), self._server.locate(path)
        if name in self._seen:
            return True
        if not found or (data := self._server.read(path, MAX_CONFIG_BYTES)) is None:
            return False
        self._seen.add(name)
        inputs = read_bytes(name, data, named=False)
        if path.endswith("/config.json") and (folder := self._server.locate(posixpath.dirname(path))):
            for reading in inputs.readings:
                add_weights(reading, folder)
        # A start time is known only to the second.
        if self._server.started and found.stat().st_mtime > self._server.started + 2:
            message = "it was changed after the server started, which may still run with the old one"
            inputs.sources = [replace(source, message=source.message or message) for source in inputs.sources]
        self.inputs += inputs
        return True

    def _read_model(self, model: str) -> None:
        folder = next((each for each in (model, *self._snapshots(model)) if self._server.locate(each)), None)
        if not folder or not [name for name in _MODEL_FILES if self._read_file(f"{folder}/{name}")]:
            self.problems.append(f"no config.json of {model} was found where the server would look")

    def _snapshots(self, model: str) -> Iterator[str]:
        """Where the Hugging Face library keeps that revision of a model."""
        if not re.fullmatch(r"[\w.-]+(?:/[\w.-]+)?", model):
            return
        variables = self._server.environment or {}
        user_cache = variables.get("XDG_CACHE_HOME") or f"{variables.get('HOME') or self._home()}/.cache"
        home = variables.get("HF_HOME") or f"{user_cache}/huggingface"
        hub = variables.get("HF_HUB_CACHE") or variables.get("HUGGINGFACE_HUB_CACHE") or f"{home}/hub"
        revision = self._server.setting("revision hf_revision") or "main"
        for cache in filter(None, (self._server.setting("download_dir"), hub)):
            cache = re.sub(r"^~(?=/)", lambda _: variables.get("HOME") or self._home(), cache)
            folder = f"{cache}/models--{model.replace('/', '--')}"
            commit = (self._server.read(f"{folder}/refs/{revision}", 100) or b"").decode(errors="replace").strip()
            if self._server.locate(f"{folder}/snapshots/{commit or revision}/config.json"):
                yield f"{folder}/snapshots/{commit or revision}"

    def _home(self) -> str:
        lines = (self._server.read("/etc/passwd", MIB) or b"").decode(errors="replace").splitlines()
        users = (line.split(":") for line in lines)
        return next((user[5] for user in users if len(user) > 5 and user[2] == str(self._server.user)), "/root")

    def _read_repository(self, path: str) -> None:
        """Its layout counts only if all of it could be listed: a file that seems absent would be a false alarm."""
        entries: dict[str, int | None] = {}
        try:
            self._list(path, "", entries)
        except OSError as error:
            self.problems.append(f"its model repository {path} could not be listed ({error.strerror or error})")
        else:
            self.inputs += layout_of({self._source(f"{path}/{name}"): size for name, size in entries.items()})
        for name in filter(_REPOSITORY_FILES.fullmatch, sorted(entries)):
            if not self._read_file(f"{path}/{name}"):
                self.problems.append(f"{path}/{name} cannot be read")

    def _list(self, top: str, inner: str, entries: dict[str, int | None]) -> None:
        """Sizes by path from `top`; None for a folder."""
        if not (folder := self._server.locate(f"{top}/{inner}")):
            raise FileNotFoundError("there is no such folder on this machine")
        for child in sorted(folder.iterdir()):
            if len(entries) >= MAX_ENTRIES:
                raise OSError(f"it has more than {MAX_ENTRIES:,} entries")
            name = inner + child.name
            found: Path | None = self._server.locate(f"{top}/{name}") if child.is_symlink() else child
            if not found or SKIPPED_FOLDERS.fullmatch(child.name):
                continue
            entries[name] = None if found.is_dir() else found.stat().st_size
            if entries[name] is None and name.count("/") < MAX_DEPTH:
                self._list(top, f"{name}/", entries)
