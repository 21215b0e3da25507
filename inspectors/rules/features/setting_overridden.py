"""The runtime starts, and runs with something other than what was set.

It turns reuse, a scheduler policy or a decoding mode off when the engine or another setting rules it out, changes the
page size, or falls back on an older engine. The log says so once, in a warning that is easy to miss.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.breaches import alarms
from inspectors.diagnosis.examples.features import built, served
from inspectors.diagnosis.rule import Alarm, Scope, Subject, rule
from inspectors.facts.topics.features import FeatureNotice


@rule(
    Scope.DEPLOYMENT,
    fires=[
        built("0.19.0", gather_context_logits=True) + served(enable_kv_cache_reuse="true"),
        built() + served(gpt_model_type="V1", enable_kv_cache_reuse="true"),
        built(speculative_decoding_mode=1) + served(decoding_mode="medusa"),
        built() + served(enable_kv_cache_reuse="true", sink_token_length=4),
        built("0.9.0")
        + served(extra="model_transaction_policy { decoupled: true }", batch_scheduler_policy="max_utilization"),
        "WARNING 05-01 10:00:00 [arg_utils.py:1] --kv-cache-dtype is not supported by the V1 Engine. Falling back to "
        "V0.",
        "[2026-01-02 10:00:00] FlashMLA only supports a page_size of 64, change page_size to 64.",
    ],
    silent=[
        built(speculative_decoding_mode=4) + served(decoding_mode="medusa"),
        built() + served(enable_kv_cache_reuse="true", sink_token_length=64),
    ],
)
def check(subject: Subject) -> Iterator[Alarm]:
    return alarms(subject, FeatureNotice.OVERRIDDEN)
