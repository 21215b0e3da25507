"""Streamed text loses its spaces, or has broken characters.

Triton's ensemble decodes each token alone. A SentencePiece tokenizer then drops the space before each word, and a
character that takes several tokens comes out as U+FFFD.
"""

import re
from collections.abc import Iterator

from inspectors.diagnosis.context.requests.sampling import exchanges
from inspectors.diagnosis.examples.requests import line
from inspectors.diagnosis.rule import LIKELY, Example, Problem, Scope, Subject, rule, warning
from inspectors.facts.keys import Key
from inspectors.facts.settings import Origin
from inspectors.facts.topics.requests import Api


def _stream(*pieces: str) -> str:
    return "".join(f"data: {line(text_output=piece)}\n" for piece in pieces)


_WORDS = ("Deep", "learning", "is", "a", "subset", "of", "machine", "learning")


@rule(
    Scope.ENGINE,
    examples=[
        Example(_stream(*_WORDS), expect="Streamed text has no spaces between its words"),
        Example(_stream("你", "\ufffd", "\ufffd", "好"), expect="Streamed text has broken characters (U+FFFD)"),
        Example(_stream(*(f" {word}" for word in _WORDS)), expect=None),
        Example(_stream("你", "好"), expect=None),
    ],
    sources=[
        "https://github.com/triton-inference-server/tensorrtllm_backend/issues/34",
        "https://github.com/triton-inference-server/tensorrtllm_backend/issues/112",
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    streams = subject.deployment.host and (
        subject.facts.flag(Key.STREAM) or any(m.decoupled for m in subject.deployment.models)
    )
    for each in exchanges(subject):
        is_stream = each.reply.api is Api.GENERATE and each.reply.pieces > 1
        if not (is_stream or (streams and each.reply.api is None)) or each.is_nan:
            continue
        is_joined = " " not in each.text.strip() and len(re.findall("[a-z]", each.text)) >= 20
        if is_joined or "\ufffd" in each.text:
            yield warning(
                certainty=LIKELY,
                title="Streamed text has "
                + ("no spaces between its words" if is_joined else "broken characters (U+FFFD)"),
                explanation="The postprocessing model decodes each token alone, which drops a leading space and splits "
                "characters of several bytes.",
                fix="Send requests to tensorrt_llm_bls with accumulate_tokens set to true; each chunk then holds all "
                "the text so far. Or stream token ids, and decode them together in the client.",
                evidence=[each.reply.evidence, subject.settings.get("accumulate_tokens", Origin.PARAMETER)],
            )
            return
