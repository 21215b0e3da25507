"""The process reached its limit of open files.

Every connection is an open file, and the usual soft limit is 1,024.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.failures import stopped_by
from inspectors.diagnosis.rule import Example, Message, Problem, Scope, Subject, Wording, error, rule

TOO_MANY_FILES = Message(
    Wording(
        "Too many open files",
        pattern=r'^(?!.*(?:ulimit|can cause))^(?:(?>.*?(?:[:\]="]|\s\s|\t|\d/\d |\w\()).*|\W*)Too many open files(?! '
        r"(?:is|means|or)\b)",
    )
)


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example(
            "OSError: [Errno 24] Too many open files",
            expect="The process has too many open files for its limit (ulimit -n)",
        ),
        Example(
            "ValueError: x\nWARNING Found ulimit of 1024. This can cause errors like `Too many open files`.",
            expect=None,
        ),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    if seen := stopped_by(subject, TOO_MANY_FILES):
        yield error(
            title="The process has too many open files for its limit (ulimit -n)",
            explanation="Each connection, socket between workers and mapped weights file counts, and the limit is "
            "often 1,024.",
            fix="Run ulimit -n 65535 before the launch; with Docker, add --ulimit nofile=65535:65535; with systemd, "
            "set LimitNOFILE=65535.",
            evidence=seen,
        )
