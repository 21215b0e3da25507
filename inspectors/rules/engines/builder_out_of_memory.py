"""The builder cannot fit the engine's largest step on the GPU.

TensorRT times each layer at the build's limits, so its workspace grows with the batch size and the sequence length.
Left unset, those default to 2,048 sequences and the model's whole context. More GPUs do not help: each rank is built
on one.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.gpu_faults import fault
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
from inspectors.diagnosis.symptoms.engines import NO_IMPLEMENTATION, TACTIC_LACKS_MEMORY
from inspectors.diagnosis.symptoms.general import OUT_OF_GPU_MEMORY
from inspectors.facts.fact import Standing
from inspectors.facts.keys import Key
from inspectors.facts.topics.engines import EngineTrait
from inspectors.facts.units import format_bytes, listed

WORKSPACE_TOO_SMALL = Message(
    Wording(
        " bytes of scratch space, but only ",
        pattern=r"requires (?P<required>\d{1,20}) bytes of scratch space, but only (?P<limit>\d{1,20})",
    )
)

_NODE = "[TRT] [E] Error Code 10: Internal Error (Could not find any implementation for node PWN(mlp/SIGMOID_0).)"
_LIMITS = (Key.MAX_BATCH_SIZE, Key.MAX_SEQ_LEN, Key.MAX_INPUT_LEN, Key.MAX_BATCHED_TOKENS)


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example(
            "[TRT] [E] Error Code 4: plugin node GPTAttention_0 requires 210571452800 bytes of scratch space, but only "
            "47697362944 is available.",
            expect="The build needs 196.11 GiB of workspace for one layer",
        ),
        Example(
            "[TRT] [W] Tactic Device request: 41472MB Available: 40338MB. Device memory is insufficient to use "
            "tactic.\n" + _NODE,
            expect="The build ran out of GPU memory",
        ),
        Example(_NODE, expect=None),
    ],
    sources=[f"https://github.com/NVIDIA/TensorRT-LLM/issues/{number}" for number in (201, 2688)],
)
def check(subject: Subject) -> Iterator[Problem]:
    short = subject.symptoms(TACTIC_LACKS_MEMORY, OUT_OF_GPU_MEMORY)
    found = fault(subject, WORKSPACE_TOO_SMALL, *[NO_IMPLEMENTATION] * bool(short))
    if not found:
        return
    facts, required = found.subject.facts, found.detail("required")
    limits = [fact for key in _LIMITS if (fact := facts.get(key, Standing.REQUESTED)) and fact.name]
    now = f"Here the build has {listed([f'{fact.name} {fact}' for fact in limits])}. " if limits else ""
    names = "--max_batch_size, --max_seq_len (or --max_input_len) and --max_num_tokens"
    yield error(
        certainty=CERTAIN if required else LIKELY,
        title=f"The build needs {format_bytes(int(required))} of workspace for one layer, and the GPU has "
        f"{format_bytes(int(found.detail('limit')))}"
        if required
        else "The build ran out of GPU memory: no kernel for a layer fits at its limits",
        explanation=f"The workspace grows with the batch size times the sequence length. {now}A limit that is left out "
        "takes a large default, such as the model's whole context.",
        fix="Build again with lower "
        f"{names if found.subject.has(EngineTrait.NEEDS_CONVERSION) else 'batch and length limits'}"
        ", keep context FMHA on, and free the GPU of other processes.",
        evidence=[*found.seen, *short[:1], *limits],
        folds=[*short, *found.lead_up],
    )
