"""A setting of speculative decoding is missing or out of range.

This covers the number of draft tokens against the engine's or the draft model's limit, the draft's parallel size,
the method, and draft trees on attention backends that have none.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.breaches import problems
from inspectors.diagnosis.examples.features import built, failed, fastdeploy, request, served, sglang, vllm
from inspectors.diagnosis.rule import Example, Problem, Scope, Subject, rule
from inspectors.facts.topics.features import FeatureSign


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example(
            built(max_draft_len=0) + served() + request(num_draft_tokens=4),
            expect="The request has 4 draft tokens, and the target engine was built for 0",
        ),
        Example(
            failed("Number of draft tokens (5) is larger than maximum number of draft tokens (0)"),
            expect="The request has 5 draft tokens, and the target engine was built for 0",
        ),
        Example(
            vllm("""--speculative-config '{"method": "ngram"}'"""),
            expect="Speculative decoding is on without num_speculative_tokens",
        ),
        Example(
            vllm("""-tp 4 --speculative-config '{"method": "eagle", "draft_tensor_parallel_size": 2}'"""),
            expect="The draft model's tensor parallel size is not one that this release",
        ),
        Example(
            sglang(
                "--speculative-algorithm EAGLE --speculative-num-steps 3 --speculative-eagle-topk 4 "
                "--attention-backend trtllm_mha"
            ),
            expect="--speculative-eagle-topk is above 1",
        ),
        Example(sglang("--speculative-algorithm EAGLE3"), expect="--speculative-algorithm is EAGLE3"),
        Example(
            sglang("--speculative-algorithm EAGLE --speculative-draft-model-path org/model-EAGLE3"),
            expect="--speculative-algorithm is EAGLE",
        ),
        Example(
            sglang("--speculative-algorithm EAGLE --speculative-eagle-topk 1"),
            expect="--speculative-eagle-topk or --speculative-num-draft-tokens is set",
        ),
        Example(
            fastdeploy("""--speculative-config '{"method": "mtp", "num_speculative_tokens": 8}'"""),
            expect="num_speculative_tokens is 8, and FastDeploy takes 1 to 5",
        ),
        Example(sglang("--speculative-algorithm EAGLE3 --speculative-draft-model-path org/model-EAGLE3"), expect=None),
        Example(built(max_draft_len=10) + served() + request(num_draft_tokens=4), expect=None),
        Example(vllm("""--speculative-config '{"method": "ngram", "num_speculative_tokens": 3}'"""), expect=None),
        Example(
            vllm("""-tp 4 --speculative-config '{"method": "eagle", "draft_tensor_parallel_size": 1}'"""), expect=None
        ),
    ],
    sources=["https://github.com/triton-inference-server/tensorrtllm_backend/issues/473"],
)
def check(subject: Subject) -> Iterator[Problem]:
    return problems(subject, FeatureSign.SPECULATION)
