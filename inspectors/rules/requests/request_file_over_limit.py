"""A request file breaks one of Edge-LLM's fixed limits.

From 0.5.0 it takes a `batch_size` of 16 at most, 64 messages in a request, 16 items in a message (18 from 0.7.1), and
128 KiB in one text. One entry over a limit rejects the whole file.
"""

from collections.abc import Iterator

from inspectors.diagnosis.examples.requests import edge_engine, edge_requests
from inspectors.diagnosis.rule import (
    CERTAIN,
    LIKELY,
    Example,
    Message,
    Problem,
    Scope,
    Stage,
    Subject,
    Wording,
    error,
    rule,
)
from inspectors.facts.symptom import Sign
from inspectors.facts.versions import Span

FILE_OVER_LIMIT = Message(
    Wording("Input rejected: ", then=r"(?P<reason>[^.%\n]{1,160})\."),
    runtime="edge-llm",
    sign=Sign.REQUEST_FILE_OVER_LIMIT,
)


@rule(
    Scope.DEPLOYMENT,
    fails_at=Stage.REQUEST,
    examples=[
        Example(
            "[ERROR] Input rejected: batch_size 32 exceeds limit 16. Limit defined in cpp/common/inputLimits.h.",
            expect="The request file is rejected: batch_size 32 exceeds limit 16",
        ),
        Example(
            edge_requests(batch_size=32), expect="The request file is rejected: batch_size is 32, and the limit is 16"
        ),
        Example(
            edge_requests(content=[{"type": "text", "text": "a"}] * 19),
            expect="The request file is rejected: a message has 19 content items",
        ),
        Example(edge_requests(batch_size=16), expect=None),
        Example(edge_engine("0.4.0") + edge_requests(batch_size=32), expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    found = subject.symptoms(Sign.REQUEST_FILE_OVER_LIMIT)
    logged = any(each.logged for each in found)
    applies = all(Span(since="0.5").covers(each.facts.releases) is not False for each in subject.deployment.engines)
    if found and (logged or applies):
        yield error(
            certainty=CERTAIN if logged else LIKELY,
            title=f"The request file is rejected: {found[0].details['reason']}",
            explanation="The limit is compiled into the runtime, so no flag or engine build changes it.",
            fix="Lower the batch size, or split the input into smaller requests and messages.",
            evidence=found,
        )
