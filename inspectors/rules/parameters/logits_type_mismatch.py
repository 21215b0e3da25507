"""The logits outputs in the LLM's config.pbtxt have another data type than the engine's logits.

The model loads, and only the requests that ask for logits fail.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.backend import Backend
from inspectors.diagnosis.examples.features import built, request, served
from inspectors.diagnosis.rule import LIKELY, Example, Message, Problem, Stage, Subject, error, rule
from inspectors.facts.fact import Evidence
from inspectors.facts.settings import Setting
from inspectors.facts.versions import Span

REFUSED = Message("LogitsType == model_state_->getLogitsDataType()", runtime="tensorrt-llm")

_TRITON_TYPES = {"float32": "TYPE_FP32", "float16": "TYPE_FP16"}
_FP16_OUTPUT = served(extra='output [{ name: "context_logits" data_type: TYPE_FP16 dims: [-1, -1] }]')
_REQUEST = request(return_context_logits=True)


def _output_of_another_type(backend: Backend, dtype: Setting | None) -> Evidence | None:
    if not dtype or not backend.model or dtype.text not in _TRITON_TYPES:
        return None
    logits = (each for each in backend.model.gives if each.name.endswith("_logits"))
    return next((each.evidence for each in logits if each.type not in (None, _TRITON_TYPES[dtype.text])), None)


@rule(
    runtimes=["tensorrt-llm"],
    confirmed_by=[REFUSED],
    versions=Span("0.17"),
    fails_at=Stage.REQUEST,
    examples=[
        Example(
            built("0.17.0", logits_dtype="float32") + _FP16_OUTPUT + _REQUEST,
            expect="another data type than the engine's",
        ),
        Example(built("0.17.0", logits_dtype="float16") + _FP16_OUTPUT + _REQUEST, expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    backend = Backend.of(subject)
    dtype, asked = backend.built("logits_dtype"), backend.asked("return_context_logits return_generation_logits")
    output = _output_of_another_type(backend, dtype)
    if subject.confirmed or (output and asked):
        yield error(
            title="The logits outputs in config.pbtxt have another data type than the engine's logits_dtype",
            explanation="The backend compares the two when a request asks for logits, and fails that request.",
            fix="Give context_logits and generation_logits the engine's type in every model that has them "
            "(logits_datatype in fill_template.py). That is TYPE_FP32, or TYPE_FP16 where the engine's logits_dtype is "
            "float16.",
            evidence=[output, dtype, asked],
            certainty=LIKELY,
        )
