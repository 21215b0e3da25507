"""The adapter was trained with DoRA, which vLLM does not apply.

Its adapter_config.json has `use_dora` on.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.setup import Setup
from inspectors.diagnosis.examples.features import adapter, vllm
from inspectors.diagnosis.rule import LIKELY, Example, Message, Problem, Stage, Subject, error, rule

REFUSED = Message(
    "vLLM does not yet support DoRA", "lora_magnitude_vector{:text} is unsupported LoRA weight", runtime="vllm"
)


@rule(
    runtimes=["vllm"],
    confirmed_by=[REFUSED],
    fails_at=Stage.SERVING,
    examples=[
        Example(
            adapter(use_dora=True) + vllm("--enable-lora"),
            expect="The adapter is a DoRA adapter, which vLLM does not support",
        ),
        Example(
            "ValueError: vLLM does not yet support DoRA.",
            expect="The adapter is a DoRA adapter, which vLLM does not support",
        ),
        Example(adapter(use_dora=False) + vllm("--enable-lora"), expect=None),
        Example(adapter(use_dora=True) + vllm(""), expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    setup = Setup.of(subject)
    dora = next((each.dora for each in setup.adapters if each.dora), None)
    if subject.confirmed or dora:
        yield error(
            certainty=LIKELY,
            title="The adapter is a DoRA adapter, which vLLM does not support",
            explanation="use_dora adds magnitude vectors that vLLM's LoRA layers do not apply.",
            fix="Retrain with use_dora off, or merge it into the base model with PEFT's merge_and_unload(), and serve "
            "the merged model.",
            evidence=[dora],
        )
