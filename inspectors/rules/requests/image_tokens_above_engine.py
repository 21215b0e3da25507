"""The images of a batch need more tokens than the engines were built for.

Edge-LLM's vision engine has one budget, `max_image_tokens`, for all the images of a batch. A large image is scaled to
`max_image_tokens_per_image`, so with the defaults of 1,024 and 512 a third one is too many. Those tokens count against
the language engine's max input length as well.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.requests.asking import batch_size_setting, file_requests
from inspectors.diagnosis.examples.requests import edge_engine, edge_requests, line
from inspectors.diagnosis.rule import LIKELY, Example, Message, Problem, Stage, Subject, Wording, error, rule, warning
from inspectors.diagnosis.symptoms.requests import PROMPT_TOO_LONG
from inspectors.facts.keys import Key
from inspectors.facts.topics.requests import RequestKey

IMAGES_ABOVE_ENGINE = Message(
    Wording(
        " of VIT engine",
        pattern=r"(?P<size>\d+) exceeds the limitation, max(?:HW)? = (?P<limit>\d+)(?:, min = (?P<least>\d+))?",
    ),
    runtime="edge-llm",
)

_VISION = line(builder_config={"max_image_tokens": 1024, "max_image_tokens_per_image": 512})
_IMAGE = {"type": "image", "image": "a.png"}


@rule(
    confirmed_by=[IMAGES_ABOVE_ENGINE],
    fails_at=Stage.REQUEST,
    examples=[
        Example(
            "[ERROR] QwenViTRunner::preprocess() failed: totalSeqLength 6000 exceeds the limitation, max = 4096, min = "
            "16 of VIT engine.",
            expect="The images of a batch need more image tokens than the vision engine",
        ),
        Example(
            _VISION + edge_requests(content=[_IMAGE] * 3),
            expect="3 images in a batch can need 1,536 tokens, and the engine takes 1,024",
        ),
        Example(
            "[ERROR] QwenViTRunner::preprocess() failed: totalSeqLength 4 exceeds the limitation, max = 4096, min = 16 "
            "of VIT engine.",
            expect="An image is smaller than the vision engine was built for",
        ),
        Example(_VISION + edge_engine(), expect="One image can take 512 tokens, and the max input length is 64"),
        Example(_VISION + edge_requests(3, content=[_IMAGE] * 2), expect=None),
        Example(_VISION.replace("512", "32") + edge_engine(), expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    facts, seen = subject.facts, subject.confirmed
    total, image_tokens = facts.count(RequestKey.IMAGE_TOKENS), facts.count(RequestKey.TOKENS_PER_IMAGE)
    built = facts.in_effect(RequestKey.IMAGE_TOKENS, RequestKey.TOKENS_PER_IMAGE)
    budget, per_image = subject.spell(RequestKey.IMAGE_TOKENS), subject.spell(RequestKey.TOKENS_PER_IMAGE)
    own, field = file_requests(subject), batch_size_setting(subject)
    size = max(field.whole or 1, 1) if field else 1
    batches = (own[start : start + size] for start in range(0, len(own), size))
    images = max(([m for r in batch for m in r.media if m.kind == "image"] for batch in batches), key=len, default=[])
    explanation = "The vision engine has one budget, max_image_tokens, for all the images of a batch together."
    fix = f"Send fewer or smaller images in a batch, or rebuild the vision engine and raise {budget}"
    needed = len(images) * (image_tokens or 0)
    fix += f" to {needed:,}." if total and needed > total else "."
    max_input = facts.count(Key.MAX_INPUT_LEN)
    if seen and (seen[0].number("size") or 0) < (seen[0].number("least") or 0):
        yield error(
            title="An image is smaller than the vision engine was built for",
            explanation="The engine has a minimum number of image tokens, as well as a maximum.",
            fix="Send a larger image, or rebuild with a lower --minImageTokens.",
            evidence=[],
        )
    elif seen:
        title = "The images of a batch need more image tokens than the vision engine was built for"
        yield error(title=title, explanation=explanation, fix=fix, evidence=built)
    elif total and needed > total:
        title = f"{len(images)} images in a batch can need {needed:,} tokens, and the engine takes {total:,}"
        explanation += f" Each large image takes {image_tokens:,}; small ones take fewer, and may fit."
        yield warning(
            certainty=LIKELY, title=title, explanation=explanation, fix=fix, evidence=[images[-1].evidence, *built]
        )
    elif image_tokens and max_input and image_tokens >= max_input and not subject.symptoms(PROMPT_TOO_LONG):
        yield warning(
            certainty=LIKELY,
            title=f"One image can take {image_tokens:,} tokens, and the max input length is {max_input:,}",
            explanation="An image's tokens count as input, so a request with a large image is refused.",
            fix=f"Rebuild with {subject.spell(Key.MAX_INPUT_LEN)} above {image_tokens:,} plus the text, or with a "
            f"lower {per_image}.",
            evidence=[*built, facts.get(Key.MAX_INPUT_LEN)],
        )
