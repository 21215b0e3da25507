"""Measures the weights that lie beside a config: safetensors headers, and the sizes of engine files."""

import json
import math
import re
from collections import Counter
from contextlib import suppress
from pathlib import Path, PurePosixPath

from inspectors.facts.errors import InputError
from inspectors.facts.fact import Evidence, Facts, Standing
from inspectors.facts.keys import Key
from inspectors.facts.topics.engines import EngineKey
from inspectors.facts.units import MIB, listed, plural
from inspectors.formats.safetensors import INDEX, MAX_HEADER_BYTES, CutOff, StoredTensor, read_header
from inspectors.readers.models.tensors import stored_facts
from inspectors.runtimes import get_runtime
from inspectors.runtimes.launching import GPUS_IN_A_NODE
from inspectors.runtimes.reading import Kind, Reading

QUANT_CONFIG = "hf_quant_config.json"
_RANK = re.compile(r"rank(\d{1,4})(?:\.engine|_managed_weights\.safetensors)$")


def add_weights(reading: Reading, folder: Path) -> None:
    """Weights that are absent, or only partly there, are unknown. That is not an error."""
    if reading.kind not in (Kind.ENGINE, Kind.MODEL) or not reading.has(Key.LAYERS):
        return
    try:
        files = {path.name: path for path in folder.iterdir() if path.name.endswith((".engine", ".safetensors", INDEX))}
        files = {name: path for name, path in files.items() if path.is_file()}
        if reading.kind is Kind.ENGINE:
            _add_engines(reading, files, folder)
        else:
            _add_tensors(reading, files)
    except OSError:
        return


def _evidence(reading: Reading, name: str, text: str) -> Evidence:
    return Evidence(str(PurePosixPath(reading.source).with_name(name)), None, text)


def _add_engines(reading: Reading, files: dict[str, Path], folder: Path) -> None:
    """A file under 1 MiB is a placeholder."""
    _add_absent_ranks(reading, files)
    sizes = {name: size for name, path in files.items() if (size := path.stat().st_size) >= MIB}
    by_rank: Counter[int] = Counter()
    for name, size in sizes.items():
        if found := _RANK.search(name):
            by_rank[int(found[1])] += size
    shared = 0
    shares_files = any(get_runtime(name).ranks_share_files for name in reading.runtimes)
    if shares_files and any(name.endswith(".engine") for name in sizes):
        shared = sum(size for name, size in sizes.items() if not _RANK.search(name))
        shared += sum(path.stat().st_size for part in ("visual", "audio") for path in folder.glob(f"{part}/*.engine"))
    ranks = [by_rank[rank] + shared for rank in range(len(by_rank))]
    if shared and not ranks:
        ranks = [shared]
    if ranks and all(rank in by_rank for rank in range(len(by_rank))):
        evidence = _evidence(reading, min(sizes), f"the sizes of {plural(len(sizes), 'file')}")
        reading.add(Key.ENGINE_FILES, ranks, Standing.BUILT, evidence)


def _add_absent_ranks(reading: Reading, files: dict[str, Path]) -> None:
    """Only a folder that has some engine files says anything about the others."""
    names = sorted(name for name in files if name.endswith(".engine") and _RANK.search(name))
    present = {int(found[1]) for name in names if (found := _RANK.search(name))}
    world = math.prod(reading.count(key) or 1 for key in (Key.TP, Key.PP, Key.CP))
    if names and world <= GPUS_IN_A_NODE and (absent := sorted(set(range(world)) - present)):
        evidence = _evidence(reading, names[0], f"the folder holds {listed(names[:GPUS_IN_A_NODE])}")
        reading.add(EngineKey.ABSENT_RANKS, absent, Standing.BUILT, evidence)


def _checkpoint_files(files: dict[str, Path]) -> list[str]:
    """A folder may also hold a consolidated copy, or adapters. Empty when a shard is absent."""
    if INDEX in files and files[INDEX].stat().st_size < MAX_HEADER_BYTES:
        with suppress(ValueError, LookupError, TypeError, AttributeError, RecursionError):
            named = sorted(set(json.loads(files[INDEX].read_bytes())["weight_map"].values()))
            if all(name in files for name in named):
                return named
    shards = sorted(name for name in files if re.fullmatch(r"model(?:\.safetensors)?-\d+-of-\d+\.safetensors", name))
    if shards and len(shards) >= int(re.findall(r"\d+", shards[0])[-1]):
        return shards
    return ["model.safetensors"] if "model.safetensors" in files else []


def _add_tensors(reading: Reading, files: dict[str, Path]) -> None:
    tensors: list[StoredTensor] = []
    names = _checkpoint_files(files)
    for name in names:
        try:
            with files[name].open("rb") as file:
                tensors += read_header(file, files[name].stat().st_size)
        except InputError as error:
            reading.add(Key.WEIGHT_FAULT, f"{name}: {error}", Standing.DECLARED, _evidence(reading, name, str(error)))
            if not isinstance(error, CutOff):
                return
            tensors += error.tensors
    if tensors:
        evidence = _evidence(reading, names[0], f"the headers of {plural(len(names), 'file')}")
        reading.facts += stored_facts(tensors, Facts(reading.facts), evidence)
