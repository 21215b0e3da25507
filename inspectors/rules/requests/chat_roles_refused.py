"""The model's chat template refuses a system message, or the order of the roles.

Templates raise their own errors. Those of Gemma 1 and 2 and of early Mistral models take no system message, and many
want the user and the assistant to take turns. It is the template's rule, so no server flag relaxes it.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.requests.asking import requests, spell_or, tokenizers
from inspectors.diagnosis.examples.requests import chat, serve, tokenizer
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
from inspectors.facts.safe_text import shorten
from inspectors.facts.topics.requests import Api, RequestKey

_TEMPLATE_SOURCE = ("raise_exception(",)
NO_SYSTEM_ROLE = Message(
    Wording("System role not supported", unless=_TEMPLATE_SOURCE),
    Wording("Only user and assistant roles are supported", unless=_TEMPLATE_SOURCE),
)
SYSTEM_NOT_FIRST = Message(Wording("System message must be at the beginning", unless=_TEMPLATE_SOURCE))
NOT_ALTERNATING = Message(Wording("roles must alternate", unless=_TEMPLATE_SOURCE))

_RAISES = "{{ raise_exception('System role not supported') }}{{ raise_exception('Conversation roles must alternate') }}"


@rule(
    Scope.DEPLOYMENT,
    fails_at=Stage.REQUEST,
    examples=[
        Example(
            "jinja2.exceptions.TemplateError: Conversation roles must alternate user/assistant/user/assistant/...",
            expect="The model's chat template needs the user and assistant roles to",
        ),
        Example(
            '{"object":"error","message":"System role not supported","type":"BadRequestError","code":400}',
            expect="The model's chat template takes no system message",
        ),
        Example(
            "jinja2.exceptions.TemplateError: System message must be at the beginning.",
            expect="takes a system message only at the beginning",
        ),
        Example(
            serve() + tokenizer(template=_RAISES) + chat("system", "user"),
            expect="The model's chat template takes no system message",
        ),
        Example(
            serve() + tokenizer(template=_RAISES) + chat("user", "user"),
            expect="The model's chat template needs the user and assistant roles to",
        ),
        Example(serve() + tokenizer(template=_RAISES) + chat("user", "assistant", "user"), expect=None),
        Example(serve() + tokenizer() + chat("system", "user", "user"), expect=None),
        Example(serve("--chat-template own.jinja") + tokenizer(template=_RAISES) + chat("system", "user"), expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    seen, found = subject.symptoms(NO_SYSTEM_ROLE, SYSTEM_NOT_FIRST, NOT_ALTERNATING), tokenizers(subject)
    template = found[0].template if found and RequestKey.TEMPLATE not in subject.facts else None
    chats = (each for each in requests(subject) if each.api is Api.CHAT)
    sent = next((each for each in chats if _refusal(template or "", each.roles)), None)
    if not sent and not seen:
        return
    refusal = _refusal(template or "", sent.roles) if sent else seen[0].message
    if refusal is NO_SYSTEM_ROLE:
        demand, fix = "takes no system message", "Put the system text at the start of the first user message."
    elif refusal is SYSTEM_NOT_FIRST:
        demand = "takes a system message only at the beginning"
        fix = "Merge all system messages into one, and put it first."
    else:
        demand = "needs the user and assistant roles to alternate"
        fix = (
            "Begin with a user message and join neighbours that have one role. If there is a system message, move its "
            "text into the first user message."
        )
    roles = f" This request has {shorten(', '.join(sent.roles), 100)}." if sent else ""
    yield error(
        certainty=CERTAIN if seen else LIKELY,
        title=f"The model's chat template {demand}",
        explanation=f"The template raises the error itself while it formats the messages.{roles}",
        fix=f"{fix} Or give {spell_or(subject, RequestKey.TEMPLATE, '--chat-template')} a copy of the template that "
        "allows it, though the model was not trained on such turns.",
        evidence=[*seen, sent.evidence if sent else None, found[0].template_evidence if sent else None],
    )


def _refusal(template: str, roles: tuple[str, ...]) -> Message | None:
    """The error that the template would raise for these roles."""
    alternates = "roles must alternate" in template
    if "system" in roles and ("System role not supported" in template or (alternates and "system" not in template)):
        return NO_SYSTEM_ROLE
    if "System message must be at the beginning" in template and "system" in roles[1:]:
        return SYSTEM_NOT_FIRST
    turns = roles[1:] if roles[:1] == ("system",) else roles
    in_turn = all((role == "user") == (index % 2 == 0) for index, role in enumerate(turns))
    return NOT_ALTERNATING if alternates and not in_turn and "tool" not in roles else None
