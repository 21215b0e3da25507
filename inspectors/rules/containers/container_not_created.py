"""Docker refused the command before it created a container.

The daemon is down or closed to this user, the name is taken, or a broken line has put something else where the image's
name belongs.
"""

from collections.abc import Iterator

from inspectors.diagnosis.examples.containers import docker_run
from inspectors.diagnosis.rule import Example, Message, Problem, Scope, Subject, error, info, rule
from inspectors.facts.deployment import Outcome

NOT_CREATED = Message(
    "Cannot connect to the Docker daemon at",
    "permission denied while trying to connect to the Docker daemon",
    "permission denied while trying to connect to the docker API",
    "docker: invalid reference format",
    "is already in use by container",
    "bind source path does not exist",
)

_CAUSES = (
    (
        "Cannot connect",
        "The Docker daemon is not running",
        "Start it with sudo systemctl start docker. If that fails, check /etc/docker/daemon.json.",
    ),
    (
        "permission denied",
        "This user has no permission to use the Docker daemon",
        "Use sudo, or join the docker group (sudo usermod -aG docker $USER) and log in again. That group is as "
        "powerful as root.",
    ),
    (
        "reference format",
        "Docker took another word of the command for the image's name",
        "Remove any space after a line's closing backslash, quote paths with spaces, and check that every variable "
        "is set and the image's name is in lower case.",
    ),
    (
        "bind source path",
        "The folder that a bind mount names does not exist on the host",
        "Create it, or correct the mount's source. It is a path on the machine that runs the Docker daemon.",
    ),
    (
        "",
        "Another container already has this name",
        "Remove the old one with docker rm, or choose another --name.",
    ),
)


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example(
            "docker: Cannot connect to the Docker daemon at unix:///var/run/docker.sock. Is the docker daemon running?",
            expect="The Docker daemon is not running",
        ),
        Example(
            "docker: invalid reference format.", expect="Docker took another word of the command for the image's name"
        ),
        Example(
            'docker: Error response from daemon: invalid mount config for type "bind": bind source path does not '
            "exist: /m",
            expect="The folder that a bind mount names does not exist on the host",
        ),
        Example(
            'docker: Error response from daemon: Conflict. The container name "/llm" is already in use by container '
            '"1a".',
            expect="Another container already has this name",
        ),
        Example(docker_run(), expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    # People try again, and paste both tries.
    seen = subject.symptoms(NOT_CREATED)
    if seen and subject.deployment.outcome is Outcome.UNKNOWN:
        title, fix = next((title, fix) for words, title, fix in _CAUSES if words in seen[0].evidence.text)
        yield error(
            title=title, explanation="No container was created, so the server never ran.", fix=fix, evidence=seen
        )
    elif seen:
        yield info(
            title="Docker refused an earlier command",
            explanation="A later one ran.",
            fix="Nothing to change.",
            evidence=seen,
        )
