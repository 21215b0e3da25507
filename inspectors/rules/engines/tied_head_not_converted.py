"""The converter looks for an output head, and the model ties it to the embedding.

Small Llama 3.2, Qwen and Gemma models store no `lm_head.weight`. Older converters, and the SmoothQuant path up to 0.18,
read it all the same.
"""

from collections.abc import Iterator

from inspectors.diagnosis.examples.common import model_config
from inspectors.diagnosis.rule import LIKELY, Example, Message, Problem, Scope, Subject, error, rule
from inspectors.diagnosis.symptoms.engines import HEAD_TENSOR_ABSENT
from inspectors.facts.keys import Key
from inspectors.facts.symptom import Sign
from inspectors.facts.topics.engines import BuildStep, EngineTrait

# a frame of a traceback
WEIGHT_NOT_READ = Message("weights = weights.to(str_dtype_to_torch(self.dtype))", runtime="tensorrt-llm", fails=False)

_CONVERT = "python convert_checkpoint.py --model_dir m\n"
_NONE = "AttributeError: 'NoneType' object has no attribute 'to'"


@rule(
    Scope.ENGINE,
    examples=[
        Example(
            "weights = weights.to(str_dtype_to_torch(self.dtype))\nAttributeError: 'NoneType' object has no attribute "
            "'to'",
            expect="The converter reads lm_head.weight",
        ),
        Example(_CONVERT + "KeyError: 'lm_head.weight'", expect="The converter reads lm_head.weight"),
        Example(model_config(tie_word_embeddings=True) + _CONVERT + _NONE, expect="The converter reads lm_head.weight"),
        Example("vllm serve a/b --port 80\nKeyError: 'lm_head.weight'", expect=None),
        Example(model_config() + _CONVERT + _NONE, expect=None),
    ],
    sources=[f"https://github.com/NVIDIA/TensorRT-LLM/issues/{number}" for number in (1733, 2677)],
)
def check(subject: Subject) -> Iterator[Problem]:
    tied, seen = subject.facts.get(Key.TIED), subject.symptoms(HEAD_TENSOR_ABSENT)
    if not seen and tied and tied.value and subject.records(BuildStep) and subject.deployment.host is None:
        seen = [each for each in subject.symptoms(Sign.ERROR) if "'NoneType' object has no" in each.evidence.text]
    # Without the model's config: the unified loader finds no weight for a linear layer.
    if not seen and not tied and (frames := subject.symptoms(WEIGHT_NOT_READ)):
        seen = [*frames, *(each for each in subject.symptoms(Sign.ERROR) if "'NoneType'" in each.evidence.text)]
        seen = seen if len(seen) > len(frames) else []
    if seen and subject.has(EngineTrait.NEEDS_CONVERSION):
        yield error(
            certainty=LIKELY,
            title="The converter reads lm_head.weight, which a model with tied embeddings does not store",
            explanation="With tie_word_embeddings, the output head is the embedding table, and this converter does not "
            "copy it.",
            fix="Upgrade TensorRT-LLM: 0.15 converts such models, and 0.19 does so with SmoothQuant. Or save the model "
            "with "
            "lm_head.weight as a copy of the embedding, and tie_word_embeddings set to false.",
            evidence=[*seen, tied],
        )
