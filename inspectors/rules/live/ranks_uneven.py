"""One rank of a server carries much more, or much less, than the others.

Data-parallel ranks each have a cache and a queue, so one can be full while another has room. Tensor-parallel ranks work
in step: one that idles while the others are at full utilisation has stopped, and they are waiting for it. They also
hold equal shares of memory, give or take a tenth of the GPU.
"""

from collections.abc import Iterator

from inspectors.calculators.tracks import Point
from inspectors.diagnosis.context.watch import gpu_in, gpu_name, quote_gpu, watched_models
from inspectors.diagnosis.examples.live import machine, serving, together, worker
from inspectors.diagnosis.rule import LIKELY, POSSIBLE, Example, Problem, Scope, Subject, info, rule, warning
from inspectors.facts.keys import Key
from inspectors.facts.live.health import GpuServer, Host
from inspectors.facts.live.readings import Gpu, Machine, RankLoad
from inspectors.facts.units import format_bytes, format_seconds, format_share

_TP2 = together(serving(), {"run.sh": "vllm serve org/model --tensor-parallel-size 2\n"})


def _pair(point: Point) -> tuple[RankLoad, RankLoad] | None:
    """A rank with a queue, and one with less than half its load."""

    def requests(rank: RankLoad) -> int:
        return (rank.active_requests or 0) + (rank.waiting_requests or 0)

    ranks = sorted((rank for rank in point.model.ranks if rank.active_requests is not None), key=requests)
    if not ranks or (ranks[-1].waiting_requests or 0) < 2 or ranks[0].waiting_requests:
        return None
    return (ranks[-1], ranks[0]) if requests(ranks[-1]) > 2 * requests(ranks[0]) else None


def _queues(subject: Subject) -> Iterator[Problem]:
    for each in watched_models(subject):
        if (stretch := each.points.stretch(_pair)) and (pair := _pair(stretch.last)):
            most, least = pair
            yield warning(
                certainty=LIKELY,
                title=f"Rank {most.rank} of {each.model.name} has {most.waiting_requests:,} waiting, while rank "
                f"{least.rank} runs only {least.active_requests:,}",
                explanation=f"The data-parallel ranks have been this uneven for {format_seconds(stretch.seconds)}. A "
                "request stays on the rank that it was given to.",
                fix="Route by load rather than round-robin or by session, and check that the idle rank gets requests "
                "at all.",
                evidence=[
                    each.quote(f"rank {r.rank}: {r.active_requests:,} running, {r.waiting_requests or 0:,} waiting")
                    for r in pair
                ],
                about=each.model.name,
                ongoing=stretch.ongoing,
            )


def _gpus(subject: Subject, host: Host, server: GpuServer, ranks: list[Gpu]) -> Iterator[Problem]:
    def idle_one(reading: Machine) -> Gpu | None:
        now = [gpu_in(reading, gpu) for gpu in ranks]
        rest = [gpu for gpu in now if (gpu.utilization or 0) < 0.9]
        return rest[0] if len(rest) == 1 and rest[0].utilization is not None and rest[0].utilization < 0.05 else None

    if (stretch := host.window.stretch(idle_one)) and (idle := idle_one(stretch.last)):
        yield warning(
            certainty=LIKELY,
            title=f"{gpu_name(subject, idle)} has idled for {format_seconds(stretch.seconds)} while the other ranks of "
            f"{server.name} are fully busy",
            explanation="Tensor-parallel ranks work in step. The busy ones are probably spinning in a collective, "
            "waiting for it.",
            fix="Look for that rank's error in the log, save its stack with py-spy dump, and restart the server.",
            evidence=[quote_gpu(subject, gpu, f"utilisation {format_share(gpu.utilization or 0)}") for gpu in ranks],
            about=server.name,
            ongoing=stretch.ongoing,
        )
    (low, least), *_, (high, most) = sorted(
        ((server.held[gpu.identity] or 0, gpu) for gpu in ranks), key=lambda item: item[0]
    )
    started = server.health and server.health.server.status == "ready"
    if started and low and most.total_bytes and high - low > most.total_bytes / 10:
        yield info(
            certainty=POSSIBLE,
            title=f"{server.name} holds {format_bytes(high - low)} more on {gpu_name(subject, most)} than on "
            f"{least.label}",
            explanation="Tensor-parallel ranks hold equal shares. An encoder, or the other ranks' CUDA contexts, can "
            "add to one, and that one runs out of memory first.",
            fix="If the fuller GPU is short of memory, lower the memory fraction, or move the extra load to another "
            "GPU.",
            evidence=[quote_gpu(subject, gpu, format_bytes(size)) for size, gpu in ((high, most), (low, least))],
            about=f"{server.name} memory",
        )


@rule(
    Scope.SERVER | Scope.MACHINE,
    examples=[
        Example(
            serving(ranks=(RankLoad("0", 0.97, 30, 12), RankLoad("1", 0.1, 3, 0))),
            expect="Rank 0 of llm has 12 waiting, while rank 1 runs only 3",
        ),
        Example(
            together(_TP2, machine({"utilization": 1.0}, {"utilization": 0.0})),
            expect="GPU 1 has idled for 60 s while the other ranks of vLLM are fully busy",
        ),
        Example(
            together(_TP2, machine({}, {"processes": (worker(60, 102),)})),
            expect="vLLM holds 15 GiB more on GPU 0 than on GPU 1",
        ),
        Example(serving(ranks=(RankLoad("0", 0.97, 30, 12), RankLoad("1", 0.95, 28, 9))), expect=None),
        Example(serving(ranks=(RankLoad("0", 0.1, 3, 0), RankLoad("1", 0, 0, 0))), expect=None),
        Example(together(_TP2, machine({}, {})), expect=None),
        Example(together(serving(), machine({"utilization": 1.0}, {"utilization": 0.0})), expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    yield from _queues(subject)
    if not ((host := subject.host) and host.current):
        return
    for server in host.servers:
        ranks = [use.gpu for use in host.gpus if use.gpu.identity in server.held]
        if server.engine and len(ranks) > 1 and server.engine.facts.count(Key.TP) == len(ranks):
            yield from _gpus(subject, host, server, ranks)
