"""The process reached its limit of open files.

Every connection is an open file, and the usual soft limit is 1,024.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.failures import stopped_by
from inspectors.diagnosis.rule import CERTAIN, ERROR, Alarm, Scope, Subject, rule
from inspectors.facts.topics.host import HostSign


@rule(
    Scope.DEPLOYMENT,
    fires=["OSError: [Errno 24] Too many open files"],
    silent=["ValueError: x\nWARNING Found ulimit of 1024. This can cause errors like `Too many open files`."],
)
def check(subject: Subject) -> Iterator[Alarm]:
    if seen := stopped_by(subject, HostSign.TOO_MANY_FILES):
        yield Alarm(
            ERROR,
            CERTAIN,
            "The process has too many open files for its limit (ulimit -n)",
            "Each connection, socket between workers and mapped weights file counts, and the limit is often 1,024.",
            "Run ulimit -n 65535 before the launch; with Docker, add --ulimit nofile=65535:65535; with systemd, set "
            "LimitNOFILE=65535.",
            seen,
        )
