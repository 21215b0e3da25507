"""The maximum model length is left at a small default.

FastDeploy does not take it from the model: with no flag it is 2,048 tokens, and the batch is 8 sequences.
"""

from collections.abc import Iterator

from inspectors.diagnosis.examples.common import model_config
from inspectors.diagnosis.rule import Example, Problem, Subject, info, rule
from inspectors.facts.fact import Standing
from inspectors.facts.keys import Key

_START = model_config() + "python -m fastdeploy.entrypoints.openai.api_server --model m"


@rule(
    runtimes=["fastdeploy"],
    examples=[
        Example(_START, expect="--max-model-len is not set"),
        Example(_START + " --max-model-len 8192", expect=None),
        Example(_START + " --config a.yaml", expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    length, launch = subject.facts.get(Key.MAX_SEQ_LEN), subject.facts.get(Key.SETTINGS_FILE)
    context = subject.facts.stated(Key.CONTEXT)
    is_default = launch and length and length.standing is Standing.DEFAULT
    if is_default and context:
        setting = subject.spell(Key.MAX_SEQ_LEN)
        yield info(
            title=f"{setting} is not set, so a prompt and its answer are limited to {length}",
            explanation=f"The default of {subject.runtime} does not follow the model's context of {context}. Longer "
            "prompts are refused.",
            fix=f"Set {setting} to what your requests need, and {subject.spell(Key.MAX_BATCH_SIZE)} to your "
            "concurrency.",
            evidence=[launch, context],
        )
