"""A request sets a temperature, and decoding is greedy all the same.

TensorRT-LLM's executor samples only when `top_k` is above 1 or `top_p` is above 0. With neither, it always takes the
likeliest token, whatever the temperature.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.requests.asking import requests
from inspectors.diagnosis.context.requests.sampling import exchanges
from inspectors.diagnosis.examples.common import pbtxt
from inspectors.diagnosis.examples.requests import chat, line, serve
from inspectors.diagnosis.rule import POSSIBLE, Example, Problem, Subject, rule, warning
from inspectors.facts.topics.requests import Api


@rule(
    runtimes=["tensorrt-llm"],
    examples=[
        Example(
            pbtxt() + line(text_input="Hi", max_tokens=9, temperature=0.8),
            expect="The request's temperature of 0.8 has no effect without top_k or top_p",
        ),
        Example(pbtxt() + line(text_input="Hi", max_tokens=9, temperature=0.8, top_p=0.9), expect=None),
        Example(pbtxt() + line(text_input="Hi", max_tokens=9, temperature=0), expect=None),
        Example(serve() + chat(temperature=0.8), expect=None),
    ],
    sources=["https://github.com/NVIDIA/TensorRT-LLM/issues/1341"],
)
def check(subject: Subject) -> Iterator[Problem]:
    if any(each.rambles for each in exchanges(subject)):
        return
    for request in requests(subject):
        temperature = request.field("temperature")
        is_greedy = request.api is Api.GENERATE and request.lacks("top_k top_p runtime_top_k runtime_top_p")
        if temperature and is_greedy and (temperature.number or 0) > 0.2 and temperature.number != 1:
            yield warning(
                certainty=POSSIBLE,
                title=f"The request's temperature of {temperature.text} has no effect without top_k or top_p",
                explanation="With neither, decoding is greedy, so every answer to one prompt is the same.",
                fix="Send top_k above 1 or top_p above 0, such as top_p 0.9, and a new random_seed with each request.",
                evidence=[temperature],
            )
            return
