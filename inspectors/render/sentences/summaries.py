"""The sentences that sum up a Report, shared by the pages and the terminal."""

from inspectors.facts.deployment import Deployment, Engine, Outcome
from inspectors.facts.finding import Severity
from inspectors.facts.keys import Key
from inspectors.facts.report import WANT_GPUS, Report, Status
from inspectors.facts.units import listed, plural


def verdict_line(report: Report) -> str:
    counts = [plural(count, level) for level in (Severity.ERROR, Severity.WARNING) if (count := report.count(level))]
    unread = sum(source.status is Status.FAILED for source in report.sources)
    if report.verdict == "ok":
        line = "Nothing wrong was found"
        if silenced := sum(bool(finding.silenced) for finding in report.findings):
            line += f", apart from {plural(silenced, 'silenced finding')}"
        if WANT_GPUS in report.missing:
            line += "; whether it fits in GPU memory is unchecked"
        return line
    if unread:
        counts.append(f"{plural(unread, 'source')} that could not be read")
    elif report.verdict == "unknown" and report.incomplete:
        counts.append("nothing wrong in what could be read, but a source was read only in part")
    elif report.verdict == "unknown" and (unsure := [each for each in report.healths if not each.state.healthy]):
        counts.append(f"there is no telling whether {unsure[0].server.address} is healthy")
    if report.verdict == "unknown" and counts:
        return f"Unknown: {listed(counts)}"
    if counts:
        failed = any(deployment.outcome is Outcome.FAILED for deployment in report.deployments)
        return f"The last run failed: {listed(counts)}" if failed else f"Found {listed(counts)}"
    return "Unknown: the inputs are not enough to judge a deployment"


def engine_line(deployment: Deployment, engine: Engine | None) -> str:
    if not engine:
        models = len(deployment.models or deployment.loads)
        return f"{plural(models, 'model')}, and no LLM engine" if models else "The inputs show no LLM engine"
    facts, layout = engine.facts, engine.sharding
    batch, length = facts.stated(Key.MAX_BATCH_SIZE), facts.stated(Key.MAX_SEQ_LEN)
    line = engine.model or "An engine"
    if layout and facts.stated(Key.TP):
        line += f" on {plural(layout.gpus, 'GPU')}"
    limits = [f"{name} of {fact}" for name, fact in (("batches", batch), ("sequences", length)) if fact]
    return f"{line}, for {listed(limits)}" if limits else f"{line}, whose limits the inputs do not give"
