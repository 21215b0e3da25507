"""The answer stops early, at a limit that the request did not ask for.

The completions endpoint stops at 16 tokens unless `max_tokens` is sent. The model's `generation_config.json` can set
`max_new_tokens`, which up to vLLM 0.16 caps every request. The prompt and the output share the context. A reasoning
model can also spend all of `max_tokens` on thinking, which leaves the answer empty.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.requests.asking import OUTPUT_LIMITS, min_prompt_tokens, requests
from inspectors.diagnosis.context.requests.lengths import longer_context, served_length
from inspectors.diagnosis.context.requests.sampling import Exchange, exchanges
from inspectors.diagnosis.examples.common import trt_log
from inspectors.diagnosis.examples.requests import answer, chat, completion, edge_engine, edge_requests, line, serve
from inspectors.diagnosis.rule import (
    CERTAIN,
    INFO,
    LIKELY,
    POSSIBLE,
    WARNING,
    Example,
    Message,
    Problem,
    Scope,
    Subject,
    Wording,
    rule,
    warning,
)
from inspectors.facts.keys import Key
from inspectors.facts.settings import Origin
from inspectors.facts.topics.requests import Api, Reply, Request, RequestKey
from inspectors.facts.versions import Span

OUTPUT_CLAMPED = Message(
    Wording(
        "Reduce the generation length to ",
        pattern=r"input length \((?P<prompt>\d+)\) \+ max generation length \((?P<output>\d+)\) = \d+ exceeds the max "
        r"KV cache capacity \((?P<limit>\d+)",
        runtime="edge-llm",
    ),
    Wording(
        " new) exceeds the model's context length (",
        pattern=r"\((?P<prompt>\d+) input \+ (?P<output>\d+) new\) exceeds the model's context length \((?P<limit>\d+)",
        runtime="sglang",
    ),
    Wording(
        "requested output tokens is changed to (",
        pattern=r"(?:Prompt length \+ number of requested output tokens (?:\+ draft tokens per step "
        r")?\((?P<prompt>\d+) \+ |output tokens \()(?P<output>\d+)(?: \+ \d+)?\).{0,40}? exceeds maximum sequence "
        r"length \((?P<limit>\d+)\).{0,60}? changed to \((?P<left>\d+)",
        runtime="tensorrt-llm",
    ),
    fails=False,
)
COMPLETIONS_STOP_AT_16 = {"sglang": Span(), "vllm": Span()}
MODEL_FILE_CAPS_OUTPUT = {"vllm": Span("0.8", "0.17")}

_CAPPED = "pip install vllm==0.11.0\n" + serve() + line(eos_token_id=2, max_new_tokens=2048)


@rule(
    Scope.ENGINE,
    examples=[
        Example(
            serve() + line(prompt="Once upon a time") + completion(" there was a", "length", 16),
            expect="The output is cut short at 16 tokens, which is the default max_tokens",
        ),
        Example(
            serve() + line(prompt="Once upon a time"),
            expect="The output is cut short at 16 tokens, which is the default max_tokens",
        ),
        Example(
            'from vllm import LLM\nLLM(model="org/model").generate(prompts, SamplingParams(temperature=0.8))\n'
            "Generated text: ' there was a king who lived in a castle by the'",
            expect="The output is cut short at 16 tokens, which is the default max_tokens",
        ),
        Example(
            _CAPPED + chat(max_tokens=8000), expect="Answers are cut at 2,048 tokens by max_new_tokens in the model's"
        ),
        Example(
            serve("--max-model-len 1024") + answer("It began", "length", 1000),
            expect="The output is cut to 1,000 tokens at most",
        ),
        Example(
            serve() + chat(max_tokens=40) + answer(None, "length", reasoning_content="Let me think"),
            expect="The answer's content is empty",
        ),
        Example(
            "[WARNING] The requested input length (900) + max generation length (256) = 1156 exceeds the max KV cache "
            "capacity (1024). Reduce the generation length to 124 to avoid the truncation of the generated tokens.",
            expect="The output is cut to 124 tokens at most",
        ),
        Example(
            trt_log(
                "Number of requested output tokens (4096) exceeds maximum sequence length (2048). Number of requested "
                "output tokens is changed to (48).",
                level="WARNING",
            ),
            expect="The output is cut to 48 tokens at most",
        ),
        Example(
            edge_engine() + edge_requests(max_generate_length=2048), expect="The output is cut to 1,023 tokens at most"
        ),
        Example(serve() + line(prompt="Once", max_tokens=16) + completion(" there was a", "length", 16), expect=None),
        Example(_CAPPED + chat(max_tokens=100), expect=None),
        Example(_CAPPED.replace("0.11.0", "0.19.0") + chat(max_tokens=8000), expect=None),
        Example(serve("--max-model-len 4096") + answer("It began", "length", 1000), expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    answered = [each for each in exchanges(subject) if not (each.rambles or each.is_nan or each.is_gibberish)]
    cut = next((each for each in answered if each.reply.finish == "length" or _breaks_off(each)), None)
    sent = cut.request if cut else None
    if not subject.records(Reply):
        sent = next(iter(requests(subject)), None)
    for cause in (_model_cap, _context, _thinking, _default_of_16):
        if problem := cause(subject, cut, sent):
            yield problem._replace(evidence=[cut.reply.evidence if cut else None, *problem.evidence])
            return


def _breaks_off(exchange: Exchange) -> bool:
    """A short text that ends in mid-sentence, where nothing says why it ended."""
    text = exchange.text.rstrip("\"' ")
    return bool(exchange.request) and not exchange.reply.finish and 6 <= len(text.split()) <= 16 and text[-1].isalnum()


def _model_cap(subject: Subject, cut: Exchange | None, sent: Request | None) -> Problem | None:
    cap, is_hard_limit = subject.settings.get("max_new_tokens", Origin.GENERATION), subject.has(MODEL_FILE_CAPS_OUTPUT)
    is_replaced = subject.facts.text(RequestKey.DEFAULTS_FROM) not in (None, "auto") or subject.settings.get(
        "override_generation_config.max_new_tokens", Origin.LAUNCH
    )
    if not cap or not cap.whole or is_replaced or not subject.ends_in(MODEL_FILE_CAPS_OUTPUT):
        return None
    asked = sent.field(OUTPUT_LIMITS) if sent else None
    reached = cut and cut.reply.tokens == cap.whole and not (asked and asked.whole == cap.whole)
    exceeds = is_hard_limit is not False and asked and (asked.whole or 0) > cap.whole
    if not (reached or exceeds or (is_hard_limit and not sent and not cut)):
        return None
    predicted = LIKELY if is_hard_limit else POSSIBLE
    return Problem(
        severity=WARNING if reached or exceeds else INFO,
        certainty=CERTAIN if reached else predicted,
        title=f"Answers are cut at {cap.whole:,} tokens by max_new_tokens in the model's generation_config.json",
        explanation=f"That value is the default for requests, and before {subject.ends_in(MODEL_FILE_CAPS_OUTPUT)} a "
        "cap that a larger max_tokens does not lift.",
        fix="Remove max_new_tokens from that file, or restart with --generation-config vllm, which drops the file's "
        "sampling values too.",
        evidence=[cap, asked],
        patch=subject.set(RequestKey.DEFAULTS_FROM, "vllm"),
    )


def _context(subject: Subject, cut: Exchange | None, sent: Request | None) -> Problem | None:
    seen, limit = subject.symptoms(OUTPUT_CLAMPED), served_length(subject)
    asked = sent.field(OUTPUT_LIMITS) if sent else None
    if seen:
        limit = seen[0].number("limit") or 0
        left = seen[0].number("left") or limit - (seen[0].number("prompt") or 0)
        needed = limit - left + (seen[0].number("output") or 0)
    elif cut and limit and cut.reply.tokens and 0 <= limit - cut.reply.tokens - (cut.reply.prompt_tokens or 0) <= 2:
        left, needed = cut.reply.tokens, None
    elif sent and sent.api is Api.FILE and limit and asked and (asked.whole or 0) + min_prompt_tokens(sent) > limit:
        left, needed = limit - min_prompt_tokens(sent), None
    else:
        return None
    return Problem(
        severity=WARNING if left < 1024 or cut else INFO,
        certainty=CERTAIN if seen or cut else LIKELY,
        title=f"The output is cut to {max(left, 0):,} tokens at most, which is what the prompt leaves of {limit:,}",
        explanation="The prompt and the output share the context, and generation stops when it is full.",
        fix=f"Shorten the prompt, or ask for fewer tokens. {longer_context(subject, limit, needed)}",
        evidence=[*seen, asked, subject.facts.stated(Key.MAX_SEQ_LEN)],
    )


def _thinking(subject: Subject, cut: Exchange | None, sent: Request | None) -> Problem | None:
    is_unclosed = cut and cut.text.lstrip().startswith("<think>") and "</think>" not in cut.text
    if not cut or not (is_unclosed or (cut.reply.thinking and not cut.text.strip())):
        return None
    return warning(
        title="The answer's content is empty, because the model spent all of max_tokens on reasoning",
        explanation="Thinking tokens count against max_tokens, and the limit came before the answer began.",
        fix="Raise max_tokens to several thousand. Or, where the model's template allows it, send "
        '"chat_template_kwargs": {"enable_thinking": false}.',
        evidence=[sent.field(OUTPUT_LIMITS) if sent else None],
    )


def _default_of_16(subject: Subject, cut: Exchange | None, sent: Request | None) -> Problem | None:
    omitted = sent and sent.api in (Api.COMPLETION, Api.LIBRARY) and sent.whole and "max_tokens" not in sent.fields
    if sent and sent.api is Api.LIBRARY and not subject.has(COMPLETIONS_STOP_AT_16):
        return None
    if cut:
        is_default = cut.reply.api is not Api.CHAT and (
            (cut.reply.tokens == 16 and (omitted or not sent)) or (omitted and not cut.reply.tokens)
        )
    else:
        is_default = omitted and subject.has(COMPLETIONS_STOP_AT_16)
    if not is_default:
        return None
    return Problem(
        severity=INFO if sent and sent.api is Api.LIBRARY and not cut else WARNING,
        certainty=LIKELY if cut else POSSIBLE,
        title="The output is cut short at 16 tokens, which is the default max_tokens",
        explanation="The completions API and SamplingParams have that default. The chat API does not.",
        fix="Send max_tokens with the request, as large as the answer may be.",
        evidence=[sent.evidence if sent else None],
    )
