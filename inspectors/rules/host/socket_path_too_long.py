"""The temporary folder's path is too long for the sockets that the server's processes talk through.

A Unix socket's whole path has to fit in 107 characters.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.failures import stopped_by
from inspectors.diagnosis.rule import CERTAIN, ERROR, Alarm, Scope, Subject, rule
from inspectors.facts.settings import Origin
from inspectors.facts.topics.host import HostSign


@rule(
    Scope.DEPLOYMENT,
    fires=[
        'zmq.error.ZMQError: ipc path "/scratch/a" is longer than 107 characters (sizeof(sockaddr_un.sun_path)).',
        "OSError: AF_UNIX path too long",
    ],
    silent=["OSError: [Errno 36] File name too long: 'a'"],
    sources=["https://github.com/LMCache/LMCache/issues/3529"],
)
def check(subject: Subject) -> Iterator[Alarm]:
    if seen := stopped_by(subject, HostSign.SOCKET_PATH_TOO_LONG):
        yield Alarm(
            ERROR,
            CERTAIN,
            "A socket's path is longer than the 107 characters that Linux allows",
            "Sockets are made in the temporary folder, which a cluster's scheduler may set to a long path.",
            "Set TMPDIR=/tmp, or another short local path, before the server starts.",
            [*seen, subject.settings.get("TMPDIR", Origin.ENVIRONMENT)],
        )
