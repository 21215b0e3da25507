"""The adapter was trained with another PEFT method than LoRA.

Its adapter_config.json names the method in `peft_type`.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.setup import Setup, outside
from inspectors.diagnosis.examples.features import adapter, vllm
from inspectors.diagnosis.rule import LIKELY, Example, Problem, Stage, Subject, error, rule


@rule(
    runtimes=["vllm"],
    fails_at=Stage.SERVING,
    examples=[
        Example(adapter(peft_type="IA3") + vllm("--enable-lora"), expect="of the PEFT type IA3"),
        Example(adapter() + vllm("--enable-lora"), expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    setup = Setup.of(subject)
    kind = next((each.kind for each in setup.adapters if outside(each.kind, "lora")), None)
    if kind:
        yield error(
            certainty=LIKELY,
            title=f"The adapter is of the PEFT type {kind.text}, and not LoRA",
            explanation="vLLM loads plain LoRA adapters only.",
            fix="Retrain it as LoRA, or merge it into the base model with PEFT's merge_and_unload(), and serve the "
            "merged model.",
            evidence=[kind],
        )
