"""The temporary folder's path is too long for the sockets that the server's processes talk through.

A Unix socket's whole path has to fit in 107 characters.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.failures import stopped_by
from inspectors.diagnosis.rule import Example, Message, Problem, Scope, Subject, error, rule
from inspectors.facts.settings import Origin

SOCKET_PATH_TOO_LONG = Message(
    "(sizeof(sockaddr_un.sun_path))", "Error: AF_UNIX path too long", "AF_UNIX path length cannot exceed"
)


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example(
            'zmq.error.ZMQError: ipc path "/scratch/a" is longer than 107 characters (sizeof(sockaddr_un.sun_path)).',
            expect="A socket's path is longer than the 107 characters that Linux allows",
        ),
        Example(
            "OSError: AF_UNIX path too long",
            expect="A socket's path is longer than the 107 characters that Linux allows",
        ),
        Example("OSError: [Errno 36] File name too long: 'a'", expect=None),
    ],
    sources=["https://github.com/LMCache/LMCache/issues/3529"],
)
def check(subject: Subject) -> Iterator[Problem]:
    if seen := stopped_by(subject, SOCKET_PATH_TOO_LONG):
        yield error(
            title="A socket's path is longer than the 107 characters that Linux allows",
            explanation="Sockets are made in the temporary folder, which a cluster's scheduler may set to a long path.",
            fix="Set TMPDIR=/tmp, or another short local path, before the server starts.",
            evidence=[*seen, subject.settings.get("TMPDIR", Origin.ENVIRONMENT)],
        )
