"""A setting of speculative decoding is missing or out of range.

This covers the number of draft tokens against the engine's or the draft model's limit, the draft's parallel size,
the method, and draft trees on attention backends that have none.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.breaches import alarms
from inspectors.diagnosis.examples.features import built, failed, fastdeploy, request, served, sglang, vllm
from inspectors.diagnosis.rule import Alarm, Scope, Subject, rule
from inspectors.facts.topics.features import FeatureSign


@rule(
    Scope.DEPLOYMENT,
    fires=[
        built(max_draft_len=0) + served() + request(num_draft_tokens=4),
        failed("Number of draft tokens (5) is larger than maximum number of draft tokens (0)"),
        vllm("""--speculative-config '{"method": "ngram"}'"""),
        vllm("""-tp 4 --speculative-config '{"method": "eagle", "draft_tensor_parallel_size": 2}'"""),
        sglang(
            "--speculative-algorithm EAGLE --speculative-num-steps 3 --speculative-eagle-topk 4 --attention-backend "
            "trtllm_mha"
        ),
        sglang("--speculative-algorithm EAGLE3"),
        sglang("--speculative-algorithm EAGLE --speculative-draft-model-path org/model-EAGLE3"),
        sglang("--speculative-algorithm EAGLE --speculative-eagle-topk 1"),
        fastdeploy("""--speculative-config '{"method": "mtp", "num_speculative_tokens": 8}'"""),
    ],
    silent=[
        sglang("--speculative-algorithm EAGLE3 --speculative-draft-model-path org/model-EAGLE3"),
        built(max_draft_len=10) + served() + request(num_draft_tokens=4),
        vllm("""--speculative-config '{"method": "ngram", "num_speculative_tokens": 3}'"""),
        vllm("""-tp 4 --speculative-config '{"method": "eagle", "draft_tensor_parallel_size": 1}'"""),
    ],
    sources=["https://github.com/triton-inference-server/tensorrtllm_backend/issues/473"],
)
def check(subject: Subject) -> Iterator[Alarm]:
    return alarms(subject, FeatureSign.SPECULATION)
