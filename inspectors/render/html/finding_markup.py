"""A finding as HTML."""

from inspectors.facts.fact import Evidence
from inspectors.facts.finding import Finding
from inspectors.facts.units import plural
from inspectors.render.html.markup import Html, badge, muted, prose, tag


def quote(evidence: Evidence) -> Html:
    return tag("div.quote", tag("span.place", evidence.place), tag("code", evidence.text))


def finding_markup(finding: Finding) -> Html:
    folded = f"and {plural(finding.folded, 'more line')} with the same cause" if finding.folded else None
    level, rule = badge(finding.severity, finding.severity), tag("code.rule", finding.rule)
    return tag(
        "div.finding",
        tag("div.tags", level, muted(finding.certainty), rule),
        tag("h3", finding.title),
        tag("p", finding.explanation),
        tag("div.quotes", *map(quote, finding.evidence), tag("div.note", folded)) if finding.evidence else None,
        tag("p.fix", tag("b", "Fix "), prose(finding.fix)),
    )
