"""Looks an error message, or some words, up in the rules."""

import re
from typing import NamedTuple

from inspectors.diagnosis.catalogue import catalogue
from inspectors.diagnosis.rule import Rule, Scope
from inspectors.facts.finding import Finding
from inspectors.facts.symptom import Sign, Symptom
from inspectors.reports.building import build_report
from inspectors.sources.streams import read_bytes

MAX_QUERY_LENGTH = 20_000
MAX_EXAMPLE_LENGTH = 400

_ABBREVIATIONS = {"oom": "out of memory"}


class SearchResult(NamedTuple):
    findings: list[Finding]
    """What the text gives when it is read as a log."""
    harmless: list[Symptom]
    rules: list[Rule]
    """The best match first."""


def look_up(text: str) -> SearchResult:
    if not (text := text.strip()[:MAX_QUERY_LENGTH]):
        return SearchResult([], [], list(catalogue().values()))
    report = build_report(read_bytes("your text", text.encode(errors="replace")))
    # A pasted snapshot may carry the finding of a rule that is unknown here.
    findings = [finding for finding in report.findings if finding.rule in catalogue()]
    findings = [finding for finding in findings if catalogue()[finding.rule].scope is not Scope.LEFTOVERS]
    harmless = [each for deployment in report.deployments for each in deployment.symptoms if each.sign is Sign.HARMLESS]
    ids = [*(finding.rule for finding in findings), *_ids_by_words(text)]
    return SearchResult(findings, harmless, [catalogue()[name] for name in dict.fromkeys(ids)])


def short_examples(rule: Rule) -> list[str]:
    return [each.strip() for each in rule.firing_inputs if isinstance(each, str) and len(each) <= MAX_EXAMPLE_LENGTH]


def _ids_by_words(text: str) -> list[str]:
    """A match in a rule's id comes first, then one in its summary, and so on. Among equals the shortest id wins."""
    words = _words(text)
    # Numbers differ from one report of an error to the next.
    words = [word for word in words if not word.isdecimal()] or words
    if not words:
        return []
    ranks = {}
    for rule in catalogue().values():
        for level, texts in enumerate(_texts_by_level(rule)):
            found = [joined for joined in (" ".join(_words(each)) for each in texts) if all(w in joined for w in words)]
            if found:
                is_phrase = any(" ".join(words) in each for each in found)
                ranks[rule.id] = (rule.id != text, level, not is_phrase, len(rule.id))
                break
    return sorted(ranks, key=ranks.__getitem__)


def _texts_by_level(rule: Rule) -> list[list[str]]:
    """All the words of a query must be in one of these texts."""
    return [
        [rule.id],
        [f"{rule.id} {rule.summary}"],
        [*rule.wordings, *(case.title for case in rule.cases), *(each.expect or "" for each in rule.examples)],
        [f"{rule.id} {rule.summary} {rule.description}", *(" ".join(case) for case in rule.cases)],
        short_examples(rule),
    ]


def _words(text: str) -> list[str]:
    words = re.findall(r"[^\W_]+", text.lower())
    return " ".join(_ABBREVIATIONS.get(word, word) for word in words).split()
