"""A prompt has more images, videos or audio clips than the server allows.

vLLM's older engine allows one of each kind unless `--limit-mm-per-prompt` says otherwise. The limit counts the whole
conversation, so a chat fails on the turn that adds a second image. A limit of 0 turns that kind of input off.
"""

import re
from collections.abc import Iterator

from inspectors.diagnosis.context.requests.asking import is_unset, openai_requests
from inspectors.diagnosis.examples.requests import pictures, serve
from inspectors.diagnosis.rule import LIKELY, Example, Message, Problem, Stage, Subject, Wording, error, rule
from inspectors.facts.settings import Origin
from inspectors.facts.topics.requests import RequestKey
from inspectors.facts.units import plural
from inspectors.facts.versions import Span

TOO_MUCH_MEDIA = Message(
    Wording(
        " exceeds limit ",
        pattern=r"(?P<kind>Image|Video|Audio) count (?P<count>\d{1,12}) exceeds limit (?P<limit>\d{1,12}) per request",
        runtime="sglang",
    ),
    Wording(
        "(s) may be provided in one ",
        pattern=r"At most (?P<limit>\d{1,12}) (?P<kind>\w+)\(s\) may be provided",
        runtime="vllm",
    ),
    Wording(
        " items in the same prompt",
        pattern=r"(?:You set (?P<kind>\w+)=(?P<limit>\d{1,12}).{0,80}|at most (?P<most>\d{1,12}) \w+ items, )but "
        r"(?:you )?(?:passed|found) (?P<count>\d{1,12}) ",
        runtime="vllm",
    ),
)
ONE_IMAGE_BY_DEFAULT = {"vllm": Span(before="0.8")}

_LIMITED = serve("""--limit-mm-per-prompt '{"image": 2}'""")


@rule(
    confirmed_by=[TOO_MUCH_MEDIA],
    fails_at=Stage.REQUEST,
    examples=[
        Example(
            "ValueError: At most 1 image(s) may be provided in one request.", expect='--limit-mm-per-prompt \'{"image"'
        ),
        Example(
            "ValueError: You set image=1 (or defaulted to 1) in `--limit-mm-per-prompt`, but passed 3 image items in "
            "the same prompt.",
            expect='--limit-mm-per-prompt \'{"image"',
        ),
        Example(
            "ValueError: The model only supports at most 1 image items, but you passed 2 image items in the same "
            "prompt.",
            expect="Send at most 1 image in a conversation. The limit is the model's",
        ),
        Example(
            "Image count 2 exceeds limit 1 per request.",
            expect="Restart with --limit-mm-data-per-request '{\"image\": 2}' or more",
        ),
        Example(_LIMITED + pictures(3), expect="A prompt has more image items than the limit of 2"),
        Example(
            serve("--limit-mm-per-prompt image=0") + pictures(1),
            expect="A prompt has more image items than the limit of 0",
        ),
        Example("pip install vllm==0.6.3\n" + serve() + pictures(2), expect='--limit-mm-per-prompt \'{"image"'),
        Example(_LIMITED + pictures(2), expect=None),
        Example("pip install vllm==0.11.0\n" + serve() + pictures(2), expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    sent = max(openai_requests(subject), key=lambda request: len(request.media), default=None)
    media = sent.media if sent else ()
    kind = media[0].kind if media and not subject.confirmed else (subject.field("kind") or "image").lower()
    items = [each for each in media if each.kind == kind]
    models_limit = subject.field("most")
    logged_limit = models_limit or subject.field("limit")
    limit = int(logged_limit) if logged_limit else _limit(subject, kind)
    if limit is None or not (subject.confirmed or len(items) > limit):
        return
    if models_limit:
        fix = f"Send at most {plural(limit, kind)} in a conversation. The limit is the model's, and no flag raises it."
    else:
        count = max(subject.number("count") or len(items), limit + 1)
        fix = f"""Restart with {subject.spell(RequestKey.MEDIA_LIMIT)} '{{"{kind}": {count}}}' or more"""
        if subject.runs("vllm"):
            fix += f" ({kind}={count} in older releases)"
        fix += ", which reserves more GPU memory. Or send fewer."
    yield error(
        certainty=LIKELY,
        title=f"A prompt has more {kind} items than the limit of {limit}",
        explanation=f"The limit counts every {kind} in the conversation, with those of earlier turns.",
        fix=fix,
        evidence=[items[-1].evidence if items else None, subject.facts.stated(RequestKey.MEDIA_LIMIT)],
    )


def _limit(subject: Subject, kind: str) -> int | None:
    if entry := subject.settings.get(f"limit_mm_per_prompt.{kind} limit_mm_data_per_request.{kind}", Origin.LAUNCH):
        return entry.whole
    if subject.settings.get("language_model_only", Origin.LAUNCH):
        return 0
    if found := re.search(rf"{kind}\W{{1,4}}(\d{{1,6}})", subject.facts.text(RequestKey.MEDIA_LIMIT) or ""):
        return int(found[1])
    return 1 if subject.has(ONE_IMAGE_BY_DEFAULT) and is_unset(subject, RequestKey.MEDIA_LIMIT) else None
