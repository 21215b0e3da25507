"""The backend ignores a parameter, or its value.

It gives no message for a key that it does not know. A near miss of a real key is a warning. A key of another release,
a build limit, and an unknown word that falls back on the default are information. Any other unknown key, and any
unfilled one, is normal and not reported.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.breaches import problems
from inspectors.diagnosis.examples.features import built, served
from inspectors.diagnosis.rule import Example, Problem, Scope, Subject, rule
from inspectors.facts.topics.parameters import ParameterNotice


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example(served(lora_cache_host_memory_bytes="4G"), expect="lora_cache_host_memory_bytes is 4G"),
        Example(
            served(kv_cache_free_gpu_memory_fraction=0.5),
            expect="The backend has no parameter kv_cache_free_gpu_memory_fraction",
        ),
        Example(built() + served(max_num_tokens=8192), expect="Setting max_num_tokens under parameters has no effect"),
        Example(
            built() + served(max_num_sequences=4), expect="This release of the backend does not read max_num_sequences"
        ),
        Example(
            built("0.13.0") + served(multi_block_mode="true"),
            expect="This release of the backend does not read multi_block_mode",
        ),
        Example(
            built() + served(enable_trt_overlap="true"), expect="enable_trt_overlap is on, and this release ignores it"
        ),
        Example(
            served(batch_scheduler_policy="guaranteed_completion"),
            expect="batch_scheduler_policy is guaranteed_completion",
        ),
        Example(
            built("0.12.0") + served(max_attention_window_size="1024,4096"),
            expect="max_attention_window_size is the list 1024,4096",
        ),
        Example(served(team="search", FORCE_CPU_ONLY_INPUT_TENSORS="no", max_num_sequences=4), expect=None),
        Example(built() + served(max_num_sequences="${max_num_sequences}"), expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    return problems(subject, ParameterNotice.IGNORED)
