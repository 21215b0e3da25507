"""A request asks for structured output, and the server has no guided decoding backend.

Guided decoding, which `response_format` needs, is off by default in FastDeploy and TensorRT-LLM.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.backend import Backend
from inspectors.diagnosis.context.setup import Setup, among, outside
from inspectors.diagnosis.examples.features import chat, failed, fastdeploy
from inspectors.diagnosis.rule import LIKELY, Example, Message, Problem, Stage, Subject, error, rule

TENSORRT_REFUSED = Message("but GuidedDecoder is not setup", runtime="tensorrt-llm")
FASTDEPLOY_REFUSED = Message("guided_backend is None, use --guided-decoding-backend", runtime="fastdeploy")


@rule(
    runtimes=["fastdeploy", "tensorrt-llm"],
    confirmed_by=[FASTDEPLOY_REFUSED, TENSORRT_REFUSED],
    fails_at=Stage.REQUEST,
    examples=[
        Example(
            fastdeploy() + chat(response_format={"type": "json_object"}),
            expect="The request asks for structured output",
        ),
        Example(
            "ValueError: guided_backend is None, use --guided-decoding-backend to specify the backend at server "
            "startup.",
            expect="The request asks for structured output",
        ),
        Example(fastdeploy() + chat(response_format={"type": "text"}), expect=None),
        Example(
            fastdeploy("--guided-decoding-backend xgrammar") + chat(response_format={"type": "json_object"}),
            expect=None,
        ),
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
    return _in_fastdeploy(subject) if subject.runs("fastdeploy") else _in_tensorrt_llm(subject)


def _in_fastdeploy(subject: Subject) -> Iterator[Problem]:
    setup = Setup.of(subject)
    asked = outside(setup.asked("response_format.type guided_regex guided_choice guided_grammar"), "text")
    launch = setup.lacks("guided_decoding_backend") or among(setup.written("guided_decoding_backend"), "off")
    if subject.confirmed or (asked and launch):
        yield error(
            certainty=LIKELY,
            title="The request asks for structured output, but the server has no guided decoding backend",
            explanation="The backend is off by default, and such a request is refused.",
            fix="Add --guided-decoding-backend xgrammar to the launch.",
            evidence=[asked, launch],
        )


def _in_tensorrt_llm(subject: Subject) -> Iterator[Problem]:
    backend = Backend.of(subject)
    asked = outside(backend.asked("response_format.type guided_decoding_guide_type"), "text")
    unset = backend.unset("guided_decoding_backend") or backend.lacks("guided_decoding_backend")
    if subject.confirmed or (asked and unset):
        yield error(
            title="The request asks for guided decoding, but the server has no guided decoding backend",
            explanation="The backend is off by default. The request then fails, or is answered in free text that "
            "ignores its format.",
            fix="Set guided_decoding_backend: xgrammar in the file given to --extra_llm_api_options. In Triton, set "
            "the parameters guided_decoding_backend and xgrammar_tokenizer_info_path (Python backend: tokenizer_dir).",
            evidence=[asked, unset],
            certainty=LIKELY,
        )
