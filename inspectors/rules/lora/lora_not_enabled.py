"""Adapters are given or requested, and LoRA is off.

vLLM needs `--enable-lora` beside `--lora-modules`. SGLang needs `--enable-lora` or `--lora-paths`.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.setup import Setup
from inspectors.diagnosis.examples.features import chat, sglang, vllm
from inspectors.diagnosis.rule import LIKELY, Example, Message, Problem, Stage, Subject, error, rule

VLLM_REFUSED = Message("but LoRA is not enabled!", "LoRA is not enabled. Use --enable-lora", runtime="vllm")
SGLANG_REFUSED = Message(
    "LoRA is not enabled. Please set `--enable-lora`", "but LoRA is not enabled. Please launch", runtime="sglang"
)


@rule(
    runtimes=["vllm", "sglang"],
    confirmed_by=[VLLM_REFUSED, SGLANG_REFUSED],
    fails_at=Stage.REQUEST,
    examples=[
        Example(vllm("--lora-modules a=/adapters/a"), expect="LoRA adapters are given, but LoRA is not enabled"),
        Example(
            "ValueError: Got lora_request LoRARequest(lora_name='sql') but LoRA is not enabled!",
            expect="LoRA adapters are given, but LoRA is not enabled",
        ),
        Example(sglang("") + chat(lora_path="a"), expect="A LoRA adapter is requested, but LoRA is not enabled"),
        Example(
            "ValueError: LoRA is not enabled. Please set `--enable-lora` to enable LoRA.",
            expect="A LoRA adapter is requested, but LoRA is not enabled",
        ),
        Example(vllm("--enable-lora --lora-modules a=/adapters/a"), expect=None),
        Example(vllm("--config more.yaml --lora-modules a=/adapters/a"), expect=None),
        Example(sglang("--lora-paths a=/adapters/a") + chat(lora_path="a"), expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    setup = Setup.of(subject)
    if subject.runs("vllm"):
        adapters, launch = setup.given("lora_modules"), setup.lacks("enable_lora")
        if subject.confirmed or (adapters and launch):
            yield error(
                certainty=LIKELY,
                title="LoRA adapters are given, but LoRA is not enabled",
                explanation="Naming adapters does not turn LoRA on, so they fail to load, or requests for them fail.",
                fix="Add --enable-lora to the launch; in Python, pass enable_lora=True to LLM().",
                evidence=[adapters, launch],
            )
    else:
        asked, launch = setup.asked("lora_path"), setup.lacks("enable_lora lora_paths lora_path")
        if subject.confirmed or (asked and launch):
            yield error(
                certainty=LIKELY,
                title="A LoRA adapter is requested, but LoRA is not enabled",
                explanation="The server reserves memory for adapters only when it is started for them.",
                fix="Add --enable-lora and --lora-paths name=path to the launch.",
                evidence=[asked, launch],
            )
