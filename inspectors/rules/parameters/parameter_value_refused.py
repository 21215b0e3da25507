"""A backend parameter has a value that the backend refuses.

`gpt_model_type` must be one of three words. The backend's Python variant also refuses a scheduler policy or a
decoding mode that it does not know, where the C++ backend uses its default.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.breaches import problems
from inspectors.diagnosis.examples.common import triton_log
from inspectors.diagnosis.examples.features import built, request, served
from inspectors.diagnosis.rule import Example, Problem, Scope, Subject, rule
from inspectors.facts.topics.parameters import ParameterSign


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example(
            built("0.17.0", logits_dtype="float32")
            + served(extra='output [{ name: "context_logits" data_type: TYPE_FP16 dims: [-1, -1] }]')
            + request(return_context_logits=True),
            expect="The logits outputs in config.pbtxt have another data type than the",
        ),
        Example(served(gpt_model_type="inflight"), expect="gpt_model_type is not one of inflight_fused_batching"),
        Example(
            "python fill_template.py -i repo/tensorrt_llm/config.pbtxt engine_dir:/e,batching_strategy:v2\n",
            expect="gpt_model_type is not one of inflight_fused_batching",
        ),
        Example(
            served("python", batch_scheduler_policy="guaranteed_completion"),
            expect="batch_scheduler_policy is neither guaranteed_no_evict nor",
        ),
        Example(built("1.0.0") + served(max_tokens_in_paged_kv_cache=0), expect="max_tokens_in_paged_kv_cache"),
        Example(
            triton_log("Invalid gpt_model_type. Must be v1/inflight_batching/inflight_fused_batching."),
            expect="gpt_model_type is not one of inflight_fused_batching",
        ),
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
    return problems(subject, ParameterSign.INVALID)
