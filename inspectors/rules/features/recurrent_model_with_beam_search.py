"""A model with recurrent layers is built for beam search.

TensorRT-LLM runs Mamba and other recurrent models with a beam width of 1 only.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.backend import Backend
from inspectors.diagnosis.context.setup import above
from inspectors.diagnosis.examples.features import built
from inspectors.diagnosis.rule import LIKELY, Example, Message, Problem, Subject, error, rule

REFUSED = Message("RNN based model doesn't support beam search", runtime="tensorrt-llm")


@rule(
    runtimes=["tensorrt-llm"],
    confirmed_by=[REFUSED],
    examples=[
        Example(built(max_beam_width=2).replace("Qwen2", "Mamba"), expect="--max_beam_width 1"),
        Example(built(max_beam_width=1).replace("Qwen2", "Mamba"), expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    backend = Backend.of(subject)
    recurrent, beams = backend.architecture("mamba", "recurrent"), above(backend.built_beams, 1)
    if subject.confirmed or (recurrent and beams):
        yield error(
            title="A recurrent model is built for beam search",
            explanation="A recurrent layer keeps one state for each request, and cannot fork it into beams.",
            fix="Rebuild the engine with --max_beam_width 1.",
            evidence=[recurrent, beams],
            certainty=LIKELY,
        )
