"""What a request leaves out is not sampled as one might expect.

vLLM from 0.8 and SGLang from 0.5.5 take their defaults from the model's `generation_config.json`, so output differs
from that of older releases and of the OpenAI API. TensorRT-LLM does not, so it runs without a repetition penalty that
the model's authors ship and Transformers applies.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.requests.asking import requests
from inspectors.diagnosis.context.requests.sampling import IGNORES_GENERATION_CONFIG, SHIPPED_SAMPLING
from inspectors.diagnosis.examples.common import pbtxt
from inspectors.diagnosis.examples.requests import LAUNCH_SGLANG, line, serve
from inspectors.diagnosis.rule import (
    INFO,
    POSSIBLE,
    WARNING,
    Example,
    Message,
    Problem,
    Scope,
    Subject,
    Wording,
    info,
    rule,
)
from inspectors.facts.keys import Key
from inspectors.facts.topics.requests import Reply, RequestKey
from inspectors.facts.versions import Span

MODEL_SAMPLING_USED = Message(
    Wording("Using default chat sampling params from model generation", runtime="sglang"),
    Wording("sampling parameters have been overridden by", runtime="vllm"),
    fails=False,
)
APPLIES_MODEL_SAMPLING = {"sglang": Span("0.5.4"), "vllm": Span("0.8")}

_SHIPPED = line(eos_token_id=2, temperature=0.7, repetition_penalty=1.05)


@rule(
    Scope.ENGINE,
    examples=[
        Example(
            "WARNING Default sampling parameters have been overridden by the model's Hugging Face generation config",
            expect="defaults, restart with --generation-config vllm",
        ),
        Example(
            "pip install sglang==0.5.10\n" + LAUNCH_SGLANG + _SHIPPED,
            expect="defaults, restart with --sampling-defaults openai",
        ),
        Example(
            pbtxt() + _SHIPPED + line(text_input="Hi", max_tokens=9),
            expect="The model's repetition_penalty of 1.05 is not applied",
        ),
        Example("pip install vllm==0.11.0\n" + serve("--generation-config vllm") + _SHIPPED, expect=None),
        Example("pip install vllm==0.7.3\n" + serve() + _SHIPPED, expect=None),
        Example(pbtxt() + _SHIPPED + line(text_input="Hi", max_tokens=9, repetition_penalty=1.05), expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    facts, seen = subject.facts, subject.symptoms(MODEL_SAMPLING_USED)
    shipped = {name: fact for name, key in SHIPPED_SAMPLING.items() if (fact := facts.stated(key))}
    values = ", ".join(f"{name} {fact}" for name, fact in shipped.items())
    is_on = facts.text(RequestKey.DEFAULTS_FROM) in (None, "auto", "model")
    lacks_penalty = (
        "repetition_penalty" in shipped and facts.number(Key.SHIPPED_PENALTY) != 1 and Key.PENALTY not in facts
    )
    if seen or (shipped and is_on and subject.has(APPLIES_MODEL_SAMPLING)):
        setting, neutral = subject.spell(RequestKey.DEFAULTS_FROM), "openai" if subject.runs("sglang") else "vllm"
        yield info(
            title="Requests take their sampling defaults from the model's generation_config.json",
            explanation=f"What a request leaves out is the model's value{f' ({values})' if values else ''}, not the "
            "OpenAI API's.",
            fix=f"That is usually best. For neutral defaults, restart with {setting} {neutral}.",
            evidence=[*seen, *shipped.values()],
        )
    elif lacks_penalty and subject.has(IGNORES_GENERATION_CONFIG) and not subject.records(Reply):
        sent = next((each for each in requests(subject) if each.lacks("repetition_penalty")), None)
        yield Problem(
            severity=WARNING if sent else INFO,
            certainty=POSSIBLE,
            title=f"The model's repetition_penalty of {shipped['repetition_penalty']} is not applied",
            explanation=f"{subject.runtime} does not read sampling values from generation_config.json, as Transformers "
            "does. Without them the output differs, and may repeat itself.",
            fix=f"Send {values} with each request.",
            evidence=[shipped["repetition_penalty"], sent.evidence if sent else None],
        )
