"""RAM and disks as `free`, /proc/meminfo, `df` and `du` list them."""

import re

from inspectors.facts.fact import Evidence, Standing
from inspectors.facts.topics.host import Disk, FolderSize, HostKey
from inspectors.facts.units import GIB, KIB, MIB, parse_size
from inspectors.formats.listings import below, rows
from inspectors.formats.text import Text
from inspectors.runtimes.reading import Reading

_SIZE = r"\d{1,15}(?:[.,]\d{1,2})?(?:[KMGT]i?B?|B)?"
_UNITS = {"b": 1, "k": KIB, "m": MIB, "g": GIB}
_MAX_RAM = 2500 * GIB
"""`free` prints no unit. A server's RAM is within a factor of 1,024 below this in only one of them."""


def read_resources(text: Text, reading: Reading) -> None:
    for found, evidence in rows(text, "Mem:", rf"^Mem: ({_SIZE})(?: {_SIZE}){{4}} ({_SIZE})$"):
        row_at = (evidence.line or 0) - 1
        above = [line for line in text.lines[max(row_at - 4, 0) : row_at] if line.strip()][-2:]
        if above and "available" not in above[-1]:  # an old `free`, whose last column is the page cache
            continue
        flag = re.search(r"\bfree -([bkmg])\b", above[0][-200:]) if above else None
        fitting = (unit for unit in (GIB, MIB, KIB) if _bytes(found[1], unit) < _MAX_RAM)
        unit = _UNITS[flag[1]] if flag else next(fitting, 1)
        reading.add(HostKey.RAM, _bytes(found[1], unit), Standing.OBSERVED, evidence)
        reading.add(HostKey.RAM_AVAILABLE, _bytes(found[2], unit), Standing.OBSERVED, evidence)
    for name, key in (("MemTotal:", HostKey.RAM), ("MemAvailable:", HostKey.RAM_AVAILABLE)):
        for found, evidence in rows(text, name, rf"^{name} (\d{{1,12}}) kB$"):
            reading.add(key, int(found[1]) * KIB, Standing.OBSERVED, evidence)

    for found, heading in rows(text, "Mounted on", r"^Filesystem (?:Type )?(?:Size|1([KMG])-blocks) Used Avail"):
        unit = _UNITS[(found[1] or "b").lower()]
        for line, number in below(text, heading):
            if "Mounted on" in line:
                break
            if row := re.search(rf"(?:^| )({_SIZE}) {_SIZE} ({_SIZE}) \d{{1,3}}% (/.*)$", line):
                evidence = Evidence(text.name, number, line)
                reading.records.append(Disk(row[3], _bytes(row[1], unit), _bytes(row[2], unit), evidence))
            elif " " in line or not line:  # a long device name stands on a line of its own
                break
    for _, command in rows(text, "du -", r"\bdu -\w*h"):
        for line, number in below(text, command):
            if not (row := re.fullmatch(r"(\d{1,4}(?:[.,]\d)?[KMGT]) (\S+)", line)):
                break
            reading.records.append(FolderSize(row[2], _bytes(row[1], 1), Evidence(text.name, number, line)))


def _bytes(shown: str, unit: int) -> int:
    return int(shown) * unit if shown.isdecimal() else parse_size(shown).bytes
