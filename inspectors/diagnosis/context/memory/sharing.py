"""Who else uses a server's GPU: the other servers among the inputs, and the processes that a log reveals."""

from contextlib import suppress
from typing import NamedTuple

from inspectors.calculators.allowance import Place
from inspectors.diagnosis.context.memory.budget import (
    MAX_FRACTION,
    SHARE_OF_WHOLE_GPU,
    hundredths,
    is_out_of_range,
    patch,
)
from inspectors.diagnosis.context.memory.hardware import busiest, chosen_gpus, holders, name_holders, ranks
from inspectors.diagnosis.rule import Problem, Subject, error
from inspectors.diagnosis.symptoms.memory import SHARE_NOT_FREE
from inspectors.facts.deployment import Deployment
from inspectors.facts.fact import Evidence, Facts
from inspectors.facts.keys import Key
from inspectors.facts.settings import Origin
from inspectors.facts.topics.containers import Container
from inspectors.facts.units import GIB, format_bytes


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
    """The other servers on its GPUs. Only those in the same file count, since two files may be for two machines."""
    own, line, found = _gpus(subject.deployment, subject.facts), launch_line(subject), []
    for peer in subject.deployment.peers:
        other = Subject(peer, peer.engines[0]) if len(peer.engines) == 1 else None
        if not (line and other and (there := launch_line(other))) or there.source != line.source:
            continue
        if (shared := own & _gpus(peer, other.facts)) and _address(subject.deployment) != _address(peer):
            found.append(Neighbour(other, min(shared), there, (there.line or 0) < (line.line or 0)))
    return found


def charged_for_others(subject: Subject) -> Problem | None:
    """For a server whose fraction must cover its neighbours too, where the inputs show one."""
    gpu, peers, fraction = busiest(subject), neighbours(subject), subject.facts.number(Key.FRACTION)
    held = (gpu.used_bytes or 0) / gpu.total_bytes if gpu and gpu.total_bytes else 0
    shares = [peer.share or 0 for peer in peers]
    # Where the release is unknown, a neighbour that alone fills the share is the sign of this accounting.
    unsure = subject.has(SHARE_OF_WHOLE_GPU) and not subject.facts.version and fraction and fraction < 0.6
    if not (counts_others(subject) or unsure) or (held := held or max(shares, default=0)) < 0.08:
        return None
    name, own = subject.spell(Key.FRACTION), subject.facts.stated(Key.FRACTION)
    both = hundredths(held + (fraction or 1))
    fix = "Stop the other process, or pick a free GPU with CUDA_VISIBLE_DEVICES."
    if own and held < 0.85:
        both = min(both, MAX_FRACTION)
        fix = f"Raise this server's {name} to {both:g}, to cover both. Or give it a GPU of its own."
    amount = format_bytes(gpu.used_bytes) if gpu else f"{held:.0%} of the GPU"
    return error(
        title=f"Another process on the same GPU holds {amount}, which is counted against this server's fraction of "
        f"{subject.facts.get(Key.FRACTION)}",
        explanation=f"{subject.runtime} takes everything in use on the GPU out of its own share, which leaves too "
        f"little for the KV cache.{name_holders(holders(subject, gpu))}",
        fix=fix,
        evidence=[gpu.evidence if gpu else peers[0].evidence, own],
        patch=patch(subject, Key.FRACTION, both) if own and held < 0.85 else None,
    )


class Refusal(NamedTuple):
    free: float
    total: float
    share: float

    @property
    def held_by_others(self) -> bool:
        """More is in use than the process's own CUDA context and communication buffers explain."""
        return self.total - self.free > max(1.5 * GIB, 0.03 * self.total)


def refusal(subject: Subject) -> Refusal | None:
    """The figures with which the server refused its fraction, on the GPU that had least free."""
    found = []
    for details in (symptom.details for symptom in subject.symptoms(SHARE_NOT_FREE)):
        with suppress(KeyError, ValueError):
            found.append(Refusal(float(details["free"]) * GIB, float(details["total"]) * GIB, float(details["share"])))
    return min((each for each in found if each.total), default=None)
