"""The engine was built by another release than the one that loads it.

A TensorRT-LLM engine, like any TensorRT plan, loads only in the release that built it. The runtime's release is taken
from its banner, else from the Triton container's tag or version; custom images exist, so those two give a warning
until an error confirms it. Edge-LLM warns of an export from another release, and refuses one that is too old.
"""

import re
from collections.abc import Iterator

from inspectors.diagnosis.context.gpu_faults import Fault, fault
from inspectors.diagnosis.examples.common import engine, triton_log, trt_log
from inspectors.diagnosis.rule import CERTAIN, ERROR, LIKELY, WARNING, Alarm, Scope, Subject, rule
from inspectors.facts.fact import Fact, Facts, Standing
from inspectors.facts.keys import Key
from inspectors.facts.symptom import Sign
from inspectors.facts.topics.engines import EngineKey, EngineNotice, EngineSign
from inspectors.facts.versions import release
from inspectors.runtimes.runtime import Trait

_IMAGE = "docker run nvidia/tritonserver:24.03-trtllm-python-py3 tritonserver --model-repository=/repo\n"
_KEY = "creating modelInstanceState: [json.exception.out_of_range.403] key 'use_custom_all_reduce' not found"
_WHY = "An engine file holds serialised plugins and kernels, and loads only in the release that built it."
_REBUILD = "Rebuild the engine inside the container that serves it, or serve it from an image with the same version"


def _running(facts: Facts) -> Fact | None:
    """A version from prose or a path is too weak to accuse an engine with."""
    servers = [fact.evidence for fact in facts.all(Key.SERVER_VERSION)]
    known = [f for f in facts.all(Key.RUNTIME_VERSION) if f.standing is not Standing.ASSUMED or f.evidence in servers]
    return known[0] if known else None


def _differ(built: Fact | None, running: Fact | None, failed: bool) -> bool:
    """A patch release often keeps the engine's format, so only a failure makes it count."""
    ours, theirs = (release(str(fact)) if fact else None for fact in (built, running))
    if not (ours and theirs):
        return False
    is_dev = bool(re.search("dev|rc", f"{built} {running}"))
    return ours[:2] != theirs[:2] or (failed and (ours != theirs or (is_dev and str(built) != str(running))))


def _told(found: Fault) -> tuple[str, str]:
    """The title and the explanation, from the error alone."""
    built, runs, name = found.detail("built"), found.detail("runs"), found.detail("name")
    if found.sign is EngineSign.CONFIG_KEY_ABSENT:
        folder = " The same error comes when the path holds a checkpoint or a Hugging Face model, not an engine."
        return (
            f"The engine's config.json has no '{name}', so another version built it than the one that loads it",
            "The config's keys change between releases, and each reads only its own."
            + folder * name.endswith("config"),
        )
    if library := found.detail("library"):
        return (
            f"The engine was built with {library} {built}, and the server has {runs}",
            "Its compiled layers need the CUDA libraries of the machine or image that built it.",
        )
    if found.sign is EngineSign.OTHER_TENSORRT:
        ours, theirs = found.detail("built_format"), found.detail("runs_format")
        age = ("a newer" if int(ours) > int(theirs) else "an older") if ours and theirs else "another"
        made = f"TensorRT {built}" if built else f"{age} TensorRT version"
        return (
            f"The engine was built by {made}, {f'and is loaded by {runs}' if runs else 'not the one that loads it'}",
            _WHY,
        )
    if built:
        return f"The model was exported by version {built}, and the runtime is {runs or 'a later release'}", _WHY
    return "The engine was built by another release than the one that loads it", _WHY


@rule(
    Scope.DEPLOYMENT,
    fires=[
        "[TensorRT-LLM][ERROR] Assertion failed: len <= remaining_buffer_size (cubinObj.cpp:34)",
        engine("0.10.0") + _IMAGE,
        "Error Code 1: Myelin (Compiled against cuBLASLt 11.11.3.0 but running against cuBLASLt 11.5.2.0.)",
        trt_log("Serialization assertion failed. Version tag does not match", level="ERROR"),
        triton_log(f"failed to load 'tensorrt_llm' version 1: Internal: unexpected error when {_KEY}"),
        triton_log(
            "The engine plan file is not compatible with this version of TensorRT, expecting library version 8.2.4 got "
            "8.2.3, please rebuild."
        ),
        "[10:00:00.000] [WARNING] [version.cpp:1:f] Model version 0.9.0 does not match runtime version 0.10.0.",
        "[10:00:00.000] [ERROR] [version.cpp:1:f] ONNX model version 0.4.0 is no longer supported.",
    ],
    silent=[
        engine("0.8.0") + _IMAGE,
        engine("0.10.0") + "It was tritonserver:24.03-trtllm, and is tritonserver:24.06-trtllm now.",
        engine("0.10.0") + "I came here from TensorRT-LLM 0.8.0.",
        trt_log("[json.exception.out_of_range.403] key 'max_draft_len' not found", level="WARNING"),
    ],
    sources=[
        "https://github.com/triton-inference-server/tensorrtllm_backend/issues/531",
        "https://github.com/NVIDIA/TensorRT-LLM/issues/1803",
    ],
)
def check(subject: Subject) -> Iterator[Alarm]:
    failed = fault(subject, Sign.ENGINE_INCOMPATIBLE, EngineSign.OTHER_TENSORRT, EngineSign.CONFIG_KEY_ABSENT)
    if failed and failed.sign is EngineSign.CONFIG_KEY_ABSENT and subject.symptoms(EngineSign.WRONG_FOLDER):
        return
    noted = subject.symptoms(EngineNotice.OTHER_RELEASE)
    seen, told = [*(failed.seen if failed else ()), *noted], False
    for each in subject.deployment.engines:
        own, facts = subject._replace(engine=each), each.facts
        built, running = facts.get(Key.ENGINE_VERSION), _running(facts)
        loaded = Key.POOL_BLOCKS in facts or Key.POOL_TOKENS in facts or subject.started
        expected = not loaded and own.has(Trait.ENGINE_NEEDS_ITS_RELEASE)
        if not (_differ(built, running, bool(seen)) and (seen or expected)):
            continue
        observed, told = running is not None and running.standing is Standing.OBSERVED, True
        image = facts.text(EngineKey.MATCHING_IMAGE)
        yield Alarm(
            ERROR if failed or (observed and expected) else WARNING,
            CERTAIN if seen or observed else LIKELY,
            f"The engine was built by version {built}, and the server {'runs' if observed else 'image ships'} "
            f"{running}",
            _WHY,
            f"{_REBUILD}: tritonserver:{image}-trtllm-python-py3 ships {built}." if image else f"{_REBUILD}.",
            [*seen, built, running],
            folds=failed.lead_up if failed else (),
        )
    if seen and not told:
        found = failed or Fault(subject, noted)
        title, why = _told(found)
        running = _running(found.subject.facts)
        here = f" Here the {'runtime is' if running.standing.stated else 'image ships'} {running}." if running else ""
        yield Alarm(
            ERROR if failed else WARNING,
            CERTAIN if found.detail("built") or found.sign is EngineSign.OTHER_TENSORRT else LIKELY,
            title,
            why + here,
            f"{_REBUILD}. Convert or export the model again with that release too.",
            [*seen, running],
            folds=found.lead_up if failed else (),
        )
