"""A request has a token id that the model does not have.

The id was made by another model's tokenizer, or the tokenizer has had tokens added that the model's embedding lacks.
"""

from collections.abc import Iterator

from inspectors.diagnosis.examples.requests import line, serve
from inspectors.diagnosis.rule import Example, Message, Problem, Stage, Subject, Wording, error, rule
from inspectors.facts.keys import Key

TOKEN_UNKNOWN = Message(
    Wording(" is out of vocabulary (vocab size", pattern=r"Token ID (?P<token>-?\d+) is out", runtime="sglang"),
    Wording(" is out of vocabulary", pattern=r"Token id (?P<token>-?\d+) is out of", runtime="vllm"),
)


@rule(
    confirmed_by=[TOKEN_UNKNOWN],
    fails_at=Stage.REQUEST,
    examples=[
        Example(
            "ValueError: Token id 151936 is out of vocabulary",
            expect="Token id 151936 is outside the model's vocabulary",
        ),
        Example(
            "Token ID 99999 is out of vocabulary (vocab size: 32000)",
            expect="Token id 99999 is outside the model's vocabulary",
        ),
        Example(serve() + line(prompt=[1, 2, 3]), expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    if token := subject.field("token"):
        size = subject.facts.stated(Key.VOCAB)
        title = f"Token id {token[:18]} is outside the model's vocabulary"
        yield error(
            title=f"{title} of {size}" if size else title,
            explanation="The ids come from another tokenizer than the model's, or from tokens that were added to it "
            "later.",
            fix="Send text in place of ids, or encode with the tokenizer of this model. LangChain's OpenAIEmbeddings "
            "sends OpenAI's ids unless check_embedding_ctx_length is False.",
            evidence=[size],
        )
