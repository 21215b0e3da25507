"""A request has a sampling value that the server refuses.

Runtimes disagree on how to say "off": `top_k` is -1 in SGLang, 0 in TensorRT-LLM, and either in vLLM from 0.9. A value
that works with one server is therefore refused by another.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from inspectors.diagnosis import edits
from inspectors.diagnosis.context.requests.asking import is_unset, requests, spell_or
from inspectors.diagnosis.examples.common import trt_log
from inspectors.diagnosis.examples.requests import LAUNCH_SGLANG, chat, serve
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
from inspectors.facts.settings import Setting
from inspectors.facts.symptom import Symptom
from inspectors.facts.topics.requests import Request, RequestKey
from inspectors.facts.versions import Span

_REQUIRE = r"require (?P<allowed>[\w <>=]{1,40}), got (?P<field>top_[pk]|min_p|temperature)=(?P<value>-?[\d.]+)"
_MUST_BE = r" must be (?P<allowed>[^{}\n]{1,60}?), ?got (?P<value>-?\d+(?:\.\d+)?(?:e-?\d+)?)"
_ASSERTION = r"Assertion failed: (?P<field>top[PK]|temperature|repetitionPenalty)\.value\(\) (?P<allowed>>=? 0)"

VALUE_REFUSED = Message(
    Wording(
        "exceeds the limit max_stop_seqs_num(",
        pattern=r"Length of (?P<field>stop) \(.{1,300}?\) exceeds the limit max_stop_seqs_num\((?P<most>\d+)",
        runtime="fastdeploy",
    ),
    Wording(
        ") is out of limits ",
        pattern=r"(?P<field>[a-z_]+)(?: penalty)? param \((?P<value>-?[\d.]+)\) is out of limits "
        r"(?P<allowed>[(\[][^\])]{1,90}[\])])",
        runtime="tensorrt-llm",
    ),
    Wording("Assertion failed: topP.value() > 0", pattern=_ASSERTION, runtime="tensorrt-llm"),
    Wording("Assertion failed: topK.value() >= 0", pattern=_ASSERTION, runtime="tensorrt-llm"),
    Wording("Assertion failed: temperature.value() >", pattern=_ASSERTION, runtime="tensorrt-llm"),
    Wording("Assertion failed: repetitionPenalty.value() > 0", pattern=_ASSERTION, runtime="tensorrt-llm"),
    Wording(", got top_p=", pattern=_REQUIRE, runtime="tensorrt-llm"),
    Wording(", got top_k=", pattern=_REQUIRE, runtime="tensorrt-llm"),
    Wording(", got min_p=", pattern=_REQUIRE, runtime="tensorrt-llm"),
    Wording(", got temperature=", pattern=_REQUIRE, runtime="tensorrt-llm"),
    Wording(
        " must be 1 when using greedy sampling",
        pattern=r"\b(?P<field>n|best_of) must be (?P<allowed>1 when using greedy sampling)(?:, got (?P<value>\d+))?",
        runtime="vllm",
    ),
    Wording(
        ", which is greater than max allowed: ",
        pattern=r"(?P<field>logprobs) of (?P<value>\d+), which is greater than max allowed: (?P<most>\d+)",
        runtime="vllm",
    ),
    Wording("Cannot request more than ", pattern=r"more than (?P<most>\d+) (?P<field>logprobs)", runtime="vllm"),
    Wording("temperature must be ", pattern=r"\b(?P<field>temperature)" + _MUST_BE),
    Wording("top_p must be ", pattern=r"\b(?P<field>top_p)" + _MUST_BE),
    Wording("top_k must be ", pattern=r"\b(?P<field>top_k)" + _MUST_BE),
    Wording("min_p must be ", pattern=r"\b(?P<field>min_p)" + _MUST_BE),
    Wording("_penalty must be ", pattern=r"\b(?P<field>\w+_penalty)" + _MUST_BE),
    Wording("_tokens must be ", pattern=r"\b(?P<field>m(?:ax|in)_(?:new_)?tokens)" + _MUST_BE),
)
STREAM_OPTIONS_REFUSED = Message("Stream options can only be defined when")
REFUSES_TOP_K_ZERO = {"sglang": Span(), "vllm": Span(before="0.9")}
REFUSES_TEMPERATURE_ABOVE_TWO = {"vllm": Span("0.24")}
REFUSES_TOP_P_ZERO = {"sglang": Span(), "tensorrt-llm": Span("0.10"), "vllm": Span()}

DEFAULT_MAX_LOGPROBS = 20


class _Refused(NamedTuple):
    field: Setting
    allowed: str
    replacement: float | None = None


@rule(
    Scope.DEPLOYMENT,
    fails_at=Stage.REQUEST,
    examples=[
        Example(
            "ValueError: top_p must be in (0, 1], got 0.0.",
            expect="In the request, top_p must be in (0, 1]. Send 1 to turn it off",
        ),
        Example(
            "ValueError: top_k must be -1 (disable), or at least 1, got 0.",
            expect="In the request, top_k must be -1 (disable), or at least 1",
        ),
        Example(
            "ValueError: max_tokens must be at least 1, got -1.",
            expect="The request's max_tokens of -1 is not a value that the server accepts",
        ),
        Example(
            "ValueError: n must be 1 when using greedy sampling, got 4.",
            expect="The request's n of 4 is not a value that the server accepts",
        ),
        Example(
            "ValueError: Requested sample logprobs of 50, which is greater than max allowed: 20",
            expect="The request's logprobs of 50 is not a value that the server accepts",
        ),
        Example(
            "ValueError: Stream options can only be defined when `stream=True`.",
            expect="The request's stream_options is not a value that the server accepts",
        ),
        Example(
            "ValueError: require top_k >= 0, got top_k=-1",
            expect="The request's top_k of -1 is not a value that the server accepts",
        ),
        Example(
            trt_log("Assertion failed: topP.value() > 0.f", level="ERROR"),
            expect="The request's top_p is not a value that the server accepts",
        ),
        Example(
            trt_log("Assertion failed: temperature penalty param (0.000000) is out of limits (0.000000, 340.0]"),
            expect="The request's temperature of 0 is not a value that the server accepts",
        ),
        Example(serve() + chat(top_p=0), expect="In the request, top_p must be above 0 and at most 1"),
        Example(
            serve() + chat(temperature=0, n=3), expect="The request's n of 3 is not a value that the server accepts"
        ),
        Example(
            serve() + chat(logprobs=True, top_logprobs=50),
            expect="The request's top_logprobs of 50 is not a value that the server",
        ),
        Example(
            LAUNCH_SGLANG + chat(top_k=0),
            expect="In the request, top_k must be -1 (off) or at least 1. Or leave it out",
        ),
        Example(serve() + chat(temperature=0, top_p=1, top_k=-1, n=1), expect=None),
        Example("pip install vllm==0.11.0\n" + serve() + chat(top_k=0), expect=None),
        Example(serve("--max-logprobs 100") + chat(logprobs=True, top_logprobs=50), expect=None),
    ],
    sources=["https://github.com/NVIDIA/TensorRT-LLM/issues/3150"],
)
def check(subject: Subject) -> Iterator[Problem]:
    seen = subject.symptoms(VALUE_REFUSED, STREAM_OPTIONS_REFUSED)
    predicted = next((each for request in requests(subject) for each in _refused_values(subject, request)), None)
    if seen:
        name, value, allowed = _logged_refusal(seen[0])
    elif predicted:
        name, value, allowed = predicted.field.name, predicted.field.text, predicted.allowed
    else:
        return
    field, better = (
        (predicted.field, predicted.replacement) if predicted and name in predicted.field.name else (None, None)
    )
    yield error(
        certainty=CERTAIN if seen else LIKELY,
        title=f"The request's {name}{f' of {value}' if value else ''} is not a value that the server accepts",
        explanation="The server checks the sampling parameters before it generates, and refuses the whole request.",
        fix=f"In the request, {name} must be {allowed}. {_alternative(subject, name, value)}",
        evidence=[*seen, field],
        patch=edits.change(field, better) if better is not None else None,
    )


def _logged_refusal(line: Symptom) -> tuple[str, str, str]:
    """The field's name in a request, its value, and what is allowed."""
    if line.message is STREAM_OPTIONS_REFUSED:
        return "stream_options", "", "left out unless stream is true"
    name = re.sub(r"(?<=[a-z])[A-Z]", lambda found: f"_{found[0].lower()}", line.details["field"])
    value = re.sub(r"(?<=\d)\.0+$", "", line.details.get("value", ""))
    if "most" in line.details:
        return name, value, f"at most {line.details['most']}"
    return name, value, re.sub(r"^\(0\.0+, \d.*", "above 0", line.details["allowed"])


def _alternative(subject: Subject, name: str, value: str) -> str:
    if "logprobs" in name:
        return (
            f"Or restart with {spell_or(subject, RequestKey.MAX_LOGPROBS, '--max-logprobs')} {value or 'set higher'}."
        )
    if name == "temperature":
        return "For greedy decoding, send top_k 1 with a temperature of 1."
    if name in ("top_p", "repetition_penalty"):
        return "Send 1 to turn it off."
    if name == "max_tokens":
        return "Leave it out to use all the context that is left. If it was left out, the prompt fills the context."
    if name == "n":
        return "Send a temperature above 0 to get different answers, or ask for one."
    return "Or leave it out, for the server's default."


def _refused_values(subject: Subject, request: Request) -> Iterator[_Refused]:
    fields = request.fields
    sent = {name: field.number for name, field in fields.items() if field.number is not None and not field.unresolved}
    is_vllm, checks_ranges = subject.runs("vllm"), subject.runs("vllm", "sglang")
    if checks_ranges and sent.get("temperature", 1) < 0:
        yield _Refused(fields["temperature"], "0 or more", 0)
    if sent.get("temperature", 1) > 2 and subject.has(REFUSES_TEMPERATURE_ABOVE_TWO):
        yield _Refused(fields["temperature"], "at most 2", 2)
    if not 0 < sent.get("top_p", 1) <= 1 and subject.has(REFUSES_TOP_P_ZERO):
        yield _Refused(fields["top_p"], "above 0 and at most 1", 1)
    if sent.get("top_k") == 0 and subject.has(REFUSES_TOP_K_ZERO):
        yield _Refused(fields["top_k"], "-1 (off) or at least 1", -1)
    if sent.get("top_k", 0) < 0 and subject.runs("tensorrt-llm"):
        yield _Refused(fields["top_k"], "0 (off) or more", 0)
    penalty = sent.get("repetition_penalty", 1)
    if (checks_ranges and penalty < 0) or (is_vllm and penalty == 0):
        yield _Refused(fields["repetition_penalty"], "above 0", 1)
    for name in ("presence_penalty", "frequency_penalty"):
        if checks_ranges and abs(sent.get(name, 0)) > 2:
            yield _Refused(fields[name], "from -2 to 2")
    if not is_vllm:
        return
    if sent.get("max_tokens", 1) < 1:
        yield _Refused(fields["max_tokens"], "at least 1")
    if sent.get("temperature") == 0 and sent.get("n", 1) > 1 and request.lacks("use_beam_search"):
        yield _Refused(fields["n"], "1 when the temperature is 0 (greedy sampling)", 1)
    is_default = is_unset(subject, RequestKey.MAX_LOGPROBS)
    limit = DEFAULT_MAX_LOGPROBS if is_default else subject.facts.number(RequestKey.MAX_LOGPROBS)
    for name in ("top_logprobs", "logprobs", "prompt_logprobs"):
        if limit and 0 < limit < sent.get(name, 0):
            yield _Refused(fields[name], f"at most {limit:.0f}", int(limit))
