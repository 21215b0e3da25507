"""Edge-LLM: LoRA adapters."""

import re

from inspectors.diagnosis.context.setup import Setup, is_off, whole
from inspectors.facts.settings import Origin, Setting
from inspectors.facts.topics.features import FeatureSign
from inspectors.facts.topics.lora import LoraSign
from inspectors.runtimes.common.restrictions import Found, Restriction, topic_of

Row = Restriction[Setup]

_UNFILLED = re.compile(r"(?i)(?:optional|your)[_ -]|[<{$]|\.\.\.")


def _unknown_name(s: Setup) -> Found:
    offered = {
        each.spelling for each in s.settings.of(Origin.REQUEST) if each.name.startswith("available_lora_weights.")
    }
    named = (each for each in s.settings.all("*.lora_name", Origin.REQUEST) if each.value)
    named = (each for each in named if not _UNFILLED.match(each.text))
    return {"name": next((each for each in named if each.text not in offered), None)}


def _mixed_batch(s: Setup) -> Found | None:
    """Requests are cut into batches in the file's order."""
    size = whole(s.written("batchSize") or s.settings.get("batch_size", Origin.REQUEST)) or 1
    first: dict[object, Setting] = {}
    for each in s.settings.all("*.lora_name", Origin.REQUEST):
        if size > 1 and (place := each.name.removeprefix("requests.").partition(".")[0]).isdecimal():
            other = first.setdefault((each.evidence.source, int(place[:9]) // size), each)
            if other.value != each.value:
                return {"one": other, "other": each}
    return None


_ROWS = (
    Row(
        LoraSign.NOT_FOUND,
        "The request's lora_name {name} is not in available_lora_weights",
        "The input file must map each adapter's name to its weights, or the run stops.",
        "Add {name} to available_lora_weights, with the path of its processed safetensors file.",
        "LoRA name '{name:text}' not found in available_lora_weights",
        _unknown_name,
    ),
    Row(
        FeatureSign.CONFLICT,
        "Requests in one batch use different LoRA adapters",
        "A batch runs with one adapter, and batches are cut from the file in order.",
        "Group the requests by lora_name in multiples of batch_size, or set batch_size to 1.",
        "Different LoRA weights within the same batch",
        _mixed_batch,
    ),
    Row(
        LoraSign.OFF,
        "The request names a LoRA adapter, but the engine was built with a max_lora_rank of 0",
        "Such an engine has no inputs for adapter weights.",
        "Insert LoRA into the ONNX model, and rebuild with --maxLoraRank at the adapter's rank or more.",
        when=lambda s: {"asked": s.asked("lora_name"), "engine": is_off(s.built("max_lora_rank"))},
    ),
    Row(
        LoraSign.OFF,
        "--maxLoraRank is set, but the ONNX model has no LoRA inputs",
        "They are added in a step of their own, after the export.",
        "Run tensorrt-edgellm-insert-lora on the ONNX folder before the build, or leave --maxLoraRank out.",
        "Failed to find any LoRA weights inputs in the ONNX model",
    ),
)

TOPIC = topic_of(_ROWS, Setup)
