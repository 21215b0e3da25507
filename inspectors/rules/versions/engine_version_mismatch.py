"""The engine was built by another release than the one that loads it.

A TensorRT-LLM engine loads only in the release that built it. The runtime's release is taken from its banner, else
from the Triton container's tag or version; custom images exist, so those two give a warning until an error confirms it.
"""

from collections.abc import Iterator

from inspectors.facts.fact import Standing
from inspectors.facts.keys import Key
from inspectors.facts.symptom import Sign
from inspectors.facts.versions import release
from inspectors.rules.examples import engine, trt_log
from inspectors.rules.rule import CERTAIN, ERROR, LIKELY, WARNING, Alarm, Scope, Subject, rule
from inspectors.runtimes.runtime import Trait

_IMAGE = "docker run nvidia/tritonserver:24.03-trtllm-python-py3 tritonserver --model-repository=/repo\n"


@rule(
    Scope.ENGINE,
    fires=[
        engine("0.10.0") + _IMAGE,
        trt_log("Serialization assertion failed. Version tag does not match", level="ERROR"),
    ],
    silent=[
        engine("0.8.0") + _IMAGE,
        engine("0.10.0") + "It was tritonserver:24.03-trtllm, and is tritonserver:24.06-trtllm now.",
        engine("0.10.0") + "I came here from TensorRT-LLM 0.8.0.",
    ],
    sources=["https://github.com/triton-inference-server/tensorrtllm_backend/issues/531"],
)
def check(subject: Subject) -> Iterator[Alarm]:
    facts, seen = subject.facts, subject.symptoms(Sign.ENGINE_INCOMPATIBLE)
    built = facts.get(Key.ENGINE_VERSION)
    servers = [fact.evidence for fact in facts.all(Key.SERVER_VERSION)]
    # A version from prose or a path is too weak to accuse an engine with.
    known = (f for f in facts.all(Key.RUNTIME_VERSION) if f.standing is not Standing.ASSUMED or f.evidence in servers)
    running = next(known, None)
    ours, theirs = (release(str(fact)) if fact else None for fact in (built, running))
    differs = bool(ours and theirs and ours[:2] != theirs[:2])
    loaded = any(key in facts for key in (Key.POOL_BLOCKS, Key.POOL_TOKENS)) or subject.deployment.outcome == "started"
    if not (seen or (differs and not loaded and subject.has(Trait.ENGINE_NEEDS_ITS_RELEASE))):
        return
    observed = running is not None and running.standing is Standing.OBSERVED
    yield Alarm(
        ERROR if seen or observed else WARNING,
        CERTAIN if differs and (seen or observed) else LIKELY,
        f"The engine was built by version {built}, and the server {'runs' if observed else 'image ships'} {running}"
        if differs
        else "The engine was built by another release than the one that loads it",
        "An engine file holds serialised plugins and kernels, and loads only in the release that built it.",
        "Rebuild the engine inside the container that serves it, or serve it from an image with the same version.",
        [*seen, built, running],
    )
