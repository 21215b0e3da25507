"""The draft model of speculative decoding has another vocabulary size than the target.

The two models' probabilities are compared token by token. Sizes come from each model's config.json, or from its name
when it is a well-known model.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.breaches import problems
from inspectors.diagnosis.examples.common import model_config
from inspectors.diagnosis.examples.features import vllm
from inspectors.diagnosis.rule import Example, Problem, Scope, Subject, rule
from inspectors.facts.topics.features import FeatureSign


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example(
            "vllm serve Qwen/Qwen2.5-7B-Instruct --speculative-config.model Qwen/Qwen2.5-0.5B-Instruct",
            expect="The draft model's vocab_size is 151936",
        ),
        Example(
            {
                "go.sh": vllm("--speculative-config.model /m/small", model="/m/big"),
                "big/config.json": model_config(),
                "small/config.json": model_config(num_hidden_layers=4, vocab_size=32064),
            },
            expect="The draft model's vocab_size is 32064, and the target model's is 32000",
        ),
        Example(
            "    assert all(vocab_sizes[0] == vocab_size for vocab_size in vocab_sizes)\nAssertionError\n",
            expect="The draft model and the target model have different vocabulary sizes",
        ),
        Example(
            "vllm serve Qwen/Qwen2.5-3B-Instruct --speculative-config.model Qwen/Qwen2.5-0.5B-Instruct", expect=None
        ),
        Example("vllm serve Qwen/Qwen2.5-7B-Instruct --speculative-config.model org/small", expect=None),
    ],
    sources=["https://github.com/vllm-project/vllm/issues/5203", "https://github.com/vllm-project/vllm/issues/10913"],
)
def check(subject: Subject) -> Iterator[Problem]:
    return problems(subject, FeatureSign.DRAFT_VOCABULARY)
