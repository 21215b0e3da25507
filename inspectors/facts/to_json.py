"""The JSON contract. Keys may be added; none may change. docs/json.md lists them."""

from dataclasses import asdict, fields
from typing import Any

from inspectors.facts.budget import KvBudget, Sharding, Step
from inspectors.facts.deployment import Deployment, Engine
from inspectors.facts.fact import Fact
from inspectors.facts.report import Report
from inspectors.facts.symptom import Sign

SCHEMA = 1

Json = dict[str, Any]


def to_json(result: Report | KvBudget | Sharding) -> Json:
    """The object that `--json` prints."""
    return {"schema": SCHEMA, **(_report(result) if isinstance(result, Report) else _calculation(result))}


def _report(report: Report) -> Json:
    return {
        "verdict": report.verdict,
        "findings": [asdict(finding) for finding in report.findings],
        "sources": [asdict(source) for source in report.sources],
        "deployments": [_deployment(deployment) for deployment in report.deployments],
        "gpus": [asdict(gpu) for gpu in report.gpus],
        "servers": [asdict(server) for server in report.servers],
        "driver_version": report.machine.driver_version if report.machine else None,
        "rules_run": report.rules_run,
        "missing": report.missing,
    }


def _deployment(deployment: Deployment) -> Json:
    return {
        "id": deployment.id,
        "runtime": deployment.runtime,
        "version": deployment.version,
        "host": deployment.host,
        "outcome": deployment.outcome,
        "facts": [_fact(fact) for fact in deployment.facts],
        "engines": [_engine(engine) for engine in deployment.engines],
        "harmless": [
            {**asdict(symptom.evidence), "count": symptom.count, "why": symptom.details["why"]}
            for symptom in deployment.symptoms
            if symptom.sign is Sign.HARMLESS
        ],
    }


def _engine(engine: Engine) -> Json:
    return {
        "name": engine.name,
        "model": engine.model,
        "facts": [_fact(fact) for fact in engine.facts],
        "kv": engine.kv and _calculation(engine.kv),
        "sharding": engine.sharding and _calculation(engine.sharding),
        "startups": [
            {
                "label": start.label,
                "source": start.evidence.source,
                "line": start.evidence.line,
                "kv": start.kv and _calculation(start.kv),
            }
            for start in engine.starts
        ],
    }


def _calculation(result: KvBudget | Sharding) -> Json:
    def plain(value: Any) -> Any:
        if isinstance(value, list):
            return [plain(item) for item in value]
        if isinstance(value, Step):
            inputs = [_fact(fact) for fact in value.inputs]
            return {"name": value.name, "formula": value.formula, "result": value.result, "inputs": inputs}
        return asdict(value) if hasattr(value, "__dataclass_fields__") else value

    return {item.name: plain(getattr(result, item.name)) for item in fields(result)}


def _fact(fact: Fact) -> Json:
    return {"key": fact.key, "value": fact.value, "standing": fact.standing, **asdict(fact.evidence)}
