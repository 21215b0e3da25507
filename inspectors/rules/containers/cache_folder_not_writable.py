"""The server cannot write its caches.

The runtimes' images expect to run as root, with a writable home folder and /tmp. Under another user, as OpenShift
demands, or a read-only root file system, downloads and compiled kernels have nowhere to go.
"""

import re
from collections.abc import Iterator

from inspectors.diagnosis.context.containers import container_of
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
from inspectors.facts.settings import Origin
from inspectors.facts.symptom import detail
from inspectors.facts.topics.containers import (
    ContainerTrait,
)

NOT_WRITABLE = Message(
    Wording(
        "[Errno 13] Permission denied",
        then=r": '(?P<path>/(?:[^']*/)?(?:\.[a-z][\w.-]*|\w*cache\w*|tmp|nonexistent)(?:/[^']*)?)'",
    ),
    Wording("[Errno 30] Read-only file system", then=": '(?P<path>/[^']*)'"),
    Wording("PermissionError at ", then=r"(?P<path>/\S*) when downloading"),
    "No usable temporary directory found in",
    Wording("cannot cache function", then=" .*no locator available"),
    Wording("getpwuid(): uid not found: ", then=r"(?P<uid>\d+)"),
)

_OWN_FOLDERS = "HOME XDG_CACHE_HOME HF_HOME"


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
    user = (
        container.user if container and container.user and re.match(r"[1-9]\d{4}", container.user.value or "") else None
    )
    read_only, expected = container.read_only if container else None, None
    if container and container.whole and container.stock and subject.has(ContainerTrait.NEEDS_A_GPU):
        may_have_home = container.unread_variables or any(
            re.match(r"/root|/home|/\.", mount.inside) for mount in container.mounts
        )
        if not may_have_home and not subject.settings.get(_OWN_FOLDERS, Origin.ENVIRONMENT) and not subject.started:
            expected = read_only or (user and user.evidence)
    if not (seen or expected):
        return
    fatal = [each for each in seen if not each.survived]
    path, uid = detail(fatal or seen, "path"), detail(seen, "uid")
    is_read_only = "Read-only" in (fatal or seen)[0].evidence.text if seen else bool(read_only)
    reason = "the file system is read-only" if is_read_only else "its user has no write permission there"
    yield Problem(
        severity=ERROR if fatal else INFO if seen else WARNING,
        certainty=CERTAIN if seen else LIKELY,
        title=f"The container's user {uid} has no name and no home folder"
        if uid
        else f"The server cannot write to {path or 'its cache folders'}: {reason}",
        explanation="Downloads, compiled kernels and settings go under the home folder and /tmp, and the image expects "
        "to run as root with both writable.",
        fix="Set HOME to a writable folder, such as /tmp or a mounted volume (an emptyDir in Kubernetes)"
        + (", and set USER to any name." if uid else ", and HF_HOME too if it is set.")
        + " For a mounted cache, drop :ro, or give the user ownership (chown, fsGroup).",
        evidence=[*fatal, *seen, expected or read_only or (user and user.evidence)],
    )
