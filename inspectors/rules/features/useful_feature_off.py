"""A feature that would help is off, and needs no rebuild.

This is advice: KV cache reuse left at its old default on an engine that supports it, a streaming BLS model that
decodes each token alone, or fewer BLS instances than the engine's batch.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.breaches import problems
from inspectors.diagnosis.examples.common import engine
from inspectors.diagnosis.examples.features import built, python_model, served
from inspectors.diagnosis.rule import Example, Problem, Scope, Subject, rule
from inspectors.facts.topics.features import FeatureNotice


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example(
            built() + "python fill_template.py -i repo/tensorrt_llm_bls/config.pbtxt bls_instance_count:1\n",
            expect="The BLS model's instance count is 1",
        ),
        Example(built() + served(), expect="The engine can reuse KV cache blocks, but enable_kv_cache_reuse is off"),
        Example(
            {
                "tensorrt_llm/config.pbtxt": served(),
                "tensorrt_llm_bls/config.pbtxt": python_model(
                    "tensorrt_llm_bls", "model_transaction_policy { decoupled: true }", accumulate_tokens="False"
                ),
            },
            expect="The BLS model streams with accumulate_tokens off",
        ),
        Example(built() + served(enable_kv_cache_reuse="false"), expect=None),
        Example(built("0.19.0") + served(), expect=None),
        Example(engine(paged_fmha=False) + served(), expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    return problems(subject, FeatureNotice.UNUSED)
