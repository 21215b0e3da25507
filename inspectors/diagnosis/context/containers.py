"""The container that a server runs in, and advice and patches for its platform."""

import re
from typing import NamedTuple

from inspectors.diagnosis.edits import Edit
from inspectors.diagnosis.rule import Subject
from inspectors.facts.keys import Key
from inspectors.facts.topics.containers import Container, Platform, Probe
from inspectors.facts.versions import Span

NEEDS_A_GPU = {"fastdeploy": Span(), "sglang": Span(), "tensorrt-llm": Span(), "vllm": Span()}
"""The runtimes that load an LLM on a GPU. Triton alone also serves on a CPU."""


class TritonTag(NamedTuple):
    release: str
    """Such as `24.08`."""
    flavour: str
    """Such as `py3` or `trtllm-python-py3`."""


def container_of(subject: Subject) -> Container | None:
    """The container that the server runs in. Of several tries, the last counts."""
    run = [each for each in subject.records(Container) if each.platform is not Platform.DOCKERFILE]
    return max(reversed(run), key=lambda each: (each.launches, each.exit is not None), default=None)


def killing_probe(container: Container | None) -> Probe | None:
    """The first probe whose failure restarts the container. A readiness probe only withholds traffic."""
    if not container:
        return None
    return next((each for each in container.probes if each.kind != "readinessProbe"), None)


def triton_tag(container: Container | None) -> TritonTag | None:
    """The parts of the tag, if the container runs one of Triton's published images."""
    image = container.image.value if container and container.image else None
    found = re.search(r"tritonserver:(\d\d\.\d\d)-(\S*py3(?:-sdk|-min)?)$", image or "")
    return TritonTag(*found.groups()) if found else None


def parallel_sizes(subject: Subject) -> dict[Key, int]:
    """The sizes above 1 whose product is the number of GPUs. Data-parallel attention lies inside the TP group."""
    facts = subject.facts
    has_attention_dp = facts.flag(Key.ATTENTION_DP_ON) or (facts.count(Key.ATTENTION_DP) or 1) > 1
    keys = (Key.TP, Key.PP) if has_attention_dp else (Key.TP, Key.PP, Key.DP)
    return {key: size for key in keys if facts.stated(key) and (size := facts.count(key) or 1) > 1}


def platform_advice(container: Container | None, docker: str, compose: str, kubernetes: str) -> str:
    """The advice for the container's platform, or for each platform when it is unknown."""
    if not container:
        return f"{docker} In Compose: {_lower_first(compose)} In Kubernetes: {_lower_first(kubernetes)}"
    return {Platform.DOCKER: docker, Platform.COMPOSE: compose, Platform.KUBERNETES: kubernetes}[container.platform]


def _lower_first(sentence: str) -> str:
    return sentence[0].lower() + sentence[1:]


def add_setting(container: Container | None, option: str, entry: str) -> Edit | None:
    """Adds an option to `docker run`, or an entry to a Compose service."""
    if container and container.platform is Platform.DOCKER:
        return Edit(container.evidence, r"\b(?:run|create) ", lambda found: f"{found[0]}{option} ")
    if container and container.platform is Platform.COMPOSE:
        below = r"\A[^\n]*:[^\n{]*?(\r?\n)(?=(?:[ ]*(?:#[^\n]*)?\r?\n)*([ ]+)[^\s#])"
        return Edit(container.evidence, below, lambda found: f"{found[0]}{found[2]}{entry}{found[1]}", lines=10)
    return None
