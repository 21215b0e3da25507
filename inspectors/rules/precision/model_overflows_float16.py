"""A model that was trained in bfloat16 runs in float16, and its activations overflow.

float16 ends at 65,504. Gemma 2, Gemma 3, GLM-4-0414 and PLaMo 2 exceed that, and give empty output, NaN or a run of
`!`. From 0.9.1 vLLM refuses float16 for them.
"""

from collections.abc import Iterator

from inspectors.diagnosis import edits
from inspectors.diagnosis.context.dtypes import is_in_unsafe_float16
from inspectors.diagnosis.context.requests.sampling import exchanges
from inspectors.diagnosis.examples.common import model_config
from inspectors.diagnosis.examples.gpus import on_gpu
from inspectors.diagnosis.rule import CERTAIN, ERROR, LIKELY, WARNING, Example, Message, Problem, Stage, Subject, rule
from inspectors.facts.fact import Standing
from inspectors.facts.keys import Key
from inspectors.facts.versions import Span

FLOAT16_REFUSED = Message("model type '{kind:word}' does not support float16. Reason: ", runtime="vllm")
REFUSES_UNSAFE_FLOAT16 = {"vllm": Span("0.9.1")}

_GEMMA, _HALF = model_config(model_type="gemma3_text"), "vllm serve ./model --dtype half\n"


@rule(
    confirmed_by=[FLOAT16_REFUSED],
    fails_at=Stage.REQUEST,
    examples=[
        Example(_GEMMA + _HALF, expect="Set --dtype to bfloat16. On a GPU older than Ampere use float32"),
        Example(on_gpu("Tesla T4") + _GEMMA + _HALF, expect="Set --dtype to float32, which doubles the memory"),
        Example(
            "ValueError: The model type 'glm4' does not support float16. Reason: Numerical instability.",
            expect="The glm4 model runs in float16, where its activations overflow",
        ),
        Example(_GEMMA + "vllm serve ./model --dtype bfloat16", expect=None),
        Example(model_config() + _HALF, expect=None),
    ],
    sources=[f"https://github.com/vllm-project/vllm/issues/{number}" for number in (14817, 17154)],
)
def check(subject: Subject) -> Iterator[Problem]:
    facts = subject.facts
    if not (subject.confirmed or is_in_unsafe_float16(facts)):
        return
    nan_reply = next((each.reply.evidence for each in exchanges(subject) if each.is_nan), None)
    kind = subject.field("kind") or facts.text(Key.MODEL_TYPE)
    is_refused = subject.confirmed or subject.has(REFUSES_UNSAFE_FLOAT16)
    setting, asked = subject.spell(Key.DTYPE), facts.get(Key.DTYPE, Standing.REQUESTED)
    capability = facts.number(Key.CAPABILITY)
    if capability and capability < 8.0:
        wanted, fix = "float32", f"Set {setting} to float32, which doubles the memory: this GPU has no bfloat16."
    else:
        wanted = "bfloat16"
        fix = f"Set {setting} to bfloat16. On a GPU older than Ampere use float32, which doubles the memory."
    ending = f", and {subject.runtime} refuses to start." if is_refused else "."
    yield Problem(
        severity=ERROR if is_refused or nan_reply or kind != "gemma2" else WARNING,
        certainty=CERTAIN if is_refused else LIKELY,
        title=f"The {kind} model runs in float16, where its activations overflow",
        explanation="It was trained in bfloat16, whose range is far wider. In float16 it gives NaN, and so empty "
        f"output or '!!!!'{ending}",
        fix=fix,
        evidence=[nan_reply, facts.stated(Key.DTYPE), facts.get(Key.MODEL_TYPE)],
        patch=edits.change(asked, wanted) if asked else subject.set(Key.DTYPE, wanted),
    )
