"""The server cannot write its caches.

The runtimes' images expect to run as root, with a writable home folder and /tmp. Under another user, as OpenShift
demands, or a read-only root file system, downloads and compiled kernels have nowhere to go.
"""

import re
from collections.abc import Iterator

from inspectors.diagnosis.context.containers import NEEDS_A_GPU, container_of
from inspectors.diagnosis.examples.containers import docker_run, pod
from inspectors.diagnosis.rule import (
    CERTAIN,
    ERROR,
    INFO,
    LIKELY,
    WARNING,
    Example,
    Message,
    Problem,
    Scope,
    Subject,
    Wording,
    rule,
)
from inspectors.facts.fact import Evidence
from inspectors.facts.settings import Origin
from inspectors.facts.symptom import detail
from inspectors.facts.topics.containers import Container

NOT_WRITABLE = Message(
    Wording(
        "[Errno 13] Permission denied",
        then=r": '(?P<path>/(?:[^']*/)?(?:\.[a-z][\w.-]*|\w*cache\w*|tmp|nonexistent)(?:/[^']*)?)'",
    ),
    Wording("[Errno 30] Read-only file system", then=": '(?P<path>/[^']*)'"),
    Wording("PermissionError at ", then=r"(?P<path>/\S*) when downloading"),
    "No usable temporary directory found in",
    Wording("cannot cache function", then=" .*no locator available"),
    "getpwuid(): uid not found: {uid}",
)


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example(
            "PermissionError: [Errno 13] Permission denied: '/.cache'", expect="The server cannot write to /.cache"
        ),
        Example(
            "OSError: [Errno 30] Read-only file system: '/root/.triton'",
            expect="The server cannot write to /root/.triton: the file system is read-only",
        ),
        Example(
            "KeyError: 'getpwuid(): uid not found: 1000770000'",
            expect="The container's user 1000770000 has no name and no home folder",
        ),
        Example(
            pod("securityContext: {readOnlyRootFilesystem: true}"),
            expect="to its cache folders: the file system is read-only",
        ),
        Example(
            docker_run("--gpus all --user 12345"), expect="to its cache folders: its user has no write permission there"
        ),
        Example(docker_run("--gpus all --user 12345 -e HOME=/tmp"), expect=None),
        Example(docker_run("--gpus all --read-only --tmpfs /tmp -v cache:/root"), expect=None),
        Example(docker_run("--gpus all --user 0:0"), expect=None),
    ],
    sources=["https://github.com/vllm-project/vllm/issues/10185", "https://github.com/llm-d/llm-d/issues/1430"],
)
def check(subject: Subject) -> Iterator[Problem]:
    container, seen = container_of(subject), subject.symptoms(NOT_WRITABLE)
    restriction = _restriction(container) if container else None
    if not seen and not (container and restriction and _has_no_home(subject, container)):
        return
    fatal = [each for each in seen if not each.survived]
    if seen:
        severity = ERROR if fatal else INFO
        is_read_only = "Read-only" in (fatal or seen)[0].evidence.text
    else:
        severity = WARNING
        is_read_only = bool(container and container.read_only)
    if uid := detail(seen, "uid"):
        title, also = f"The container's user {uid} has no name and no home folder", "set USER to any name"
    else:
        path = detail(fatal or seen, "path") or "its cache folders"
        reason = "the file system is read-only" if is_read_only else "its user has no write permission there"
        title, also = f"The server cannot write to {path}: {reason}", "HF_HOME too if it is set"
    yield Problem(
        severity=severity,
        certainty=CERTAIN if seen else LIKELY,
        title=title,
        explanation="Downloads, compiled kernels and settings go under the home folder and /tmp, and the image expects "
        "to run as root with both writable.",
        fix=f"Set HOME to a writable folder, such as /tmp or a mounted volume (an emptyDir in Kubernetes), and {also}. "
        "For a mounted cache, drop :ro, or give the user ownership (chown, fsGroup).",
        evidence=[*fatal, *seen, restriction],
    )


def _restriction(container: Container) -> Evidence | None:
    """Where the container gets a read-only root, or a user id so high that the image has no such user."""
    if container.read_only:
        return container.read_only
    user = container.user
    return user.evidence if user and re.match(r"[1-9]\d{4}", user.value or "") else None


def _has_no_home(subject: Subject, container: Container) -> bool:
    """Whether it surely runs a runtime's own image with no other place for the caches."""
    if not container.whole or not container.stock or container.unread_variables or subject.started:
        return False
    if any(mount.inside.startswith(("/root", "/home", "/.")) for mount in container.mounts):
        return False
    is_redirected = subject.settings.get("HOME XDG_CACHE_HOME HF_HOME", Origin.ENVIRONMENT)
    return not is_redirected and bool(subject.has(NEEDS_A_GPU))
