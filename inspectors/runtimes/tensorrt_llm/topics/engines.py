"""TensorRT-LLM: converting checkpoints, and building and loading engines."""

from collections.abc import Iterator

from inspectors.facts.deployment import Deployment, Outcome
from inspectors.facts.fact import Standing
from inspectors.facts.keys import Key
from inspectors.facts.settings import Origin
from inspectors.facts.symptom import Sign, Symptom
from inspectors.facts.topics.engines import BuildStep, EngineKey, EngineSign, EngineTrait
from inspectors.facts.versions import Span
from inspectors.runtimes.signature import Mark, Signature
from inspectors.runtimes.tensorrt_llm.build_flags import refused_flags
from inspectors.runtimes.tensorrt_llm.conversion import build_faults, conversion_faults, misplaced_layout
from inspectors.runtimes.tensorrt_llm.folders import wrong_folders
from inspectors.runtimes.topic import Topic


def _predict(deployment: Deployment) -> Iterator[Symptom]:
    if deployment.outcome is Outcome.STARTED:
        return
    steps, engines = deployment.records_of(BuildStep), deployment.engines
    for engine in engines:
        yield from wrong_folders(deployment, engine.facts)
    logged = [symptom for symptom in deployment.symptoms if symptom.sign is EngineSign.FLAG_REFUSED]
    # An engine that exists shows that its commands ran, if perhaps under another release.
    was_built = any(
        engine.facts.get(Key.LAYERS, Standing.BUILT) or Key.ENGINE_VERSION in engine.facts for engine in engines
    )
    facts = engines[0].facts if len(engines) == 1 else deployment.facts
    if logged or not was_built:
        yield from refused_flags(steps, facts, logged)
    if not was_built:
        yield from misplaced_layout(steps, facts)
    for step in () if was_built else steps:
        yield from conversion_faults(step, steps, facts)
        yield from build_faults(step, steps, facts)


_BUILDING = (Signature("AssertionError: Failed to build engine for rank", sign=Sign.FOLLOW_ON, mark=Mark.STOPPED),)

TOPIC = Topic(
    signatures=(*_BUILDING,),
    settings={
        Origin.BUILD: {EngineKey.STREAMING_LLM: "streamingllm"},
        Origin.ENGINE: {EngineKey.BUILT_ON: "build_config.auto_parallel_config.cluster_key"},
    },
    traits={
        EngineTrait.NEEDS_CONVERSION: Span(),
    },
    predict=_predict,
)
