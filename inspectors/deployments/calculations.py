"""Runs the calculators on a set of facts, as they are or with some of them changed."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace

from inspectors.calculators import budgeting
from inspectors.calculators.geometry import Unsizable
from inspectors.calculators.gpus import find_gpu
from inspectors.calculators.job import Job
from inspectors.calculators.layout import LAYOUT_KEYS
from inspectors.calculators.memo import keys_from
from inspectors.calculators.sharding import shard
from inspectors.calculators.weights import fullest_weights
from inspectors.facts.deployment import Deployment, Engine
from inspectors.facts.fact import Fact, Facts, Standing
from inspectors.facts.keys import Key
from inspectors.facts.results.budget import KvBudget
from inspectors.facts.results.sharding import Sharding
from inspectors.facts.versions import release
from inspectors.planning.settings import QUESTION, chosen
from inspectors.runtimes import DEFAULT_RUNTIME as DEFAULT_RUNTIME
from inspectors.runtimes import get_runtime
from inspectors.runtimes.reading import UNREAD

LOGGED_POOL = (Key.POOL_BLOCKS, Key.POOL_TOKENS, Key.POOL_BYTES)
MEASURED_MEMORY = (
    *(Key.KV_BUDGET, Key.FREE_MEMORY, Key.TOTAL_MEMORY, Key.ENGINE_BYTES),
    *(Key.CONTEXT_BYTES, Key.BUFFER_BYTES, Key.DECODER_BYTES),
)
_OF_THE_MODEL = keys_from(Key.MODEL_NAME, Key.STORED_ENDS)


def job_for(runtime: str | None, facts: Facts) -> Job:
    return Job(facts, get_runtime(runtime).sizing)


def with_defaults(facts: Facts, runtime: str | None, host: str | None = None) -> Facts:
    """The host goes first: it may tell the runtime's version, on which the runtime's defaults depend."""
    if options := facts.get(Key.OPTIONS_FILE):
        facts = Facts((fact for fact in facts if fact.name != UNREAD), [replace(options, key=Key.SETTINGS_FILE)])
    if (name := facts.get(Key.GPU_NAME, Standing.CHOSEN)) and (gpu := find_gpu(str(name))):
        facts = Facts(facts, gpu.facts())
    elif Key.CAPABILITY not in facts and (name := facts.get(Key.GPU_NAME)) and (gpu := find_gpu(str(name))):
        facts = Facts(facts, [Fact(Key.CAPABILITY, gpu.capability, Standing.DERIVED, name.evidence)])
    if host and host != runtime:
        facts = Facts(facts, get_runtime(host).defaults(facts))
    return Facts(facts, get_runtime(runtime if get_runtime(runtime).serves_llm else None).defaults(facts))


def without_defaults(facts: Facts) -> Facts:
    return Facts(fact for fact in facts if fact.standing is not Standing.DEFAULT)


def model_alone(facts: Facts) -> Facts:
    """What stays true of the model under another runtime or other settings."""
    own = (Standing.DECLARED, Standing.ASSUMED, Standing.BUILT, Standing.REQUESTED)
    kept = (
        fact for fact in facts if fact.key in _OF_THE_MODEL and (fact.standing in own or fact.key is Key.MODEL_PATH)
    )
    return Facts(kept, filter(None, [facts.get(key, Standing.DECLARED) for key in (Key.KV_DTYPE, Key.STATE_DTYPE)]))


def kv_budget(runtime: str | None, facts: Facts) -> KvBudget:
    budget = budgeting.kv_budget(job_for(runtime, facts))
    if budget.expected_blocks is not None:
        budget.notes += runtime_notes(runtime, facts)
    if (fault := facts.text(Key.WEIGHT_FAULT)) and budget.weights_from:
        budget.notes.append(f"{fault}. The weights are sized from {budget.weights_from}.")
    return budget


def runtime_notes(runtime_id: str | None, facts: Facts) -> list[str]:
    """What a reader should know of the arithmetic's footing."""
    runtime, notes = get_runtime(runtime_id), []
    own, newest = release(facts.version), release(runtime.newest)
    if not own and newest and Key.RUNTIME_BEFORE not in facts:
        notes.append(f"The version is unknown, so defaults are those of {runtime.newest}, the newest known.")
    elif own and newest and own[:2] > newest[:2]:
        notes.append(f"{facts.version} is newer than {runtime.newest}, the newest release that is known in full.")
    if runtime.sizing.measured is False:
        notes.append(f"Unmeasured: this follows {runtime.title}'s source, and has not been compared with a real run.")
    return notes


def sharding(runtime: str | None, facts: Facts, budget: KvBudget | None = None) -> Sharding | None:
    try:
        return shard(job_for(runtime, facts), budget.kv_memory_bytes if budget else None)
    except Unsizable:
        return None


def why_no_sharding(runtime: str | None, facts: Facts) -> str:
    try:
        shard(job_for(runtime, facts))
    except Unsizable as missing:
        return str(missing)
    return ""


def one_engine(runtime: str, facts: Facts, model: str | None, host: str | None = None) -> Deployment:
    facts = with_defaults(facts, runtime, host)
    budget = kv_budget(runtime, facts)
    engine = Engine(None, facts, model, kv=budget, sharding=sharding(runtime, facts, budget))
    return Deployment(f"{runtime}-1", runtime, host, facts.version, facts, [engine])


def what_if(
    deployment: Deployment, engine: Engine, changes: Mapping[Key, object], runtime: str | None = None
) -> Deployment:
    """The engine with `changes`, or under another runtime. What the log printed of the pool no longer applies."""
    facts, own = (
        without_defaults(engine.facts),
        deployment.runtime if get_runtime(deployment.runtime).serves_llm else None,
    )
    runtime, given = runtime or own or DEFAULT_RUNTIME, chosen(changes)
    if runtime != own:
        facts = Facts(model_alone(facts), [QUESTION])
    if changes.keys() & {Key.GPU_NAME, Key.TOTAL_MEMORY}:
        facts = Facts(facts.without(*MEASURED_MEMORY), [QUESTION])

    stale: tuple[Key, ...] = LOGGED_POOL
    reshaped = changes.keys() & {*LAYOUT_KEYS, Key.QUANTIZATION}
    if reshaped or Key.KV_DTYPE in changes:
        stale += (Key.TOKEN_BYTES,)
    if Key.MAX_SEQ_LEN in changes and facts.counts(Key.WINDOWS) == (facts.count(Key.MAX_SEQ_LEN),):
        stale += (Key.WINDOWS,)  # the window was only following the longest sequence
    if Key.FREE_MEMORY in changes:
        stale += (Key.KV_BUDGET, Key.TOTAL_MEMORY)
    used = (fact for step in (engine.kv.steps if engine.kv and runtime == own else ()) for fact in step.inputs)
    fitted = [fact for fact in used if fact.key is Key.FRACTION and fact.standing is Standing.DERIVED]
    changed, note = Facts(facts.without(*stale), fitted, given), None
    if reshaped:
        changed, note = _with_other_weights(runtime, facts, changed)

    result = one_engine(runtime, changed, engine.model, deployment.host if runtime == own else None)
    if (budget := result.engines[0].kv) and note:
        budget.estimated = True
        budget.notes.append(note)
    if budget and not own and runtime == DEFAULT_RUNTIME:
        budget.notes.append(f"The inputs do not show the runtime, so this is for {get_runtime(runtime).title}.")
    return result


def _with_other_weights(runtime: str, before: Facts, after: Facts) -> tuple[Facts, str | None]:
    """A logged memory figure moves by as much as the weights on one GPU do."""
    after = after.without(Key.ENGINE_BYTES)
    logged = after.get(Key.KV_BUDGET, Standing.OBSERVED) or after.get(Key.FREE_MEMORY, Standing.OBSERVED)
    if not logged or not isinstance(logged.value, int) or after.get(Key.FREE_MEMORY, Standing.CHOSEN):
        return after, None
    with suppress(Unsizable):
        old, new = (job_for(runtime, with_defaults(facts, runtime)) for facts in (before, after))
        size = max(logged.value + fullest_weights(old) - fullest_weights(new), 0)
        moved = Fact(logged.key, size, Standing.DERIVED, logged.evidence, slack=logged.slack)
        note = "The logged memory is moved by the change in each GPU's weights. Other overheads are held as they were."
        return Facts(after.without(logged.key), [moved]), note
    return (
        after,
        "The logged memory is held as it was. Another layout changes the weights on each GPU, and so that too.",
    )
