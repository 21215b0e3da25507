"""This release cannot convert or build the model's architecture.

Llama 3.1 needs TensorRT-LLM 0.12, Gemma 2 needs 0.13, and Llama 3.2 needs 0.15. Many models since 2025 run only on
the PyTorch back end, with no engine.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.engine_errors import CONVERSION_ERRORS
from inspectors.diagnosis.context.gpu_faults import fault
from inspectors.diagnosis.examples.common import model_config
from inspectors.diagnosis.rule import ERROR, LIKELY, Example, Message, Problem, Scope, Subject, Wording, rule
from inspectors.facts.topics.engines import EngineSign, EngineTrait

MODEL_TOO_NEW = Message(
    Wording("AssertionError: Unsupported model architecture: ", then=r"(?P<what>\w+)", runtime="tensorrt-llm"),
    Wording("Error: Unsupported Qwen type: ", then=r"(?P<what>\w+)", runtime="tensorrt-llm"),
    Wording("The given huggingface model architecture ", then=r"(?P<what>\w+) is not supp", runtime="tensorrt-llm"),
    Wording("ForCausalLM'", pattern=r"KeyError: '(?P<what>\w+ForCausalLM)'"),
    sign=EngineSign.MODEL_TOO_NEW,
)

_CONVERT = "\npython convert_checkpoint.py --model_dir m"
_LLAMA = model_config(model_type="llama", rope_scaling={"rope_type": "llama3", "factor": 8.0})


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example(
            _LLAMA + "pip install tensorrt_llm==0.11.0" + _CONVERT,
            expect="The installed TensorRT-LLM 0.11.0 does not support Llama 3.1's RoPE",
        ),
        Example(
            "AssertionError: Unsupported model architecture: Gemma2ForCausalLM",
            expect="The installed TensorRT-LLM does not support Gemma2ForCausalLM",
        ),
        Example(
            "trtllm-build --checkpoint_dir c\nKeyError: 'Qwen3ForCausalLM'",
            expect="The installed TensorRT-LLM does not support Qwen3ForCausalLM",
        ),
        Example(_LLAMA + "pip install tensorrt_llm==0.12.0" + _CONVERT, expect=None),
        Example(_LLAMA + _CONVERT, expect=None),
    ],
    sources=[f"https://github.com/NVIDIA/TensorRT-LLM/issues/{number}" for number in (2105, 2339)],
)
def check(subject: Subject) -> Iterator[Problem]:
    if not (found := fault(subject, EngineSign.MODEL_TOO_NEW)) or not subject.has(EngineTrait.NEEDS_CONVERSION):
        return
    first, logged = found.detail("first"), subject.symptoms(*CONVERSION_ERRORS)
    severity, certainty = (ERROR, LIKELY) if logged and not found.logged else (found.severity, found.certainty)
    yield Problem(
        severity=severity,
        certainty=certainty,
        title=f"The installed {found.subject.runtime} does not support {found.detail('what')}",
        explanation="The converter and the builder know only the architectures of their own time.",
        fix=f"Upgrade to {first} or later, with the examples of the same version, and convert again."
        if first
        else "Upgrade to a release that lists the model, and use that model's own converter. Recent models run only on "
        "the PyTorch back end: give trtllm-serve the Hugging Face folder, with no conversion.",
        evidence=[*logged, *found.seen, found.subject.facts.version_fact],
        folds=logged,
    )
