"""Special tokens that a parser or the client needs are dropped from the answer.

Decoding leaves out every token that the tokenizer marks as special, unless the request says otherwise. Where those
tokens delimit thinking, a tool call or a box on a page, the text arrives with its structure gone and no error.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from inspectors.diagnosis.context.requests.asking import model_names, requests, tokenizers
from inspectors.diagnosis.context.requests.sampling import Exchange, exchanges
from inspectors.diagnosis.examples.features import vllm
from inspectors.diagnosis.examples.requests import answer, chat, completion, line, serve
from inspectors.diagnosis.rule import LIKELY, POSSIBLE, Example, Problem, Scope, Subject, rule, warning
from inspectors.facts.fact import Evidence
from inspectors.facts.topics.requests import Api, RequestKey
from inspectors.facts.versions import Span

STRIPS_CALL_MARKERS = {"vllm": Span(before="0.11")}


class _Remains(NamedTuple):
    """What is left of a structure once its tokens are gone."""

    tokens: str
    text: str
    models: str = ""
    """A pattern for the models whose tokens these always are."""


_CALL = r"""\{\s*"name": ?"[\w.-]+",\s*"arguments":"""
_REMAINS = (
    _Remains("<tool_call>", rf"\A\s*{_CALL}"),
    _Remains("[TOOL_CALLS]", rf"\A\s*\[\s*{_CALL}", "[a-z]stral"),
    _Remains("<|channel|> and <|message|>", r"\Aanalysis[A-Z][^\0]*assistant(?:final|commentary)", "gpt.oss"),
    _Remains("<|channel> and <|tool_call>", r"\Athought\n|\Acall:\w+\{", "gemma-?4"),
    _Remains("<|ref|> and <|det|>", r"(?m)^\w+\[\[\d+, \d+, \d+, \d+\]\]", "deepseek-ocr"),
)
_HERMES = "--enable-auto-tool-choice --tool-call-parser hermes"
_BARE_CALL = answer('{"name": "weather", "arguments": {}}')


def _marks(token: str, special: bool = True) -> str:
    return line(tokenizer_class="Fast", added_tokens_decoder={"7": {"content": token, "special": special}})


@rule(
    Scope.ENGINE,
    examples=[
        Example(
            serve() + _marks("<tool_call>") + _BARE_CALL,
            expect="Decoding strips <tool_call> from the answer, so its structure is lost",
        ),
        Example(
            vllm(_HERMES, "0.10.2") + _marks("<tool_call>"),
            expect="Decoding strips <tool_call> from the answer, so its structure is lost",
        ),
        Example(
            serve("--reasoning-parser qwen3") + _marks("</think>") + answer("The user asks for a sum. It is 4."),
            expect="Decoding strips </think> from the answer, so its structure is lost",
        ),
        Example(
            serve(model="openai/gpt-oss-20b") + completion("analysisThe user asks for a sum.assistantfinalIt is 4."),
            expect="Decoding strips <|channel|> and <|message|> from the answer",
        ),
        Example(
            serve(model="google/gemma-4-31B-it") + answer("thought\nThe user asks for a sum. It is 4."),
            expect="Decoding strips <|channel> and <|tool_call> from the answer",
        ),
        Example(serve() + _marks("<tool_call>", special=False) + _BARE_CALL, expect=None),
        Example(serve() + _marks("<tool_call>") + chat(skip_special_tokens=False) + _BARE_CALL, expect=None),
        Example(vllm(_HERMES, "0.11.0") + _marks("<tool_call>"), expect=None),
        Example(
            serve("--reasoning-parser qwen3") + _marks("</think>") + answer("It is 4.", reasoning_content="A sum."),
            expect=None,
        ),
        Example(serve() + answer("thought\nis a noun."), expect=None),
    ],
    sources=["https://github.com/vllm-project/vllm/pull/25281", "https://github.com/vllm-project/vllm/pull/39081"],
)
def check(subject: Subject) -> Iterator[Problem]:
    asked = (each.field("skip_special_tokens") for each in requests(subject))
    if any(each and each.flag is False for each in asked):
        return
    special = {token: place for each in tokenizers(subject) for token, place in each.special.items()}
    answered = [each for each in exchanges(subject) if not each.reply.calls_tools]
    for remains in _REMAINS:
        applies = remains.tokens in special or (remains.models and re.search(remains.models, model_names(subject)))
        if applies and (seen := next((each for each in answered if re.search(remains.text, each.text)), None)):
            yield _problem(remains.tokens, seen, special.get(remains.tokens))
            return
    thinking, tools = subject.facts.stated(RequestKey.THINKING_PARSER), subject.facts.text(RequestKey.TOOL_PARSER)
    if thinking and "</think>" in special and (seen := next(filter(_is_undivided, answered), None)):
        yield _problem("</think>", seen, special["</think>"])._replace(certainty=POSSIBLE)
    elif tools == "hermes" and "<tool_call>" in special and subject.has(STRIPS_CALL_MARKERS):
        yield _problem("<tool_call>", None, special["<tool_call>"])


def _is_undivided(exchange: Exchange) -> bool:
    reply = exchange.reply
    return reply.api is Api.CHAT and reply.finish == "stop" and bool(reply.thinking) != bool(reply.text.strip())


def _problem(tokens: str, seen: Exchange | None, marked: Evidence | None) -> Problem:
    fix = 'Send "skip_special_tokens": false (in extra_body with the OpenAI client), or upgrade the runtime.'
    if marked:
        fix += f' Or mark {tokens} as "special": false in tokenizer_config.json and tokenizer.json.'
    return warning(
        certainty=LIKELY,
        title=f"Decoding strips {tokens} from the answer, so its structure is lost",
        explanation="skip_special_tokens is on by default, and drops special tokens before a parser or the client sees "
        "the text.",
        fix=fix,
        evidence=[seen.reply.evidence if seen else None, marked],
    )
