"""A request has a sampling value that the server refuses.

Runtimes disagree on how to say "off": `top_k` is -1 in SGLang, 0 in TensorRT-LLM, and either in vLLM from 0.9. A value
that works with one server is therefore refused by another.
"""

import re
from collections.abc import Callable, Iterator

from inspectors.diagnosis import edits
from inspectors.diagnosis.context.requests.asking import flag, is_unset, requests, weight
from inspectors.diagnosis.examples.common import trt_log
from inspectors.diagnosis.examples.requests import LAUNCH_SGLANG, chat, serve
from inspectors.diagnosis.rule import CERTAIN, LIKELY, Example, Message, Problem, Scope, Subject, Wording, rule
from inspectors.facts.settings import Setting
from inspectors.facts.topics.requests import Request, RequestKey, RequestSign, RequestTrait
from inspectors.facts.versions import Span
from inspectors.facts.vocabulary import AnyTrait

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
    Wording(
        "Assertion failed: topP.value() > 0",
        pattern=r"Assertion failed: (?P<field>topP)\.value\(\) (?P<allowed>> 0)",
        runtime="tensorrt-llm",
    ),
    Wording(
        "Assertion failed: topK.value() >= 0",
        pattern=r"Assertion failed: (?P<field>topK)\.value\(\) (?P<allowed>>= 0)",
        runtime="tensorrt-llm",
    ),
    Wording(
        "Assertion failed: temperature.value() >",
        pattern=r"Assertion failed: (?P<field>temperature)\.value\(\) (?P<allowed>>=? 0)",
        runtime="tensorrt-llm",
    ),
    Wording(
        "Assertion failed: repetitionPenalty.value() > 0",
        pattern=r"Assertion failed: (?P<field>repetitionPenalty)\.value\(\) (?P<allowed>> 0)",
        runtime="tensorrt-llm",
    ),
    Wording(
        ", got top_p=",
        pattern=r"require (?P<allowed>[\w <>=]{1,40}), got (?P<field>top_p)=(?P<value>-?[\d.]+)",
        runtime="tensorrt-llm",
    ),
    Wording(
        ", got top_k=",
        pattern=r"require (?P<allowed>[\w <>=]{1,40}), got (?P<field>top_k)=(?P<value>-?[\d.]+)",
        runtime="tensorrt-llm",
    ),
    Wording(
        ", got min_p=",
        pattern=r"require (?P<allowed>[\w <>=]{1,40}), got (?P<field>min_p)=(?P<value>-?[\d.]+)",
        runtime="tensorrt-llm",
    ),
    Wording(
        ", got temperature=",
        pattern=r"require (?P<allowed>[\w <>=]{1,40}), got (?P<field>temperature)=(?P<value>-?[\d.]+)",
        runtime="tensorrt-llm",
    ),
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
    Wording(
        "temperature must be ",
        pattern=r"\b(?P<field>temperature) must be (?P<allowed>[^{}\n]{1,60}?), ?got "
        r"(?P<value>-?\d+(?:\.\d+)?(?:e-?\d+)?)",
    ),
    Wording(
        "top_p must be ",
        pattern=r"\b(?P<field>top_p) must be (?P<allowed>[^{}\n]{1,60}?), ?got (?P<value>-?\d+(?:\.\d+)?(?:e-?\d+)?)",
    ),
    Wording(
        "top_k must be ",
        pattern=r"\b(?P<field>top_k) must be (?P<allowed>[^{}\n]{1,60}?), ?got (?P<value>-?\d+(?:\.\d+)?(?:e-?\d+)?)",
    ),
    Wording(
        "min_p must be ",
        pattern=r"\b(?P<field>min_p) must be (?P<allowed>[^{}\n]{1,60}?), ?got (?P<value>-?\d+(?:\.\d+)?(?:e-?\d+)?)",
    ),
    Wording(
        "_penalty must be ",
        pattern=r"\b(?P<field>\w+_penalty) must be (?P<allowed>[^{}\n]{1,60}?), ?got "
        r"(?P<value>-?\d+(?:\.\d+)?(?:e-?\d+)?)",
    ),
    Wording(
        "_tokens must be ",
        pattern=r"\b(?P<field>m(?:ax|in)_(?:new_)?tokens) must be (?P<allowed>[^{}\n]{1,60}?), ?got "
        r"(?P<value>-?\d+(?:\.\d+)?(?:e-?\d+)?)",
    ),
    Wording("Stream options can only be defined when", pattern="(?P<options>Stream options) can only"),
    sign=RequestSign.VALUE_REFUSED,
)
REFUSES_SAMPLING_OUT_OF_RANGE = {"sglang": Span(), "vllm": Span()}
REFUSES_TOP_K_ZERO = {"sglang": Span(), "vllm": Span(before="0.9")}
REFUSES_TEMPERATURE_ABOVE_TWO = {"vllm": Span("0.24")}
REFUSES_GREEDY_CHOICES = {"vllm": Span()}
REFUSES_TOP_P_ZERO = {"tensorrt-llm": Span("0.10")}

_RANGES = REFUSES_SAMPLING_OUT_OF_RANGE
# The field, the trait under which it is refused, the values that are, what is allowed, and a value that means the same.
_CHECKS: tuple[tuple[str, AnyTrait, Callable[[float], bool], str, float | None], ...] = (
    ("temperature", _RANGES, lambda value: value < 0, "0 or more", 0),
    ("temperature", REFUSES_TEMPERATURE_ABOVE_TWO, lambda value: value > 2, "at most 2", 2),
    ("top_p", _RANGES, lambda value: not 0 < value <= 1, "above 0 and at most 1", 1),
    ("top_p", REFUSES_TOP_P_ZERO, lambda value: not 0 < value <= 1, "above 0 and at most 1", 1),
    ("top_k", REFUSES_TOP_K_ZERO, lambda value: value == 0, "-1 (off) or at least 1", -1),
    ("top_k", RequestTrait.GREEDY_WITHOUT_TOP_K, lambda value: value < 0, "0 (off) or more", 0),
    ("repetition_penalty", _RANGES, lambda value: value < 0, "above 0", 1),
    ("repetition_penalty", REFUSES_GREEDY_CHOICES, lambda value: value == 0, "above 0", 1),
    ("presence_penalty", _RANGES, lambda value: abs(value) > 2, "from -2 to 2", None),
    ("frequency_penalty", _RANGES, lambda value: abs(value) > 2, "from -2 to 2", None),
    ("max_tokens", REFUSES_GREEDY_CHOICES, lambda value: value < 1, "at least 1", None),
)
_ADVICE = {
    "temperature": "For greedy decoding, send top_k 1 with a temperature of 1.",
    "top_p": "Send 1 to turn it off.",
    "repetition_penalty": "Send 1 for no penalty.",
    "max_tokens": "Leave it out to use all the context that is left. If it was left out, the prompt fills the context.",
    "n": "Send a temperature above 0 to get different answers, or ask for one.",
}


@rule(
    Scope.DEPLOYMENT,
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
    seen = subject.symptoms(RequestSign.VALUE_REFUSED)
    fault = next((found for request in requests(subject) for found in _faults(subject, request)), None)
    field, allowed, better = fault or (None, "", None)
    name, value = (field.name, field.text) if field else ("", "")
    if seen:
        details = seen[0].details
        logged = re.sub(
            r"(?<=[a-z])[A-Z]", lambda found: f"_{found[0].lower()}", details.get("field", "stream_options")
        )
        field = field if logged in name else None
        name, value = logged, re.sub(r"(?<=\d)\.0+$", "", details.get("value", ""))
        allowed = details.get("allowed") or "left out unless stream is true"
        allowed = f"at most {details['most']}" if "most" in details else re.sub(r"^\(0\.0+, \d.*", "above 0", allowed)
    elif not field:
        return
    advice = _ADVICE.get(name, "Or leave it out, for the server's default.")
    if "logprobs" in name:
        advice = f"Or restart with {flag(subject, RequestKey.MOST_LOGPROBS, '--max-logprobs')} {value or 'set higher'}."
    yield Problem(
        severity=weight(subject, seen),
        certainty=CERTAIN if seen else LIKELY,
        title=f"The request's {name}{f' of {value}' if value else ''} is not a value that the server accepts",
        explanation="It checks the sampling parameters before it generates, and refuses the whole request.",
        fix=f"In the request, {name} must be {allowed}. {advice}",
        evidence=[*seen, field],
        patch=edits.change(field, better) if better is not None else None,
    )


def _faults(subject: Subject, request: Request) -> Iterator[tuple[Setting, str, float | None]]:
    def value(name: str) -> float | None:
        return field.number if (field := request.field(name)) else None

    for name, trait, is_bad, allowed, better in _CHECKS:
        if (sent := value(name)) is not None and is_bad(sent) and subject.has(trait):
            yield request.fields[name], allowed, better
    if subject.has(REFUSES_GREEDY_CHOICES):
        if value("temperature") == 0 and (value("n") or 1) > 1 and request.lacks("use_beam_search"):
            yield request.fields["n"], "1 when the temperature is 0 (greedy sampling)", 1
        most = 20 if is_unset(subject, RequestKey.MOST_LOGPROBS) else subject.facts.number(RequestKey.MOST_LOGPROBS)
        for name in ("top_logprobs", "logprobs", "prompt_logprobs"):
            if most and 0 < most < (value(name) or 0):
                yield request.fields[name], f"at most {most:.0f}", int(most)
