"""The model's chat template refuses the roles of a conversation, or their order.

Templates raise their own errors. Those of Gemma 1 and 2 and of early Mistral models take no system message, and many
want the user and the assistant to take turns. It is the template's rule, so no server flag relaxes it.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.requests.asking import flag, requests, tokenizers, weight
from inspectors.diagnosis.examples.requests import chat, serve, tokenizer
from inspectors.diagnosis.rule import CERTAIN, LIKELY, Example, Message, Problem, Scope, Subject, Wording, rule
from inspectors.facts.safe_text import shorten
from inspectors.facts.topics.requests import Api, RequestKey, RequestSign

ROLES_REFUSED = Message(
    Wording("roles must alternate", pattern=r"\A(?!.*raise_exception\().*?(?P<alternate>roles must alternate)"),
    Wording("System role not supported", pattern=r"\A(?!.*raise_exception\().*?(?P<system>System role not supported)"),
    Wording(
        "Only user and assistant roles are supported",
        pattern=r"\A(?!.*raise_exception\().*?(?P<system>Only user and assistant roles are supported)",
    ),
    Wording(
        "System message must be at the beginning",
        pattern=r"\A(?!.*raise_exception\().*?(?P<first>System message must be at the beginning)",
    ),
    Wording(
        "No user query found in messages",
        pattern=r"\A(?!.*raise_exception\().*?(?P<user>No user query found in messages)",
    ),
    Wording("Unexpected message role", pattern=r"\A(?!.*raise_exception\().*?(?P<unknown>Unexpected message role)"),
    Wording("Expected last role User or Tool", pattern="(?P<last>Expected last role)"),
    Wording("Unexpected role '", then=r"(?P<role>\w+)' after role '(?P<after>\w+)'"),
    sign=RequestSign.ROLES_REFUSED,
)

_RAISES = "{{ raise_exception('System role not supported') }}{{ raise_exception('Conversation roles must alternate') }}"
_CAUSES = {
    "system": ("takes no system message", "Put the system text at the start of the first user message."),
    "alternate": (
        "needs the user and assistant roles to alternate",
        "Begin with a user message and join neighbours that have one role. If there is a system message, move its "
        "text into the first user message.",
    ),
    "first": ("takes a system message only at the beginning", "Merge all system messages into one, and put it first."),
    "user": ("needs a user message", "Keep at least one user message when the history is trimmed."),
    "unknown": ("does not know one of the roles", "Send system in place of developer, and only the usual roles."),
    "last": ("needs the last message to be the user's or a tool's", "Remove the assistant's message at the end."),
    "role": ("does not take these roles in this order", "Have the assistant answer each tool result before going on."),
}


@rule(
    Scope.DEPLOYMENT,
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
            "ValueError: Unexpected role 'user' after role 'tool'",
            expect="The model's chat template does not take these roles in this order",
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
    seen, found = subject.symptoms(RequestSign.ROLES_REFUSED), tokenizers(subject)
    template = found[0].template if found and RequestKey.TEMPLATE not in subject.facts else None
    faults = ((each, _fault(template or "", each.roles)) for each in requests(subject) if each.api is Api.CHAT)
    sent, cause = next((pair for pair in faults if pair[1]), (None, None))
    if seen and not cause:
        cause = next(name for name in _CAUSES if name in seen[0].details)
    if not cause:
        return
    roles = f" This request has {shorten(', '.join(sent.roles), 100)}." if sent else ""
    yield Problem(
        severity=weight(subject, seen),
        certainty=CERTAIN if seen else LIKELY,
        title=f"The model's chat template {_CAUSES[cause][0]}",
        explanation=f"The template raises the error itself while it formats the messages.{roles}",
        fix=f"{_CAUSES[cause][1]} Or give {flag(subject, RequestKey.TEMPLATE, '--chat-template')} a copy of the "
        "template that allows it, though the model was not trained on such turns.",
        evidence=[*seen, sent.evidence if sent else None, found[0].template_evidence if sent else None],
    )


def _fault(template: str, roles: tuple[str, ...]) -> str | None:
    alternates = "roles must alternate" in template
    if "system" in roles and ("System role not supported" in template or (alternates and "system" not in template)):
        return "system"
    if "System message must be at the beginning" in template and "system" in roles[1:]:
        return "first"
    turns = roles[1:] if roles[:1] == ("system",) else roles
    in_turn = all((role == "user") == (index % 2 == 0) for index, role in enumerate(turns))
    return "alternate" if alternates and not in_turn and "tool" not in roles else None
