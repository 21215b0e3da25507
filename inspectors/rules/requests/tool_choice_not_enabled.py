"""A request lets the model choose a tool, and the server was not started for that.

A request with `tools` and no `tool_choice` means `auto`. vLLM refuses it unless it has both
`--enable-auto-tool-choice` and a `--tool-call-parser` for the model's format. Agent frameworks and chat pages often
send tools without being asked to.
"""

import re
from collections.abc import Iterator

from inspectors.diagnosis.context.requests.asking import is_unset, model_names, openai_requests, whole_launch
from inspectors.diagnosis.context.requests.parsers import format_of_model, parser_name, tool_flags
from inspectors.diagnosis.examples.requests import chat, serve
from inspectors.diagnosis.rule import LIKELY, Example, Message, Problem, Stage, Subject, error, rule
from inspectors.facts.keys import Key
from inspectors.facts.settings import Setting
from inspectors.facts.topics.requests import Request, RequestKey

TOOLS_NOT_ENABLED = Message(
    " tool choice requires --enable-auto-tool-choice", " requires --tool-call-parser to be set", runtime="vllm"
)

_TOOLS = [{"type": "function", "function": {"name": "weather"}}]
_QWEN = "Qwen/Qwen2.5-7B-Instruct"


@rule(
    runtimes=["vllm"],
    confirmed_by=[TOOLS_NOT_ENABLED],
    fails_at=Stage.REQUEST,
    examples=[
        Example(
            r'{"message":"\"auto\" tool choice requires --enable-auto-tool-choice and --tool-call-parser"}',
            expect="Restart with --enable-auto-tool-choice --tool-call-parser set to the",
        ),
        Example(
            serve(model=_QWEN) + chat(tools=_TOOLS),
            expect="Restart with --enable-auto-tool-choice --tool-call-parser hermes",
        ),
        Example(
            serve("--tool-call-parser hermes") + chat(tools=_TOOLS, tool_choice="auto"),
            expect="Restart with --enable-auto-tool-choice. If no tools are wanted",
        ),
        Example(serve("--enable-auto-tool-choice --tool-call-parser hermes") + chat(tools=_TOOLS), expect=None),
        Example(serve() + chat(tools=_TOOLS, tool_choice="none"), expect=None),
        Example(serve("$EXTRA_ARGS") + chat(tools=_TOOLS), expect=None),
        Example(serve(model="openai/gpt-oss-20b") + chat(tools=_TOOLS), expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    tools = next(filter(None, map(_offered, openai_requests(subject))), None)
    predicted = (
        tools
        and is_unset(subject, RequestKey.AUTO_TOOLS)
        and not re.search(r"gpt.oss|[a-z]stral", f"{model_names(subject)} {subject.facts.text(Key.MODEL_TYPE)}")
    )
    if not (subject.confirmed or predicted):
        return
    call, given = format_of_model(subject), subject.facts.stated(RequestKey.TOOL_PARSER)
    enable, name = subject.set(RequestKey.AUTO_TOOLS, True), parser_name(subject, call)
    yield error(
        certainty=LIKELY,
        title='Requests with tools are refused, because the server was started without "auto" tool choice',
        explanation="To let the model choose a tool, the server needs a parser that finds the calls in its output.",
        fix=f"Restart with {subject.spell(RequestKey.AUTO_TOOLS) if given else tool_flags(subject, call)}. If no tools "
        'are wanted, have the client leave them out, or send tool_choice "none".',
        evidence=[tools, given, whole_launch(subject)],
        patch=enable if given else [enable, subject.set(RequestKey.TOOL_PARSER, name) if name else None],
    )


def _offered(request: Request) -> Setting | None:
    tools, choice = request.field("tools"), request.field("tool_choice")
    is_auto = choice.value == "auto" if choice else request.lacks("tool_choice")
    return tools if tools and tools.value and is_auto else None
