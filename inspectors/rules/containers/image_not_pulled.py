"""The image could not be pulled.

The tag does not exist, the registry wants a login, the node cannot reach it, or the disk has no room for it.
"""

import re
from collections.abc import Iterator

from inspectors.diagnosis.examples.containers import docker_run
from inspectors.diagnosis.rule import LIKELY, Example, Message, Problem, Scope, Subject, error, rule

PULL_FAILED = Message("pull access denied for ", "Failed to pull image ", "not found: manifest unknown")

_CAUSES = (
    (r"no space left", "the disk is full", "Free or enlarge the disk: these images take 20 to 60 GB unpacked."),
    (r"toomanyrequests|429 Too", "the registry's rate limit is reached", "Log in to the registry, or use a mirror."),
    (
        r"denied|[Uu]nauthorized|40[13] ",
        "the registry refuses access, or has no such repository",
        "Check the name, and log in: docker login, or imagePullSecrets in Kubernetes. For nvcr.io the user is "
        "$oauthtoken, with an NGC API key.",
    ),
    (
        r"not found|manifest unknown|NotFound",
        "the registry has no such tag",
        "Choose a tag from the registry's list. vLLM's begin with v, and Triton's have the form YY.MM-py3.",
    ),
    (
        r"",
        "the download did not finish",
        "Check the node's route and proxy to the registry, or pull the image ahead: it is large enough to time out.",
    ),
)


@rule(
    Scope.DEPLOYMENT,
    examples=[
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
    if (seen := subject.symptoms(PULL_FAILED)) and not subject.started:
        cause, fix = next((cause, fix) for pattern, cause, fix in _CAUSES if re.search(pattern, seen[0].evidence.text))
        yield error(
            certainty=LIKELY,
            title=f"The image cannot be pulled: {cause}",
            explanation="The container never starts.",
            fix=fix,
            evidence=seen,
        )
