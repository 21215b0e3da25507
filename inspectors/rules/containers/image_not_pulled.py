"""The image could not be pulled.

The tag does not exist, the registry wants a login, the node cannot reach it, or the disk has no room for it.
"""

import re
from collections.abc import Iterator

from inspectors.diagnosis.examples.containers import docker_run
from inspectors.diagnosis.rule import LIKELY, Example, Message, Problem, Scope, Subject, error, rule

PULL_FAILED = Message("pull access denied for ", "Failed to pull image ", "not found: manifest unknown")

_FAILED = 'Warning  Failed  kubelet  Failed to pull image "vllm/vllm-openai:v0.10.2": '


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example(_FAILED + "write /var/lib/containerd/data: no space left on device", expect="the disk is full"),
        Example(_FAILED + "429 Too Many Requests", expect="rate limit is reached"),
        Example(_FAILED + "context deadline exceeded", expect="the download did not finish"),
        Example(
            "Error response from daemon: manifest for vllm/vllm-openai:0.6.3 not found: manifest unknown",
            expect="The image cannot be pulled: the registry has no such tag",
        ),
        Example(
            'Warning  Failed  kubelet  Failed to pull image "nvcr.io/a/b:1": 401 Unauthorized',
            expect="The image cannot be pulled: the registry refuses access",
        ),
        Example(docker_run() + 'Normal  Pulled  kubelet  Successfully pulled image "a/b:1"', expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    seen = subject.symptoms(PULL_FAILED)
    if not seen or subject.started:
        return
    line = seen[0].evidence.text
    if "no space left" in line:
        cause, fix = "the disk is full", "Free or enlarge the disk: these images take 20 to 60 GB unpacked."
    elif re.search("toomanyrequests|429 Too", line):
        cause, fix = "the registry's rate limit is reached", "Log in to the registry, or use a mirror."
    elif re.search("denied|[Uu]nauthorized|40[13] ", line):
        cause = "the registry refuses access, or has no such repository"
        fix = (
            "Check the name, and log in: docker login, or imagePullSecrets in Kubernetes. For nvcr.io the user is "
            "$oauthtoken, with an NGC API key."
        )
    elif re.search("not found|manifest unknown|NotFound", line):
        cause = "the registry has no such tag"
        fix = "Choose a tag from the registry's list. vLLM's begin with v, and Triton's have the form YY.MM-py3."
    else:
        cause = "the download did not finish"
        fix = (
            "Check the node's route and proxy to the registry, or pull the image ahead: it is large enough to time out."
        )
    yield error(
        certainty=LIKELY,
        title=f"The image cannot be pulled: {cause}",
        explanation="The container never starts.",
        fix=fix,
        evidence=seen,
    )
