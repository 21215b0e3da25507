"""Runs a rule's examples of text and files."""

from collections.abc import Iterator

from inspectors.diagnosis.rule import Rule
from inspectors.reports.building import build_report
from inspectors.sources.inputs import Inputs
from inspectors.sources.streams import read_bytes


def failed_examples(rule: Rule) -> Iterator[str]:
    """A sentence for each example that does not give what it expects."""
    for number, example in enumerate(rule.examples, 1):
        files = {"example": example.input} if isinstance(example.input, str) else example.input
        if not isinstance(files, dict):
            continue
        inputs = sum((read_bytes(name, text.encode(errors="replace")) for name, text in files.items()), Inputs())
        findings = build_report(inputs).findings
        own = [finding for finding in findings if finding.rule == rule.id]
        if example.expect is None:
            if own:
                yield f"Example {number} of {rule.id} expects no finding, and gives {own[0].title!r}."
        elif not any(example.expect in finding.title or example.expect in finding.fix for finding in own):
            first = next(iter(own or findings), None)
            given = f"{first.title!r} from {first.rule}" if first else "no finding"
            yield f"Example {number} of {rule.id} expects {example.expect!r}, and gives {given}."
