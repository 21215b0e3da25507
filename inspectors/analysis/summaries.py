"""The sentences that answer each question, shared by the pages and the terminal."""

from inspectors.facts.budget import KvBudget, Rank, Sharding
from inspectors.facts.deployment import Deployment, Engine, Outcome
from inspectors.facts.fact import Standing
from inspectors.facts.finding import Severity
from inspectors.facts.keys import Key
from inspectors.facts.readings import Machine, Server
from inspectors.facts.report import Report, Status
from inspectors.facts.units import format_bytes, format_share, listed, plural
from inspectors.runtimes import get_runtime


def verdict_line(report: Report) -> str:
    counts = [plural(count, level) for level in (Severity.ERROR, Severity.WARNING) if (count := report.count(level))]
    unread = sum(source.status is Status.FAILED for source in report.sources)
    if report.verdict == "ok":
        return "Nothing wrong was found"
    if unread:
        counts.append(f"{plural(unread, 'source')} that could not be read")
    elif report.verdict == "unknown" and report.incomplete:
        counts.append("nothing wrong in what could be read, but a source was read only in part")
    if report.verdict == "unknown" and counts:
        return f"Unknown: {listed(counts)}"
    if counts:
        failed = any(deployment.outcome is Outcome.FAILED for deployment in report.deployments)
        return f"The last run failed: {listed(counts)}" if failed else f"Found {listed(counts)}"
    return "Unknown: the inputs are not enough to judge a deployment"


def deployment_labels(deployment: Deployment, engine: Engine | None = None) -> list[str]:
    """Model, runtime, server and GPU, as far as they are known. What is assumed says so."""
    engine = engine or (deployment.engines[0] if len(deployment.engines) == 1 else None)
    facts, labels = engine.facts if engine else deployment.facts, []
    if engine and engine.model:
        shape = facts.get(Key.LAYERS)
        labels.append(engine.model + (" (shape assumed)" if shape and shape.standing is Standing.ASSUMED else ""))
    if deployment.runtime and deployment.runtime != deployment.host:
        version = facts.version_fact
        guessed = " (assumed)" if version and version.standing is Standing.ASSUMED else ""
        labels.append(
            f"{get_runtime(deployment.runtime).title} {version or deployment.version or '(version unknown)'}{guessed}"
        )
    if deployment.host:
        labels.append(f"{get_runtime(deployment.host).title} {facts.text(Key.SERVER_VERSION) or ''}".strip())
    total = facts.get(Key.TOTAL_MEMORY)
    if gpu := facts.text(Key.GPU_NAME) or (f"GPU of {total}" if total else None):
        labels.append(gpu)
    return labels


def kv_line(budget: KvBudget) -> str:
    if budget.blocks is None:
        if budget.tokens:
            return f"The KV cache holds {budget.tokens:,} tokens"
        if budget.bytes_per_token:
            return f"One token takes {format_bytes(budget.bytes_per_token)} of KV cache on each GPU"
        return "The KV budget is unknown"
    if budget.candidates and budget.expected_blocks is not None:
        return f"{plural(budget.blocks, 'block')} logged, where about {budget.expected_blocks:,} are expected"
    low, high = budget.blocks_range or (0, 0)
    rough = not budget.logged_blocks and (budget.estimated or low != high)
    line = ("About " if rough else "") + plural(budget.blocks, "block")
    if budget.block_size and budget.tokens is not None:
        line += f" of {budget.block_size} tokens hold {budget.tokens:,} tokens"
    return line + (f", set by the {budget.limit}" if budget.limit in ("fraction", "token cap") else "")


def sharding_line(layout: Sharding) -> str:
    if not layout.valid:
        return f"This layout fails: {layout.problem}"
    rank = layout.ranks[0]
    held = f"{plural(rank.query_heads, 'query head')} and {plural(rank.kv_heads, 'KV head')}"
    if len(layout.ranks) == 1:
        return f"One GPU holds all {held}"
    line = f"Each of {len(layout.ranks)} GPUs holds {held}"
    if layout.kv_copies and layout.kv_copies > 1:
        line += f"; each KV head is held {'twice' if layout.kv_copies == 2 else f'{layout.kv_copies} times'}"
    return line


def machine_line(machine: Machine) -> str:
    measured = [
        (gpu, gpu.used_bytes / gpu.total_bytes)
        for gpu in machine.gpus
        if gpu.total_bytes and gpu.used_bytes is not None
    ]
    if lost := [str(gpu.index) for gpu in machine.gpus if gpu.status == "lost"]:
        return f"GPU {listed(lost)} {'is' if len(lost) == 1 else 'are'} lost"
    if not measured:
        return (
            f"{plural(len(machine.gpus), 'GPU')}, with no memory figures" if machine.gpus else "No GPU is visible here"
        )
    gpu, share = max(measured, key=lambda item: item[1])
    line = f"GPU {gpu.index} is {'the fullest, at ' if len(measured) > 1 else ''}{format_share(share)} used"
    if gpu.processes and (top := gpu.processes[0]).used_bytes:
        line += f": {top.name or f'process {top.pid}'} holds {format_bytes(top.used_bytes)}"
    return line


def server_line(server: Server) -> str:
    if not server.runtime:
        return f"{server.address} cannot be read"
    ready = sum(model.state == "READY" for model in server.models)
    line = (
        f"{get_runtime(server.runtime).title} is {server.status}: {ready} of "
        f"{plural(len(server.models), 'model')} ready"
    )
    if usages := [model.kv_usage for model in server.models if model.kv_usage is not None]:
        line += f", KV cache {format_share(max(usages))} used"
    if waiting := sum((model.waiting_requests or 0) + (model.pending_requests or 0) for model in server.models):
        line += f", {waiting:,} waiting"
    return line


def span(first: int, count: int) -> str:
    return f"{first}–{first + count - 1}" if count > 1 else str(first)


def rank_cells(rank: Rank) -> tuple[str, ...]:
    """Rank, layers, query heads, KV heads and KV bytes per token."""
    return (
        str(rank.rank),
        span(rank.first_layer, rank.layers),
        span(rank.first_query_head, rank.query_heads),
        span(rank.first_kv_head, rank.kv_heads) + (" (copy)" if rank.copy else ""),
        format_bytes(rank.kv_bytes_per_token),
    )


def engine_line(deployment: Deployment, engine: Engine | None) -> str:
    if not engine:
        models = len(deployment.models or deployment.loads)
        return f"{plural(models, 'model')}, and no LLM engine" if models else "The inputs show no LLM engine"
    facts, layout = engine.facts, engine.sharding
    batch, length = facts.stated(Key.MAX_BATCH_SIZE), facts.stated(Key.MAX_SEQ_LEN)
    line = engine.model or "An engine"
    if layout and facts.stated(Key.TP):
        line += f" on {plural(layout.tp * layout.pp, 'GPU')}"
    limits = [*([f"batches of {batch}"] if batch else []), *([f"sequences of {length}"] if length else [])]
    return f"{line}, for {listed(limits)}" if limits else f"{line}, whose limits the inputs do not give"
