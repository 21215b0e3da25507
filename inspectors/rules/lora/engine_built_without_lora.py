"""A request uses a LoRA adapter, and the engine was built without LoRA.

A TensorRT-LLM or Edge-LLM engine has inputs for adapter weights only if it was built for them.
"""

import json
from collections.abc import Iterator

from inspectors.diagnosis.context.setup import (
    Setup,
    is_off,
)
from inspectors.diagnosis.examples.features import built, request
from inspectors.diagnosis.rule import (
    LIKELY,
    Example,
    Problem,
    Stage,
    Subject,
    error,
    rule,
)
from inspectors.facts.settings import Origin


def _edge_files(rank: int) -> dict[str, str]:
    model = {"edgellm_version": "0.5.0", "num_hidden_layers": 28, "num_key_value_heads": 4, "head_dim": 128}
    config = model | {"builder_config": {"max_batch_size": 1, "max_input_len": 1024, "max_lora_rank": rank}}
    requests = '{"available_lora_weights": {"a": "/a"}, "requests": [{"messages": [1], "lora_name": "a"}]}'
    return {"engine/config.json": json.dumps(config), "input.json": requests}


@rule(
    runtimes=["tensorrt-llm", "edge-llm"],
    fails_at=Stage.REQUEST,
    examples=[
        Example(
            built(plugins={"lora_plugin": None}) + request(lora_task_id=0), expect="The request uses a LoRA adapter"
        ),
        Example(_edge_files(rank=0), expect="built with a max_lora_rank of 0"),
        Example(built(plugins={"lora_plugin": "auto"}) + request(lora_task_id=0), expect=None),
        Example(_edge_files(rank=16), expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    setup = Setup.of(subject)
    if subject.runs("edge-llm"):
        name, no_rank = setup.asked("lora_name"), is_off(setup.built("max_lora_rank"))
        if name and no_rank:
            yield error(
                title="The request names a LoRA adapter, but the engine was built with a max_lora_rank of 0",
                explanation="Such an engine has no inputs for adapter weights.",
                fix="Insert LoRA into the ONNX model, and rebuild with --maxLoraRank at the adapter's rank or more.",
                evidence=[name, no_rank],
                certainty=LIKELY,
            )
        return
    task, no_plugin = (
        subject.settings.get("*.lora_task_id", Origin.REQUEST),
        setup.not_built("lora_plugin use_lora_plugin"),
    )
    if task and no_plugin:
        yield error(
            title="The request uses a LoRA adapter, but the engine was built without the LoRA plugin",
            explanation="Such an engine has no inputs for adapter weights, so the adapter is not applied.",
            fix="Rebuild with --lora_plugin auto, --lora_target_modules and --max_lora_rank.",
            evidence=[task, no_plugin],
            certainty=LIKELY,
        )
