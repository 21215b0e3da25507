"""The runtime looks for a field that the model's config class does not have.

A multimodal model keeps its shape in a nested config, which only a release that supports it knows to open. Other fields
moved between versions of Transformers, most of them in version 5.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.model_files import detail, fatal, wrapped
from inspectors.diagnosis.rule import LIKELY, Example, Message, Problem, Scope, Subject, Wording, error, rule

# name, field
CONFIG_LACKS_FIELD = Message(
    Wording(
        "Config' object has no attribute ",
        pattern=r"Error: '(?!(?:Model|Vllm|Cache|FD)Config)(?P<name>\w+)Config' object has no attribute "
        r"'(?P<field>num_attention_heads|num_hidden_layers|num_key_value_heads|hidden_size|head_dim|vocab_size|"
        r"text_config|layer_types|rope_theta|rope_scaling|rope_parameters|max_position_embeddings|tie_word_embeddings|"
        r"pad_token_id)'",
        generic=True,
    )
)

_OF_THE_SHAPE = ("num_attention_heads", "num_hidden_layers", "num_key_value_heads", "hidden_size")


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example(
            "AttributeError: 'NewOmniConfig' object has no attribute 'num_attention_heads'",
            expect="The model's architecture is not supported by the runtime",
        ),
        Example(
            "AttributeError: 'Qwen2Config' object has no attribute 'rope_theta'",
            expect="The transformers version does not match the runtime",
        ),
        Example("AttributeError: 'ModelConfig' object has no attribute 'hidden_size'", expect=None),
    ],
    sources=["https://github.com/vllm-project/vllm/issues/5589", "https://github.com/vllm-project/vllm/issues/16645"],
)
def check(subject: Subject) -> Iterator[Problem]:
    subject = subject.with_only_engine()
    if not (seen := fatal(subject, CONFIG_LACKS_FIELD)):
        return
    name, field = f"{detail(seen, 'name')}Config", detail(seen, "field")
    yield error(
        certainty=LIKELY,
        title=f"The model's architecture is not supported by {subject.runtime}, which finds no {field} in {name}"
        if field in _OF_THE_SHAPE
        else f"The transformers version does not match {subject.runtime}: its {name} has no {field}",
        explanation="The runtime and Transformers each expect the config's fields where they were when they were "
        "released.",
        fix="Upgrade the runtime to a version that lists this model, and use the transformers version that it pins.",
        evidence=[*seen, subject.facts.version_fact],
        folds=wrapped(subject, seen),
    )
