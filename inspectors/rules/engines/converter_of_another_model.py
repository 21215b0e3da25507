"""The convert_checkpoint.py that is run belongs to another family of models.

Each example's converter knows its own family's tensor names and layers. Another one stops on a missing tensor, or
drops weights such as attention biases and gives an engine that writes nonsense.
"""

import re
from collections.abc import Iterator

from inspectors.diagnosis.context.builds import conversion_errors, pending_conversions
from inspectors.diagnosis.examples.common import model_config
from inspectors.diagnosis.rule import LIKELY, Example, Problem, Scope, Subject, error, rule
from inspectors.facts.keys import Key
from inspectors.facts.topics.engines import BuildStep

_QWEN = model_config(model_type="qwen2")
_MODEL_TYPES_BY_EXAMPLE = {
    "llama": ("llama", "mistral", "mixtral"),
    "qwen": ("qwen", "qwen2", "qwen2_moe", "qwen3", "qwen3_moe"),
    "gemma": ("gemma", "gemma2", "gemma3_text"),
    "phi": ("phi", "phi3"),
    "gpt": ("gpt2", "gpt_bigcode", "starcoder2"),
    "enc_dec": ("t5", "bart", "mbart"),
    "falcon": ("falcon",),
    "baichuan": ("baichuan",),
    "bloom": ("bloom",),
    "internlm2": ("internlm2",),
    "deepseek_v2": ("deepseek_v2",),
}


def _example_of(step: BuildStep) -> str | None:
    found = re.search(r"(?:examples|core|contrib)/(\w+)/convert_checkpoint\.py", step.evidence.text)
    return found[1] if found else None


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example(
            _QWEN + "python examples/llama/convert_checkpoint.py --model_dir m",
            expect="A qwen2 model is converted with the llama example's",
        ),
        Example(_QWEN + "python examples/models/core/qwen/convert_checkpoint.py --model_dir m", expect=None),
        Example(_QWEN + "python examples/medusa/convert_checkpoint.py --model_dir m", expect=None),
        Example(
            model_config(model_type="mistral") + "python examples/llama/convert_checkpoint.py --model_dir m",
            expect=None,
        ),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    kind, steps = subject.with_only_engine().facts.get(Key.MODEL_TYPE), pending_conversions(subject)
    own = next((example for example, kinds in _MODEL_TYPES_BY_EXAMPLE.items() if str(kind) in kinds), None)
    wrong = [step for step in steps if _example_of(step) in _MODEL_TYPES_BY_EXAMPLE]
    # A script for several models runs each one's converter.
    if not own or not wrong or own in map(_example_of, steps):
        return
    errors = conversion_errors(subject)
    yield error(
        certainty=LIKELY,
        title=f"A {kind} model is converted with the {_example_of(wrong[0])} example's convert_checkpoint.py",
        explanation="Each converter knows one architecture. On another it fails, or drops weights and gives garbage "
        "output.",
        fix=f"Convert with the {own} example's convert_checkpoint.py, and build the engine again.",
        evidence=[*errors, *(step.evidence for step in wrong), kind],
        folds=errors,
    )
