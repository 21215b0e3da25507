"""The model that a deployment names, and whether its files were read."""

from collections.abc import Sequence

from inspectors.diagnosis.context.failures import not_survived
from inspectors.diagnosis.rule import Message, Subject
from inspectors.diagnosis.symptoms.model_files import WEIGHTS_READ
from inspectors.facts.fact import Fact, Standing
from inspectors.facts.keys import Key
from inspectors.facts.safe_text import shorten
from inspectors.facts.settings import Origin, Setting
from inspectors.facts.symptom import Symptom, detail

LOADS_BY_HUB_ID = ("vllm", "sglang", "tensorrt-llm")
"""The runtimes that take a folder or a Hugging Face repository id as the model."""


def named_model(subject: Subject) -> Fact | None:
    fact = subject.facts.get(Key.MODEL_PATH, Standing.CONFIGURED)
    return fact if fact and isinstance(fact.value, str) and "$" not in fact.value else None


def model_name(subject: Subject, lines: Sequence[Symptom]) -> str:
    name = detail(lines, "repo") or detail(lines, "path") or named_model(subject)
    return shorten(str(name), 140) if name else "the model"


def has_loaded(subject: Subject) -> bool:
    """The log shows that the model was read, so no fault in its files is predicted."""
    is_read = subject.symptoms(WEIGHTS_READ) or subject.facts.in_effect(Key.ENGINE_BYTES, Key.POOL_TOKENS)
    return bool(is_read) or subject.started


def bitsandbytes_config(subject: Subject) -> Setting | None:
    """Where the config of a model that is yet to be loaded says that its weights are packed by bitsandbytes."""
    method = subject.settings.get("quantization_config.quant_method", Origin.MODEL)
    is_to_be_loaded = Key.SETTINGS_FILE in subject.facts and not has_loaded(subject)
    return method if method and method.text == "bitsandbytes" and is_to_be_loaded else None


def failed_lookups(subject: Subject, *messages: Message) -> list[Symptom]:
    """The lines that say these messages, but for those after which the loader still read the weights."""
    loads = [each.evidence for each in subject.symptoms(WEIGHTS_READ)]
    loads += [each.evidence for each in subject.facts.in_effect(Key.ENGINE_BYTES)]
    return [line for line in not_survived(subject, *messages) if not any(map(line.evidence.is_above, loads))]
