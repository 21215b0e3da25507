"""Which files describe which live server."""

import re
from collections.abc import Iterator, Sequence

from inspectors.facts.fact import Facts
from inspectors.facts.keys import Key
from inspectors.facts.settings import Origin, Settings
from inspectors.facts.topics.containers import Container, ContainerKey
from inspectors.runtimes.reading import Kind, Reading

Readings = Sequence[Reading]


def match_servers(servers: Sequence[Readings], files: Sequence[Readings]) -> Iterator[tuple[int, int]]:
    """Pairs of positions, among those of one family. Where there are several, a port or a model must single one out."""
    possible = [
        (one, other)
        for one, server in enumerate(servers)
        for other, group in enumerate(files)
        if _share(_models(server), _models(group)) is not False
    ]
    if len(servers) == len(files) == 1:
        yield from possible
        return
    for trait in (_ports, _models):
        pairs = [(one, other) for one, other in possible if _share(trait(servers[one]), trait(files[other]))]
        for one, other in pairs:
            if sum(a == one or b == other for a, b in pairs) == 1:
                yield one, other
                possible = [(a, b) for a, b in possible if a != one and b != other]


def _share(ours: set[str], theirs: set[str]) -> bool | None:
    return bool(ours & theirs) if ours and theirs else None


def _models(readings: Readings) -> set[str]:
    """A repository's names, or else the last part of the path that the model was loaded from."""
    names = {reading.model.name for reading in readings if reading.model and reading.model.name}
    names |= {load.model for reading in readings for run in reading.runs for load in run.loads}
    facts = Facts(*(reading.facts for reading in readings), *(run.facts for each in readings for run in each.runs))
    path = facts.stated(Key.MODEL_PATH)
    return names or ({str(path).rstrip("/").rpartition("/")[2]} if path and "$" not in str(path) else set())


def _ports(readings: Readings) -> set[str]:
    """As this machine sees them, which for a container is the published one."""
    server = next((reading for reading in readings if reading.kind is Kind.SERVER), None)
    if server and (found := re.search(r":(\d+)(?:/|$)", server.source)):
        return {found[1]}
    containers = (record for reading in readings for record in reading.records if isinstance(record, Container))
    if published := {port.outside.rpartition(":")[2] for each in containers for port in each.ports if port.outside}:
        return published
    settings = Settings(
        *(each.settings for each in readings), *(run.settings for each in readings for run in each.runs)
    )
    written = {each.text for each in settings.all("port http_port grpc_port", Origin.LAUNCH, Origin.LOGGED)}
    facts = Facts(*(reading.facts for reading in readings))
    return written | {str(fact.value) for fact in facts.all(ContainerKey.LISTEN_PORT)}
