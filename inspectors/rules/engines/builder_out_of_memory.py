"""The builder runs out of GPU memory at the engine's maximum batch size and sequence length.

TensorRT times each layer at the build's limits, so its workspace grows with the batch size and the sequence length.
Left unset, those default to 2,048 sequences and the model's whole context. More GPUs do not help: each rank is built
on one.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.failures import not_survived
from inspectors.diagnosis.context.tracebacks import earlier_errors
from inspectors.diagnosis.rule import CERTAIN, LIKELY, Example, Message, Problem, Scope, Subject, error, rule
from inspectors.diagnosis.symptoms.engines import NO_IMPLEMENTATION, TACTIC_LACKS_MEMORY
from inspectors.diagnosis.symptoms.general import OUT_OF_GPU_MEMORY
from inspectors.facts.fact import Standing
from inspectors.facts.keys import Key
from inspectors.facts.symptom import detail
from inspectors.facts.units import format_bytes, listed

WORKSPACE_TOO_SMALL = Message("requires {required} bytes of scratch space, but only {limit}")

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
    subject = subject.with_only_engine()
    shortages = subject.symptoms(TACTIC_LACKS_MEMORY, OUT_OF_GPU_MEMORY)
    messages = [WORKSPACE_TOO_SMALL, NO_IMPLEMENTATION] if shortages else [WORKSPACE_TOO_SMALL]
    if not (lines := not_survived(subject, *messages)):
        return
    required, available = detail(lines, "required"), detail(lines, "limit")
    title = "The build ran out of GPU memory: no kernel for a layer fits at its limits"
    if required and available:
        title = (
            f"The build needs {format_bytes(int(required))} of workspace for one layer, and the GPU has "
            f"{format_bytes(int(available))}"
        )
    limits = [fact for key in _LIMITS if (fact := subject.facts.get(key, Standing.REQUESTED)) and fact.name]
    now = f"Here the build has {listed([f'{fact.name} {fact}' for fact in limits])}. " if limits else ""
    flags = "batch and length limits"
    if subject.runs("tensorrt-llm"):
        flags = "--max_batch_size, --max_seq_len (or --max_input_len) and --max_num_tokens"
    yield error(
        certainty=CERTAIN if required else LIKELY,
        title=title,
        explanation=f"The workspace grows with the batch size times the sequence length. {now}A limit that is left out "
        "takes a large default, such as the model's whole context.",
        fix=f"Build again with lower {flags}, keep context FMHA on, and free the GPU of other processes.",
        evidence=[*lines, *shortages[:1], *limits],
        folds=[*shortages, *earlier_errors(subject, lines)],
    )
