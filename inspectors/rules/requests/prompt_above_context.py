"""A prompt is longer than the server's context.

The context holds the prompt, its chat template, any images, and the output. Where a server works out `max_tokens`
from what is left, a long prompt shows as a negative `max_tokens` that nobody sent.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.requests.asking import min_prompt_tokens, openai_requests
from inspectors.diagnosis.context.requests.lengths import REFUSES_OUTPUT_ABOVE_CONTEXT, longer_context, served_length
from inspectors.diagnosis.examples.requests import chat, serve
from inspectors.diagnosis.rule import CERTAIN, LIKELY, Example, Problem, Scope, Stage, Subject, error, rule
from inspectors.diagnosis.symptoms.requests import OUTPUT_ABOVE_CONTEXT, PROMPT_ABOVE_CONTEXT, PROMPT_IGNORED
from inspectors.facts.keys import Key
from inspectors.facts.symptom import Symptom

_PREFIX = "ValueError: This model's maximum context length is 4096 tokens. However, "


@rule(
    Scope.ENGINE,
    examples=[
        Example(
            _PREFIX + "your request has 5000 input tokens. Please reduce the length of the input messages.",
            expect="A prompt of 5,000 tokens is too long for the context of 4,096",
        ),
        Example(
            _PREFIX + "you requested 5000 tokens in the messages, Please reduce the length of the messages.",
            expect="A prompt of 5,000 tokens is too long for the context of 4,096",
        ),
        Example(
            _PREFIX + "you requested 5100 tokens (5000 in the messages, 100 in the completion).",
            expect="A prompt of 5,000 tokens is too long for the context of 4,096",
        ),
        Example(
            "ValueError: The decoder prompt (length 9000) is longer than the maximum model length of 8192. Make sure",
            expect="tokens. Or raise --max-model-len to 9,001 or more and restart",
        ),
        Example(
            "ValueError: Prompt length of 9000 is longer than the maximum model length of 8192.",
            expect="tokens. Or raise --max-model-len to 9,001 or more and restart",
        ),
        Example(
            "ValueError: max_tokens must be at least 1, got -186.",
            expect="A prompt is longer than the server's context by 186 tokens",
        ),
        Example(
            "WARNING 03-01 scheduler.py:195] Input prompt (2700 tokens) is too long and exceeds limit of 2048",
            expect="A prompt of 2,700 tokens is too long for the context of 2,048",
        ),
        Example(
            "ValueError: The input (9000 tokens) is longer than the model's context length (8192 tokens).",
            expect="8,192 tokens. Or raise --context-length to 9,001 or more and restart",
        ),
        Example(
            "Input text is too long, input_ids_len (9000) + min_tokens(1) >= max_model_len(8192)",
            expect="tokens. Or raise --max-model-len to 9,001 or more and restart",
        ),
        Example(
            "ValueError: `default_max_tokens` (-808) must be greater than 0, `default_max_tokens` (-808) = max_seq_len "
            "(8192) - `splited_prompt_len` (9000) - `query_token_len` (0)",
            expect="tokens. Or raise --max_seq_len to 9,001 or more and restart",
        ),
        Example(
            "vllm serve org/m --max-model-len 4096\nvllm bench serve --model org/m --random-input-len 8000",
            expect="A prompt of at least 8,000 tokens is too long for the context of 4,096",
        ),
        Example(
            serve("--max-model-len 256") + chat(content="word " * 300),
            expect="A prompt of at least 300 tokens is too long for the context of 256",
        ),
        Example(_PREFIX + "you requested 5100 tokens (100 in the messages, 5000 in the completion).", expect=None),
        Example(serve("--max-model-len 512") + chat(content="word " * 300), expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    messages = (PROMPT_ABOVE_CONTEXT, OUTPUT_ABOVE_CONTEXT, PROMPT_IGNORED)
    seen = [symptom for symptom in subject.symptoms(*messages) if _blames_prompt(symptom)]
    limit, sent = served_length(subject), None
    if seen:
        limit, over = seen[0].number("limit") or limit, seen[0].number("over")
        prompt = seen[0].number("prompt") or (limit + over if limit and over else None)
    elif limit and subject.has(REFUSES_OUTPUT_ABOVE_CONTEXT) is not False:
        sent = next((each for each in openai_requests(subject) if min_prompt_tokens(each) >= limit), None)
        if not sent or not (sent.lacks("truncate_prompt_tokens") or sent.field("prompt_tokens")):
            return
        prompt, over = min_prompt_tokens(sent), None
    else:
        return
    explanation = "The context holds the prompt, with its chat history and any images, and the output too. "
    if over:
        explanation += f"The server set max_tokens to what the prompt left of it, which is the negative -{over}."
    else:
        explanation += "A lower max_tokens does not help, since the prompt alone fills it."
    if prompt and limit:
        exact = seen and prompt != limit + 1
        title = f"A prompt of {'' if exact else 'at least '}{prompt:,} tokens is too long for the context of {limit:,}"
    else:
        title = "A prompt is longer than the server's context" + (f" by {over:,} tokens" if over else "")
    shorter = f"Shorten or truncate the prompt{f' to under {limit:,} tokens' if limit else ''}."
    yield error(
        fails_at=Stage.REQUEST,
        certainty=CERTAIN if seen else LIKELY,
        title=title,
        explanation=explanation,
        fix=f"{shorter} {longer_context(subject, limit, prompt + 1 if prompt else None)}",
        evidence=[*seen, sent.evidence if sent else None, subject.facts.stated(Key.MAX_SEQ_LEN)],
    )


def _blames_prompt(symptom: Symptom) -> bool:
    prompt, limit = symptom.number("prompt"), symptom.number("limit")
    if symptom.sign is OUTPUT_ABOVE_CONTEXT:
        return bool(prompt and limit and prompt >= limit)
    return symptom.sign is PROMPT_ABOVE_CONTEXT or limit is not None
