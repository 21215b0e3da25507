"""A chat model is sent a bare prompt, and continues it in place of answering.

Only the chat endpoint applies the model's chat template. The completions endpoint, SGLang's `/generate` and Triton's
`text_input` pass the text on as it is, so the model sees no turn to answer and none to end.
"""

import re
from collections.abc import Iterator

from inspectors.diagnosis.context.requests.asking import requests
from inspectors.diagnosis.context.requests.sampling import Exchange, exchanges, is_raw_for_chat
from inspectors.diagnosis.examples.requests import completion, line, serve
from inspectors.diagnosis.rule import INFO, LIKELY, WARNING, Example, Problem, Scope, Subject, rule
from inspectors.facts.keys import Key
from inspectors.facts.topics.requests import Api

_CHAT_MODEL = serve(model="org/Model-7B-Instruct")
_ASK = line(prompt="What is the largest ocean?", max_tokens=200)
_RAMBLE = completion(" What is the smallest? What is the deepest?", "length", 200)


@rule(
    Scope.ENGINE,
    examples=[
        Example(_CHAT_MODEL + _ASK + _RAMBLE, expect="A chat model is sent a raw prompt, without its chat template"),
        Example(
            _CHAT_MODEL + _ASK + completion("", tokens=1),
            expect="A chat model is sent a raw prompt, without its chat template",
        ),
        Example(_CHAT_MODEL + _ASK, expect="A chat model is sent a raw prompt, without its chat template"),
        Example(serve() + _ASK + _RAMBLE, expect=None),
        Example(_CHAT_MODEL + _ASK + completion("The Pacific."), expect=None),
        Example(
            _CHAT_MODEL + line(prompt="[INST] What is the largest ocean? [/INST]", max_tokens=200) + _RAMBLE,
            expect=None,
        ),
        Example(
            _CHAT_MODEL + line(prompt="San Francisco is a", max_tokens=7) + completion(" city in", "length", 7),
            expect=None,
        ),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    answered = exchanges(subject)
    if Key.SHIPPED_PENALTY in subject.facts and Key.PENALTY not in subject.facts and any(e.loop for e in answered):
        return  # the penalty that the model ships is the nearer cause, and that finding names this one too
    seen = next((each for each in answered if is_raw_for_chat(subject, each.request) and _continues(each)), None)
    asked = (each for each in requests(subject) if is_raw_for_chat(subject, each) and each.prompt.endswith("?"))
    if answered and not seen:
        return
    if not (sent := seen.request if seen else next(asked, None)):
        return
    if sent.api is Api.FILE:
        fix = "Set apply_chat_template to true."
    else:
        fix = "Format the prompt in the client with the tokenizer's apply_chat_template"
        fix += "." if sent.api is Api.GENERATE else ", or send messages to /v1/chat/completions."
    yield Problem(
        severity=WARNING if seen else INFO,
        certainty=LIKELY,
        title="A chat model is sent a raw prompt, without its chat template",
        explanation="This endpoint applies no template. The model continues the text, so it rambles, repeats or says "
        "nothing.",
        fix=fix,
        evidence=[seen.reply.evidence if seen else None, sent.evidence, subject.facts.get(Key.MODEL_PATH)],
    )


def _continues(exchange: Exchange) -> bool:
    if exchange.overrun or exchange.is_nan:
        return False
    is_question = bool(exchange.request and exchange.request.prompt.rstrip().endswith(("?", "？")))
    asks_on = is_question and len(re.findall("[?？]", exchange.text[:300])) >= 2
    return asks_on or exchange.rambles or not exchange.text.strip()
