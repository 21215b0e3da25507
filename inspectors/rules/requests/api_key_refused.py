"""The server wants an API key, and the request has none or another.

With `--api-key`, or `VLLM_API_KEY` in its environment, the server answers 401 to every request that lacks
`Authorization: Bearer` and that key. Keys are compared by their hashes and never shown.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.requests.asking import calls, weight
from inspectors.diagnosis.examples.requests import chat, curl, serve
from inspectors.diagnosis.rule import CERTAIN, LIKELY, WARNING, Alarm, Scope, Subject, rule
from inspectors.facts.settings import Origin
from inspectors.facts.topics.requests import RequestNotice, RequestSign, RequestTrait

_KEYED = serve("--api-key right")
_ADDRESS = "localhost:8000/v1/chat/completions"


@rule(
    Scope.DEPLOYMENT,
    fires=[
        '{"error":"Unauthorized"}',
        'INFO:     127.0.0.1:5000 - "POST /v1/chat/completions HTTP/1.1" 401 Unauthorized',
        _KEYED + curl(_ADDRESS, chat()),
        _KEYED + curl(_ADDRESS, chat(), '-H "Authorization: Bearer wrong"'),
    ],
    silent=[
        serve() + curl(_ADDRESS, chat()),
        _KEYED + curl(_ADDRESS, chat(), '-H "Authorization: Bearer right"'),
        _KEYED + curl(_ADDRESS, chat(), '-H "Authorization: Bearer $KEY"'),
    ],
)
def check(subject: Subject) -> Iterator[Alarm]:
    refused, logged = subject.symptoms(RequestSign.KEY_REFUSED), subject.symptoms(RequestNotice.UNAUTHORISED)
    key = subject.settings.get("api_key", Origin.LAUNCH) or subject.settings.get("VLLM_API_KEY", Origin.ENVIRONMENT)
    call = None
    if key and key.value and subject.has(RequestTrait.CHECKS_API_KEY):
        accepted = (None, hash(key.value))
        wrong = (each for each in calls(subject) if each.key not in accepted and not (key.unresolved and each.key))
        call = next(wrong, None)
    if not (refused or logged or call):
        return
    how = "another API key than the server's" if call and call.key else "no API key" if call else "no valid API key"
    setting = key.spelling if key else "--api-key or VLLM_API_KEY"
    yield Alarm(
        weight(subject, refused) if refused or call else WARNING,
        CERTAIN if refused or logged else LIKELY,
        f"The request has {how}, so it is refused with 401 Unauthorized",
        f"A server that was given {setting} checks every request for that key.",
        "Send the header `Authorization: Bearer KEY`, or set api_key in the OpenAI client to the server's key.",
        [*refused, *logged, call.evidence if call else None, key._replace(value=None) if key else None],
    )
