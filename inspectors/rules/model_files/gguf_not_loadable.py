"""The GGUF file is of an architecture, or for a release, that has no GGUF loader.

GGUF is llama.cpp's format. vLLM reads it for some architectures, and from 0.24 has no loader of its own for it.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.model_files import detail, fatal, has_loaded, named_model, wrapped
from inspectors.diagnosis.rule import CERTAIN, ERROR, POSSIBLE, WARNING, Alarm, Scope, Subject, rule
from inspectors.facts.topics.model_files import FileSign, FileTrait


@rule(
    Scope.DEPLOYMENT,
    fires=[
        "ValueError: GGUF model with architecture deepseek2 is not supported yet.",
        "pip install vllm==0.30.0\nvllm serve ./model.gguf --port 8000",
    ],
    silent=["pip install vllm==0.11.0\nvllm serve ./model.gguf --port 8000"],
)
def check(subject: Subject) -> Iterator[Alarm]:
    subject = subject.with_only_engine()
    seen, model = fatal(subject, FileSign.GGUF_UNSUPPORTED), named_model(subject)
    is_file = model and str(model.value).endswith(".gguf") and not has_loaded(subject)
    if seen or (is_file and subject.has(FileTrait.LACKS_GGUF_LOADER)):
        kind = detail(seen, "kind")
        yield Alarm(
            ERROR if seen else WARNING,
            CERTAIN if seen else POSSIBLE,
            f"GGUF files of {f'the {kind}' if kind else 'this'} architecture are not supported by {subject.runtime}"
            if seen
            else f"{subject.runtime} has no GGUF loader of its own",
            "Each architecture's GGUF tensors need a mapping, in the runtime or a plugin, and in Transformers.",
            "Serve the model's safetensors checkpoint, or an AWQ, GPTQ or FP8 one. Or "
            + ("upgrade the runtime and transformers." if seen else "make sure that a GGUF plugin is installed."),
            [*seen, model],
            folds=wrapped(subject, seen),
        )
