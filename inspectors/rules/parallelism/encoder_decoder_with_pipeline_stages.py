"""An encoder-decoder model is split by pipeline parallelism.

Triton's TensorRT-LLM backend uses the C++ runtime, which does not support that.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.backend import Backend
from inspectors.diagnosis.examples.common import engine
from inspectors.diagnosis.examples.features import served
from inspectors.diagnosis.rule import LIKELY, Example, Message, Problem, Subject, error, rule
from inspectors.facts.keys import Key

REFUSED = Message("Encoder-Decoder C++ runtime doesn't support Pipeline Parallelism", runtime="tensorrt-llm")


@rule(
    runtimes=["tensorrt-llm"],
    confirmed_by=[REFUSED],
    examples=[
        Example(engine(pp=2).replace("Qwen2ForCausalLM", "DecoderModel") + served(), expect="--pp_size 1"),
        Example(engine(tp=2).replace("Qwen2ForCausalLM", "DecoderModel") + served(), expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    backend = Backend.of(subject)
    evidence = [backend.has_encoder, backend.several(Key.PP), backend.native]
    if subject.confirmed or all(evidence):
        yield error(
            title="An encoder-decoder model is split by pipeline parallelism",
            explanation="The C++ runtime runs such a model with tensor parallelism only.",
            fix="Convert and rebuild both engines with --pp_size 1, and use --tp_size to spread them.",
            evidence=evidence,
            certainty=LIKELY,
        )
