"""The model ends its answer, and generation goes on past the end token.

A server stops only on the tokens that it has been told of. Chat models often end a turn with another token than the
`eos_token` of their files, as the first Llama 3 did. Triton's preprocessing takes the tokenizer's one `eos_token`, and
before TensorRT-LLM 0.8 not even that. The model then writes further turns until the token limit.
"""

from collections.abc import Iterator

from inspectors.diagnosis import edits
from inspectors.diagnosis.context.requests.asking import is_named_for_chat, requests, tokenizers
from inspectors.diagnosis.context.requests.sampling import (
    IGNORES_GENERATION_CONFIG,
    TURN_ENDS,
    exchanges,
    is_base_model,
    is_raw_for_chat,
)
from inspectors.diagnosis.examples.common import model_config, pbtxt
from inspectors.diagnosis.examples.requests import answer, chat, line, serve, tokenizer
from inspectors.diagnosis.rule import CERTAIN, LIKELY, Example, Problem, Scope, Subject, rule, warning
from inspectors.facts.settings import Origin, Setting
from inspectors.facts.topics.requests import Api, Reply, Request, RequestKey
from inspectors.facts.versions import Span

NEEDS_END_ID = {"tensorrt-llm": Span(before="0.8")}

_LLAMA3 = model_config(eos_token_id=128001) + tokenizer(end="<|end_of_text|>")
_OLD = "pip install tensorrt_llm==0.7.1\n" + pbtxt()
_ASK = line(text_input="Name an ocean.", max_tokens=90)
_STOPS = ("stop", "stop_words", "stop_token_ids", "end_id")


@rule(
    Scope.ENGINE,
    examples=[
        Example(
            serve() + answer("144.<|eot_id|><|start_header_id|>assistant<|end_header_id|>Anything else?", "length"),
            expect="The output runs on past <|eot_id|>, because that is not a stop token",
        ),
        Example(
            serve() + answer("It is 144.assistant\n\nAnything else?assistant\n\nGoodbye.", "length"),
            expect="The output runs on past the end of the answer",
        ),
        Example(
            _ASK + line(text_output="Pacific.</s><s> package com.example;"),
            expect="The output runs on past </s>, because the request has no end_id",
        ),
        Example(
            serve() + chat(ignore_eos=True) + answer("144.<|im_end|>Let us count sheep."),
            expect="The output runs on past <|im_end|>",
        ),
        Example(serve() + _LLAMA3 + chat(), expect="max_tokens, because <|eot_id|> is not a stop token"),
        Example(_OLD + _ASK, expect="Answers will run on to max_tokens, because the request has no end_id"),
        Example(
            pbtxt() + model_config(eos_token_id=[128001, 128009]) + line(text_input="Hi", max_tokens=9, end_id=2),
            expect="max_tokens, because end_id 2 is not the end token",
        ),
        Example(serve() + answer("144.<|eot_id|>"), expect=None),
        Example(serve() + answer("Use <s>old</s> to strike text through."), expect=None),
        Example(serve() + model_config(eos_token_id=128001) + tokenizer() + chat(), expect=None),
        Example(serve() + _LLAMA3 + line(eos_token_id=[128001, 128009]) + chat(), expect=None),
        Example(serve() + _LLAMA3 + chat(stop_token_ids=[128009]), expect=None),
        Example(_OLD + line(text_input="Hi", max_tokens=9, end_id=2), expect=None),
        Example(_OLD.replace("0.7.1", "0.16.0") + _ASK, expect=None),
        Example(
            line(text_output="<|im_start|>user\nName an ocean.<|im_end|>\n<|im_start|>assistant\nThe Pacific Ocean."),
            expect=None,
        ),
    ],
    sources=[
        "https://github.com/vllm-project/vllm/issues/4180",
        "https://github.com/triton-inference-server/tensorrtllm_backend/issues/57",
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    seen = next((each for each in exchanges(subject) if each.overrun is not None), None)
    sent = seen.request if seen else next(iter(requests(subject)), None)
    if seen and not seen.overrun and (is_base_model(subject) or is_raw_for_chat(subject, sent)):
        return
    if not seen and any(reply.finish == "stop" for reply in subject.records(Reply)):
        return
    token = (seen.overrun if seen else None) or _turn_end(subject)
    eos_token = next((each.end for each in tokenizers(subject) if each.end), None)
    (ids, configs), end_id = _end_ids(subject), sent.field("end_id") if sent else None
    turn_end_id = _token_id(subject, token) if token else None
    usual = turn_end_id or (_token_id(subject, eos_token.text) if eos_token else None) or next(iter(ids), None)
    is_hosted = bool(subject.deployment.host) and subject.has(IGNORES_GENERATION_CONFIG) is not False
    is_generate = sent.api is Api.GENERATE if sent else bool(seen and seen.reply.api is Api.GENERATE)
    is_text_end = bool(seen and seen.overrun and seen.overrun not in TURN_ENDS)
    ends_otherwise = bool(token and eos_token and eos_token.text != token)
    is_listed = turn_end_id in ids and not is_hosted
    shown = (
        f"The output runs on past {token or 'the end of the answer'}" if seen else "Answers will run on to max_tokens"
    )
    evidence = [seen.reply.evidence if seen else None, eos_token, *configs]

    def problem(why: str, explanation: str, fix: str, cause: Setting | None = None, value: object = None) -> Problem:
        quoted = [*evidence, cause or (sent.evidence if sent else None)]
        edit = edits.change(cause, value) if value is not None else None
        return warning(
            certainty=CERTAIN if seen else LIKELY,
            title=f"{shown}, {why}",
            explanation=explanation,
            fix=fix,
            evidence=quoted,
            patch=edit,
        )

    if (ignore := sent.field("ignore_eos") if sent else None) and ignore.flag:
        if seen:
            explanation = "ignore_eos is meant for benchmarks, which want a fixed number of tokens."
            yield problem("because the request sets ignore_eos", explanation, "Remove ignore_eos.", ignore, False)
    elif end_id and (end_id.whole or 0) >= 0 and usual and _is_wrong(end_id.whole, ids, turn_end_id, bool(seen)):
        explanation = f"The backend stops on that one id, and this model's end-of-sequence token is {usual}."
        yield problem(
            f"because end_id {end_id.text} is not the end token", explanation, f"Send end_id {usual}.", end_id, usual
        )
    elif is_generate and not end_id and (is_text_end or (is_hosted and subject.has(NEEDS_END_ID))):
        explanation = (
            "Before TensorRT-LLM 0.8, and in direct calls to the tensorrt_llm model, nothing fills it in. Generation "
            "then passes the end-of-sequence token and stops only at max_tokens, and a stop word is no substitute."
        )
        if seen or (sent and sent.lacks("end_id")):
            value = usual or "set to the model's eos_token_id"
            yield problem("because the request has no end_id", explanation, f"Send end_id {value} with each request.")
    elif seen or (ends_otherwise and _is_unstopped(subject, sent, is_listed)):
        name = token or "the token that ends a turn"
        explanation = f"The model ends a turn with {name}" + (
            f", but its tokenizer's eos_token is {eos_token.text}." if eos_token and eos_token.text != token else "."
        )
        if is_hosted or is_generate:
            explanation += " Triton's preprocessing takes only that one token, and not generation_config.json's list."
            send = f"end_id {turn_end_id}" if turn_end_id else "that token's id as end_id, or the token in stop_words,"
        else:
            explanation += " The server stops only on that and on the eos_token_id of the model's configs."
            send = f"stop_token_ids [{turn_end_id}]" if turn_end_id else "its id in stop_token_ids"
        fix = f"Set eos_token to {name} in tokenizer_config.json and restart, or send {send} with each request."
        yield problem(
            "because that is not a stop token" if seen else f"because {name} is not a stop token",
            explanation,
            fix,
            eos_token,
            token if ends_otherwise else None,
        )


def _end_ids(subject: Subject) -> tuple[list[int], list[Setting]]:
    """What the model's files give as end tokens, and where."""
    found = subject.settings.all("*.eos_token_id", Origin.MODEL, Origin.GENERATION)
    found.sort(key=lambda each: each.origin is not Origin.GENERATION)
    values = (item for each in found for item in (each.value if isinstance(each.value, list) else [each.value]))
    return list(dict.fromkeys(value for value in values if isinstance(value, int))), found


def _token_id(subject: Subject, token: str) -> int | None:
    return next((each.ids[token] for each in tokenizers(subject) if token in each.ids), TURN_ENDS.get(token))


def _turn_end(subject: Subject) -> str | None:
    """The token with which the chat template ends a turn."""
    template = next((each.template for each in tokenizers(subject) if each.template), "")
    return None if "<|channel|>" in template else next((token for token in TURN_ENDS if token in template), None)


def _is_wrong(sent: int | None, ids: list[int], turn_end_id: int | None, overran: bool) -> bool:
    if overran and turn_end_id:
        return sent != turn_end_id
    # A chat model's own end token may be missing from config.json, but it is never among a large vocabulary's first.
    is_text = sent is not None and sent < 100 and min(ids, default=0) > 1000
    return sent not in (*ids, turn_end_id) and (is_text or overran)


def _is_unstopped(subject: Subject, sent: Request | None, is_listed: bool) -> bool:
    token = _turn_end(subject) or ""
    is_chat = (sent.api is Api.CHAT or token in sent.prompt) if sent else is_named_for_chat(subject)
    is_known = bool(subject.deployment.host) or bool(_token_id(subject, token) and _end_ids(subject)[0])
    stops = sent and any(field.value for name in _STOPS if (field := sent.field(name)))
    return is_chat and is_known and not is_listed and not stops and RequestKey.TEMPLATE not in subject.facts
