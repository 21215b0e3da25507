"""The runtime starts, and runs with something other than what was set.

It turns reuse, a scheduler policy or a decoding mode off when the engine or another setting rules it out, changes the
page size, or falls back on an older engine. The log says so once, in a warning that is easy to miss.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.breaches import problems
from inspectors.diagnosis.examples.features import built, served
from inspectors.diagnosis.rule import Example, Problem, Scope, Subject, rule
from inspectors.facts.topics.features import FeatureNotice


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example(
            built("0.19.0", gather_context_logits=True) + served(enable_kv_cache_reuse="true"),
            expect="KV cache reuse is turned off",
        ),
        Example(
            built() + served(gpt_model_type="V1", enable_kv_cache_reuse="true"),
            expect="gpt_model_type is V1, which turns KV cache reuse and the",
        ),
        Example(
            built(speculative_decoding_mode=1) + served(decoding_mode="medusa"),
            expect="decoding_mode names a kind of speculative decoding that the engine",
        ),
        Example(
            built() + served(enable_kv_cache_reuse="true", sink_token_length=4),
            expect="KV cache reuse is on, but sink_token_length 4 is not a multiple of",
        ),
        Example(
            built("0.9.0")
            + served(extra="model_transaction_policy { decoupled: true }", batch_scheduler_policy="max_utilization"),
            expect="batch_scheduler_policy is forced to guaranteed_no_evict",
        ),
        Example(built(speculative_decoding_mode=4) + served(decoding_mode="medusa"), expect=None),
        Example(built() + served(enable_kv_cache_reuse="true", sink_token_length=64), expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    return problems(subject, FeatureNotice.OVERRIDDEN)
