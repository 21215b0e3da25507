"""Draws results in a terminal. Users' text is printed as text, never as markup."""

from collections.abc import Iterable, Sequence

from rich.console import Console
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from inspectors.analysis import summaries
from inspectors.facts.budget import KvBudget, Sharding, Step
from inspectors.facts.deployment import Deployment
from inspectors.facts.finding import Finding
from inspectors.facts.readings import Machine, Server
from inspectors.facts.report import Report, Status
from inspectors.facts.units import format_bytes, format_share, plural
from inspectors.rules.rule import Rule

_STYLES = {"error": "bold red", "warning": "bold yellow", "info": "bold blue", "ok": "bold green", "unknown": "bold"}
MOST_SKIPPED = 10

console = Console(markup=False, highlight=False, emoji=False)


def _say(*parts: str | tuple[str, str], indent: int = 0) -> None:
    """A pipe gets whole lines, so that they can be searched. A terminal gets them wrapped under their indent."""
    text = Text.assemble(*parts)
    if console.is_terminal:
        console.print(Padding(text, (0, 0, 0, indent), expand=False))
    else:
        console.print(Text(" " * indent) + text, soft_wrap=True)


def _table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    table = Table(box=None, header_style="dim", padding=(0, 0, 0, 2), show_header=any(headings))
    for heading in headings:
        table.add_column(heading, overflow="fold")
    for row in rows:
        table.add_row(*(Text("unknown" if cell is None else str(cell)) for cell in row))
    (console if console.is_terminal else Console(width=200)).print(table)


def _findings(findings: Iterable[Finding]) -> None:
    for finding in findings:
        _say((f"{finding.severity}[{finding.rule}]", _STYLES[finding.severity]), ": ", (finding.title, "bold"))
        _say((f"{finding.certainty}. ".capitalize(), "dim"), finding.explanation, indent=2)
        for evidence in finding.evidence:
            _say((evidence.place, "cyan"), "  ", evidence.text, indent=4)
        if finding.folded:
            _say((f"and {plural(finding.folded, 'more line')} that repeat this or follow from it", "dim"), indent=4)
        _say(("fix: ", "bold green"), finding.fix, indent=2)
        for line in (finding.patch or "").splitlines():
            _say((line, {"+": "green", "-": "red"}.get(line[:1], "dim")), indent=4)
        _say()


def _machine(machine: Machine) -> None:
    _say(
        (summaries.machine_line(machine), "bold"),
        f"  (driver {machine.driver_version})" if machine.driver_version else "",
    )
    for gpu in machine.gpus:
        memory = (
            f"{format_bytes(gpu.used_bytes)} used of {format_bytes(gpu.total_bytes)}, "
            f"{format_bytes(gpu.free_bytes)} free"
        )
        figures = [gpu.name, memory if gpu.total_bytes else None, gpu.message]
        _say(f"GPU {gpu.index}  ", "  ".join(filter(None, figures)), indent=2)
        for process in gpu.processes:
            _say(
                f"{process.pid}  {process.name or 'not visible from here'}  {format_bytes(process.used_bytes)}",
                indent=4,
            )


def _server(server: Server) -> None:
    _say((server.address, "bold"), f"  {summaries.server_line(server)}")
    rows = [
        (model.name, model.state or "not loaded", model.success_count, model.failure_count, model.kv_usage)
        for model in server.models
    ]
    _table(
        ("model", "state", "succeeded", "failed", "KV used"),
        (
            (name, state, *("-" if n is None else f"{n:,}" for n in counts), "-" if kv is None else format_share(kv))
            for name, state, *counts, kv in rows
        ),
    )


def _deployment(deployment: Deployment) -> None:
    _say((" · ".join(summaries.deployment_labels(deployment)) or deployment.id, "bold"))
    for engine in deployment.engines:
        name = (
            f"{engine.name or engine.model}: " if len(deployment.engines) > 1 and (engine.name or engine.model) else ""
        )
        if engine.kv and (engine.kv.tokens or engine.kv.bytes_per_token):
            _say(name, summaries.kv_line(engine.kv), indent=2)
        if engine.sharding:
            _say(name, summaries.sharding_line(engine.sharding), indent=2)


def show_report(report: Report) -> None:
    _findings(report.findings)
    for deployment in report.deployments:
        _deployment(deployment)
    for server in report.servers:
        if server.runtime:
            _server(server)
    if report.machine and report.gpus:
        _machine(report.machine)

    skipped = [source for source in report.sources if source.status is Status.SKIPPED]
    shown = [source for source in skipped if not report.deployments or source.kind == "gpus"][:MOST_SKIPPED]
    for source in report.sources:
        if source.has_problem or source in shown:
            style = {Status.FAILED: "red", Status.PARTIAL: "yellow"}.get(source.status, "dim")
            _say((f"{source.status}: ", style), f"{source.name}: {source.message}")
    if report.machine and not report.gpus and len(report.sources) == 1 and not report.findings:
        return
    read = sum(source.was_read for source in report.sources)
    left = f", {len(skipped)} skipped" if skipped else ""
    _say()
    _say(
        (summaries.verdict_line(report), _STYLES[report.verdict]),
        f" ({plural(report.rules_run, 'rule')}, {plural(read, 'source')} read{left})",
    )
    for want in report.missing:
        _say((f"To check more, add {want}.", "dim"))


def _steps(steps: Iterable[Step]) -> None:
    _table(("", "", ""), ((step.name, step.formula, f"= {step.result}") for step in steps))
    unstated = {fact.key: fact for step in steps for fact in step.inputs if not fact.standing.stated}
    if unstated:
        _say(("Not given: " + "; ".join(f"{f.key.label} {f} ({f.standing})" for f in unstated.values()), "dim"))


def show_kv(deployment: Deployment, budget: KvBudget) -> None:
    _say((summaries.kv_line(budget), "bold"))
    _say((" · ".join(summaries.deployment_labels(deployment)), "dim"))
    _steps(budget.steps)
    _say(budget.reason)
    if budget.blocks_range and budget.blocks_range[0] != budget.blocks_range[1]:
        _say("The memory figure is rounded, so the count can be {:,} to {:,}.".format(*budget.blocks_range))
    if budget.max_concurrency is not None:
        _say(f"That is room for {budget.max_concurrency:,.2f} sequences of {budget.sequence_length:,} tokens.")
    for note in budget.notes:
        _say((note, "dim"))
    _say()
    _findings(budget.findings)


def show_sharding(deployment: Deployment, layout: Sharding) -> None:
    _say((summaries.sharding_line(layout), "bold"))
    _say((" · ".join([*summaries.deployment_labels(deployment), layout.attention]), "dim"))
    if layout.valid:
        _steps(layout.steps)
        _say()
        _table(("rank", "layers", "query heads", "KV heads", "KV per token"), map(summaries.rank_cells, layout.ranks))
    _say()
    _findings(layout.findings)


def show_rules(rules: Iterable[Rule]) -> None:
    _table(("rule", "topic", "what it finds"), ((rule.id, rule.topic, rule.summary) for rule in rules))


def show_rule(rule: Rule) -> None:
    _say((rule.id, "bold"), f": {rule.summary}")
    for paragraph in (*rule.description.split("\n\n"), *rule.sources):
        _say()
        _say(paragraph, indent=2)
