"""The backend ignores a parameter, or its value.

It gives no message for a key that it does not know. A near miss of a real key is a warning. A key of another release,
a build limit, and an unknown word that falls back on the default are information. Any other unknown key, and any
unfilled one, is normal and not reported.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.breaches import alarms
from inspectors.diagnosis.examples.features import built, served
from inspectors.diagnosis.rule import Alarm, Scope, Subject, rule
from inspectors.facts.topics.parameters import ParameterNotice


@rule(
    Scope.DEPLOYMENT,
    fires=[
        served(lora_cache_host_memory_bytes="4G"),
        served(kv_cache_free_gpu_memory_fraction=0.5),
        built() + served(max_num_tokens=8192),
        built() + served(max_num_sequences=4),
        built("0.13.0") + served(multi_block_mode="true"),
        built() + served(enable_trt_overlap="true"),
        served(batch_scheduler_policy="guaranteed_completion"),
        built("0.12.0") + served(max_attention_window_size="1024,4096"),
    ],
    silent=[
        served(team="search", FORCE_CPU_ONLY_INPUT_TENSORS="no", max_num_sequences=4),
        built() + served(max_num_sequences="${max_num_sequences}"),
    ],
)
def check(subject: Subject) -> Iterator[Alarm]:
    return alarms(subject, ParameterNotice.IGNORED)
