"""The engine is built with the LoRA plugin, and with no module for it to act on.

Without `--lora_target_modules` or `--lora_dir`, the runtime turns LoRA off when it loads the engine.
"""

from collections.abc import Iterator

from inspectors.diagnosis.examples.common import trt_log
from inspectors.diagnosis.rule import CERTAIN, LIKELY, WARNING, Alarm, Scope, Subject, rule
from inspectors.facts.settings import Origin
from inspectors.facts.topics.engines import BuildStep, EngineNotice

_BUILD = "trtllm-build --checkpoint_dir c --lora_plugin auto "


@rule(
    Scope.DEPLOYMENT,
    fires=[_BUILD, trt_log("lora_plugin enabled, but no lora module enabled: setting useLoraPlugin to false")],
    silent=[_BUILD + "--lora_dir adapter", _BUILD + "--lora_target_modules attn_q attn_v"],
)
def check(subject: Subject) -> Iterator[Alarm]:
    seen = subject.symptoms(EngineNotice.LORA_WITHOUT_MODULES)
    bare = [
        step.flags["lora_plugin"]
        for step in subject.records(BuildStep)
        if step.value("lora_plugin") not in (None, "disable")
        and not step.flags.keys() & {"lora_dir", "lora_target_modules"}
        # Before 0.9 the converter took the adapter.
        and not subject.settings.get("hf_lora_dir", Origin.BUILD)
    ]
    if seen or bare:
        yield Alarm(
            WARNING,
            CERTAIN if seen else LIKELY,
            "The engine has the LoRA plugin but no target modules, so LoRA is turned off",
            "LoRA layers are added at build time, and only to the modules that the build names.",
            "Rebuild with --lora_target_modules (such as attn_q attn_k attn_v) and --max_lora_rank, or with "
            "--lora_dir.",
            [*seen, *bare],
        )
