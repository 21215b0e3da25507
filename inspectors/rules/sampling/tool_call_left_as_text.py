"""The model's tool calls come back as text, and `tool_calls` is empty.

Each family of models writes calls in a format of its own, and the server finds them only with the parser for that
format. With another parser, or none, there is no error: the client just sees odd text.
"""

import re
from collections.abc import Iterator

from inspectors.diagnosis.context.requests.asking import spell_or
from inspectors.diagnosis.context.requests.parsers import FORMATS, format_of_model, parser_name, tool_flags
from inspectors.diagnosis.context.requests.sampling import exchanges
from inspectors.diagnosis.examples.requests import LAUNCH_SGLANG, answer, serve
from inspectors.diagnosis.rule import LIKELY, Example, Problem, Scope, Subject, rule, warning
from inspectors.facts.keys import Key
from inspectors.facts.topics.requests import Api, Reply, RequestKey

_CALL = answer('<tool_call>\n{"name": "weather", "arguments": {}}\n</tool_call>')
_AUTO = "--enable-auto-tool-choice --tool-call-parser "


@rule(
    Scope.ENGINE,
    examples=[
        Example(LAUNCH_SGLANG + _CALL, expect="Restart with --tool-call-parser qwen25"),
        Example(serve() + _CALL, expect="Restart with --enable-auto-tool-choice --tool-call-parser hermes"),
        Example(
            serve(_AUTO + "llama3_json") + _CALL,
            expect="because --tool-call-parser llama3_json is not this model's format",
        ),
        Example(
            serve(_AUTO + "hermes") + answer("<tool_call><function=weather>\n<parameter=city>Oslo"),
            expect="because --tool-call-parser hermes is not this model's format",
        ),
        Example(
            serve(_AUTO + "hermes", "Qwen/Qwen3-Coder-30B-A3B-Instruct"),
            expect="Restart with --enable-auto-tool-choice --tool-call-parser qwen3_coder",
        ),
        Example(
            serve(_AUTO + "hermes", "meta-llama/Llama-3.1-8B-Instruct"),
            expect="Restart with --enable-auto-tool-choice --tool-call-parser llama3_json",
        ),
        Example(serve(_AUTO + "hermes", "Qwen/Qwen2.5-7B-Instruct"), expect=None),
        Example(serve(_AUTO + "hermes", "NousResearch/Hermes-3-Llama-3.1-8B"), expect=None),
        Example(serve(_AUTO + "hermes --chat-template own.jinja", "meta-llama/Llama-3.1-8B-Instruct"), expect=None),
        Example(serve(_AUTO + "hermes") + answer(None, "tool_calls", tool_calls=[{"id": "1"}]), expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    given = subject.facts.stated(RequestKey.TOOL_PARSER)
    setting = spell_or(subject, RequestKey.TOOL_PARSER, "--tool-call-parser")
    plain = [each for each in exchanges(subject) if each.reply.api is Api.CHAT and not each.reply.calls_tools]
    found = ((each, call) for each in plain for call in FORMATS if re.search(call.text, each.text))
    seen, call = next(found, (None, format_of_model(subject)))
    if not call:
        return
    is_other = given and given.value not in call.parsers and any(given.value in each.parsers for each in FORMATS)
    is_usual = RequestKey.TEMPLATE not in subject.facts and not any(each.calls_tools for each in subject.records(Reply))
    if not (seen or (is_other and is_usual and parser_name(subject, call))):
        return
    explanation = "The server finds calls only in the format of its parser, and leaves anything else in content."
    fix, name = f"Restart with {tool_flags(subject, call)}.", parser_name(subject, call)
    if given and given.value in call.parsers:
        why, name = "although the parser is the right one", None
        explanation = (
            "The parser runs only for a request that has tools, and gives up on a call that is cut or malformed."
        )
        fix = 'Send tools with tool_choice "auto", and a max_tokens that leaves room for the whole call.'
    else:
        why = f"because {setting} {given} is not this model's format" if given else f"because no {setting} is set"
    needs_auto = subject.can_spell(RequestKey.AUTO_TOOLS) and not subject.facts.flag(RequestKey.AUTO_TOOLS)
    changes = {RequestKey.TOOL_PARSER: name} | ({RequestKey.AUTO_TOOLS: True} if needs_auto else {})
    yield warning(
        certainty=LIKELY,
        title=f"Tool calls {'are' if seen else 'will be'} left as text in the answer, {why}",
        explanation=explanation,
        fix=fix,
        evidence=[seen.reply.evidence if seen else subject.facts.get(Key.MODEL_PATH), given],
        patch=[subject.set(key, value) for key, value in changes.items()] if name else None,
    )
