"""A request asks TensorRT-LLM for guided decoding, and the server was started without it.

Guided decoding, which `response_format` needs, is off unless `guided_decoding_backend` is set.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.backend import Backend
from inspectors.diagnosis.context.setup import outside
from inspectors.diagnosis.examples.features import chat, failed
from inspectors.diagnosis.rule import LIKELY, Example, Message, Problem, Stage, Subject, error, rule

NOT_SET_UP = Message("but GuidedDecoder is not setup", runtime="tensorrt-llm")


@rule(
    runtimes=["tensorrt-llm"],
    confirmed_by=[NOT_SET_UP],
    fails_at=Stage.REQUEST,
    examples=[
        Example(
            "trtllm-serve org/model --port 8000\n" + chat(response_format={"type": "json_object"}),
            expect="The request asks for guided decoding",
        ),
        Example(
            failed("Request is specified with GuidedDecodingParams, but GuidedDecoder is not setup."),
            expect="The request asks for guided decoding",
        ),
        Example("trtllm-serve org/model --port 8000\n" + chat(response_format={"type": "text"}), expect=None),
        Example(
            "trtllm-serve org/model --extra_llm_api_options o.yaml\n" + chat(response_format={"type": "json_object"}),
            expect=None,
        ),
    ],
    sources=["https://github.com/NVIDIA/TensorRT-LLM/issues/2624"],
)
def check(subject: Subject) -> Iterator[Problem]:
    backend = Backend.of(subject)
    asked = outside(backend.asked("response_format.type guided_decoding_guide_type"), "text")
    unset = backend.unset("guided_decoding_backend") or backend.lacks("guided_decoding_backend")
    if subject.confirmed or (asked and unset):
        yield error(
            title="The request asks for guided decoding, but the server has no guided decoding backend",
            explanation="It is off by default. The request then fails, or is answered in free text that ignores its "
            "format.",
            fix="Set guided_decoding_backend: xgrammar in the file given to --extra_llm_api_options. In Triton, set "
            "the parameters guided_decoding_backend and xgrammar_tokenizer_info_path (Python backend: tokenizer_dir).",
            evidence=[asked, unset],
            certainty=LIKELY,
        )
