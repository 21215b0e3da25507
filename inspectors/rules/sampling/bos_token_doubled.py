"""A prompt begins with the BOS token, and the server adds another.

A chat template that the client applies writes the token as text. The completions endpoint, and Triton's preprocessing
with `add_special_tokens`, then add their own. The model was never trained on two, and answers get worse.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.requests.asking import requests, tokenizers
from inspectors.diagnosis.context.requests.sampling import BEGINNINGS
from inspectors.diagnosis.examples.common import pbtxt
from inspectors.diagnosis.examples.requests import line, serve, tokenizer
from inspectors.diagnosis.rule import POSSIBLE, WARNING, Alarm, Scope, Subject, rule
from inspectors.facts.settings import Origin
from inspectors.facts.topics.requests import Api, RequestTrait

_PROMPT = "<|begin_of_text|><|start_header_id|>user"


@rule(
    Scope.ENGINE,
    fires=[
        serve() + line(prompt=_PROMPT, max_tokens=9),
        pbtxt(add_special_tokens="true") + line(text_input="<s>[INST] Hi [/INST]", max_tokens=9),
    ],
    silent=[
        serve() + line(prompt=_PROMPT, max_tokens=9, add_special_tokens=False),
        serve() + tokenizer(add_bos_token=False) + line(prompt=_PROMPT, max_tokens=9),
    ],
)
def check(subject: Subject) -> Iterator[Alarm]:
    written = subject.settings.get("add_special_tokens", Origin.PARAMETER)
    if any(each.adds_begin is False for each in tokenizers(subject)):
        return
    for request in requests(subject):
        token = next((each for each in BEGINNINGS if request.prompt.startswith(each)), None)
        if request.api is Api.GENERATE:
            adds, other = written and written.flag, ", or set add_special_tokens to false in preprocessing"
        else:
            adds = request.api is Api.COMPLETION and subject.has(RequestTrait.COMPLETIONS_ADD_BOS)
            adds, other = adds and request.lacks("add_special_tokens"), ", or use the chat endpoint"
        if token and adds:
            yield Alarm(
                WARNING,
                POSSIBLE,
                f"The prompt begins with {token}, and the server adds a second BOS token",
                "The tokenizer adds its special tokens to a raw prompt. The model was not trained on two in a row.",
                f"Leave {token} out of the prompt{other}.",
                [request.evidence, written],
            )
            return
