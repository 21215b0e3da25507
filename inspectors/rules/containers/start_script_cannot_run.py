"""The start script was saved with Windows line ends, or is not executable.

Git on Windows converts line ends at checkout, so an image that is built there can hold such a script.
"""

from collections.abc import Iterator

from inspectors.diagnosis.rule import CERTAIN, LIKELY, Example, Message, Problem, Scope, Subject, Wording, error, rule

NOT_EXECUTABLE = Message(Wording(": permission denied", pattern=r'exec: \\*"[^"\\]{1,200}\\*": permission denied'))
NO_INTERPRETER = Message(Wording(".sh: no such file or directory", pattern=r"^exec \S+\.sh: no such"))
CARRIAGE_RETURN = Message(
    Wording(": bad interpreter: No such", pattern=r"(?:^|\^M): bad interpreter"),
    "$'\\r': command not found",
    "sh\\r': No such file",
)


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example("exec /start.sh: no such file or directory", expect="The start script's interpreter is not found"),
        Example("start.sh: line 2: $'\\r': command not found", expect="The start script has Windows line ends"),
        Example(
            "bash: ./start.sh: /bin/bash^M: bad interpreter: No such file or directory",
            expect="The start script has Windows line ends",
        ),
        Example(
            'docker: Error response from daemon: OCI runtime create failed: exec: "/start.sh": permission denied: '
            "unknown.",
            expect="The container's entrypoint is not executable",
        ),
        Example("exec /start.sh: no such file or directory\nINFO:     Application startup complete.\n", expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    seen = subject.symptoms(NOT_EXECUTABLE, NO_INTERPRETER, CARRIAGE_RETURN)
    if not seen or subject.started:
        return
    certainty = CERTAIN
    fix = "Convert it with dos2unix, add `*.sh text eol=lf` to .gitattributes, and rebuild any image that holds it."
    if seen[0].message is NOT_EXECUTABLE:
        title, why = "The container's entrypoint is not executable", "The container never starts."
        fix = "Run chmod +x on it and rebuild the image, or start it through bash."
    elif seen[0].message is NO_INTERPRETER:
        title, certainty = "The start script's interpreter is not found, as happens with Windows line ends", LIKELY
        why = "Its first line names a shell that the image lacks, or ends in a carriage return."
    else:
        title, why = "The start script has Windows line ends", "The shell takes each carriage return as part of a word."
    yield error(certainty=certainty, title=title, explanation=why, fix=fix, evidence=seen)
