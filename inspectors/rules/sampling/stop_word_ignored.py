"""The output goes on past one of the request's stop words.

TensorRT-LLM matches a stop word as a sequence of tokens, not as text. A word inside a sentence is usually another token
than the same word alone, because of the space before it. The 0.5 ensemble does not pass stop words on at all.
"""

import re
from collections.abc import Iterator

from inspectors.diagnosis.context.requests.sampling import exchanges
from inspectors.diagnosis.examples.requests import line
from inspectors.diagnosis.rule import LIKELY, Example, Problem, Scope, Subject, rule, warning
from inspectors.facts.safe_text import shorten

_ASK = line(text_input="What is it?", max_tokens=20, stop_words=["branch"])


def _after(word: str, text: str) -> str:
    """Stop words match whole tokens, so `learn` is not expected to stop at `learning`."""
    word_end = "(?![A-Za-z])" if word[-1].isalpha() else ""
    found = re.search(re.escape(word) + word_end, text)
    return text[found.end() :] if found else ""


@rule(
    Scope.ENGINE,
    examples=[
        Example(
            _ASK + line(text_output="It is a branch of artificial intelligence."),
            expect="The output goes on past the stop word 'branch'",
        ),
        Example(_ASK + line(text_output="It is a branch"), expect=None),
        Example(_ASK + line(text_output="It is a field of study."), expect=None),
    ],
    sources=["https://github.com/triton-inference-server/tensorrtllm_backend/issues/57"],
)
def check(subject: Subject) -> Iterator[Problem]:
    for exchange in exchanges(subject):
        if not (stops := exchange.field("stop_words")):
            continue
        words = stops.value if isinstance(stops.value, list) else [stops.value]
        passed = (w for w in words if isinstance(w, str) and w and len(_after(w, exchange.text).strip()) > 8)
        if exchange.overrun is None and (word := next(passed, None)):
            yield warning(
                certainty=LIKELY,
                title=f"The output goes on past the stop word {shorten(word, 60)!r}",
                explanation="stop_words are matched as token sequences, and this word is tokenised differently inside "
                "a sentence. The ensemble of 0.5 does not pass them to the engine at all.",
                fix="List each form in stop_words, with and without a leading space, and check that the ensemble maps "
                "stop_words_list to the tensorrt_llm model.",
                evidence=[exchange.reply.evidence, stops],
            )
            return
