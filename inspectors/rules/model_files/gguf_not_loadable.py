"""The GGUF file is of an architecture, or for a release, that has no GGUF loader.

GGUF is llama.cpp's format. vLLM reads it for some architectures, and from 0.24 has no loader of its own for it.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.model_files import detail, fatal, has_loaded, named_model, wrapped
from inspectors.diagnosis.rule import (
    CERTAIN,
    ERROR,
    POSSIBLE,
    WARNING,
    Example,
    Message,
    Problem,
    Scope,
    Subject,
    Wording,
    rule,
)
from inspectors.facts.versions import Span

GGUF_UNSUPPORTED = Message(
    Wording("Unknown gguf model_type: ", then=r"(?P<kind>\w+)", runtime="vllm"),
    Wording("Failed to map GGUF parameters", runtime="vllm"),
    Wording("GGUF model with architecture ", pattern=r"architecture (?P<kind>[\w-]+) is not"),
)
LACKS_GGUF_LOADER = {"vllm": Span("0.24")}


@rule(
    Scope.DEPLOYMENT,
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
    subject = subject.with_only_engine()
    seen, model = fatal(subject, GGUF_UNSUPPORTED), named_model(subject)
    is_file = model and str(model.value).endswith(".gguf") and not has_loaded(subject)
    if seen or (is_file and subject.has(LACKS_GGUF_LOADER)):
        kind = detail(seen, "kind")
        yield Problem(
            severity=ERROR if seen else WARNING,
            certainty=CERTAIN if seen else POSSIBLE,
            title=f"GGUF files of {f'the {kind}' if kind else 'this'} architecture are not supported by "
            f"{subject.runtime}"
            if seen
            else f"{subject.runtime} has no GGUF loader of its own",
            explanation="Each architecture's GGUF tensors need a mapping, in the runtime or a plugin, and in "
            "Transformers.",
            fix="Serve the model's safetensors checkpoint, or an AWQ, GPTQ or FP8 one. Or "
            + ("upgrade the runtime and transformers." if seen else "make sure that a GGUF plugin is installed."),
            evidence=[*seen, model],
            folds=wrapped(subject, seen),
        )
