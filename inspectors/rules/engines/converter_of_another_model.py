"""The convert_checkpoint.py that is run belongs to another family of models.

Each example's converter knows its own family's tensor names and layers. Another one stops on a missing tensor, or
drops weights such as attention biases and gives an engine that writes nonsense.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.engine_errors import CONVERSION_ERRORS
from inspectors.diagnosis.context.gpu_faults import fault
from inspectors.diagnosis.examples.common import model_config
from inspectors.diagnosis.rule import LIKELY, Example, Problem, Scope, Subject, error, rule
from inspectors.facts.keys import Key
from inspectors.facts.topics.engines import EngineSign

_QWEN = model_config(model_type="qwen2")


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
    if found := fault(subject, EngineSign.WRONG_CONVERTER):
        kind = found.subject.facts.get(Key.MODEL_TYPE)
        logged = subject.symptoms(*CONVERSION_ERRORS)
        yield error(
            certainty=LIKELY,
            title=f"A {kind} model is converted with the {found.detail('used')} example's convert_checkpoint.py",
            explanation="Each converter knows one architecture. On another it fails, or drops weights and gives "
            "garbage output.",
            fix=f"Convert with the {found.detail('own')} example's convert_checkpoint.py, and build the engine again.",
            evidence=[*logged, *found.seen, kind],
            folds=logged,
        )
