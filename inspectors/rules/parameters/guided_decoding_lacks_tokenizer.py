"""Guided decoding is on in Triton, and the backend cannot find the tokenizer's vocabulary.

The C++ backend reads it from the file in `xgrammar_tokenizer_info_path`, and the Python variant from `tokenizer_dir`.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.backend import Backend
from inspectors.diagnosis.examples.features import built, failed, served
from inspectors.diagnosis.rule import LIKELY, Example, Message, Problem, Subject, error, rule, warning
from inspectors.facts.versions import Span

NO_SUCH_FILE = Message("tokenizer info path at {:text} does not exist", runtime="tensorrt-llm")
NO_TOKENIZER = Message("Guided decoding requires tokenizer's information", runtime="tensorrt-llm")


@rule(
    runtimes=["tensorrt-llm"],
    confirmed_by=[NO_SUCH_FILE, NO_TOKENIZER],
    versions=Span("0.19"),
    examples=[
        Example(built("0.19.0") + served(guided_decoding_backend="xgrammar"), expect="guided_decoding_backend is set"),
        Example(
            failed("Xgrammar's tokenizer info path at /models/info.json does not exist."),
            expect="a file that the server cannot see",
        ),
        Example("AssertionError: Guided decoding requires tokenizer's information.", expect="Set tokenizer_dir"),
        Example(
            built("0.19.0") + served(guided_decoding_backend="xgrammar", xgrammar_tokenizer_info_path="/info.json"),
            expect=None,
        ),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    backend = Backend.of(subject)
    evidence = [
        backend.parameter("guided_decoding_backend"),
        backend.unset("xgrammar_tokenizer_info_path"),
        backend.native,
    ]
    if subject.symptoms(NO_SUCH_FILE):
        yield error(
            title="xgrammar_tokenizer_info_path names a file that the server cannot see",
            explanation="Guided decoding reads the vocabulary from that file, so the model does not load.",
            fix="Create the file with TensorRT-LLM's generate_xgrammar_tokenizer_info.py, and give its path inside the "
            "container.",
            evidence=[],
        )
    elif subject.symptoms(NO_TOKENIZER):
        yield error(
            title="Guided decoding is on without the tokenizer's folder",
            explanation="The backend's Python variant builds its grammars from the tokenizer.",
            fix="Set tokenizer_dir in the LLM's config.pbtxt, or empty guided_decoding_backend.",
            evidence=[],
        )
    elif all(evidence):
        yield warning(
            title="guided_decoding_backend is set, but xgrammar_tokenizer_info_path is empty",
            explanation="The C++ backend then leaves guided decoding off without a message, and guided requests fail.",
            fix="Create the file with TensorRT-LLM's generate_xgrammar_tokenizer_info.py, and set "
            "xgrammar_tokenizer_info_path to it.",
            evidence=evidence,
            certainty=LIKELY,
        )
