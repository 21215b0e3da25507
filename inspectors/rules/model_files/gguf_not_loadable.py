"""The GGUF file is of an architecture, or for a release, that has no GGUF loader.

GGUF is llama.cpp's format. vLLM reads it for some architectures, and from 0.24 has no loader of its own for it.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.model_files import has_loaded, named_model
from inspectors.diagnosis.context.tracebacks import earlier_errors
from inspectors.diagnosis.rule import POSSIBLE, Example, Message, Problem, Subject, Wording, error, rule, warning
from inspectors.facts.versions import Span

GGUF_UNSUPPORTED = Message(
    Wording("Unknown gguf model_type: ", then=r"(?P<kind>\w+)", runtime="vllm"),
    Wording("Failed to map GGUF parameters", runtime="vllm"),
    Wording("GGUF model with architecture ", pattern=r"architecture (?P<kind>[\w-]+) is not"),
)
LACKS_GGUF_LOADER = {"vllm": Span("0.24")}
_WHY = "Each architecture's GGUF tensors need a mapping, in the runtime or a plugin, and in Transformers."
_USE_ANOTHER = "Serve the model's safetensors checkpoint, or an AWQ, GPTQ or FP8 one."


@rule(
    confirmed_by=[GGUF_UNSUPPORTED],
    examples=[
        Example(
            "ValueError: GGUF model with architecture deepseek2 is not supported yet.",
            expect="GGUF files of the deepseek2 architecture are not supported by the",
        ),
        Example(
            "pip install vllm==0.30.0\nvllm serve ./model.gguf --port 8000",
            expect="vLLM 0.30.0 has no GGUF loader of its own",
        ),
        Example("pip install vllm==0.11.0\nvllm serve ./model.gguf --port 8000", expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    model = named_model(subject)
    if subject.confirmed:
        architecture = f"the {kind} architecture" if (kind := subject.field("kind")) else "this architecture"
        yield error(
            title=f"GGUF files of {architecture} are not supported by {subject.runtime}",
            explanation=_WHY,
            fix=f"{_USE_ANOTHER} Or upgrade the runtime and transformers.",
            evidence=[model],
            folds=earlier_errors(subject, subject.confirmed),
        )
    elif model and str(model.value).endswith(".gguf") and not has_loaded(subject) and subject.has(LACKS_GGUF_LOADER):
        yield warning(
            certainty=POSSIBLE,
            title=f"{subject.runtime} has no GGUF loader of its own",
            explanation=_WHY,
            fix=f"{_USE_ANOTHER} Or make sure that a GGUF plugin is installed.",
            evidence=[model],
        )
