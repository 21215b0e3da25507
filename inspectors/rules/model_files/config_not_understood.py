"""The runtime looks for a field that the model's config class does not have.

A multimodal model keeps its shape in a nested config, which only a release that supports it knows to open. Other fields
moved between versions of Transformers, most of them in version 5.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.model_files import detail, fatal, wrapped
from inspectors.diagnosis.rule import ERROR, LIKELY, Alarm, Scope, Subject, rule
from inspectors.facts.topics.model_files import FileSign

_OF_THE_SHAPE = ("num_attention_heads", "num_hidden_layers", "num_key_value_heads", "hidden_size")


@rule(
    Scope.DEPLOYMENT,
    fires=[
        "AttributeError: 'NewOmniConfig' object has no attribute 'num_attention_heads'",
        "AttributeError: 'Qwen2Config' object has no attribute 'rope_theta'",
    ],
    silent=["AttributeError: 'ModelConfig' object has no attribute 'hidden_size'"],
    sources=["https://github.com/vllm-project/vllm/issues/5589", "https://github.com/vllm-project/vllm/issues/16645"],
)
def check(subject: Subject) -> Iterator[Alarm]:
    subject = subject.with_only_engine()
    if not (seen := fatal(subject, FileSign.CONFIG_LACKS_FIELD)):
        return
    name, field = f"{detail(seen, 'name')}Config", detail(seen, "field")
    yield Alarm(
        ERROR,
        LIKELY,
        f"The model's architecture is not supported by {subject.runtime}, which finds no {field} in {name}"
        if field in _OF_THE_SHAPE
        else f"The transformers version does not match {subject.runtime}: its {name} has no {field}",
        "The runtime and Transformers each expect the config's fields where they were when they were released.",
        "Upgrade the runtime to a version that lists this model, and use the transformers version that it pins.",
        [*seen, subject.facts.version_fact],
        folds=wrapped(subject, seen),
    )
