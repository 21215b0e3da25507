"""The model's `rope_scaling` is in a form that these versions do not read.

Llama 3.1 introduced `rope_type`, which Transformers reads from 4.43. Qwen2-VL's `mrope` and later kinds each need a
release that knows them. An override that is written by hand must name its kind as `rope_type`.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.failures import not_survived
from inspectors.diagnosis.context.tracebacks import earlier_errors, raised_at
from inspectors.diagnosis.rule import Example, Message, Problem, Scope, Subject, Wording, error, rule
from inspectors.facts.keys import Key

READING_ROPE_TYPE = Message('rope_scaling["type"]', fails=False)
FORM_TOO_NEW = Message(
    Wording("`rope_scaling`'s ", pattern=r"[Ee]rror\W+`rope_scaling`'s \w+ field must be", generic=True),
    Wording('assert "factor" in rope_scaling', generic=True),
    Wording("Unknown RoPE scaling type ", then=r"\w", generic=True),
)
ROPE_TYPE_MISSING = Message(
    Wording(
        " should have a 'rope_type' key", pattern=r"[Ee]rror\W+rope_\w+ should have a 'rope_type' key", generic=True
    )
)
TYPES_CONFLICT = Message(Wording("Found conflicts between 'rope_type=", then=r"\w", generic=True))


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example(
            "ValueError: `rope_scaling`'s type field must be one of ['su', 'yarn'], got longrope",
            expect="The model's rope_scaling is too new a form for the runtime or its",
        ),
        Example(
            '    assert "factor" in rope_scaling\nAssertionError',
            expect="The model's rope_scaling is too new a form for the runtime or its",
        ),
        Example(
            """    if rope_scaling is not None and rope_scaling["type"] != "su":\nKeyError: 'type'""",
            expect="The model's rope_scaling is too new a form for the runtime or its",
        ),
        Example("ValueError: rope_scaling should have a 'rope_type' key", expect="rope_scaling has no rope_type key"),
        Example(
            "ValueError: Found conflicts between 'rope_type=default' (modern field) and 'type=mrope' (legacy field).",
            expect="The model's rope_scaling has a rope_type and a type that conflict",
        ),
        Example('config.rope_scaling["type"] = "yarn"\nvllm serve org/model --port 8000', expect=None),
    ],
    sources=["https://github.com/QwenLM/Qwen3-VL/issues/497"],
)
def check(subject: Subject) -> Iterator[Problem]:
    subject = subject.with_only_engine()
    lines = not_survived(subject, FORM_TOO_NEW, ROPE_TYPE_MISSING, TYPES_CONFLICT)
    # Old releases raise only a KeyError.
    lines = lines or raised_at(subject, READING_ROPE_TYPE, "KeyError: 'type'")
    if not lines:
        return
    if lines[0].message is ROPE_TYPE_MISSING:
        title, fix = "rope_scaling has no rope_type key", 'Name its kind with "rope_type", as in "rope_type": "yarn".'
    elif lines[0].message is TYPES_CONFLICT:
        title = "The model's rope_scaling has a rope_type and a type that conflict"
        fix = "Keep only the base model's kind in config.json, or use the transformers version that the runtime pins."
    else:
        title = f"The model's rope_scaling is too new a form for {subject.runtime} or its Transformers"
        fix = (
            "Upgrade the runtime together with transformers; Llama 3.1 needs transformers 4.43 or later. Deleting or "
            "rewriting rope_scaling in config.json silences the error, and spoils long contexts."
        )
    yield error(
        title=title,
        explanation="The keys of this setting changed between versions, and the config is refused while it is read.",
        fix=fix,
        evidence=[*lines, subject.facts.stated(Key.ROPE_TYPE), subject.facts.version_fact],
        folds=earlier_errors(subject, lines),
    )
