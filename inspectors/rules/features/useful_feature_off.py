"""A feature that would help is off, and needs no rebuild.

This is advice: KV cache reuse left at its old default on an engine that supports it, a streaming BLS model that
decodes each token alone, or fewer BLS instances than the engine's batch.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.breaches import alarms
from inspectors.diagnosis.examples.common import engine
from inspectors.diagnosis.examples.features import built, python_model, served
from inspectors.diagnosis.rule import Alarm, Scope, Subject, rule
from inspectors.facts.topics.features import FeatureNotice


@rule(
    Scope.DEPLOYMENT,
    fires=[
        built() + "python fill_template.py -i repo/tensorrt_llm_bls/config.pbtxt bls_instance_count:1\n",
        built() + served(),
        {
            "tensorrt_llm/config.pbtxt": served(),
            "tensorrt_llm_bls/config.pbtxt": python_model(
                "tensorrt_llm_bls", "model_transaction_policy { decoupled: true }", accumulate_tokens="False"
            ),
        },
    ],
    silent=[
        built() + served(enable_kv_cache_reuse="false"),
        built("0.19.0") + served(),
        engine(paged_fmha=False) + served(),
    ],
)
def check(subject: Subject) -> Iterator[Alarm]:
    return alarms(subject, FeatureNotice.UNUSED)
