"""The model is gated on Hugging Face, and the server has no token that may read it.

The account must have accepted the model's licence, and its token must reach the process. A login on the host does not
reach a container.
"""

import re
from collections.abc import Iterator

from inspectors.diagnosis.context.model_files import detail, is_outlived, model_name, named_model, wrapped
from inspectors.diagnosis.rule import (
    LIKELY,
    Example,
    Problem,
    Scope,
    Subject,
    error,
    rule,
    warning,
)
from inspectors.diagnosis.symptoms.model_files import GATED
from inspectors.facts.settings import Origin
from inspectors.facts.topics.containers import Container, Platform

_GATED = ("meta-llama/", "google/gemma-2", "google/gemma-3", "google/medgemma")
_DOCKER = "docker run --gpus all {} vllm/vllm-openai:v0.10.2 --model meta-llama/Llama-3.1-8B-Instruct"
_HTTP = "requests.exceptions.HTTPError: 401 Client Error: Unauthorized for url: https://huggingface.co/org/model\n"


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example(
            _HTTP + "Cannot access gated repo for url https://huggingface.co/org/model/resolve/main/config.json.\n",
            expect="The repository of org/model is gated",
        ),
        Example(
            "Access to model org/model is restricted and you are not in the authorized list.",
            expect="The token's account has no access to the gated repository of org/model",
        ),
        Example(
            "403 Forbidden: Please enable access to public gated repositories in your fine-grained token settings\n"
            "OSError: We couldn't connect to 'https://huggingface.co' to load the files",
            expect="The fine-grained token may not read gated repositories such as the",
        ),
        Example(
            "Invalid credentials in Authorization header",
            expect="Hugging Face refuses the token: it is invalid, expired or empty",
        ),
        Example(_DOCKER.format(""), expect="meta-llama/Llama-3.1-8B-Instruct is gated on Hugging Face"),
        Example(_DOCKER.format("-e HF_TOKEN"), expect=None),
        Example(_DOCKER.format("-v hf:/root/.cache"), expect=None),
        Example(_DOCKER.format("--env-file a"), expect=None),
        Example("vllm serve meta-llama/Llama-3.1-8B --port 8000", expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    subject = subject.with_only_engine()
    seen = [each for each in subject.symptoms(GATED) if not is_outlived(subject, each)]
    if not seen:
        yield from _without_token(subject)
        return
    if detail(seen, "invalid") is not None:
        title = "Hugging Face refuses the token: it is invalid, expired or empty"
        fix = "Set HF_TOKEN to a current token with read access, with no quotes or line break in it."
    elif detail(seen, "narrow") is not None:
        title = f"The fine-grained token may not read gated repositories such as {model_name(subject, seen)}"
        fix = "Allow it to read public gated repositories, in the token's settings, or set HF_TOKEN to a read token."
    elif detail(seen, "denied") is not None or any("403" in each.evidence.text for each in seen):
        title = f"The token's account has no access to the gated repository of {model_name(subject, seen)}"
        fix = "With the account that HF_TOKEN belongs to, accept the licence on the model's page and await approval."
    else:
        title = f"The repository of {model_name(subject, seen)} is gated, and the server has no valid token"
        fix = (
            "Accept the licence on the model's page, and set HF_TOKEN where the server runs (`-e HF_TOKEN`, or a "
            "Secret). A login on the host does not reach a container."
        )
    yield error(
        title=title,
        explanation="Hugging Face gives a gated or private model only to an authenticated account with access, so the "
        "download fails.",
        fix=fix,
        evidence=[*seen, named_model(subject)],
        folds=wrapped(subject, seen),
    )


def _without_token(subject: Subject) -> Iterator[Problem]:
    """Only a stock image with no volume and no variables at all is sure to hold neither a token nor the model."""
    model, containers = named_model(subject), subject.records(Container)
    if (
        not (model and str(model.value).startswith(_GATED) and len(containers) == 1)
        or "log" in subject.deployment.kinds
    ):
        return
    container, settings = containers[0], subject.settings
    is_bare = container.whole and container.stock and all(mount.inside == "/dev/shm" for mount in container.mounts)
    is_bare = (
        is_bare and container.platform is Platform.DOCKER and not re.search(r" (-e|--env)", container.evidence.text)
    )
    if is_bare and not settings.of(Origin.ENVIRONMENT) and not settings.get("hf_token", Origin.LAUNCH):
        yield warning(
            certainty=LIKELY,
            title=f"{model} is gated on Hugging Face, and the container has no token and no cache",
            explanation="A login on the host does not reach a container, so the download will be refused.",
            fix="Accept the licence on the model's page, and pass a token with `-e HF_TOKEN`.",
            evidence=[model, container.evidence],
        )
