"""The engine is built with the LoRA plugin, and with no module for it to act on.

Without `--lora_target_modules` or `--lora_dir`, the runtime turns LoRA off when it loads the engine.
"""

from collections.abc import Iterator

from inspectors.diagnosis.examples.common import trt_log
from inspectors.diagnosis.rule import LIKELY, Example, Message, Problem, Subject, rule, warning
from inspectors.facts.settings import Origin
from inspectors.facts.topics.engines import BuildStep

LORA_WITHOUT_MODULES = Message("lora_plugin enabled, but no lora module enabled", runtime="tensorrt-llm", fails=False)

_BUILD = "trtllm-build --checkpoint_dir c --lora_plugin auto "


@rule(
    confirmed_by=[LORA_WITHOUT_MODULES],
    examples=[
        Example(_BUILD, expect="The engine has the LoRA plugin but no target modules"),
        Example(
            trt_log("lora_plugin enabled, but no lora module enabled: setting useLoraPlugin to false"),
            expect="The engine has the LoRA plugin but no target modules",
        ),
        Example(_BUILD + "--lora_dir adapter", expect=None),
        Example(_BUILD + "--lora_target_modules attn_q attn_v", expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    bare = [
        step.flags["lora_plugin"]
        for step in subject.records(BuildStep)
        if step.value("lora_plugin") not in (None, "disable")
        and not step.flags.keys() & {"lora_dir", "lora_target_modules"}
        # Before 0.9 the converter took the adapter.
        and not subject.settings.get("hf_lora_dir", Origin.BUILD)
    ]
    if subject.confirmed or bare:
        yield warning(
            certainty=LIKELY,
            title="The engine has the LoRA plugin but no target modules, so LoRA is turned off",
            explanation="LoRA layers are added at build time, and only to the modules that the build names.",
            fix="Rebuild with --lora_target_modules (such as attn_q attn_k attn_v) and --max_lora_rank, or with "
            "--lora_dir.",
            evidence=bare,
        )
