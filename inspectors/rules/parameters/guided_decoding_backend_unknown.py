"""`guided_decoding_backend` names a library that TensorRT-LLM does not have.

Triton's C++ backend has only XGrammar. The LLM API also has LLGuidance.
"""

from collections.abc import Iterator

from inspectors.diagnosis import edits
from inspectors.diagnosis.context.backend import Backend
from inspectors.diagnosis.context.setup import outside
from inspectors.diagnosis.examples.features import built, served
from inspectors.diagnosis.rule import LIKELY, Example, Message, Problem, Subject, error, rule
from inspectors.facts.versions import Span

REFUSED_IN_TRITON = Message("Invalid guided_decoding_backend parameter provided", runtime="tensorrt-llm")
REFUSED_BY_LLM_API = Message("Unsupported guided decoding backend {name:word}", runtime="tensorrt-llm")

_INFO = "/models/tokenizer_info.json"


@rule(
    runtimes=["tensorrt-llm"],
    confirmed_by=[REFUSED_IN_TRITON, REFUSED_BY_LLM_API],
    versions=Span("0.19", "0.21"),
    examples=[
        Example(
            built("0.19.0") + served(guided_decoding_backend="outlines", xgrammar_tokenizer_info_path=_INFO),
            expect="is not xgrammar",
        ),
        Example(
            "ValueError: Unsupported guided decoding backend outlines", expect="guided_decoding_backend is outlines"
        ),
        Example(
            built("0.19.0") + served(guided_decoding_backend="xgrammar", xgrammar_tokenizer_info_path=_INFO),
            expect=None,
        ),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    backend = Backend.of(subject)
    unknown = outside(backend.parameter("guided_decoding_backend"), "xgrammar")
    evidence = [unknown, backend.parameter("xgrammar_tokenizer_info_path"), backend.native]
    if name := subject.field("name"):
        yield error(
            title=f"guided_decoding_backend is {name}, which the LLM API does not have",
            explanation="The LLM API supports xgrammar and llguidance.",
            fix="Set guided_decoding_backend: xgrammar in the options YAML.",
            evidence=[],
        )
    elif subject.confirmed or all(evidence):
        yield error(
            title="guided_decoding_backend is not xgrammar",
            explanation="The C++ backend knows no other, so the model does not load.",
            fix="Set guided_decoding_backend to xgrammar, or leave it empty.",
            evidence=evidence,
            certainty=LIKELY,
            patch=edits.change(unknown, "xgrammar"),
        )
