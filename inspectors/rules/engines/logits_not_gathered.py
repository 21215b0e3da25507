"""A request asks for logits that the engine was not built to keep.

Returning them needs `gather_context_logits` or `gather_generation_logits`. Editing the engine's config.json does not
add either.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.confirmation import applies
from inspectors.diagnosis.context.setup import Setup
from inspectors.diagnosis.examples.features import built, request, served
from inspectors.diagnosis.rule import LIKELY, Example, Message, Problem, Stage, Subject, error, rule

NO_CONTEXT_LOGITS = Message("need to build engine with gather_context_logits", runtime="tensorrt-llm")
NO_GENERATION_LOGITS = Message(
    "need to build engine with gather_generation_logits",
    "gather_generation_logits must be enabled",
    runtime="tensorrt-llm",
)


@rule(
    runtimes=["tensorrt-llm"],
    confirmed_by=[NO_CONTEXT_LOGITS, NO_GENERATION_LOGITS],
    fails_at=Stage.REQUEST,
    examples=[
        Example(
            built(gather_context_logits=False) + request(return_context_logits=True),
            expect="The request asks for context logits",
        ),
        Example(
            "trtllm-build --checkpoint_dir c\n" + served() + request(return_generation_logits=True),
            expect="The request asks for generation logits",
        ),
        Example(built(gather_context_logits=False) + request(return_context_logits=False), expect=None),
        Example(
            "trtllm-build --checkpoint_dir c --gather_all_token_logits\n"
            + served()
            + request(return_context_logits=True),
            expect=None,
        ),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    setup = Setup.of(subject)
    asked, lacking = (
        setup.asked("return_context_logits"),
        setup.not_built("gather_context_logits gather_all_token_logits"),
    )
    if applies(subject, NO_CONTEXT_LOGITS, predicted=asked and lacking):
        yield error(
            title="The request asks for context logits, but the engine was built without gather_context_logits",
            explanation="Such an engine keeps the logits of the last token alone. The request fails; older releases "
            "return zeros.",
            fix="Rebuild with --gather_context_logits (or --gather_all_token_logits), which costs GPU memory and KV "
            "cache reuse. Or leave return_context_logits out of the request.",
            evidence=[asked, lacking],
            certainty=LIKELY,
        )
    asked = setup.asked("return_generation_logits")
    lacking = setup.not_built("gather_generation_logits gather_all_token_logits")
    if applies(subject, NO_GENERATION_LOGITS, predicted=asked and lacking):
        yield error(
            title="The request asks for generation logits, but gather_generation_logits is off",
            explanation="Each step's logits are dropped once a token is sampled. The request fails; older releases "
            "return zeros.",
            fix="Rebuild with --gather_generation_logits; the LLM API takes gather_generation_logits=True with no "
            "rebuild. Or leave return_generation_logits out of the request.",
            evidence=[asked, lacking],
            certainty=LIKELY,
        )
