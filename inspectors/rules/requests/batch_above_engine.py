"""A request file's batches are larger than the engine was built for.

Edge-LLM cuts the file's requests into batches of `batch_size`, and refuses each batch that is above the engine's
`max_batch_size`. `--batchSize` overrides the file.
"""

from collections.abc import Iterator

from inspectors.diagnosis import edits
from inspectors.diagnosis.context.requests.asking import number, requests
from inspectors.diagnosis.examples.requests import edge_engine, edge_requests
from inspectors.diagnosis.rule import Example, Message, Problem, Scope, Subject, Wording, error, rule
from inspectors.facts.keys import Key
from inspectors.facts.settings import Origin
from inspectors.facts.topics.requests import Api, RequestSign

BATCH_ABOVE_ENGINE = Message(
    Wording(
        " exceeds the max supported batch size",
        pattern=r"size \(?(?P<asked>\d+)\)? exceeds [a-z ]{1,20} supported batch size \(?(?P<limit>\d+)",
    ),
    Wording(
        " exceeds maximum supported batch size",
        pattern=r"size \(?(?P<asked>\d+)\)? exceeds [a-z ]{1,20} supported batch size \(?(?P<limit>\d+)",
    ),
    runtime="edge-llm",
    sign=RequestSign.BATCH_ABOVE_ENGINE,
)


@rule(
    Scope.ENGINE,
    examples=[
        Example(
            "[ERROR] LLMInferenceRuntime(): The batched request size (4) exceeds the max supported batch size (2).",
            expect="A batch of 4 requests is above the engine's largest batch size of 2",
        ),
        Example(
            "[ERROR] Requested batch size 4 exceeds maximum supported batch size 2",
            expect="A batch of 4 requests is above the engine's largest batch size of 2",
        ),
        Example(
            edge_engine() + edge_requests(4, batch_size=4),
            expect="A batch of 4 requests is above the engine's largest batch size of 2",
        ),
        Example(edge_engine() + edge_requests(2, batch_size=4), expect=None),
        Example(
            edge_engine() + edge_requests(4, batch_size=4) + "llm_inference --engineDir e --batchSize 2", expect=None
        ),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    seen, built = subject.symptoms(RequestSign.BATCH_ABOVE_ENGINE), subject.facts.stated(Key.MAX_BATCH_SIZE)
    own = [each for each in requests(subject) if each.api is Api.FILE]
    field = subject.settings.get("batchSize", Origin.LAUNCH) or (own[0].field("batch_size") if own else None)
    count = sum(each.evidence.source == own[0].evidence.source for each in own)
    if seen:
        size, limit = number(seen[0], "asked"), number(seen[0], "limit")
    else:
        size, limit = min(field.whole or 0, count) if field else 0, subject.facts.count(Key.MAX_BATCH_SIZE)
    if size and limit and size > limit:
        yield error(
            title=f"A batch of {size} requests is above the engine's largest batch size of {limit}",
            explanation="The largest batch is fixed when the engine is built, and a larger one is refused whole.",
            fix=f"Lower {field.spelling if field else 'batch_size'} to {limit}, or rebuild with "
            f"{subject.spell(Key.MAX_BATCH_SIZE)} {size}, which enlarges the KV cache in proportion.",
            evidence=[*seen, field, built],
            patch=edits.change(field, limit),
        )
