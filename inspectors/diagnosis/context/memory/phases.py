"""When an allocation failed, from the traceback's frames or else from how far the log had got."""

from typing import NamedTuple

from inspectors.diagnosis.context.memory.budget import covers_weights, is_built
from inspectors.diagnosis.rule import Subject
from inspectors.diagnosis.symptoms.memory import GRAPHS_WARNING, WEIGHTS
from inspectors.facts.fact import Evidence, Fact, Standing
from inspectors.facts.keys import Key
from inspectors.facts.symptom import Symptom
from inspectors.facts.topics.memory import MemoryKey, Phase, Reached, Work
from inspectors.facts.vocabulary import AnySign

LINES_BEFORE, LINES_AFTER = 400, 150
"""How far from the failure a frame of its traceback may be. Ranks interleave theirs."""

_PROGRESS: dict[AnySign, Phase] = {
    WEIGHTS: Phase.WEIGHTS,
    GRAPHS_WARNING: Phase.GRAPHS,
    Reached.SERVING: Phase.SERVING,
}
_POOL_KEYS = (Key.POOL_BLOCKS, Key.POOL_TOKENS, Key.POOL_BYTES, Key.KV_BUDGET)
_ENGINE_WEIGHTS = ("deserializ", "defaultAllocator", "Requested amount of GPU memory")
_IN_A_REQUEST = ("forwardAsync", "forward function", "requestId", "Failed to process the request", "execute failed")
_IN_A_BUILD = ("globWriter.cpp", "Engine building failed")
_IN_A_LOAD = ("failed to load", "Failed to create instance", "UNAVAILABLE")


class Moment(NamedTuple):
    phase: Phase | None
    work: frozenset[AnySign]
    evidence: Evidence | None


def moment(subject: Subject, failures: list[Symptom]) -> Moment:
    first = failures[0].evidence

    def distance(evidence: Evidence) -> float:
        return (evidence.line or 0) - (first.line or 0) if evidence.source == first.source else float("inf")

    near = [each for each in subject.symptoms(*Phase, *Work) if -LINES_BEFORE <= distance(each.evidence) <= LINES_AFTER]
    frames = [each for each in near if not each.survived and isinstance(each.sign, Phase)]
    work = frozenset(each.sign for each in near if isinstance(each.sign, Work))
    named = [each for each in frames if "could not be created" in each.evidence.text]
    errors = [each for each in subject.deployment.symptoms if abs(distance(each.evidence)) <= LINES_AFTER]
    if any("warming up" in each.evidence.text for each in failures):
        return Moment(Phase.SAMPLER, work, None)
    if any(words in each.evidence.text for each in errors for words in _IN_A_BUILD):
        return Moment(Phase.BUILDING, work, None)
    for phase in Phase:
        if frame := next((each for each in named or frames if each.sign is phase), None):
            return Moment(phase, work, frame.evidence)
    if any(words in first.text for words in _IN_A_REQUEST):
        return Moment(Phase.SERVING, work, None)

    steps = [(_PROGRESS[each.sign], each.evidence) for each in subject.symptoms(*_PROGRESS)]
    steps += [(then, fact.evidence) for fact in subject.facts if (then := _follows(subject, fact))]
    if loading := any(words in first.text for words in _IN_A_LOAD):  # a running server may load a further model
        steps = [step for step in steps if step[0] is not Phase.SERVING]
    done = [step for step in steps if distance(step[1]) < 0]
    if last := max(done, key=lambda step: distance(step[1]), default=None):
        phase, evidence = last
        if phase is Phase.CONTEXT and _engine_did_not_load(subject, failures):
            phase = Phase.WEIGHTS
        return Moment(phase, work, evidence)
    if (subject.started and not loading) or Work.LOGPROBS in work:
        return Moment(Phase.SERVING, work, None)
    if "graphs" in failures[0].details:
        return Moment(Phase.POOL, work, None)
    return Moment(Phase.WEIGHTS if _engine_did_not_load(subject, failures) else None, work, None)


def _follows(subject: Subject, fact: Fact) -> Phase | None:
    """What comes next, once the log has printed this figure."""
    key = fact.key
    if fact.standing is not Standing.OBSERVED:
        return None
    if key is MemoryKey.LEFT_FREE:
        return Phase.SERVING
    if key in _POOL_KEYS or (key is Key.FREE_MEMORY and not covers_weights(subject)):
        return Phase.POOL
    if key in (Key.ENGINE_BYTES, Key.CONTEXT_BYTES):
        return (
            Phase.CONTEXT if is_built(subject) else Phase.POOL if Key.FREE_MEMORY in subject.facts else Phase.PROFILING
        )
    return None


def _engine_did_not_load(subject: Subject, failures: list[Symptom]) -> bool:
    """TensorRT prints an engine's size before it copies the weights to the GPU."""
    lines = [each.evidence.text for each in failures]
    if Key.CONTEXT_BYTES in subject.facts or any("xecutionContext" in text for text in lines):
        return False
    after = (each.evidence.text for each in subject.deployment.symptoms)
    return any(words in text for text in lines for words in _ENGINE_WEIGHTS) or any("deserialize" in t for t in after)
