"""The server is asked to use more GPUs than it can see.

Each of the TP × PP × DP ranks needs a GPU of its own. What the server can see is narrowed first by the container
(--gpus, device_ids, nvidia.com/gpu) and then by CUDA_VISIBLE_DEVICES. A launch that spans nodes is judged only by the
runtime's own error.
"""

from collections.abc import Iterator
from math import prod

from inspectors.diagnosis.context.containers import container_of, parallel_sizes
from inspectors.diagnosis.context.failures import failures_matching
from inspectors.diagnosis.context.machine import listed_gpus
from inspectors.diagnosis.examples.containers import docker_run, pod
from inspectors.diagnosis.rule import CERTAIN, LIKELY, Example, Message, Problem, Scope, Subject, error, rule
from inspectors.diagnosis.symptoms.containers import TOO_FEW_GPUS, TOO_FEW_GPUS_WARNING
from inspectors.facts.fact import Evidence, Standing
from inspectors.facts.keys import Key
from inspectors.facts.settings import Origin
from inspectors.facts.symptom import detail
from inspectors.facts.topics.containers import ContainerKey
from inspectors.facts.units import listed
from inspectors.facts.versions import Span

DEVICE_ORDINAL = Message("device >= 0 && device < num_gpus", "invalid device ordinal", "Duplicate GPU detected : rank")
SPREADS_ONLY_WHEN_TOLD = {"fastdeploy": Span(), "sglang": Span(), "tensorrt-llm": Span(), "vllm": Span("0.12.0")}
"""These releases do not go on to a Ray cluster's other nodes by themselves."""

_SPANS_NODES = (
    "nnodes node_rank dist_init_addr nccl_init_addr ips master_addr headless data_parallel_size_local dpl "
    "data_parallel_address dpa data_parallel_rank data_parallel_backend gpus_per_node"
)
_ONE_NODE = (("nnodes", "1"), ("node_rank", "0"), ("data_parallel_backend", "mp"))
_TP4 = "--model org/model --tensor-parallel-size 4"
_SMI = "GPU 0: NVIDIA A10 (UUID: GPU-1)\nGPU 1: NVIDIA A10 (UUID: GPU-2)\n"
_NAMES = {Key.TP: "tensor parallel size", Key.PP: "pipeline parallel size", Key.DP: "data parallel size"}


@rule(
    Scope.ENGINE,
    examples=[
        Example(
            "CUDA_VISIBLE_DEVICES=0,1 vllm serve org/model --tensor-parallel-size 4",
            expect="Change CUDA_VISIBLE_DEVICES to expose 4 GPUs",
        ),
        Example(
            docker_run("--gpus 2 --ipc=host", _TP4),
            expect="Change --gpus to expose 4 GPUs, or set --tensor-parallel-size to 2",
        ),
        Example(
            pod(arguments="--model, org/model, --tensor-parallel-size=2"),
            expect="Tensor parallel size 2 needs 2 GPUs, but only 1 is visible",
        ),
        Example(
            _SMI + "python -m sglang.launch_server --model-path org/model --tp 2 --dp 2",
            expect="Tensor parallel size 2 × data parallel size 2 needs 4 GPUs",
        ),
        Example(
            "ValueError: World size (4) is larger than the number of available GPUs (2) in this node.",
            expect="(TP × PP × DP) needs 4 GPUs, but only 2 are visible",
        ),
        Example(
            "RuntimeError: please ensure that world_size (2) is less than than max local gpu count (1)",
            expect="expose 2 GPUs, or set --tensor-parallel-size to 1",
        ),
        Example(
            "ValueError: The number of required GPUs exceeds the total number of available GPUs in the cluster.",
            expect="The parallel layout (TP × PP × DP) needs more GPUs than are visible",
        ),
        Example(
            "RuntimeError: Only 1 GPUs are available, but 2 are required.",
            expect="expose 2 GPUs, or set --tp_size to 1, if the model then fits in memory",
        ),
        Example(
            "AssertionError: invalid CUDA_VISIBLE_DEVICES, should be equal to 4",
            expect="(TP × PP × DP) needs 4 GPUs, which is more than are visible",
        ),
        Example(
            "python -m sglang.launch_server --model-path org/model --tp 8\nRuntimeError: CUDA error: invalid device "
            "ordinal",
            expect="Tensor parallel size 8 needs 8 GPUs, which is more than are visible",
        ),
        Example("CUDA_VISIBLE_DEVICES=0,1 vllm serve org/model --tensor-parallel-size 2", expect=None),
        Example(docker_run("--gpus all", _TP4), expect=None),
        Example(docker_run("--gpus 2", _TP4 + " --distributed-executor-backend ray"), expect=None),
        Example(docker_run("--gpus 4", _TP4 + " --pipeline-parallel-size 2"), expect=None),
        Example(
            _SMI + "python -m sglang.launch_server --model-path org/model --tp 4 --nnodes 2 --node-rank 0", expect=None
        ),
        Example(
            _SMI + "python -m sglang.launch_server --model-path org/model --tp 2 --dp 2 --enable-dp-attention",
            expect=None,
        ),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    facts, sizes = subject.facts, parallel_sizes(subject)
    seen, ordinals = subject.symptoms(TOO_FEW_GPUS), subject.symptoms(DEVICE_ORDINAL)
    if not subject.started:
        seen += subject.symptoms(TOO_FEW_GPUS_WARNING)
    needed = int(detail(seen, "needed") or prod(sizes.values()))
    visible, limit, limit_evidence = _visible(subject)
    may_span_nodes = _may_span_nodes(subject, visible)
    if (logged := detail(seen, "visible")) and int(logged) != visible:
        visible, limit = int(logged), None
    is_short = visible is not None and 0 < visible < needed
    is_predicted = is_short and not may_span_nodes and not subject.started
    if visible == 0 or not (seen or ordinals or is_predicted):
        return

    tp = subject.spell(Key.TP) if subject.can_spell(Key.TP) else "the tensor parallel size"
    patch = None
    if facts.get(Key.TP, Standing.BUILT):
        use_fewer = "rebuild the engine for fewer ranks"
    elif visible and is_short and set(sizes) <= {Key.TP}:
        power_of_two = 2 ** (visible.bit_length() - 1)
        use_fewer = f"set {tp} to {power_of_two}"
        patch = subject.set(Key.TP, power_of_two) if sizes else None
    else:
        use_fewer = f"lower {tp} or the other parallel sizes to fit"
    fix = (
        f"Change {limit or 'CUDA_VISIBLE_DEVICES or the container'} to expose {needed if needed > 1 else 'enough'} "
        f"GPUs, or {use_fewer}, if the model then fits in memory."
    )
    if may_span_nodes or seen:
        fix += " Across nodes, check that every node has joined (ray status, --nnodes)."
    why = "Each rank needs a GPU of its own"
    follow_on = failures_matching(subject, "placement group|No available node types|ncclInvalidUsage|invalid usage")
    yield error(
        certainty=CERTAIN if seen else LIKELY,
        title=_title(sizes, needed, visible if is_short else None),
        explanation=f"{why}, and what the server can see is set by {limit}." if limit else f"{why}.",
        fix=fix,
        evidence=[*seen, *ordinals, *(facts.get(key) for key in sizes), *limit_evidence],
        patch=patch,
        folds=[*ordinals, *follow_on],
    )


def _title(sizes: dict[Key, int], needed: int, visible: int | None) -> str:
    layout = "The parallel layout (TP × PP × DP)"
    if sizes and prod(sizes.values()) == needed:
        layout = " × ".join(f"{_NAMES[key]} {size}" for key, size in sizes.items()).capitalize()
    if visible:
        return f"{layout} needs {needed} GPUs, but only {visible} {'is' if visible == 1 else 'are'} visible"
    if needed > 1:
        return f"{layout} needs {needed} GPUs, which is more than are visible"
    return f"{layout} needs more GPUs than are visible"


def _visible(subject: Subject) -> tuple[int | None, str | None, list[Evidence]]:
    """The number of visible GPUs, the settings that limit them, and where that shows."""
    count, gpus = subject.facts.count(ContainerKey.VISIBLE_GPUS), listed_gpus(subject)
    # A listing may have been cut short, so it counts only from its first GPU on.
    is_whole = bool(gpus) and {gpu.number for gpu in gpus} == set(range(len(gpus))) and not any(g.mig for g in gpus)
    if is_whole and count is None:
        return len(gpus), None, [gpus[-1].evidence]
    limits = [fact for fact in subject.facts.all(ContainerKey.VISIBLE_GPUS) if fact.value is not None]
    names = {fact.name or "": fact.evidence for fact in limits}
    if variable := subject.settings.get("CUDA_VISIBLE_DEVICES", Origin.ENVIRONMENT):
        names[variable.name] = variable.evidence
    return count, listed(list(names)) or None, list(names.values())


def _may_span_nodes(subject: Subject, visible: int | None) -> bool:
    settings, tp = subject.settings, subject.facts.count(Key.TP) or 1
    told = [each for each in settings.all(_SPANS_NODES, Origin.LAUNCH) if (each.name, each.text) not in _ONE_NODE]
    executor = settings.get("distributed_executor_backend", Origin.LAUNCH)
    world = subject.facts.get(Key.WORLD_SIZE, Standing.CONFIGURED)
    if told or (executor and executor.text != "mp") or (world and world.name and world.name != "--world_size"):
        return True
    if subject.has(SPREADS_ONLY_WHEN_TOLD):
        return False
    container = container_of(subject)
    is_node_sized = visible is not None and (tp <= visible or (visible >= 8 and not (container and container.direct)))
    return is_node_sized or settings.get("RAY_ADDRESS VLLM_HOST_IP", Origin.ENVIRONMENT) is not None
