"""Requests in one of Edge-LLM's batches use different LoRA adapters.

`llm_inference` cuts the input file's requests into batches of `batch_size`, in order.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.setup import Setup, whole
from inspectors.diagnosis.rule import LIKELY, Example, Message, Problem, Stage, Subject, error, rule
from inspectors.facts.settings import Origin, Setting

REFUSED = Message("Different LoRA weights within the same batch", runtime="edge-llm")


def _mixed_pair(setup: Setup) -> list[Setting]:
    """Two different `lora_name`s of one batch."""
    batch_size = whole(setup.written("batchSize") or setup.settings.get("batch_size", Origin.REQUEST)) or 1
    first_of_batch: dict[tuple[str, int], Setting] = {}
    for name in setup.settings.all("*.lora_name", Origin.REQUEST):
        index = name.name.removeprefix("requests.").partition(".")[0]
        if batch_size > 1 and index.isdecimal():
            first = first_of_batch.setdefault((name.evidence.source, int(index[:9]) // batch_size), name)
            if first.value != name.value:
                return [first, name]
    return []


@rule(
    runtimes=["edge-llm"],
    confirmed_by=[REFUSED],
    fails_at=Stage.REQUEST,
    examples=[
        Example(
            '{"batch_size": 2, "requests": [{"messages": [1], "lora_name": "a"}, {"messages": [1], "lora_name": "b"}]}',
            expect="Requests in one batch use different LoRA adapters",
        ),
        Example(
            '{"requests": [{"messages": [1], "lora_name": "a"}, {"messages": [1], "lora_name": "b"}]}', expect=None
        ),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    pair = _mixed_pair(Setup.of(subject))
    if subject.confirmed or pair:
        yield error(
            title="Requests in one batch use different LoRA adapters",
            explanation="A batch runs with one adapter, and batches are cut from the file in order.",
            fix="Group the requests by lora_name in multiples of batch_size, or set batch_size to 1.",
            evidence=pair,
            certainty=LIKELY,
        )
