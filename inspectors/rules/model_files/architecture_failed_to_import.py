"""The runtime knows the architecture, and its model code cannot be imported.

vLLM imports it in a second process and then says only that it "failed to be inspected". The real error, earlier in the
log, is nearly always a package that is missing or of the wrong version.
"""

import re
from collections.abc import Iterator

from inspectors.diagnosis.rule import Example, Message, Problem, Subject, Wording, error, rule
from inspectors.facts.safe_text import shorten
from inspectors.facts.symptom import Sign

ARCHITECTURE_NOT_INSPECTED = Message(
    Wording(" failed to be inspected", pattern=r"\['(?P<name>\w+).{0,200} failed to be inspected", generic=True)
)


@rule(
    confirmed_by=[ARCHITECTURE_NOT_INSPECTED],
    examples=[
        Example(
            "TypeError: something is amiss\nValueError: Model architectures ['LlamaForCausalLM'] failed to be "
            "inspected.",
            expect="The model code for LlamaForCausalLM fails on import: TypeError",
        ),
        Example("vllm serve org/model --port 8000", expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    if not subject.confirmed:
        return
    symptoms = subject.deployment.symptoms
    earlier = [each for each in symptoms[: symptoms.index(subject.confirmed[0])] if each.sign.fails]
    is_explained = any(each.sign not in (Sign.ERROR, Sign.FOLLOW_ON) for each in earlier)
    errors = [] if is_explained else [each for each in earlier if each.sign is Sign.ERROR]
    causes = [each for each in errors if not re.search(r"CalledProcessError|raised in subprocess", each.evidence.text)]
    title = f"The model code for {subject.field('name')} fails on import"
    if causes:
        title += f": {shorten(causes[-1].details['message'], 160)}"
    yield error(
        title=title,
        explanation="The architecture is supported. A package that its code imports is missing, or is an incompatible "
        "version.",
        fix="Install the runtime afresh in a clean environment, or use its own image, so that torch, transformers, "
        "numpy and flash-attn are the versions that it was built for.",
        evidence=causes[-1:],
        folds=errors,
    )
