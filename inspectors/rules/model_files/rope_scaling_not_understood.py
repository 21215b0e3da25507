"""The model's `rope_scaling` is in a form that these versions do not read.

Llama 3.1 introduced `rope_type`, which Transformers reads from 4.43. Qwen2-VL's `mrope` and later kinds each need a
release that knows them. An override that is written by hand must name its kind as `rope_type`.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.model_files import detail, fatal, raised_at, wrapped
from inspectors.diagnosis.rule import Example, Message, Problem, Scope, Subject, Wording, error, rule
from inspectors.facts.keys import Key

READING_ROPE_TYPE = Message(Wording('rope_scaling["type"]', then="(?P<old>)"), fails=False)
ROPE_FORM_REFUSED = Message(
    Wording("`rope_scaling`'s ", pattern=r"[Ee]rror\W+`rope_scaling`'s (?P<old>)\w+ field must be", generic=True),
    Wording('assert "factor" in rope_scaling', then="(?P<old>)", generic=True),
    Wording("Unknown RoPE scaling type ", then=r"(?P<old>)\w", generic=True),
    Wording(
        " should have a 'rope_type' key", pattern=r"[Ee]rror\W+rope_\w+ should have a 'rope_type' key", generic=True
    ),
    Wording("Found conflicts between 'rope_type=", then=r"(?P<both>)\w", generic=True),
)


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
    seen = fatal(subject, ROPE_FORM_REFUSED)
    if not (seen := seen or raised_at(subject, READING_ROPE_TYPE, "KeyError: 'type'")):
        return
    if detail(seen, "old") is not None:
        title = f"The model's rope_scaling is too new a form for {subject.runtime} or its Transformers"
        fix = (
            "Upgrade the runtime together with transformers; Llama 3.1 needs transformers 4.43 or later. Deleting or "
            "rewriting rope_scaling in config.json silences the error, and spoils long contexts."
        )
    elif detail(seen, "both") is not None:
        title = "The model's rope_scaling has a rope_type and a type that conflict"
        fix = "Keep only the base model's kind in config.json, or use the transformers version that the runtime pins."
    else:
        title, fix = "rope_scaling has no rope_type key", 'Name its kind with "rope_type", as in "rope_type": "yarn".'
    yield error(
        title=title,
        explanation="The keys of this setting changed between versions, and the config is refused while it is read.",
        fix=fix,
        evidence=[*seen, subject.facts.stated(Key.ROPE_TYPE), subject.facts.version_fact],
        folds=wrapped(subject, seen),
    )
