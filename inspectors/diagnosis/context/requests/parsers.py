"""Which tool-call and reasoning parser reads which model's output."""

import re
from typing import NamedTuple

from inspectors.diagnosis.context.requests.asking import model_names, spell_or
from inspectors.diagnosis.rule import Subject
from inspectors.facts.topics.requests import RequestKey
from inspectors.facts.versions import Span

PARSERS_NAMED_BY_MODEL = {"sglang": Span()}


class CallFormat(NamedTuple):
    text: str
    """A pattern for a call that was left in the text."""
    models: str
    parsers: tuple[str, ...]
    """All that read it. The first is its usual name, and the last its name where parsers are named by model."""


FORMATS = (
    CallFormat(
        r"<function=\w+>\s*<parameter=",
        r"qwen3[-_]coder|qwen3[._][56]\b(?!b)",
        ("qwen3_coder", "qwen3_xml", "step3p5", "qwen3_coder"),
    ),
    CallFormat(r"<tool_call>\s*[\w.-]+\s*<arg_key>", r"glm-?4\.[56]", ("glm45", "glm47", "glm", "glm45")),
    CallFormat(
        r"<tool_call>\s*\{",
        r"hermes|qwq|qwen(?:2\.5|3)-(?!coder)(?!.*distill)",
        ("hermes", "qwen", "qwen3", "ernie45", "qwen25"),
    ),
    CallFormat(r"\[TOOL_CALLS\]", r"mistral-(?:7b|small|nemo|large)|devstral", ("mistral",)),
    CallFormat(r"<\|tool_calls_section_begin\|>", r"kimi-k2", ("kimi_k2",)),
    CallFormat(
        r"<\uff5ctool▁calls▁begin\uff5c>",
        r"deepseek-(?:v3-0324|r1-0528$)",
        ("deepseek_v3", "deepseek_v31", "deepseekv31", "deepseekv3"),
    ),
    CallFormat(r"<minimax:tool_call>", r"minimax-m2", ("minimax_m2", "minimax-m2")),
    CallFormat(
        r"""\A\s*(?:<\|python_tag\|>)?\{\s*(?:"type": ?"function", ?)?"name": ?"[\w.-]+", ?"parameters":""",
        r"llama-?3\.[13]-\d+b-instruct",
        ("llama3_json", "llama4_json", "llama3"),
    ),
)


def format_of_model(subject: Subject) -> CallFormat | None:
    return next((each for each in FORMATS if re.search(each.models, model_names(subject))), None)


def parser_name(subject: Subject, call: CallFormat | None) -> str | None:
    """None where the runtime's own names for its parsers are not known."""
    if not call:
        return None
    if subject.has(PARSERS_NAMED_BY_MODEL):
        return call.parsers[-1]
    return call.parsers[0] if subject.can_spell(RequestKey.AUTO_TOOLS) or not subject.deployment.runtime else None


def tool_flags(subject: Subject, call: CallFormat | None) -> str:
    auto = f"{subject.spell(RequestKey.AUTO_TOOLS)} " if subject.can_spell(RequestKey.AUTO_TOOLS) else ""
    name = parser_name(subject, call) or "set to the parser for this model's format"
    return f"{auto}{spell_or(subject, RequestKey.TOOL_PARSER, '--tool-call-parser')} {name}"
