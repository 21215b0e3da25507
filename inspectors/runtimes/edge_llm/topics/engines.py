"""Edge-LLM: exporting, building and loading engines."""

from collections.abc import Iterator

from inspectors.facts.deployment import Deployment, Outcome
from inspectors.facts.fact import Facts, Standing
from inspectors.facts.keys import Key
from inspectors.facts.symptom import Sign, Symptom
from inspectors.facts.topics.engines import EngineNotice, EngineSign
from inspectors.facts.topics.host import Package
from inspectors.facts.units import ceil_div
from inspectors.facts.versions import Span
from inspectors.runtimes.signature import Signature
from inspectors.runtimes.topic import Topic, foretold

PAGE_TOKENS = 128
_EARLY = Span("0.6", "0.7")


def _limits(facts: Facts) -> Iterator[Symptom]:
    longest, capacity, batch = (facts.count(key) for key in (Key.MAX_INPUT_LEN, Key.MAX_SEQ_LEN, Key.MAX_BATCH_SIZE))
    if longest and capacity and longest > capacity and (fact := facts.stated(Key.MAX_INPUT_LEN)):
        yield foretold(
            EngineSign.LIMITS_CONFLICT,
            fact.evidence,
            what=f"The longest input, {longest:,} tokens, is above the KV cache capacity of {capacity:,}",
            advice=f"Set --maxKVCacheCapacity to {longest:,} plus the longest output, or lower --maxInputLen",
        )
    pages = facts.stated(Key.FORCED_BLOCKS)
    least = (batch or 0) * ceil_div(capacity or 0, PAGE_TOKENS)
    if pages and isinstance(pages.value, int) and pages.value < least:
        yield foretold(
            EngineSign.LIMITS_CONFLICT,
            pages.evidence,
            what=f"The KV pool has {pages.value:,} pages, and {batch} sequences of {capacity:,} tokens need {least:,}",
            advice=f"Leave out --maxKVPoolPages, or set it to {least:,} or more",
        )


def _defects(deployment: Deployment, facts: Facts) -> Iterator[Symptom]:
    if not _EARLY.covers(facts.releases):
        return
    if (batch := facts.get(Key.MAX_BATCH_SIZE, Standing.BUILT, Standing.REQUESTED)) and batch.value == 1:
        yield foretold(
            EngineNotice.KNOWN_DEFECT,
            batch.evidence,
            what="a batch size of 1",
            advice="Build with --maxBatchSize 2, or upgrade to 0.7.0 or later",
        )
    for package in deployment.records_of(Package) if "nvfp4" in (facts.text(Key.QUANTIZATION) or "").lower() else ():
        if package.name == "tensorrt" and package.version.startswith("10.15."):
            yield foretold(
                EngineNotice.KNOWN_DEFECT,
                package.evidence,
                what="NVFP4 on TensorRT 10.15",
                advice="Build with TensorRT 10.13.3.9, which JetPack 7.1 ships",
            )


def _predict(deployment: Deployment) -> Iterator[Symptom]:
    for engine in deployment.engines:
        yield from _limits(engine.facts) if deployment.outcome is not Outcome.STARTED else ()
        yield from _defects(deployment, engine.facts)


TOPIC = Topic(
    signatures=(
        Signature("Please re-export your model with the latest", sign=Sign.FOLLOW_ON),
        Signature("Failed to setup optimization profile", sign=Sign.FOLLOW_ON, proves=False),
        Signature("Failed to build LLM engine", sign=Sign.FOLLOW_ON),
        Signature("Failed to build serialized engine", sign=Sign.FOLLOW_ON, proves=False),
    ),
    predict=_predict,
)
