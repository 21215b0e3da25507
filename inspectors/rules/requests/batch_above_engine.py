"""A request file's batches are larger than the engine was built for.

Edge-LLM cuts the file's requests into batches of `batch_size`, and refuses each batch that is above the engine's
`max_batch_size`. `--batchSize` overrides the file.
"""

from collections.abc import Iterator

from inspectors.diagnosis import edits
from inspectors.diagnosis.context.requests.asking import batch_size_setting, file_requests
from inspectors.diagnosis.examples.requests import edge_engine, edge_requests
from inspectors.diagnosis.rule import Example, Message, Problem, Stage, Subject, Wording, error, rule
from inspectors.facts.keys import Key

_SIZES = r"size \(?(?P<asked>\d+)\)? exceeds [a-z ]{1,20} supported batch size \(?(?P<limit>\d+)"
BATCH_ABOVE_ENGINE = Message(
    Wording(" exceeds the max supported batch size", pattern=_SIZES),
    Wording(" exceeds maximum supported batch size", pattern=_SIZES),
    runtime="edge-llm",
)


@rule(
    confirmed_by=[BATCH_ABOVE_ENGINE],
    fails_at=Stage.REQUEST,
    examples=[
        Example(
            "[ERROR] LLMInferenceRuntime(): The batched request size (4) exceeds the max supported batch size (2).",
            expect="A batch of 4 requests is above the engine's max batch size of 2",
        ),
        Example(
            "[ERROR] Requested batch size 4 exceeds maximum supported batch size 2",
            expect="A batch of 4 requests is above the engine's max batch size of 2",
        ),
        Example(
            edge_engine() + edge_requests(4, batch_size=4),
            expect="A batch of 4 requests is above the engine's max batch size of 2",
        ),
        Example(edge_engine() + edge_requests(2, batch_size=4), expect=None),
        Example(
            edge_engine() + edge_requests(4, batch_size=4) + "llm_inference --engineDir e --batchSize 2", expect=None
        ),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    built, limit = subject.facts.stated(Key.MAX_BATCH_SIZE), subject.facts.count(Key.MAX_BATCH_SIZE)
    entries, field = file_requests(subject), batch_size_setting(subject)
    count = sum(each.evidence.source == entries[0].evidence.source for each in entries)
    size = min(field.whole or 0, count) if field else None
    if seen := subject.confirmed:
        size, limit = seen[0].number("asked"), seen[0].number("limit")
    if size and limit and size > limit:
        yield error(
            title=f"A batch of {size} requests is above the engine's max batch size of {limit}",
            explanation="The max batch size is fixed when the engine is built, and a larger batch is refused whole.",
            fix=f"Lower {field.spelling if field else 'batch_size'} to {limit}, or rebuild with "
            f"{subject.spell(Key.MAX_BATCH_SIZE)} {size}, which enlarges the KV cache in proportion.",
            evidence=[field, built],
            patch=edits.change(field, limit),
        )
