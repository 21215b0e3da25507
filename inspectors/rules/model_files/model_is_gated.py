"""The model is gated on Hugging Face, and the server has no token that may read it.

The account must have accepted the model's licence, and its token must reach the process. A login on the host does not
reach a container.
"""

import re
from collections.abc import Iterator

from inspectors.diagnosis.context.model_files import failed_lookups, model_name, named_model
from inspectors.diagnosis.context.tracebacks import earlier_errors
from inspectors.diagnosis.rule import LIKELY, Example, Message, Problem, Scope, Subject, Wording, error, rule, warning
from inspectors.facts.settings import Origin
from inspectors.facts.topics.containers import Container, Platform

GATED = Message(
    Wording(
        "Cannot access gated repo for url",
        then=r"(?:.{0,40}?https?://[^/\s]+/(?:api/models/)?(?P<repo>[\w.-]+(?:/[\w.-]*\w)?))?",
        generic=True,
    ),
    Wording("You are trying to access a gated repo", generic=True),
    Wording("GatedRepoError: ", generic=True),
    Wording(" is restricted", pattern=r"model (?P<repo>\S{1,200}) is restricted", generic=True),
)
ACCESS_NOT_GRANTED = Message(
    Wording("model {repo:word} is restricted and you are not in the auth", generic=True),
    Wording("model {repo:word} is awaiting a review from the repo", generic=True),
)
TOKEN_TOO_NARROW = Message(Wording("enable access to public gated repositories", generic=True))
TOKEN_INVALID = Message(
    Wording("Invalid credentials in Authorization header", generic=True),
    Wording("User Access Token ", then=".{0,80} is expired", generic=True),
    Wording("Illegal header value b'Bearer ", generic=True),
)
_GATED_PREFIXES = ("meta-llama/", "google/gemma-2", "google/gemma-3", "google/medgemma")
_DOCKER = "docker run --gpus all {} vllm/vllm-openai:v0.10.2 --model meta-llama/Llama-3.1-8B-Instruct"
_HTTP = "requests.exceptions.HTTPError: 401 Client Error: Unauthorized for url: https://huggingface.co/org/model\n"


def _is_bare(container: Container) -> bool:
    """Only a stock image with no volume and no variables at all is sure to hold neither a token nor the model."""
    has_volume = any(mount.inside != "/dev/shm" for mount in container.mounts)
    has_variable = re.search(r" (-e|--env)", container.evidence.text)
    is_stock = container.whole and container.stock and container.platform is Platform.DOCKER
    return bool(is_stock and not has_volume and not has_variable)


def _without_token(subject: Subject) -> Iterator[Problem]:
    model, containers, settings = named_model(subject), subject.records(Container), subject.settings
    if not (model and str(model.value).startswith(_GATED_PREFIXES)) or "log" in subject.deployment.kinds:
        return
    may_have_token = settings.of(Origin.ENVIRONMENT) or settings.get("hf_token", Origin.LAUNCH)
    if len(containers) == 1 and _is_bare(containers[0]) and not may_have_token:
        yield warning(
            certainty=LIKELY,
            title=f"{model} is gated on Hugging Face, and the container has no token and no cache",
            explanation="A login on the host does not reach a container, so the download will be refused.",
            fix="Accept the licence on the model's page, and pass a token with `-e HF_TOKEN`.",
            evidence=[model, containers[0].evidence],
        )


@rule(
    Scope.DEPLOYMENT,
    supersedes=[
        "model-not-on-hub",
        "model-path-not-found",
        "hub-unreachable",
        "hub-lookups-delay-start",
        "model-type-unknown",
        "model-folder-incomplete",
        "tokenizer-not-loaded",
    ],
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
    if not (lines := failed_lookups(subject, GATED, ACCESS_NOT_GRANTED, TOKEN_TOO_NARROW, TOKEN_INVALID)):
        yield from _without_token(subject)
        return
    said, name = {line.message for line in lines}, model_name(subject, lines)
    if TOKEN_INVALID in said:
        title = "Hugging Face refuses the token: it is invalid, expired or empty"
        fix = "Set HF_TOKEN to a current token with read access, with no quotes or line break in it."
    elif TOKEN_TOO_NARROW in said:
        title = f"The fine-grained token may not read gated repositories such as {name}"
        fix = "Allow it to read public gated repositories, in the token's settings, or set HF_TOKEN to a read token."
    elif ACCESS_NOT_GRANTED in said or any("403" in line.evidence.text for line in lines):
        title = f"The token's account has no access to the gated repository of {name}"
        fix = "With the account that HF_TOKEN belongs to, accept the licence on the model's page and await approval."
    else:
        title = f"The repository of {name} is gated, and the server has no valid token"
        fix = (
            "Accept the licence on the model's page, and set HF_TOKEN where the server runs (`-e HF_TOKEN`, or a "
            "Secret). A login on the host does not reach a container."
        )
    yield error(
        title=title,
        explanation="Hugging Face gives a gated or private model only to an authenticated account with access, so the "
        "download fails.",
        fix=fix,
        evidence=[*lines, named_model(subject)],
        folds=earlier_errors(subject, lines),
    )
