"""A prompt has more images, videos or audio clips than the server allows.

vLLM's older engine allows one of each kind unless `--limit-mm-per-prompt` says otherwise. The limit counts the whole
conversation, so a chat fails on the turn that adds a second image. A limit of 0 turns that kind of input off.
"""

import re
from collections.abc import Iterator

from inspectors.diagnosis.context.requests.asking import is_unset, number, openai_requests, weight
from inspectors.diagnosis.examples.requests import pictures, serve
from inspectors.diagnosis.rule import CERTAIN, LIKELY, Example, Message, Problem, Scope, Subject, Wording, rule
from inspectors.facts.settings import Origin
from inspectors.facts.topics.requests import RequestKey, RequestSign
from inspectors.facts.units import plural
from inspectors.facts.versions import Span

TOO_MUCH_MEDIA = Message(
    Wording(
        " exceeds limit ",
        pattern=r"(?P<kind>Image|Video|Audio) count (?P<count>\d+) exceeds limit (?P<limit>\d+) per request",
        runtime="sglang",
    ),
    Wording(
        "(s) may be provided in one ",
        pattern=r"At most (?P<limit>\d+) (?P<kind>\w+)\(s\) may be provided",
        runtime="vllm",
    ),
    Wording(
        " items in the same prompt",
        pattern=r"(?:You set (?P<kind>\w+)=(?P<limit>\d+).{0,80}|at most (?P<most>\d+) \w+ items, )but (?:you "
        r")?(?:passed|found) (?P<count>\d+) ",
        runtime="vllm",
    ),
    sign=RequestSign.TOO_MUCH_MEDIA,
)
ONE_IMAGE_BY_DEFAULT = {"vllm": Span(before="0.8")}

_LIMITED = serve("""--limit-mm-per-prompt '{"image": 2}'""")


@rule(
    Scope.ENGINE,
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
    seen = subject.symptoms(RequestSign.TOO_MUCH_MEDIA)
    sent = max(openai_requests(subject), key=lambda request: len(request.media), default=None)
    kind = (
        seen[0].details.get("kind", "image").lower() if seen else sent.media[0].kind if sent and sent.media else "image"
    )
    items = [each for each in sent.media if each.kind == kind] if sent else []
    limit, count = number(seen[0], "limit", "most") if seen else _limit(subject, kind), len(items)
    if limit is None or not (seen or count > limit):
        return
    count = max((seen and number(seen[0], "count")) or count, limit + 1)
    setting = subject.spell(RequestKey.MEDIA_LIMIT)
    if seen and "most" in seen[0].details:
        fix = f"Send at most {plural(limit, kind)} in a conversation. The limit is the model's, and no flag raises it."
    else:
        older = f" ({kind}={count} in older releases)" * bool(subject.ends_in(ONE_IMAGE_BY_DEFAULT))
        fix = (
            f"""Restart with {setting} '{{"{kind}": {count}}}' or more{older}, which """
            "reserves more GPU memory. Or send fewer."
        )
    yield Problem(
        severity=weight(subject, seen),
        certainty=CERTAIN if seen else LIKELY,
        title=f"A prompt has more {kind} items than the limit of {limit}",
        explanation=f"The limit counts every {kind} in the conversation, with those of earlier turns.",
        fix=fix,
        evidence=[*seen, items[-1].evidence if items else None, subject.facts.stated(RequestKey.MEDIA_LIMIT)],
    )


def _limit(subject: Subject, kind: str) -> int | None:
    if entry := subject.settings.get(f"limit_mm_per_prompt.{kind} limit_mm_data_per_request.{kind}", Origin.LAUNCH):
        return entry.whole
    if subject.settings.get("language_model_only", Origin.LAUNCH):
        return 0
    if found := re.search(rf"{kind}\W{{1,4}}(\d{{1,6}})", subject.facts.text(RequestKey.MEDIA_LIMIT) or ""):
        return int(found[1])
    return 1 if subject.has(ONE_IMAGE_BY_DEFAULT) and is_unset(subject, RequestKey.MEDIA_LIMIT) else None
