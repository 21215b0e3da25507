"""A request sends embeddings in place of a prompt, and SGLang's radix cache is on.

The radix cache is on by default, and SGLang refuses each such request.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.setup import Setup
from inspectors.diagnosis.examples.features import chat, sglang
from inspectors.diagnosis.rule import LIKELY, Example, Message, Problem, Stage, Subject, error, rule

REFUSED = Message("input_embeds is provided while disable_radix_cache is False", runtime="sglang")


@rule(
    runtimes=["sglang"],
    confirmed_by=[REFUSED],
    fails_at=Stage.REQUEST,
    examples=[
        Example(
            sglang("") + chat(input_embeds=[[0.1, 0.2]]),
            expect="The request sends input_embeds, and the radix cache is on",
        ),
        Example(
            "ValueError: input_embeds is provided while disable_radix_cache is False.",
            expect="The request sends input_embeds, and the radix cache is on",
        ),
        Example(sglang("--disable-radix-cache") + chat(input_embeds=[[0.1, 0.2]]), expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    setup = Setup.of(subject)
    asked, launch = setup.asked("input_embeds"), setup.lacks("disable_radix_cache")
    if subject.confirmed or (asked and launch):
        yield error(
            certainty=LIKELY,
            title="The request sends input_embeds, and the radix cache is on",
            explanation="The cache is keyed by token ids, which such a request lacks.",
            fix="Start the server with --disable-radix-cache, which costs prefix reuse.",
            evidence=[asked, launch],
        )
