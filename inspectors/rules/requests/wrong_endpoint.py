"""A request goes to a path that the server does not have.

OpenAI clients add `/chat/completions` to their base URL, which must therefore end in `/v1`. vLLM's OpenAI server has
no `/generate`, and Triton's own HTTP port has no OpenAI routes.
"""

import re
from collections.abc import Iterator

from inspectors.diagnosis.context.requests.asking import (
    CHAT_ROUTE,
    COMPLETIONS_ROUTE,
    ROUTES,
    call_of,
    calls,
    openai_requests,
)
from inspectors.diagnosis.examples.requests import LAUNCH_SGLANG, chat, curl, line, serve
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
    error,
    rule,
)
from inspectors.diagnosis.symptoms.requests import FIELD_MISSING, FIELD_UNKNOWN, NO_ROUTE
from inspectors.facts.keys import Key
from inspectors.facts.safe_text import shorten
from inspectors.facts.settings import Origin
from inspectors.facts.topics.containers import Container
from inspectors.facts.topics.requests import Api, Call

ROUTE_REFUSED = Message("404 - {{'detail': 'Not Found'}}")
METHOD_REFUSED = Message('{{"detail":"Method Not Allowed"}}', fails=False)

_ACCESS = 'INFO:     127.0.0.1:5000 - "POST {} HTTP/1.1" {}\n'


@rule(
    Scope.DEPLOYMENT,
    fails_at=Stage.REQUEST,
    examples=[
        Example(_ACCESS.format("/chat/completions", "404 Not Found"), expect="The request goes to /chat/completions"),
        Example(
            serve() + _ACCESS.format("/generate", "404 Not Found"),
            expect="The request goes to /generate, which the server does not have (404)",
        ),
        Example(
            serve() + "openai.NotFoundError: Error code: 404 - {'detail': 'Not Found'}",
            expect="The server has no route for the client's request",
        ),
        Example(
            serve() + curl("localhost:8000/v1/v1/chat/completions", chat()),
            expect="The request goes to /v1/v1/chat/completions",
        ),
        Example(
            serve() + 'OpenAI(base_url="http://localhost:8000").chat.completions.create(messages=history)',
            expect="The request goes to /chat/completions",
        ),
        Example(
            serve() + curl("localhost:8000/v1/completions", chat()),
            expect="A request with messages is sent to /v1/completions, which needs prompt",
        ),
        Example(
            "tritonserver --model-repository /m\n" + curl("localhost:8000/v1/chat/completions", chat()),
            expect="The request goes to /v1/chat/completions",
        ),
        Example(serve() + curl("localhost:8000/v1/chat/completions", chat()), expect=None),
        Example(serve() + curl("https://gateway.example.com/llm/chat/completions", chat()), expect=None),
        Example(
            serve()
            + _ACCESS.format("/v1/chat/completions", "200 OK")
            + _ACCESS.format("/favicon.ico", "404 Not Found"),
            expect=None,
        ),
        Example(LAUNCH_SGLANG + curl("localhost:30000/generate", line(text="Hi", sampling_params={})), expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    seen = subject.symptoms(ROUTE_REFUSED, METHOD_REFUSED, NO_ROUTE)
    # On a route that exists, a 404 is about the model's name.
    logged = [each for each in seen if each.details.get("path") and each.details["path"] not in ROUTES]
    client = [each for each in seen if "path" not in each.details]
    for call in calls(subject):
        if (client or logged or _is_direct(subject, call)) and (problem := _missing_path(subject, call.path)):
            yield problem._replace(certainty=CERTAIN if seen else LIKELY, evidence=[*client, *logged, call.evidence])
            return
    for request in openai_requests(subject):
        right = CHAT_ROUTE if request.api is Api.CHAT else COMPLETIONS_ROUTE
        if (sender := call_of(subject, request)) and sender.path in ROUTES and sender.path != right:
            has, needs = ("messages", "prompt") if request.api is Api.CHAT else ("prompt", "messages")
            missing = subject.symptoms(FIELD_MISSING, FIELD_UNKNOWN)
            yield error(
                title=f"A request with {has} is sent to {sender.path}, which needs {needs}",
                explanation="The chat and completions endpoints take different bodies.",
                fix=f"Send it to {right}, or send {needs} in its place.",
                evidence=[*missing, sender.evidence, request.evidence],
            )
            return
    if logged and (problem := _missing_path(subject, logged[0].details["path"])):
        yield problem._replace(severity=ERROR if client else WARNING, evidence=[*logged, *client])
    elif refused := subject.symptoms(ROUTE_REFUSED, METHOD_REFUSED):
        yield error(
            certainty=LIKELY,
            title="The server has no route for the client's request",
            explanation="This answer is about the path or the method. The model's name was never looked at.",
            fix="End the client's base URL in /v1, once, so that it sends POST /v1/chat/completions.",
            evidence=refused,
        )


def _is_direct(subject: Subject, call: Call) -> bool:
    """A proxy may have any paths."""
    port = subject.settings.get("port http_port", Origin.LAUNCH, Origin.LOGGED)
    usual = 30000 if subject.runs("sglang") else 8000
    inside = port.whole if port else usual
    published = (each for container in subject.records(Container) for each in container.ports if each.inside == inside)
    ports = [str(inside), *((each.outside or "").rpartition(":")[2] for each in published)]
    is_launched = Key.SETTINGS_FILE in subject.facts or "launch command" in subject.deployment.kinds
    return is_launched and str(call.port) in ports and not subject.settings.get("root_path", Origin.LAUNCH)


def _missing_path(subject: Subject, path: str) -> Problem | None:
    path = shorten(path, 120)
    if subject.deployment.host:
        if not path.startswith(("/v1/", "/chat/", "/generate")):
            return None
        return error(
            title=f"The request goes to {path}, which Triton's HTTP port does not have",
            explanation="That port speaks the KServe protocol. The OpenAI API comes from a separate front end, on port "
            "9000.",
            fix="Send text_input to /v2/models/MODEL/generate, or start Triton's OpenAI front end and use its port.",
            evidence=[],
        )
    right = CHAT_ROUTE if "chat" in path else COMPLETIONS_ROUTE
    is_native = path == "/generate" and subject.runs("sglang")
    if "$" in path or path.rstrip("/") in ROUTES or is_native or not re.search("completion|chat|generate", path):
        return None
    if "generate" in path:
        if not subject.runs("fastdeploy", "sglang", "tensorrt-llm", "vllm"):
            return None
        explanation = f"{subject.runtime} serves the OpenAI API here, and that endpoint belongs to another server."
        fix = "Send a prompt to /v1/completions, or messages to /v1/chat/completions."
    else:
        explanation = "The OpenAI routes are under /v1, and a client adds the rest of the path to its base URL."
        fix = f"Send it to {right}. In an OpenAI client, end base_url in /v1, with nothing after it."
    title = f"The request goes to {path}, which the server does not have (404)"
    return error(title=title, explanation=explanation, fix=fix, evidence=[])
