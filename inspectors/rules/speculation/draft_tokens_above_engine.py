"""A request has more draft tokens than the target engine was built for.

The limit is the engine's `max_draft_len`.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.backend import Backend
from inspectors.diagnosis.context.setup import above, whole
from inspectors.diagnosis.examples.features import built, failed, request, served
from inspectors.diagnosis.rule import LIKELY, Example, Message, Problem, Stage, Subject, error, rule

REFUSED = Message(
    "Number of draft tokens ({asked}) is larger than maximum number of draft tokens ({engine})", runtime="tensorrt-llm"
)


@rule(
    runtimes=["tensorrt-llm"],
    confirmed_by=[REFUSED],
    fails_at=Stage.REQUEST,
    examples=[
        Example(
            built(max_draft_len=0) + served() + request(num_draft_tokens=4),
            expect="The request has 4 draft tokens, and the target engine was built for 0",
        ),
        Example(
            failed("Number of draft tokens (5) is larger than maximum number of draft tokens (0)"),
            expect="The request has 5 draft tokens, and the target engine was built for 0",
        ),
        Example(built(max_draft_len=10) + served() + request(num_draft_tokens=4), expect=None),
    ],
    sources=["https://github.com/triton-inference-server/tensorrtllm_backend/issues/473"],
)
def check(subject: Subject) -> Iterator[Problem]:
    backend = Backend.of(subject)
    limit = backend.built("max_draft_len") if backend.name in (None, backend.target_name) else None
    drafts = above(backend.asked("num_draft_tokens"), limit)
    if subject.confirmed or drafts:
        asked, engine = subject.field("asked") or whole(drafts), subject.field("engine") or whole(limit)
        yield error(
            title=f"The request has {asked} draft tokens, and the target engine was built for {engine}",
            explanation="max_draft_len is fixed when the engine is built, and is 0 unless it is given.",
            fix="Rebuild the target engine with --speculative_decoding_mode draft_tokens_external --max_draft_len "
            f"{asked} --use_paged_context_fmha enable. Or keep num_draft_tokens at {engine} or less.",
            evidence=[drafts, limit],
            certainty=LIKELY,
        )
