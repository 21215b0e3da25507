"""The converter looks for an output head, and the model ties it to the embedding.

Small Llama 3.2, Qwen and Gemma models store no `lm_head.weight`. Older converters, and the SmoothQuant path up to 0.18,
read it all the same.
"""

from collections.abc import Iterator

from inspectors.diagnosis.examples.common import model_config
from inspectors.diagnosis.rule import LIKELY, Example, Message, Problem, Subject, error, rule
from inspectors.diagnosis.symptoms.engines import HEAD_TENSOR_ABSENT
from inspectors.facts.fact import Fact
from inspectors.facts.keys import Key
from inspectors.facts.symptom import Sign, Symptom
from inspectors.facts.topics.engines import BuildStep

# A source line of a traceback.
WEIGHT_NOT_READ = Message("weights = weights.to(str_dtype_to_torch(self.dtype))", runtime="tensorrt-llm", fails=False)

_CONVERT = "python convert_checkpoint.py --model_dir m\n"
_NONE = "AttributeError: 'NoneType' object has no attribute 'to'"


def _failure(subject: Subject, tied: Fact | None) -> list[Symptom]:
    if lines := subject.symptoms(HEAD_TENSOR_ABSENT):
        return lines
    errors = [each for each in subject.symptoms(Sign.ERROR) if "'NoneType'" in each.evidence.text]
    if not tied:
        # Without the model's config, only the traceback shows that the loader found no weight for a linear layer.
        frames = subject.symptoms(WEIGHT_NOT_READ)
        return [*frames, *errors] if frames and errors else []
    if tied.value and subject.records(BuildStep) and subject.deployment.host is None:
        return [each for each in errors if "object has no" in each.evidence.text]
    return []


@rule(
    runtimes=["tensorrt-llm"],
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
    tied = subject.facts.get(Key.TIED)
    if lines := _failure(subject, tied):
        yield error(
            certainty=LIKELY,
            title="The converter reads lm_head.weight, which a model with tied embeddings does not store",
            explanation="With tie_word_embeddings, the output head is the embedding table, and this converter does not "
            "copy it.",
            fix="Upgrade TensorRT-LLM: 0.15 converts such models, and 0.19 does so with SmoothQuant. Or save the model "
            "with lm_head.weight as a copy of the embedding, and tie_word_embeddings set to false.",
            evidence=[*lines, tied],
        )
