"""A request has a token id that the model does not have.

It was made by another model's tokenizer, or the tokenizer has had tokens added that the model's embedding lacks.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.requests.asking import weight
from inspectors.diagnosis.examples.requests import line, serve
from inspectors.diagnosis.rule import CERTAIN, Alarm, Scope, Subject, rule
from inspectors.facts.keys import Key
from inspectors.facts.topics.requests import RequestSign


@rule(
    Scope.ENGINE,
    fires=[
        "ValueError: Token id 151936 is out of vocabulary",
        "Token ID 99999 is out of vocabulary (vocab size: 32000)",
    ],
    silent=[serve() + line(prompt=[1, 2, 3])],
)
def check(subject: Subject) -> Iterator[Alarm]:
    if seen := subject.symptoms(RequestSign.TOKEN_UNKNOWN):
        size = subject.facts.stated(Key.VOCAB)
        yield Alarm(
            weight(subject, seen),
            CERTAIN,
            f"Token id {seen[0].details['token'][:18]} is outside the model's vocabulary"
            + (f" of {size}" if size else ""),
            "The ids come from another tokenizer than the model's, or from tokens that were added to it later.",
            "Send text in place of ids, or encode with the tokenizer of this model. LangChain's OpenAIEmbeddings sends "
            "OpenAI's ids unless check_embedding_ctx_length is False.",
            [*seen, size],
        )
