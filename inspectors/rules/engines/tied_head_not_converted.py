"""The converter looks for an output head, and the model ties it to the embedding.

Small Llama 3.2, Qwen and Gemma models store no `lm_head.weight`. Older converters, and the SmoothQuant path up to 0.18,
read it all the same.
"""

from collections.abc import Iterator

from inspectors.diagnosis.examples.common import model_config
from inspectors.diagnosis.rule import ERROR, LIKELY, Alarm, Scope, Subject, rule
from inspectors.facts.keys import Key
from inspectors.facts.symptom import Sign
from inspectors.facts.topics.engines import BuildStep, EngineNotice, EngineSign, EngineTrait

_CONVERT = "python convert_checkpoint.py --model_dir m\n"
_NONE = "AttributeError: 'NoneType' object has no attribute 'to'"


@rule(
    Scope.ENGINE,
    fires=[
        "weights = weights.to(str_dtype_to_torch(self.dtype))\nAttributeError: 'NoneType' object has no attribute 'to'",
        _CONVERT + "KeyError: 'lm_head.weight'",
        model_config(tie_word_embeddings=True) + _CONVERT + _NONE,
    ],
    silent=["vllm serve a/b --port 80\nKeyError: 'lm_head.weight'", model_config() + _CONVERT + _NONE],
    sources=[f"https://github.com/NVIDIA/TensorRT-LLM/issues/{number}" for number in (1733, 2677)],
)
def check(subject: Subject) -> Iterator[Alarm]:
    tied, seen = subject.facts.get(Key.TIED), subject.symptoms(EngineSign.HEAD_TENSOR_ABSENT)
    if not seen and tied and tied.value and subject.records(BuildStep) and subject.deployment.host is None:
        seen = [each for each in subject.symptoms(Sign.ERROR) if "'NoneType' object has no" in each.evidence.text]
    # Without the model's config: the unified loader finds no weight for a linear layer.
    if not seen and not tied and (frames := subject.symptoms(EngineNotice.WEIGHT_NOT_READ)):
        seen = [*frames, *(each for each in subject.symptoms(Sign.ERROR) if "'NoneType'" in each.evidence.text)]
        seen = seen if len(seen) > len(frames) else []
    if seen and subject.has(EngineTrait.NEEDS_CONVERSION):
        yield Alarm(
            ERROR,
            LIKELY,
            "The converter reads lm_head.weight, which a model with tied embeddings does not store",
            "With tie_word_embeddings, the output head is the embedding table, and this converter does not copy it.",
            "Upgrade TensorRT-LLM: 0.15 converts such models, and 0.19 does so with SmoothQuant. Or save the model "
            "with "
            "lm_head.weight as a copy of the embedding, and tie_word_embeddings set to false.",
            [*seen, tied],
        )
