"""The draft model of speculative decoding has another vocabulary size than the target.

The two models' probabilities are compared token by token. Sizes come from each model's config.json, or from its name
when it is a well-known model.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.breaches import alarms
from inspectors.diagnosis.examples.common import model_config
from inspectors.diagnosis.examples.features import vllm
from inspectors.diagnosis.rule import Alarm, Scope, Subject, rule
from inspectors.facts.topics.features import FeatureSign


@rule(
    Scope.DEPLOYMENT,
    fires=[
        "vllm serve Qwen/Qwen2.5-7B-Instruct --speculative-config.model Qwen/Qwen2.5-0.5B-Instruct",
        {
            "go.sh": vllm("--speculative-config.model /m/small", model="/m/big"),
            "big/config.json": model_config(),
            "small/config.json": model_config(num_hidden_layers=4, vocab_size=32064),
        },
        "    assert all(vocab_sizes[0] == vocab_size for vocab_size in vocab_sizes)\nAssertionError\n",
    ],
    silent=[
        "vllm serve Qwen/Qwen2.5-3B-Instruct --speculative-config.model Qwen/Qwen2.5-0.5B-Instruct",
        "vllm serve Qwen/Qwen2.5-7B-Instruct --speculative-config.model org/small",
    ],
    sources=["https://github.com/vllm-project/vllm/issues/5203", "https://github.com/vllm-project/vllm/issues/10913"],
)
def check(subject: Subject) -> Iterator[Alarm]:
    return alarms(subject, FeatureSign.DRAFT_VOCABULARY)
