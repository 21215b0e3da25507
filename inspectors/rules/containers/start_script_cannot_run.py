"""The start script was saved with Windows line ends, or is not executable.

Git on Windows converts line ends at checkout, so an image that is built there can hold such a script.
"""

from collections.abc import Iterator

from inspectors.diagnosis.rule import CERTAIN, ERROR, LIKELY, Alarm, Scope, Subject, rule
from inspectors.facts.topics.containers import ContainerSign


@rule(
    Scope.DEPLOYMENT,
    fires=[
        "exec /start.sh: no such file or directory",
        "start.sh: line 2: $'\\r': command not found",
        "bash: ./start.sh: /bin/bash^M: bad interpreter: No such file or directory",
        'docker: Error response from daemon: OCI runtime create failed: exec: "/start.sh": permission denied: unknown.',
    ],
    silent=["exec /start.sh: no such file or directory\nINFO:     Application startup complete.\n"],
)
def check(subject: Subject) -> Iterator[Alarm]:
    if not (seen := subject.symptoms(ContainerSign.SCRIPT_CANNOT_RUN)) or subject.started:
        return
    text, certainty = seen[0].evidence.text, CERTAIN
    title, why = "The start script has Windows line ends", "The shell takes each carriage return as part of a word."
    fix = "Convert it with dos2unix, add `*.sh text eol=lf` to .gitattributes, and rebuild any image that holds it."
    if "permission denied" in text:
        title, why = "The container's entrypoint is not executable", "The container never starts."
        fix = "Run chmod +x on it and rebuild the image, or start it through bash."
    elif "no such file" in text:
        title, certainty = "The start script's interpreter is not found, as happens with Windows line ends", LIKELY
        why = "Its first line names a shell that the image lacks, or ends in a carriage return."
    yield Alarm(ERROR, certainty, title, why, fix, seen)
