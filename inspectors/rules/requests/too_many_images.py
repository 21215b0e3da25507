"""A prompt has more images, videos or audio clips than the server allows.

vLLM's older engine allows one of each kind unless `--limit-mm-per-prompt` says otherwise. The limit counts the whole
conversation, so a chat fails on the turn that adds a second image. A limit of 0 turns that kind of input off.
"""

import re
from collections.abc import Iterator

from inspectors.diagnosis.context.requests.asking import is_unset, number, openai_requests, weight
from inspectors.diagnosis.examples.requests import pictures, serve
from inspectors.diagnosis.rule import CERTAIN, LIKELY, Alarm, Scope, Subject, rule
from inspectors.facts.settings import Origin
from inspectors.facts.topics.requests import RequestKey, RequestSign, RequestTrait
from inspectors.facts.units import plural

_LIMITED = serve("""--limit-mm-per-prompt '{"image": 2}'""")


@rule(
    Scope.ENGINE,
    fires=[
        "ValueError: At most 1 image(s) may be provided in one request.",
        "ValueError: You set image=1 (or defaulted to 1) in `--limit-mm-per-prompt`, but passed 3 image items in the "
        "same prompt.",
        "ValueError: The model only supports at most 1 image items, but you passed 2 image items in the same prompt.",
        "Image count 2 exceeds limit 1 per request.",
        _LIMITED + pictures(3),
        serve("--limit-mm-per-prompt image=0") + pictures(1),
        "pip install vllm==0.6.3\n" + serve() + pictures(2),
    ],
    silent=[_LIMITED + pictures(2), "pip install vllm==0.11.0\n" + serve() + pictures(2)],
)
def check(subject: Subject) -> Iterator[Alarm]:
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
        older = f" ({kind}={count} in older releases)" * bool(subject.ends_in(RequestTrait.ONE_IMAGE_BY_DEFAULT))
        fix = (
            f"""Restart with {setting} '{{"{kind}": {count}}}' or more{older}, which """
            "reserves more GPU memory. Or send fewer."
        )
    yield Alarm(
        weight(subject, seen),
        CERTAIN if seen else LIKELY,
        f"A prompt has more {kind} items than the limit of {limit}",
        f"The limit counts every {kind} in the conversation, with those of earlier turns.",
        fix,
        [*seen, items[-1].evidence if items else None, subject.facts.stated(RequestKey.MEDIA_LIMIT)],
    )


def _limit(subject: Subject, kind: str) -> int | None:
    if entry := subject.settings.get(f"limit_mm_per_prompt.{kind} limit_mm_data_per_request.{kind}", Origin.LAUNCH):
        return entry.whole
    if subject.settings.get("language_model_only", Origin.LAUNCH):
        return 0
    if found := re.search(rf"{kind}\W{{1,4}}(\d{{1,6}})", subject.facts.text(RequestKey.MEDIA_LIMIT) or ""):
        return int(found[1])
    return 1 if subject.has(RequestTrait.ONE_IMAGE_BY_DEFAULT) and is_unset(subject, RequestKey.MEDIA_LIMIT) else None
