"""An adapter targets modules that the TensorRT-LLM engine has no LoRA inputs for.

An engine has those of its `lora_target_modules`, under TensorRT-LLM's own names.
"""

import re
from collections.abc import Iterator

from inspectors.diagnosis.context.setup import Setup
from inspectors.diagnosis.examples.features import adapter, built
from inspectors.diagnosis.rule import LIKELY, Example, Message, Problem, Quoted, Stage, Subject, error, rule
from inspectors.facts.settings import Origin, Setting
from inspectors.facts.topics.lora import Adapter

NOT_ENABLED = Message("lora module {module:word} not enabled for this model", runtime="tensorrt-llm")

# The builder completes attn_q, attn_k and attn_v from any one of them.
_QKV = ("attn_q", "attn_k", "attn_v", "attn_qkv")
_ENGINE_NAMES = {
    **dict.fromkeys(("q_proj", "k_proj", "v_proj"), _QKV),
    "o_proj": ("attn_dense",),
    "gate_proj": ("mlp_h_to_4h", "mlp_gate_up", "moe_h_to_4h"),
    "up_proj": ("mlp_gate", "mlp_gate_up", "moe_gate"),
    "down_proj": ("mlp_4h_to_h", "moe_4h_to_h"),
}


def _missing_module(adapters: list[Adapter], engine: Setting | None) -> Quoted | None:
    if not engine or not engine.value:
        return None
    enabled = set(re.findall(r"\w+", str(engine.value)))
    for modules in (each.modules for each in adapters if each.modules):
        for name in modules.text.split(", "):
            if enabled and name in _ENGINE_NAMES and enabled.isdisjoint(_ENGINE_NAMES[name]):
                return Quoted(_ENGINE_NAMES[name][0], modules.evidence)
    return None


@rule(
    runtimes=["tensorrt-llm"],
    confirmed_by=[NOT_ENABLED],
    fails_at=Stage.REQUEST,
    examples=[
        Example(
            built(plugins={"lora_plugin": "auto"}, lora_config={"lora_target_modules": ["attn_q"]})
            + adapter(target_modules=["q_proj", "o_proj"]),
            expect="The adapter has weights for attn_dense",
        ),
        Example(
            built(plugins={"lora_plugin": "auto"}, lora_config={"lora_target_modules": ["attn_q"]}) + adapter(),
            expect=None,
        ),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    # A command's flag gives only the first of its values, so the engine's config is needed.
    engine = subject.settings.get("*.lora_target_modules", Origin.ENGINE)
    missing = _missing_module(Setup.of(subject).adapters, engine)
    if module := subject.field("module") or (missing.text if missing else None):
        yield error(
            title=f"The adapter has weights for {module}, which is not among the engine's lora_target_modules",
            explanation="An engine has LoRA inputs only for the modules that it was built with, so the request fails.",
            fix=f"Rebuild with {module} and the adapter's other modules in --lora_target_modules, or pass the adapter "
            "as --lora_dir and leave that flag out.",
            evidence=[missing, engine],
            certainty=LIKELY,
        )
