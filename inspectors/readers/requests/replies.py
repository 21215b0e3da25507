"""The body of a response."""

from collections.abc import Sequence

from inspectors.facts.deployment import Output
from inspectors.facts.topics.requests import Api, Reply
from inspectors.formats.json_text import JsonDocument, Path
from inspectors.runtimes.reading import Kind, Reading

_TEXTS: dict[Path, Api | None] = {
    ("text_output",): Api.GENERATE,
    ("text_output", 0): Api.GENERATE,
    ("generated_text",): None,
    ("choices", 0, "text"): Api.COMPLETION,
    ("choices", 0, "message", "content"): Api.CHAT,
    ("choices", 0, "delta", "content"): Api.CHAT,
}


def reading_of(source: str, kind: Kind, replies: Sequence[Reply], runtimes: frozenset[str] = frozenset()) -> Reading:
    hints = frozenset({"triton"} if any(reply.api is Api.GENERATE for reply in replies) else ())
    outputs = [Output(reply.text, reply.evidence) for reply in replies]
    return Reading(source, kind, runtimes, hints, outputs=outputs, records=list(replies))


def read_reply(document: JsonDocument) -> Reading | None:
    """The chunks of a stream are left to the reader that joins them."""
    before = document.text.content[max(document.start - 8, 0) : document.start]
    reply = None if before.rstrip(" ").endswith("data:") else reply_of(document)
    return reading_of(document.text.name, Kind.RESPONSE, [reply]) if reply else None


def reply_of(document: JsonDocument) -> Reply | None:
    def first(kind: type, *paths: Path) -> Path:
        return next((path for path in paths if type(document.get(*path)) is kind), ("",))

    texts = _TEXTS | ({("text",): Api.NATIVE} if "meta_info" in document.root else {})
    message = first(dict, ("choices", 0, "message"), ("choices", 0, "delta"))
    if (path := first(str, *texts)) not in texts and message == ("",):
        return None
    finish = first(str, ("choices", 0, "finish_reason"), ("meta_info", "finish_reason", "type"), ("finish_reason",))
    prompt_tokens, tokens = (
        document.get(*first(int, ("usage", name), ("meta_info", name)))
        for name in ("prompt_tokens", "completion_tokens")
    )
    return Reply(
        text=document.get(*path) if path in texts else "",
        evidence=document.quote(*(path if path in texts else message)),
        api=texts.get(path, Api.CHAT),
        finish=document.get(*finish) if finish != ("",) else None,
        prompt_tokens=prompt_tokens if isinstance(prompt_tokens, int) else None,
        tokens=tokens if isinstance(tokens, int) else None,
        thinking=str(document.get(*message, "reasoning_content") or document.get(*message, "reasoning") or ""),
        calls_tools=bool(document.get(*message, "tool_calls")),
    )
