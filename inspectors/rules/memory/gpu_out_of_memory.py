"""An allocation on the GPU failed.

The right fix depends on when, and is sometimes the opposite. Weights that do not fit need quantising or more GPUs.
An engine's execution context and the profiling run need lower limits. From the KV cache on (graph capture, the
sampler's warm-up, real load) the cache has left too little, and the memory fraction must go down. The phase is read
from the traceback's frames, or else from how far the log had got; where neither shows it, the finding says so. When
the message's own figures show that other processes hold much of the GPU, they are named as the cause.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.memory.allocation import allocation
from inspectors.diagnosis.context.memory.budget import SHARE_OF_WHOLE_GPU, covers_weights, hundredths
from inspectors.diagnosis.context.memory.failure_phase import failed_work, failure_phase
from inspectors.diagnosis.context.memory.hardware import (
    also_in_use,
    busiest,
    gpu_memory,
    held_by_other_programs,
    holders,
    name_holders,
    ranks,
)
from inspectors.diagnosis.context.memory.remedies import BY_PHASE, unplaced
from inspectors.diagnosis.context.memory.remedy import RAN_OUT, Failure, Remedy
from inspectors.diagnosis.context.memory.weights import weights_per_gpu
from inspectors.diagnosis.examples.common import pool_log, triton_log, trt_log
from inspectors.diagnosis.examples.memory import frames, sglang_log, torch_failure, vllm_log
from inspectors.diagnosis.folding import same_failure
from inspectors.diagnosis.rule import (
    CERTAIN,
    LIKELY,
    Example,
    Message,
    Problem,
    Scope,
    Subject,
    Wording,
    error,
    rule,
)
from inspectors.diagnosis.symptoms import phases
from inspectors.diagnosis.symptoms.general import OUT_OF_GPU_MEMORY
from inspectors.facts.keys import Key
from inspectors.facts.symptom import Symptom
from inspectors.facts.topics.memory import MemoryKey
from inspectors.facts.units import GIB, format_bytes

FURTHER_INSTANCE = Message(
    Wording(
        "TRITONBACKEND_ModelInstanceInitialize: ",
        pattern=r"Initialize: (?P<model>[\w.-]{1,200}?)_0_(?P<instance>[1-9]\d{0,3}) \(GPU",
        generic=True,
    ),
    runtime="triton",
    fails=False,
)
# nearly always for want of memory, which the message does not say
LIBRARY_COULD_NOT_START = Message(
    Wording("CUBLAS_STATUS_NOT_INITIALIZED when calling `cublasCreate", generic=True),
    Wording("NVML_SUCCESS == r INTERNAL ASSERT", generic=True),
)

_OOM = trt_log("CUDA runtime error in ::cudaMalloc(ptr, n): out of memory", level="ERROR")
_SAID_BY_OTHER_LIBRARIES = ("unhandled cuda error", "ncclUnhandledCudaError", "deserialize cuda")


@rule(
    Scope.DEPLOYMENT,
    supersedes=["context-logits-outgrow-memory"],
    examples=[
        Example(_OOM, expect="them or use more GPUs (--tp_size). If later"),
        Example(pool_log(28.59, 7528) + _OOM, expect="The GPU ran out of memory after the KV cache was sized"),
        Example(
            vllm_log() + frames("load_model") + torch_failure(), expect="The GPU ran out of memory loading the model"
        ),
        Example(
            vllm_log() + frames("load_model") + torch_failure(own_gib=4),
            expect="The GPU ran out of memory because other processes hold 17.94 GiB of",
        ),
        Example(
            sglang_log("Capture cuda graph begin.") + torch_failure(),
            expect="The GPU ran out of memory capturing CUDA graphs",
        ),
        Example(
            "Out of memory error on GPU 0. Cannot allocate 1.500000GB memory on GPU 0, 79.0GB memory has been "
            "allocated",
            expect="them or use more GPUs (the tensor parallel setting). If later",
        ),
        Example(
            triton_log(
                "failed to load 'ocr' version 1: Failed to allocate memory for requested buffer of size 268435456"
            ),
            expect="The GPU ran out of memory for the models in the repository",
        ),
        Example(
            "RuntimeError: CUDA error: CUBLAS_STATUS_NOT_INITIALIZED when calling `cublasCreate(handle)`",
            expect="them or use more GPUs (the tensor parallel setting). If later",
        ),
        Example(pool_log(28.59, 7528), expect=None),
        Example("ray.exceptions.OutOfMemoryError: Task was killed due to the node running low on memory.", expect=None),
    ],
    sources=[
        "https://github.com/vllm-project/vllm/issues/5907",
        "https://github.com/NVIDIA/TensorRT-LLM/issues/7818",
        "https://github.com/triton-inference-server/tensorrtllm_backend/issues/281",
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    # TensorRT's builder runs out of memory on single candidate kernels, and goes on.
    signs = (OUT_OF_GPU_MEMORY, LIBRARY_COULD_NOT_START)
    if not (seen := [symptom for symptom in subject.symptoms(*signs) if not symptom.survived]):
        return
    subject = _with_its_engine(subject, seen[0])
    figures, when, gpu = allocation(subject, seen), failure_phase(subject, seen), gpu_memory(subject)
    capacity = figures.capacity or (gpu.value if gpu and isinstance(gpu.value, int) else None)
    listing = busiest(subject)
    if not figures.capacity and listing and listing.total_bytes:
        figures = figures._replace(capacity=listing.total_bytes, others=held_by_other_programs(subject, listing))
    failure, load = Failure(subject, figures, capacity, failed_work(subject, seen[0])), weights_per_gpu(subject)
    hopeless = load and capacity and load.least > capacity and when.phase in (None, phases.WEIGHTS)

    if figures.crowded and not hopeless and when.phase is not phases.WAKING:
        remedy = _crowded(failure)
    elif (instances := _instances(subject, seen[0])) or not subject.engine:
        remedy = instances or _without_an_llm(failure, when.phase)
    else:
        remedy = (BY_PHASE[when.phase] if when.phase else unplaced)(failure)
    if figures.free is None and not (figures.crowded or hopeless) and when.phase is not phases.SERVING:
        remedy = remedy._replace(explanation=remedy.explanation + also_in_use(subject))
    fragments = (
        f" {format_bytes(figures.idle)} is lost to fragmentation: try PYTORCH_CUDA_ALLOC_CONF=expandable_segments:True."
    )
    sure = any(symptom.sign is OUT_OF_GPU_MEMORY for symptom in seen)
    doubt = " The library does not give its reason, which is nearly always this." * (not sure)
    yield error(
        certainty=CERTAIN if sure else LIKELY,
        title=remedy.title,
        explanation=remedy.explanation + figures.sentence + doubt,
        fix=remedy.fix + fragments * figures.fragmented,
        evidence=[*seen, when.evidence, *remedy.evidence],
        patch=remedy.edit,
        folds=_echoes(subject, seen),
    )


def _with_its_engine(subject: Subject, failure: Symptom) -> Subject:
    """Of several engines, the one that the line names, or else the last to begin loading."""
    engines, model = subject.deployment.engines, failure.details.get("model")
    named = [engine for engine in engines if model and engine.name == model]
    if model and not named and any(each.name == model and not each.serves_llm for each in subject.deployment.models):
        return subject
    started = [engine for engine in engines if engine.starts]
    return subject._replace(engine=next(reversed(named or started or engines), None))


def _echoes(subject: Subject, failures: list[Symptom]) -> list[Symptom]:
    """The errors in which NCCL or TensorRT report the same failure in their own words."""
    lines = dict.fromkeys(line for each in failures for line in same_failure(each, subject.deployment.symptoms))
    errors = (line for line in lines if line.sign.fails)
    return [line for line in errors if any(words in line.evidence.text for words in _SAID_BY_OTHER_LIBRARIES)]


def _crowded(failure: Failure) -> Remedy:
    subject, figures, gpu = failure.subject, failure.allocation, busiest(failure.subject)
    fix = "Find them with nvidia-smi and stop them, or pick a free GPU with CUDA_VISIBLE_DEVICES."
    if figures.processes > 2 and figures.processes >= ranks(subject.facts) - 1 > 1:
        fix += " If they are this server's own ranks, they all use one GPU: give each rank its own."
    elif figures.capacity and covers_weights(subject) and (left := 0.95 - figures.others / figures.capacity) > 0.1:
        most = f" to {hundredths(left):g} or less" * bool(subject.has(SHARE_OF_WHOLE_GPU))
        fix += f" To share the GPU, lower {subject.spell(Key.FRACTION)}{most}, if the model fits in that."
    return Remedy(
        f"{RAN_OUT} because other processes hold {format_bytes(figures.others)} of its "
        f"{format_bytes(figures.capacity)}",
        "That much of the memory in use is not this process's: it may be another server, a training job, or a worker "
        f"left by an earlier run.{name_holders(holders(subject, gpu))}",
        fix,
        (gpu.evidence if gpu else None,),
    )


def _instances(subject: Subject, failure: Symptom) -> Remedy | None:
    """A model server loads a whole copy of a model for each instance."""
    model = failure.details.get("model")
    further = [each for each in subject.symptoms(FURTHER_INSTANCE) if model in (None, each.details["model"])]
    if not model and subject.engine:
        further = [each for each in further if each.details["model"] == subject.engine.name]
    if not (last := max(further, key=lambda each: int(each.details["instance"]), default=None)):
        return None
    return Remedy(
        f"{RAN_OUT} with {int(last.details['instance']) + 1} or more instances of {last.details['model']} on it",
        "Each instance takes its own working memory, and in most backends its own copy of the weights.",
        "Lower `count` in the instance_group of its config.pbtxt, or spread the instances with `gpus`.",
        (last.evidence,),
    )


def _without_an_llm(failure: Failure, phase: Message | None) -> Remedy:
    if not failure.subject.deployment.host or phase is phases.BUILDING:
        return (BY_PHASE[phase] if phase else unplaced)(failure)
    pool = failure.subject.facts.get(MemoryKey.GPU_TENSOR_POOL)
    size = str(pool).rpartition(":")[2][:15]
    if size.isdecimal() and int(size) > max(2 * GIB, (failure.capacity or 0) / 4):
        return Remedy(
            f"{RAN_OUT} beside a pool of {format_bytes(int(size))} that the server reserves for tensors",
            "That pool holds only inputs and outputs. The models cannot use it, so a larger one leaves them less.",
            f"Lower or remove {failure.subject.spell(MemoryKey.GPU_TENSOR_POOL)}. Its default is 64 MiB.",
            (pool,),
        )
    if phase is phases.SERVING:
        return Remedy(
            f"{RAN_OUT} while running a batch",
            "The models loaded. Their activations grow with the batch, the inputs' size and the number of instances.",
            "Lower max_batch_size or the instance_group's `count` in config.pbtxt, or send smaller inputs.",
        )
    return Remedy(
        f"{RAN_OUT} for the models in the repository",
        "Unless told otherwise, every model is loaded on every GPU, with memory of its own for each instance.",
        "Lower the instance_group's `count` or max_batch_size in config.pbtxt, place models on different `gpus`, or "
        "load "
        "fewer (--model-control-mode=explicit). Check that no other process holds the GPU.",
    )
