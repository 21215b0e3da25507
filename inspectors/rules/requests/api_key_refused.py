"""The server wants an API key, and the request has none or another.

With `--api-key`, or `VLLM_API_KEY` in its environment, the server answers 401 to every request that lacks
`Authorization: Bearer` and that key. Keys are compared by their hashes and never shown.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.requests.asking import calls
from inspectors.diagnosis.examples.requests import chat, curl, serve
from inspectors.diagnosis.rule import (
    CERTAIN,
    ERROR,
    LIKELY,
    WARNING,
    Example,
    Message,
    Problem,
    Scope,
    Stage,
    Subject,
    Wording,
    rule,
)
from inspectors.facts.settings import Origin
from inspectors.facts.versions import Span

UNAUTHORISED = Message(Wording('" 401 Unauthorized', pattern=r'"POST /v1/\S+ HTTP/[\d.]+" 401'), fails=False)
KEY_REFUSED = Message(
    Wording("Unauthorized", pattern=r"""\{\s?['"]error['"]: ?['"]Unauthorized"""),
    "AuthenticationError: Error code: 401",
)
CHECKS_API_KEY = {"sglang": Span(), "vllm": Span()}

_KEYED = serve("--api-key right")
_ADDRESS = "localhost:8000/v1/chat/completions"


@rule(
    Scope.DEPLOYMENT,
    fails_at=Stage.REQUEST,
    examples=[
        Example('{"error":"Unauthorized"}', expect="The request has no valid API key"),
        Example(
            'INFO:     127.0.0.1:5000 - "POST /v1/chat/completions HTTP/1.1" 401 Unauthorized',
            expect="The request has no valid API key",
        ),
        Example(
            _KEYED + curl(_ADDRESS, chat()), expect="The request has no API key, so it is refused with 401 Unauthorized"
        ),
        Example(
            _KEYED + curl(_ADDRESS, chat(), '-H "Authorization: Bearer wrong"'),
            expect="The request has another API key than the server's",
        ),
        Example(serve() + curl(_ADDRESS, chat()), expect=None),
        Example(_KEYED + curl(_ADDRESS, chat(), '-H "Authorization: Bearer right"'), expect=None),
        Example(_KEYED + curl(_ADDRESS, chat(), '-H "Authorization: Bearer $KEY"'), expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    refused, logged = subject.symptoms(KEY_REFUSED), subject.symptoms(UNAUTHORISED)
    key = subject.settings.get("api_key", Origin.LAUNCH) or subject.settings.get("VLLM_API_KEY", Origin.ENVIRONMENT)
    call = None
    if key and key.value and subject.has(CHECKS_API_KEY):
        accepted = (None, hash(key.value))
        wrong = (each for each in calls(subject) if each.key not in accepted and not (key.unresolved and each.key))
        call = next(wrong, None)
    if not (refused or logged or call):
        return
    how = "no valid API key"
    if call:
        how = "another API key than the server's" if call.key else "no API key"
    setting = key.spelling if key else "--api-key or VLLM_API_KEY"
    yield Problem(
        severity=ERROR if refused or call else WARNING,
        certainty=CERTAIN if refused or logged else LIKELY,
        title=f"The request has {how}, so it is refused with 401 Unauthorized",
        explanation=f"A server that was given {setting} checks every request for that key.",
        fix="Send the header `Authorization: Bearer KEY`, or set api_key in the OpenAI client to the server's key.",
        evidence=[*refused, *logged, call.evidence if call else None, key._replace(value=None) if key else None],
    )
