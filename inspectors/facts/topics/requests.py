"""Requests, what comes back, and the tokenizer between them."""

from collections.abc import Mapping
from enum import Enum, auto
from typing import NamedTuple

from inspectors.facts.fact import Evidence
from inspectors.facts.settings import Setting
from inspectors.facts.values import Unit
from inspectors.facts.vocabulary import AnyKey


class RequestKey(AnyKey):
    SERVED_AS = "served_as", "Name that requests use"
    TEMPLATE = "given_chat_template", "Chat template"
    TOOL_PARSER = "tool_call_format", "Tool-call parser"
    AUTO_TOOLS = "auto_tools", "Model may choose tools", Unit.FLAG
    THINKING_PARSER = "thinking_parser", "Reasoning parser"
    MEDIA_LIMIT = "media_limit", "Media items in one prompt"
    MEDIA_FOLDER = "media_folder", "Folder of local media"
    MAX_LOGPROBS = "most_logprobs", "Max logprobs", Unit.NUMBER
    DEFAULTS_FROM = "sampling_defaults_from", "Sampling defaults come from"
    QUEUE_LIMIT = "queue_limit", "Requests held at once", Unit.COUNT
    IMAGE_TOKENS = "image_tokens", "Image tokens in one batch", Unit.TOKENS
    TOKENS_PER_IMAGE = "tokens_per_image", "Max tokens per image", Unit.TOKENS


class Api(Enum):
    CHAT = auto()
    COMPLETION = auto()
    GENERATE = auto()  # a model server's text_input and text_output
    NATIVE = auto()  # a runtime's own /generate
    LIBRARY = auto()  # the sampling parameters of a script that runs the engine itself
    FILE = auto()  # one entry of a request file


class Media(NamedTuple):
    kind: str
    """`image`, `video` or `audio`."""
    address: str
    """Only its beginning."""
    role: str
    evidence: Evidence


class Request(NamedTuple):
    api: Api
    fields: Mapping[str, Setting]
    """Those at the top, and those of a section such as `sampling_params`, by their own names."""
    prompt: str
    """All its text."""
    system: str
    roles: tuple[str, ...]
    """Empty unless all are known."""
    media: tuple[Media, ...]
    evidence: Evidence
    whole: bool
    """False when it is cut off, or has parts that only a program knows."""

    def field(self, names: str) -> Setting | None:
        """The first of the space-separated names that has a known value."""
        found = (self.fields.get(name) for name in names.split())
        return next((each for each in found if each and each.value is not None and not each.unresolved), None)

    def lacks(self, names: str) -> bool:
        return self.whole and all(name not in self.fields or self.fields[name].value is None for name in names.split())


class Call(NamedTuple):
    """Where and how a client sends a request."""

    port: int | None
    path: str
    evidence: Evidence
    last_line: int
    body_file: str | None = None
    key: int | None = None
    """A hash of its API key: 0 when it sends none, and None when that is unknown."""
    labelled: bool = True
    """Its Content-Type is JSON."""

    def sends(self, request: Request) -> bool:
        here, body = self.evidence, request.evidence
        if self.body_file:
            return body.source.rpartition("/")[2] == self.body_file
        return body.source == here.source and (here.line or 0) <= (body.line or 0) <= self.last_line


class Reply(NamedTuple):
    text: str
    evidence: Evidence
    api: Api | None = None
    finish: str | None = None
    prompt_tokens: int | None = None
    tokens: int | None = None
    thinking: str = ""
    """What a reasoning parser took out of the text."""
    calls_tools: bool = False
    pieces: int = 0
    """How many chunks of a stream it came in."""


MARKERS = frozenset({"</think>", "<tool_call>", "[TOOL_CALLS]"})
"""Tokens that a parser looks for in the decoded text."""


class Tokenizer(NamedTuple):
    """A tokenizer_config.json, a special_tokens_map.json or a chat template's own file."""

    evidence: Evidence
    end: Setting | None
    adds_begin: bool | None
    ids: Mapping[str, int]
    template: str | None
    """Empty when the file surely has none."""
    template_evidence: Evidence | None
    may_have_template_file: bool
    """It was saved by a Transformers that can keep the template in chat_template.jinja."""
    special: Mapping[str, Evidence] = {}
    """The MARKERS that decoding leaves out unless it is told not to."""
    is_template_file: bool = False
    """Transformers prefers such a file to the template in tokenizer_config.json."""
