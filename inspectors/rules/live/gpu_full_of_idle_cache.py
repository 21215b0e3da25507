"""A GPU looks full because its server has reserved a KV cache, most of which is idle. This is normal.

It is said of a GPU that is at least 80% used, when the server's own metrics show it healthy and its cache at most 80%
in use. The bytes are given where a config or a log has the size of a block.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.watch import gpu_name, gpu_uses, quote_gpu
from inspectors.diagnosis.examples.common import model_config
from inspectors.diagnosis.examples.live import machine, serving, together, worker
from inspectors.diagnosis.rule import Example, Problem, Scope, Subject, info, rule
from inspectors.facts.fact import Evidence
from inspectors.facts.live.health import Use
from inspectors.facts.units import format_bytes, format_coarse, format_share

LOOKS_FULL = ROOMY = 0.8
_SIZED = serving(kv_max_blocks=28_000, kv_block_size=16)


@rule(
    Scope.MACHINE,
    examples=[
        Example(
            together(_SIZED, machine(), {"model/config.json": model_config(), "run.sh": "vllm serve ./model\n"}),
            expect="GPU 0 is 94% used, of which 44 GiB is idle KV cache: normal",
        ),
        Example(
            together(serving(), machine({}, {})),
            expect="GPU 0 is 94% used, and the KV cache that vLLM reserved is only 20% in",
        ),
        Example(machine(), expect=None),
        Example(together(serving(kv_usage=None), machine()), expect=None),
        Example(together(serving(kv_usage=0.98, waiting_requests=14), machine()), expect=None),
        Example(together(serving(), machine({"processes": (worker(30),)})), expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    if not subject.host:
        return
    for server in subject.host.servers:
        health = server.health
        usage = health.main[1].kv_usage if health and health.state.healthy and health.main else None
        # A GPU that something else fills is not explained by this server's cache.
        full = [
            use
            for use in gpu_uses(subject)
            if use.gpu.identity in server.held
            and (use.gpu.used_share or 0) >= LOOKS_FULL
            and sum(part.bytes for part in use.parts if part.holder == server.name) > (use.gpu.used_bytes or 0) / 2
        ]
        if not (health and full) or usage is None or usage > ROOMY:
            continue
        use = max(full, key=lambda use: use.gpu.used_share or 0)
        if idle := use.bytes(Use.KV_IDLE, holder=server.name):
            about = "about " if any(part.estimated for part in use.parts if part.use is Use.KV_IDLE) else ""
            because = f"of which {about}{format_coarse(idle)} is idle KV cache"
        else:
            because = f"and the KV cache that {server.name} reserved is only {format_share(usage)} in use"
        alike = ""
        if len(full) > 1:
            alike = f" Its other {len(full) - 1} GPUs are alike." if len(full) > 2 else " Its other GPU is alike."
        yield info(
            title=f"{gpu_name(subject, use.gpu)} is {format_share(use.gpu.used_share or 0)} used, {because}: normal",
            explanation=f"{server.name} takes its whole cache at start, so the GPU looks the same whether it is idle "
            f"or overloaded.{alike}",
            fix="No change is needed. Alert on KV cache usage and waiting requests, not on GPU memory.",
            evidence=[
                quote_gpu(
                    subject, use.gpu, f"{format_bytes(use.gpu.used_bytes)} of {format_bytes(use.gpu.total_bytes)}"
                ),
                Evidence(health.server.address, None, f"KV usage {format_share(usage)}, {health.state}"),
            ],
            about=server.name,
        )
