"""A prompt begins with the BOS token, and the server adds another.

A chat template that the client applies writes the token as text. The completions endpoint, and Triton's preprocessing
with `add_special_tokens`, then add their own. The model was never trained on two, and answers get worse.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.requests.asking import requests, tokenizers
from inspectors.diagnosis.context.requests.sampling import BEGINNINGS
from inspectors.diagnosis.examples.common import pbtxt
from inspectors.diagnosis.examples.requests import line, serve, tokenizer
from inspectors.diagnosis.rule import POSSIBLE, Example, Problem, Scope, Subject, rule, warning
from inspectors.facts.settings import Origin
from inspectors.facts.topics.requests import Api

_PROMPT = "<|begin_of_text|><|start_header_id|>user"


@rule(
    Scope.ENGINE,
    examples=[
        Example(serve() + line(prompt=_PROMPT, max_tokens=9), expect="The prompt begins with <|begin_of_text|>"),
        Example(
            pbtxt(add_special_tokens="true") + line(text_input="<s>[INST] Hi [/INST]", max_tokens=9),
            expect="The prompt begins with <s>, and the server adds a second BOS token",
        ),
        Example(serve() + line(prompt=_PROMPT, max_tokens=9, add_special_tokens=False), expect=None),
        Example(serve() + tokenizer(add_bos_token=False) + line(prompt=_PROMPT, max_tokens=9), expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    written = subject.settings.get("add_special_tokens", Origin.PARAMETER)
    if any(each.adds_begin is False for each in tokenizers(subject)):
        return
    for request in requests(subject):
        token = next((each for each in BEGINNINGS if request.prompt.startswith(each)), None)
        if request.api is Api.GENERATE:
            adds, other = written and written.flag, ", or set add_special_tokens to false in preprocessing"
        else:
            adds = (
                request.api is Api.COMPLETION and subject.runs("sglang", "vllm") and request.lacks("add_special_tokens")
            )
            other = ", or use the chat endpoint"
        if token and adds:
            yield warning(
                certainty=POSSIBLE,
                title=f"The prompt begins with {token}, and the server adds a second BOS token",
                explanation="The tokenizer adds its special tokens to a raw prompt. The model was not trained on two "
                "in a row.",
                fix=f"Leave {token} out of the prompt{other}.",
                evidence=[request.evidence, written],
            )
            return
