"""A backend parameter has a value that the backend refuses.

`gpt_model_type` must be one of three words. The backend's Python variant also refuses a scheduler policy or a
decoding mode that it does not know, where the C++ backend uses its default.
"""

from collections.abc import Iterator

from inspectors.diagnosis import edits
from inspectors.diagnosis.context.backend import MODES, POLICIES, Backend
from inspectors.diagnosis.context.failures import logged_or_predicted
from inspectors.diagnosis.context.setup import among, outside
from inspectors.diagnosis.examples.common import triton_log
from inspectors.diagnosis.examples.features import served
from inspectors.diagnosis.rule import LIKELY, Example, Message, Problem, Subject, error, rule
from inspectors.facts.settings import Setting

BAD_TYPE = Message("Invalid gpt_model_type", "gpt_model_type value of '", runtime="tensorrt-llm")
BAD_POLICY = Message("batch_scheduler_policy value of '", runtime="tensorrt-llm")
BAD_MODE = Message("decoding_mode value of '", runtime="tensorrt-llm")
NO_OVERLAP = Message("enable_trt_overlap=true is not supported", runtime="tensorrt-llm")

_MODEL_TYPES = ("inflight_fused_batching", "inflight_batching", "V1", "v1")


def _unknown_type(backend: Backend) -> Setting | None:
    """Only the Python variant ignores case."""
    if not (given := backend.parameter("gpt_model_type")):
        return None
    name = given.text.lower() if backend.python else given.text
    return None if name in _MODEL_TYPES else given


@rule(
    runtimes=["tensorrt-llm"],
    confirmed_by=[BAD_TYPE, BAD_POLICY, BAD_MODE, NO_OVERLAP],
    examples=[
        Example(served(gpt_model_type="inflight"), expect="gpt_model_type is not one of inflight_fused_batching"),
        Example(
            "python fill_template.py -i repo/tensorrt_llm/config.pbtxt engine_dir:/e,batching_strategy:v2\n",
            expect="gpt_model_type is not one of inflight_fused_batching",
        ),
        Example(
            served("python", batch_scheduler_policy="guaranteed_completion"),
            expect="batch_scheduler_policy is neither guaranteed_no_evict",
        ),
        Example(
            triton_log("Invalid gpt_model_type. Must be v1/inflight_batching/inflight_fused_batching."),
            expect="gpt_model_type is not one of inflight_fused_batching",
        ),
        Example(served("python", decoding_mode="greedy"), expect="decoding_mode is not a mode"),
        Example(served("python", enable_trt_overlap="true"), expect="enable_trt_overlap is true"),
        Example(served(batch_scheduler_policy="guaranteed_completion"), expect=None),
        Example(
            served("python", batch_scheduler_policy="MAX_UTILIZATION", decoding_mode="${decoding_mode}"), expect=None
        ),
        Example(
            served(gpt_model_type="${batching_strategy}")
            + "python fill_template.py -i tensorrt_llm/config.pbtxt batching_strategy:V1\n",
            expect=None,
        ),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    backend = Backend.of(subject)
    kind = _unknown_type(backend)
    if logged_or_predicted(subject, BAD_TYPE, predicted=kind):
        yield error(
            title="gpt_model_type is not one of inflight_fused_batching, inflight_batching and V1",
            explanation="The parameter is required and its case matters, so the model does not load. The template "
            "leaves it as a batching_strategy placeholder.",
            fix="Set gpt_model_type to inflight_fused_batching; in fill_template.py, pass "
            "batching_strategy:inflight_fused_batching.",
            evidence=[kind],
            certainty=LIKELY,
            patch=edits.change(kind, "inflight_fused_batching"),
        )
    policy = outside(backend.parameter("batch_scheduler_policy"), POLICIES)
    if logged_or_predicted(subject, BAD_POLICY, predicted=policy and backend.python):
        yield error(
            title="batch_scheduler_policy is neither guaranteed_no_evict nor max_utilization",
            explanation="The backend's Python variant refuses any other value, so the model does not load.",
            fix="Set batch_scheduler_policy to guaranteed_no_evict.",
            evidence=[policy, backend.python],
            certainty=LIKELY,
            patch=edits.change(policy, "guaranteed_no_evict"),
        )
    mode = outside(backend.parameter("decoding_mode"), MODES)
    if logged_or_predicted(subject, BAD_MODE, predicted=mode and backend.python):
        yield error(
            title="decoding_mode is not a mode that the backend knows",
            explanation="The backend's Python variant refuses it, so the model does not load.",
            fix="Leave decoding_mode empty, or set it to top_k_top_p, beam_search, medusa, eagle, redrafter or "
            "lookahead.",
            evidence=[mode, backend.python],
            certainty=LIKELY,
            patch=edits.remove(mode),
        )
    overlap = among(backend.parameter("enable_trt_overlap"), "true 1")
    if logged_or_predicted(subject, NO_OVERLAP, predicted=overlap and backend.python):
        yield error(
            title="enable_trt_overlap is true, which the backend's Python variant refuses",
            explanation="The Python variant does not implement that overlap, so the model does not load.",
            fix='Set enable_trt_overlap to "false", or remove it.',
            evidence=[overlap, backend.python],
            certainty=LIKELY,
            patch=edits.change(overlap, "false"),
        )
