"""The LLM's config.pbtxt lacks a parameter that the backend requires.

Most parameters are optional. `gpt_model_type` is not, and from 0.19 the three keys of guided decoding must exist even
when they are empty, which a file from an older release fails.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.backend import Backend
from inspectors.diagnosis.examples.common import pbtxt, triton_log, trt_log
from inspectors.diagnosis.examples.features import built, served
from inspectors.diagnosis.rule import LIKELY, POSSIBLE, Example, Message, Problem, Subject, error, rule, warning
from inspectors.facts.units import listed
from inspectors.facts.versions import Span

NO_SUCH_KEY = Message("modelInstanceState: Cannot find parameter with name: {name:word}", runtime="tensorrt-llm")
NO_PARAMETERS = Message("Model config doesn't have a parameters section", runtime="tensorrt-llm")

_GUIDED_KEYS = ("tokenizer_dir", "xgrammar_tokenizer_info_path", "guided_decoding_backend")
_NEEDS_GUIDED_KEYS = {"tensorrt-llm": Span("0.19")}
# A file with fewer parameters may have been trimmed before it was shared.
_MIN_PARAMETERS_FOR_TYPE = 5
_MIN_PARAMETERS_FOR_GUIDED_KEYS = 12


def _absent_guided_keys(subject: Subject, backend: Backend) -> list[str]:
    """With a log at hand there is no need to guess: it would show the failure."""
    if "log" in subject.deployment.kinds or len(backend.entries) < _MIN_PARAMETERS_FOR_GUIDED_KEYS:
        return []
    if not (backend.native and subject.facts.version and subject.has(_NEEDS_GUIDED_KEYS)):
        return []
    return [name for name in _GUIDED_KEYS if name not in backend.entries]


@rule(
    runtimes=["tensorrt-llm"],
    confirmed_by=[NO_SUCH_KEY, NO_PARAMETERS],
    examples=[
        Example(
            triton_log(
                "unexpected error when creating modelInstanceState: Cannot find parameter with name: tokenizer_dir"
            ),
            expect="The LLM's config.pbtxt has no tokenizer_dir parameter",
        ),
        Example(
            pbtxt(**dict.fromkeys(("gpt_model_path", "a", "b", "c", "d"), "")),
            expect="The LLM's config.pbtxt has no gpt_model_type parameter",
        ),
        Example(
            built("0.19.0") + served(**dict.fromkeys("abcdefghijkl", "")),
            expect="The LLM's config.pbtxt lacks tokenizer_dir",
        ),
        Example(trt_log("Cannot find parameter with name: batch_scheduler_policy", level="WARNING"), expect=None),
        Example(built("0.18.0") + served(**dict.fromkeys("abcdefghijkl", "")), expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    backend = Backend.of(subject)
    if name := subject.field("name"):
        yield error(
            title=f"The LLM's config.pbtxt has no {name} parameter, which this backend requires",
            explanation="The key must exist even where its value may be empty. A config.pbtxt from an older release "
            "lacks the new keys.",
            fix=f"Add {name} under parameters, or start from the template of the backend's own release. From 0.19, "
            "tokenizer_dir, xgrammar_tokenizer_info_path and guided_decoding_backend must all exist, and may be empty.",
            evidence=[],
        )
        return
    lacks_type = "gpt_model_type" not in backend.entries and len(backend.entries) >= _MIN_PARAMETERS_FOR_TYPE
    if subject.confirmed or (lacks_type and backend.config and backend.native):
        yield error(
            title="The LLM's config.pbtxt has no gpt_model_type parameter",
            explanation="The backend has no default batching type, so the model does not load.",
            fix="Add the parameter gpt_model_type with the value inflight_fused_batching, and gpt_model_path if it is "
            "missing.",
            evidence=[backend.config, backend.native],
            certainty=LIKELY,
        )
    if backend.config and (absent := _absent_guided_keys(subject, backend)):
        name = listed(absent)
        yield warning(
            title=f"The LLM's config.pbtxt lacks {name}, which the backend reads from 0.19 on",
            explanation="These keys must exist even with guided decoding off, or the model fails to load with: Cannot "
            "find parameter with name.",
            fix="Add each one under parameters, with an empty string_value.",
            evidence=[backend.config],
            certainty=POSSIBLE,
        )
