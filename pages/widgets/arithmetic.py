"""A calculation, step by step, with where each input came from."""

from collections.abc import Iterable
from pathlib import PurePosixPath

from inspectors.facts.fact import Fact, Standing
from inspectors.facts.results.budget import Step
from inspectors.readers.models.known_models import TABLE
from inspectors.render.html.markup import Html, noted, row, table, tag


def origin(fact: Fact) -> Html:
    """Its file and line, with the quoted text on hover; or how it is known, if no input states it."""
    evidence = fact.evidence
    place = "/".join(PurePosixPath(evidence.place).parts[-2:]) if evidence.line else evidence.place
    if fact.standing is Standing.DEFAULT:
        place = "default"
    elif not fact.standing.stated and evidence.source != TABLE:
        place = f"{fact.standing}, {place}"
    return tag("span.origin", place, title=f"{evidence.place}  {evidence.text}")


def steps_table(steps: Iterable[Step]) -> Html:
    def inputs(step: Step) -> Html:
        return tag("div.inputs", *(tag("span", f"{fact.key.label}: ", origin(fact)) for fact in step.inputs))

    return table(
        (), (row((step.name, noted(step.formula, inputs(step)), f"= {step.result}")) for step in steps), "steps"
    )
