"""Looks an error message, or some words, up in the catalogue."""

import re
from typing import NamedTuple

from inspectors.diagnosis.catalogue import catalogue
from inspectors.diagnosis.rule import Rule, Scope
from inspectors.facts.finding import Finding
from inspectors.facts.symptom import Sign, Symptom
from inspectors.reports.building import build_report
from inspectors.sources.streams import read_bytes

LONGEST_QUERY = 20_000
LONGEST_EXAMPLE = 400


class Lookup(NamedTuple):
    findings: list[Finding]
    """What the text gives when it is read as a log."""
    harmless: list[Symptom]
    rules: list[Rule]
    """The rules of those findings, then those whose documentation or examples have every word."""


def look_up(text: str) -> Lookup:
    if not (text := text.strip()[:LONGEST_QUERY]):
        return Lookup([], [], list(catalogue().values()))
    report = build_report(read_bytes("your text", text.encode(errors="replace")))
    findings = [finding for finding in report.findings if catalogue()[finding.rule].scope is not Scope.LEFTOVERS]
    harmless = [each for deployment in report.deployments for each in deployment.symptoms if each.sign is Sign.HARMLESS]
    words = _words(text)
    documented = [
        rule for rule in catalogue().values() if words and _has(words, rule.id, rule.summary, rule.description)
    ]
    documented.sort(key=lambda rule: (rule.id != text, not _has(words, rule.id, rule.summary)))
    shown = [rule for rule in catalogue().values() if words and any(_has(words, each) for each in short_examples(rule))]
    ids = [*(finding.rule for finding in findings), *(rule.id for rule in documented + shown)]
    return Lookup(findings, harmless, [catalogue()[name] for name in dict.fromkeys(ids)])


def short_examples(rule: Rule) -> list[str]:
    return [each.strip() for each in rule.firing_inputs if isinstance(each, str) and len(each) <= LONGEST_EXAMPLE]


def _words(text: str) -> list[str]:
    """Numbers differ from one report of an error to the next."""
    words = re.findall(r"[^\W_]+", text.lower())
    return [word for word in words if not word.isdecimal()] or words


def _has(words: list[str], *texts: str) -> bool:
    joined = " ".join(texts).lower()
    return all(word in joined for word in words)
