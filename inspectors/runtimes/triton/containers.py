"""Which TensorRT-LLM each Triton container ships, and the backend's defaults."""

from collections.abc import Iterator

from inspectors.facts.fact import Fact, Facts, Standing
from inspectors.facts.keys import Key
from inspectors.facts.versions import release
from inspectors.runtimes.defaults import default_facts

# container: (Triton, TensorRT-LLM)
CONTAINERS = {
    "23.12": ("2.41.0", "0.7.0"),
    "24.01": ("2.42.0", "0.7.1"),
    "24.02": ("2.43.0", "0.8.0"),
    "24.03": ("2.44.0", "0.8.0"),
    "24.04": ("2.45.0", "0.9.0"),
    "24.05": ("2.46.0", "0.9.0"),
    "24.06": ("2.47.0", "0.10.0"),
    "24.07": ("2.48.0", "0.11.0"),
    "24.08": ("2.49.0", "0.12.0"),
    "24.09": ("2.50.0", "0.13.0"),
    "24.10": ("2.51.0", "0.14.0"),
    "24.11": ("2.52.0", "0.15.0"),
    "24.12": ("2.53.0", "0.16.0"),
    "25.01": ("2.54.0", "0.17.0"),
    "25.02": ("2.55.0", "0.17.0"),
    "25.03": ("2.56.0", "0.18.0"),
    "25.04": ("2.57.0", "0.18.2"),
    "25.05": ("2.58.0", "0.19.0"),
    "25.06": ("2.59.0", "0.20.0"),
    "25.07": ("2.59.1", "0.20.0"),
    "25.08": ("2.60.0", "0.21.0"),
    "25.09": ("2.61.0", "1.0.0"),
    "25.10": ("2.62.0", "1.0.0"),
    "25.11": ("2.63.0", "1.0.3"),
    "25.12": ("2.64.0", "1.1.0"),
    "26.01": ("2.65.0", "1.1.0"),
    "26.02": ("2.66.0", "1.1.0"),
    "26.03": ("2.67.0", "1.2.0"),
    "26.04": ("2.68.0", "1.2.1"),
    "26.05": ("2.69.0", "1.2.1"),
    "26.06": ("2.70.0", "1.2.1"),
    "26.07": ("2.71.0", "1.2.1"),
}
_BY_SERVER = dict(CONTAINERS.values())


def defaults(facts: Facts) -> Iterator[Fact]:
    """For a TensorRT-LLM engine inside Triton. Custom images exist, so its version is only ever inferred."""
    container, server = facts.get(Key.CONTAINER), facts.get(Key.SERVER_VERSION)
    inferred = []
    if container and str(container) in CONTAINERS:
        inferred = [Fact(Key.RUNTIME_VERSION, CONTAINERS[str(container)][1], Standing.DERIVED, container.evidence)]
    elif server and str(server) in _BY_SERVER:
        inferred = [Fact(Key.RUNTIME_VERSION, _BY_SERVER[str(server)], Standing.ASSUMED, server.evidence)]
    yield from inferred

    version = Facts(facts, inferred).version
    if facts.text(Key.LLM_BACKEND) == "tensorrtllm" and Key.SETTINGS_FILE in facts:
        values: dict[Key, object] = {Key.CHUNKED_CONTEXT: False, Key.EXCLUDE_INPUT: False}
        if known := release(version):
            values[Key.KV_REUSE] = known >= (0, 19, 0)
        yield from default_facts("Triton backend", version, values)
