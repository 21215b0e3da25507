"""The adapter holds trained biases, which the server does not apply.

Its adapter_config.json has a `bias` other than `none`.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.setup import Setup
from inspectors.diagnosis.examples.features import adapter, vllm
from inspectors.diagnosis.rule import LIKELY, Example, Message, Problem, Stage, Subject, error, rule
from inspectors.facts.versions import Span

REFUSED = Message("Adapter bias cannot be used", "Adapter bias is not supported", runtime="vllm")


@rule(
    runtimes=["vllm"],
    confirmed_by=[REFUSED],
    versions=Span(since="0.7"),
    fails_at=Stage.SERVING,
    examples=[
        Example(
            adapter(bias="all") + vllm("--enable-lora"),
            expect="The adapter trains biases, which this server does not apply",
        ),
        Example(
            "ValueError: Adapter bias cannot be used without bias_enabled.",
            expect="The adapter trains biases, which this server does not apply",
        ),
        Example(adapter(bias="none") + vllm("--enable-lora"), expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    setup = Setup.of(subject)
    bias, launch = next((each.bias for each in setup.adapters if each.bias), None), setup.lacks("enable_lora_bias")
    if subject.confirmed or (bias and launch):
        yield error(
            certainty=LIKELY,
            title="The adapter trains biases, which this server does not apply",
            explanation="The adapter's bias setting is not none. Up to 0.11.0 that needs a flag, and later releases "
            "refuse it.",
            fix="Add --enable-lora-bias on an old release. Otherwise retrain without biases, or merge it into the base "
            "model with PEFT's merge_and_unload(), and serve the merged model.",
            evidence=[bias, launch],
        )
