"""The image placeholders in a prompt do not match its images.

Each image needs the model's own placeholder in the prompt, which the processor expands to that image's number of
tokens. A hand-written prompt, a wrong chat template, a prompt that was cut, or a Transformers release that counts
differently from the server, each breaks that.
"""

from collections.abc import Iterator

from inspectors.diagnosis.examples.requests import pictures, serve
from inspectors.diagnosis.rule import LIKELY, Example, Message, Problem, Stage, Subject, Wording, error, rule
from inspectors.facts.keys import Key

PLACEHOLDERS_DIFFER = Message(
    Wording(" multimodal tokens to ", pattern=r"(?P<tokens>\d+) multimodal tokens to (?P<places>\d+) placeholders"),
    Wording(
        "Expected there to be ",
        then=r"\d+ prompt \w+ corresponding to \d+ \w+ items, but (?:instead|only) found \d+",
    ),
    "Failed to apply prompt replacement for mm_items[",
    runtime="vllm",
    certainty=LIKELY,
)


@rule(
    confirmed_by=[PLACEHOLDERS_DIFFER],
    fails_at=Stage.REQUEST,
    examples=[
        Example(
            "ValueError: Attempted to assign 7 x 256 = 1792 multimodal tokens to 506 placeholders",
            expect="The images give 1,792 tokens",
        ),
        Example(
            "ValueError: Attempted to assign 702 = 702 multimodal tokens to 703 placeholders",
            expect="The images give 702 tokens",
        ),
        Example(
            "RuntimeError: Expected there to be 1 prompt updates corresponding to 1 image items, but instead found 0",
            expect="The prompt lacks the model's placeholder token for an image",
        ),
        Example(serve() + pictures(1), expect=None),
    ],
    sources=["https://github.com/vllm-project/vllm/issues/7996", "https://github.com/vllm-project/vllm/issues/15764"],
)
def check(subject: Subject) -> Iterator[Problem]:
    if not (seen := subject.confirmed):
        return
    tokens, places = seen[0].number("tokens"), seen[0].number("places")
    title = "The prompt lacks the model's placeholder token for an image"
    explanation = "Each image needs one in the text. The model's chat template writes it, and a raw prompt must too."
    fix = (
        "Send messages to the chat API with the model's own template, or put its placeholder in the prompt for each "
        "image."
    )
    if tokens and places:
        title = f"The images give {tokens:,} tokens, and the prompt has {places:,} placeholders for them"
    if tokens and places and places < tokens * 0.9:
        explanation = "The prompt was cut inside an image, by truncation or by an old release's chunked prefill."
        fix = (
            f"Raise {subject.spell(Key.MAX_BATCHED_TOKENS)} and {subject.spell(Key.MAX_SEQ_LEN)} above the prompt's "
            "length, or turn chunked prefill off. Newer releases split such prompts correctly."
        )
    elif tokens and places:
        explanation = (
            "The text has a stray placeholder token, or the processor and the server count tokens differently."
        )
        fix = "Remove placeholder tokens from the text, and upgrade the server and Transformers together."
    yield error(title=title, explanation=explanation, fix=fix, evidence=[])
