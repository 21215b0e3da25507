"""Triton cannot open a model repository in cloud storage.

It says the same for wrong credentials, a wrong region and a host that it cannot reach.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.advice import Advice, advise
from inspectors.diagnosis.rule import Example, Message, Problem, Scope, Subject, Wording, rule
from inspectors.facts.vocabulary import AnySign

BUCKET_UNREACHABLE = Message(
    Wording("Unable to create S3 filesystem client", then=r"""(?:.{0,120}(?P<problem>curlCode: [^'\"]{1,80}))?"""),
    "Unable to create GCS client",
    "Could not get MetaData for bucket with name",
    runtime="triton",
)

_ADVICE: dict[AnySign, Advice] = {
    BUCKET_UNREACHABLE: Advice(
        (
            "Triton cannot reach the host of the repository's bucket: {problem}",
            "Triton cannot open the bucket that holds the model repository",
        ),
        "It first asks for the bucket's metadata, and reports every failure of that as one of credentials.",
        (
            "Correct the endpoint, proxy or CA certificate that gives {problem}. For a private S3, write "
            "s3://https://HOST:PORT/BUCKET/PATH.",
            "Pass AWS_ACCESS_KEY_ID, AWS_SECRET_ACCESS_KEY and AWS_DEFAULT_REGION into the container, with the right "
            "to list the bucket; Google's needs GOOGLE_APPLICATION_CREDENTIALS. For a private S3, write "
            "s3://https://HOST:PORT/BUCKET/PATH, with the port.",
        ),
    )
}


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example(
            "error: creating server: Internal - Unable to create S3 filesystem client. Check account credentials.",
            expect="Triton cannot open the bucket that holds the model repository",
        ),
        Example(
            "Unable to create S3 filesystem client. Check account credentials. Message: 'curlCode: 28, Timeout was "
            "reached'",
            expect="Triton cannot reach the host of the repository's bucket: curlCode: 28",
        ),
        Example("tritonserver --model-repository=s3://models/production", expect=None),
    ],
    sources=[
        "https://github.com/triton-inference-server/server/issues/6851",
        "https://github.com/triton-inference-server/server/issues/2493",
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    yield from advise(subject, _ADVICE)
