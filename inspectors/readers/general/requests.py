"""Any runtime: refusals in the words of Transformers, chat templates, web frameworks and clients."""

from inspectors.facts.symptom import Sign
from inspectors.readers.models.hugging_face.tokenizer import read_tokenizer
from inspectors.runtimes.signature import Signature, harmless
from inspectors.runtimes.topic import Topic

_SIGNATURES = (
    Signature("400 Client Error: Bad Request for url: http://", sign=Sign.FOLLOW_ON),
    Signature('{"object":"error","message":"', sign=Sign.ERROR),
    Signature('{"error":{"message":"', sign=Sign.ERROR),
    Signature('{"error":"', sign=Sign.ERROR),
    harmless(
        "Special tokens have been added in the vocabulary",
        "Transformers says this of every tokenizer with added tokens.",
    ),
    harmless(
        "You are using the default legacy behaviour of the",
        "A notice about the tokenizer's class. It does not stop a request.",
    ),
)

TOPIC = Topic(_SIGNATURES, read_json=read_tokenizer)
