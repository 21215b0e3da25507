"""What does this error mean?"""

from itertools import groupby

import streamlit as st

from inspectors.diagnosis.rule import Rule
from inspectors.facts.units import plural
from inspectors.render.html.markup import Html, badge, muted, prose, section, tag
from inspectors.reports.rule_search import SearchResult, look_up, short_examples
from pages.widgets.drawing import search_box, show
from pages.widgets.findings import show_findings

MAX_OPEN = 3


def entry(rule: Rule, opened: bool) -> Html:
    example = next(iter(short_examples(rule)), None)
    return tag(
        "details.rule",
        tag("summary", rule.summary, " ", tag("code.rule", rule.id)),
        *(tag("p", prose(paragraph)) for paragraph in rule.description.split("\n\n")),
        *(tag("p", tag("b", prose(case.title)), ". ", prose(f"{case.explanation} {case.fix}")) for case in rule.cases),
        *(tag("div.quote", tag("span.place", "message"), tag("code", wording)) for wording in rule.wordings),
        tag("div.quote", tag("span.place", "example"), tag("code", example)) if example else None,
        *(tag("p", tag("a", source, href=source, target="_blank", rel="noreferrer")) for source in rule.sources),
        **({"open": ""} if opened else {}),
    )


def catalogue(rules: list[Rule]) -> None:
    topics = [(topic, list(own)) for topic, own in groupby(rules, lambda rule: rule.topic)]
    folded = (
        tag(
            "details.topic",
            tag("summary", tag("b", topic), " ", muted(plural(len(own), "rule"))),
            *(entry(rule, False) for rule in own),
        )
        for topic, own in topics
    )
    show(section(f"All {len(rules)} rules"), *folded)


def results(found: SearchResult) -> None:
    show_findings(found.findings)
    show(*(tag("p", badge("ok", "harmless"), " ", line.details["why"]) for line in found.harmless))
    if found.rules:
        best, *others = found.rules
        are_few = len(found.rules) <= MAX_OPEN
        entries = [entry(best, opened=True), *(entry(rule, opened=are_few) for rule in others)]
        show(section(plural(len(found.rules), "matching rule")), *entries)
    elif not found.harmless:
        show(tag("p", "No rule knows this text. Try its most unusual words, or give the whole log to Diagnosis."))


show(tag("div.kicker", "Rules"), tag("h1", "What does this error mean?"))
query = search_box(
    "Paste an error message, or type a few words",
    "search",
    st.query_params.get("rule", ""),
    placeholder="No available memory for the cache blocks",
    icon=":material/search:",
)
if query.strip():
    results(look_up(query))
else:
    catalogue(look_up("").rules)
