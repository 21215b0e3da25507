"""The other servers among the inputs that surely run on a GPU of this one."""

from typing import NamedTuple

from inspectors.calculators.allowance import Place
from inspectors.diagnosis.context.fractions import is_out_of_range
from inspectors.diagnosis.context.memory.hardware import chosen_gpus, ranks
from inspectors.diagnosis.rule import Subject
from inspectors.facts.deployment import Deployment
from inspectors.facts.fact import Evidence, Facts
from inspectors.facts.keys import Key
from inspectors.facts.settings import Origin
from inspectors.facts.topics.containers import Container


class Neighbour(NamedTuple):
    subject: Subject
    gpu: int
    evidence: Evidence
    earlier: bool

    @property
    def share(self) -> float | None:
        """A server whose fraction is out of range does not start, and so holds nothing."""
        fraction = self.subject.facts.number(Key.FRACTION)
        return None if is_out_of_range(fraction) else fraction


def _gpus(deployment: Deployment, facts: Facts) -> set[int]:
    chosen, needed = chosen_gpus(deployment), ranks(facts)
    if facts.unknown(Key.TP) or deployment.settings.get("base_gpu_id gpus nnodes", Origin.LAUNCH):
        return set()
    return set(range(needed) if chosen is None else chosen[:needed])


def counts_others(subject: Subject) -> bool:
    """Whether other processes' memory is paid from this server's fraction."""
    sizing = subject.job().sizing
    return bool(sizing.fraction_of) and sizing.others(subject.facts) is Place.INSIDE


def launch_line(subject: Subject) -> Evidence | None:
    return next((setting.evidence for setting in subject.deployment.settings.of(Origin.LAUNCH)), None)


def _address(deployment: Deployment) -> object:
    """Two servers with one address are alternatives, and do not run together."""
    container, port = next(iter(deployment.records_of(Container)), None), deployment.settings.get("port", Origin.LAUNCH)
    if container and not container.host_network:
        return {each.outside for each in container.ports} or container.name
    return port.text if port else "8000"


def neighbours(subject: Subject) -> list[Neighbour]:
    """Only those that one file starts: two files may be for two machines."""
    own, line, found = _gpus(subject.deployment, subject.facts), launch_line(subject), []
    for peer in subject.deployment.peers:
        other = Subject(peer, peer.engines[0]) if len(peer.engines) == 1 else None
        if not (line and other and (there := launch_line(other))) or there.source != line.source:
            continue
        if (shared := own & _gpus(peer, other.facts)) and _address(subject.deployment) != _address(peer):
            found.append(Neighbour(other, min(shared), there, (there.line or 0) < (line.line or 0)))
    return found
