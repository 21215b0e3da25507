"""A request's body is not valid JSON, or is not labelled as JSON.

A shell removes the quotes that it does not protect, and Windows shells do not take single quotes. `curl -d` labels a
body as a form unless a `Content-Type` header says otherwise, and the OpenAI servers then refuse it.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.requests.asking import calls
from inspectors.diagnosis.examples.common import pbtxt
from inspectors.diagnosis.examples.requests import chat, curl, line, serve
from inspectors.diagnosis.rule import (
    CERTAIN,
    LIKELY,
    Example,
    Message,
    Problem,
    Scope,
    Stage,
    Subject,
    Wording,
    error,
    rule,
)
from inspectors.facts.symptom import Sign
from inspectors.facts.topics.requests import Reply
from inspectors.facts.versions import Span

BODY_NOT_JSON = Message(
    Wording("JSON decode error", pattern=r"""json_invalid|JSON decode error['\"\\]"""), sign=Sign.BODY_NOT_JSON
)
BODY_NOT_LABELLED = Message(
    "Unsupported Media Type: Only",
    Wording(
        "Input should be a valid dictionary or object",
        pattern=r"""body\\*['"],?[)\]].{1,30}Input should be a valid dictionary or object""",
    ),
)
NEEDS_JSON_HEADER = {"sglang": Span("0.4.8"), "vllm": Span()}

_ADDRESS = "localhost:8000/v1/chat/completions"


@rule(
    Scope.DEPLOYMENT,
    fails_at=Stage.REQUEST,
    examples=[
        Example(
            "BadRequestError: [{'type': 'json_invalid', 'loc': ('body', 9), 'msg': 'JSON decode error'}]",
            expect="body is not valid JSON",
        ),
        Example(
            """{"object":"error","message":"['Unsupported Media Type: Only 'application/json' is allowed']"}""",
            expect="The request is not sent with Content-Type: application/json",
        ),
        Example(
            curl(_ADDRESS, '{"prompt": "Hi", "stream": True}'),
            expect="The request's body is not valid JSON: Expecting value",
        ),
        Example(
            curl(_ADDRESS, '{"prompt": "Hi", "max_tokens": 9,}'),
            expect="valid JSON: Expecting property name enclosed in double quotes",
        ),
        Example(
            serve() + curl(_ADDRESS, chat(), headers=""),
            expect="The request is not sent with Content-Type: application/json",
        ),
        Example(serve() + curl(_ADDRESS, chat(content="It'\\''s late").replace("\\\\", "\\")), expect=None),
        Example(serve() + curl(_ADDRESS, '{"messages": [...], "max_tokens": $N}'), expect=None),
        Example(
            pbtxt()
            + curl("localhost:8000/v2/models/ensemble/generate", line(text_input="Hi", max_tokens=9), headers=""),
            expect=None,
        ),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    answered = bool(subject.records(Reply))
    broken = [each for each in subject.symptoms(Sign.BODY_NOT_JSON) if each.logged or not answered]
    logged = [each for each in broken if each.logged]
    unlabelled = subject.symptoms(BODY_NOT_LABELLED)
    call = next((each for each in calls(subject) if not each.labelled and each.path.startswith("/v1/")), None)
    if unlabelled or (call and not answered and subject.has(NEEDS_JSON_HEADER)):
        yield error(
            certainty=CERTAIN if unlabelled else LIKELY,
            title="The request is not sent with Content-Type: application/json",
            explanation="Without that header the body counts as a form, and the server does not parse it as JSON.",
            fix="Add -H 'Content-Type: application/json' to curl, or use json= in place of data= in Python's requests.",
            evidence=[*unlabelled, call.evidence if call else None],
        )
    elif broken and (logged or not _has_other_errors(subject)):
        reason = next((each.details["reason"] for each in broken if "reason" in each.details), "")
        yield error(
            certainty=CERTAIN if logged else LIKELY,
            title="The request's body is not valid JSON" + (f": {reason}" if reason else ""),
            explanation="JSON needs double quotes, true and false in lower case, \\n for a line break, and no comma at "
            "the end.",
            fix="Correct the body. To keep the shell away from its quotes, put it in a file and send it with -d @FILE.",
            evidence=broken,
        )


def _has_other_errors(subject: Subject) -> bool:
    """Then a request got through, and the fault is in how it was pasted."""
    return any(each.logged and each.sign.fails for each in subject.deployment.symptoms)
