"""GPUs as `nvidia-smi` and the runtimes' environment reports list them."""

import re
from collections.abc import Iterator

from inspectors.calculators.capabilities import capability_of
from inspectors.calculators.gpus import known_gpus
from inspectors.facts.fact import Evidence, Standing
from inspectors.facts.keys import Key
from inspectors.facts.topics.host import GpuLinks, HostKey, ListedGpu, ListedProcess, distinct_gpus
from inspectors.facts.units import MIB
from inspectors.formats.limits import capped
from inspectors.formats.listings import below, rows
from inspectors.formats.text import Text
from inspectors.runtimes.reading import Reading

MAX_GPUS = 64

_DRIVER = r"(\d{3}\.\d{1,3}(?:\.\d{1,3})?)\b"
_DRIVERS = (
    ("Driver Version", rf"Driver Version ?: {_DRIVER}"),
    ("KMD Version", rf"KMD Version ?: {_DRIVER}"),
    ("river version", rf"(?i:nvidia) driver version ?: {_DRIVER}"),
)
_NAME_ROW = r"(?:^|\| ?)(\d{1,2}) ([^|]{2,60}?) (?:On|Off|N/A|WDDM|TCC|MCDM) ?\| ?[\dA-Fa-f]{4,8}:[^|]*\|([^|]*)"
_MEMORY = r"(\d{1,7}) ?MiB ?/ ?(\d{1,7}) ?MiB"
_PROCESS = r"(?:^|\| ?)(\d{1,2})(?: (?:N/A|\d+)){0,2} (\d{1,9}) (?:[CGM]\+)?[CGM] (.+?) (?:(\d{1,7}) ?MiB|N/A) ?\|?$"
_NAMED = r"(?:^|configuration ?: ?)GPU (\d{1,2}(?:,\d{1,2})*): ([^():]{2,60}?(?:\(nvgpu\))?)(?: \(UUID: .*)?$"
_COLUMNS = r"^((?:[a-z_.]+(?: \[\S+\])?, ?)+[a-z_.]+(?: \[\S+\])?)$"
_MAKER = r"NVIDIA|Tesla|Quadro|GeForce|GRID|TITAN"
_LINK = r"(?:X|NV\d{1,2}|PIX|PXB|PHB|NODE|SYS|SOC)\b"
_MODES = {"Default": "default", "E. Process": "exclusive", "Exclusive_Process": "exclusive", "Prohibited": "prohibited"}


def read_gpus(text: Text, reading: Reading) -> None:
    listed = distinct_gpus([*_named(text), *_queried(text, reading), *_table(text)])
    gpus = list(capped(listed, MAX_GPUS, "GPUs", of_traffic=True))
    if gpus:
        reading.records += [*gpus, *_processes(text)]
    reading.records += _links(text)
    for literal, pattern in _DRIVERS:
        for found, evidence in rows(text, literal, pattern):
            reading.add(HostKey.DRIVER, found[1], Standing.OBSERVED, evidence)
    for found, evidence in rows(text, "NVIDIA-SMI ", r"CUDA (?:UMD )?Version: (\d{1,2}\.\d)"):
        reading.add(HostKey.DRIVER_CUDA, found[1], Standing.OBSERVED, evidence)
    if len({gpu.name for gpu in gpus}) == 1 and gpus[0].name:
        reading.add(Key.GPU_NAME, gpus[0].name, Standing.OBSERVED, gpus[0].evidence)
    if len({gpu.capability for gpu in gpus}) == 1 and gpus[0].capability:
        reading.add(Key.CAPABILITY, gpus[0].capability, Standing.DERIVED, gpus[0].evidence)


def _table(text: Text) -> Iterator[ListedGpu]:
    if "MiB" not in text.content and "NVIDIA-SMI" not in text.content:
        return
    for found, evidence in rows(text, "0000", _NAME_ROW):
        figures, last, *_ = [*(line for line, _ in below(text, evidence, 2)), "", ""]
        mig = bool(re.search(r"\| ?Enabled\*? ?\|?$", last))
        memory, busy = re.search(_MEMORY, figures), re.search(r"\| ?(\d{1,3})% [A-Z]", figures.rpartition("MiB")[2])
        used, total = (int(memory[1]) * MIB, int(memory[2]) * MIB) if memory and not mig else (None, None)
        ecc, shown = found[3].strip(), found[2].strip()
        yield ListedGpu(
            int(found[1]),
            _whole_name(shown, total),
            total,
            used,
            Evidence(text.name, evidence.line, f"{evidence.text} {figures}"),
            capability_of(re.sub(r"(?<![a-zA-Z\d])(?:[A-Z]?\d{1,2}|[A-Z]+)\.\.\.$", "", shown)),
            int(busy[1]) if busy else None,
            next((mode for word, mode in _MODES.items() if word in figures), None),
            mig,
            int(ecc) if ecc.isdecimal() else None,
        )


def _whole_name(shown: str, total: int | None) -> str | None:
    """An old table cuts a name off after 15 characters. Its start and the memory may leave only one GPU."""
    if not shown.endswith("..."):
        return None if "ERR!" in shown else shown
    start = shown.removesuffix("...").strip()
    if not total or not re.search(r"\d\d", start):
        return None
    alike = (gpu for gpu in known_gpus() if gpu.nvml_bytes and abs(gpu.nvml_bytes - total) < total / 50)
    fitting = {gpu.name: alias for gpu in alike for alias in reversed(gpu.aliases) if start in alias}
    return next(iter(fitting.values())) if len(fitting) == 1 else None


def _processes(text: Text) -> Iterator[ListedProcess]:
    found: dict[tuple[str, str], ListedProcess] = {}
    for _, heading in rows(text, "Process name", "PID"):
        for line, number in below(text, heading):
            if "Process name" in line:
                break
            if row := re.search(_PROCESS, line):
                used = int(row[4]) * MIB if row[4] else None
                evidence = Evidence(text.name, number, line)
                found[row[1], row[2]] = ListedProcess(int(row[1]), int(row[2]), row[3], used, evidence)
            elif "+--" in line:
                break
    yield from found.values()


def _named(text: Text) -> Iterator[ListedGpu]:
    """`nvidia-smi -L` and `-q`, and the environment reports."""
    for place, (found, evidence) in enumerate(rows(text, "Product Name", rf"^Product Name : ((?:{_MAKER}).{{1,60}})$")):
        yield ListedGpu(place, found[1], None, None, evidence, capability_of(found[1]))
    if "GPU 0" not in text.content:
        return
    for found, evidence in rows(text, "GPU ", _NAMED):
        if re.match(_MAKER, found[2]) or ("(UUID: " in found.string and capability_of(found[2])):
            mig = any(line.startswith("MIG ") for line, _ in below(text, evidence, 1))
            for number in found[1].split(","):
                yield ListedGpu(int(number), found[2], None, None, evidence, capability_of(found[2]), mig=mig)


def _queried(text: Text, reading: Reading) -> Iterator[ListedGpu]:
    """`--query-gpu` as CSV. Without a header, the command above the rows names the columns."""
    headers = [
        *(row for literal in ("name,", ", name", ",name") for row in rows(text, literal, _COLUMNS)),
        *rows(text, "--query-gpu", r"--query-gpu[= ]([\w.,]+).*noheader"),
    ]
    for header, heading in headers:
        columns = [column.split("[")[0].strip().replace("gpu_name", "name") for column in header[1].split(",")]
        filled = (each for each in below(text, heading, MAX_GPUS) if each[0].strip(", "))
        for place, (line, number) in enumerate(filled):
            values = [value.strip() for value in line.split(",")]
            row = dict(zip(columns, values, strict=False))
            if len(values) != len(columns) or not re.match(_MAKER, row.get("name", "")):
                break
            evidence, mig = Evidence(text.name, number, line), row.get("mig.mode.current") == "Enabled"
            index, total, used, free, busy = (
                _figure(row.get(column, ""))
                for column in ("index", "memory.total", "memory.used", "memory.free", "utilization.gpu")
            )
            if used is None and total and free is not None:
                used = total - free
            stated = re.fullmatch(r"\d{1,2}\.\d", row.get("compute_cap", ""))
            yield ListedGpu(
                place if index is None else index,
                row["name"],
                total * MIB if total and not mig else None,
                None if used is None or mig else used * MIB,
                evidence,
                float(stated[0]) if stated else capability_of(row["name"]),
                busy,
                _MODES.get(row.get("compute_mode", "")),
                mig,
            )
            if not place and (driver := re.fullmatch(_DRIVER, row.get("driver_version", ""))):
                reading.add(HostKey.DRIVER, driver[1], Standing.OBSERVED, evidence)


def _figure(value: str) -> int | None:
    return int(found[1]) if (found := re.fullmatch(r"(\d{1,7}) ?(?:MiB|%)?", value)) else None


def _links(text: Text) -> list[GpuLinks]:
    if "GPU0" not in text.content:
        return []
    found = {int(row[1]): (row[2].split(), quote) for row, quote in rows(text, "GPU", rf"^GPU(\d\d?)((?: {_LINK})+)")}
    # The columns after the GPUs' are network cards.
    return [GpuLinks(gpu, tuple(kinds[: max(found) + 1]), quote) for gpu, (kinds, quote) in found.items()]
