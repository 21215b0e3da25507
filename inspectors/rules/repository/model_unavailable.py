"""A live server reports a model as unavailable, for a reason that no other rule knows.

A model that was unloaded on purpose, or never loaded, is not reported.
"""

from collections.abc import Iterator

from inspectors.diagnosis.rule import Example, Problem, Scope, Subject, error, rule
from inspectors.facts.live.readings import LiveModel, Server
from inspectors.facts.safe_text import shorten
from inspectors.facts.symptom import Sign


def _server(reason: str) -> Server:
    return Server(
        "http://localhost:8000", 0, "not ready", "triton", models=[LiveModel("llm", "1", "UNAVAILABLE", reason)]
    )


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example(_server("Internal: engine file not found"), expect="llm did not load: Internal: engine file not found"),
        Example(_server("unloaded"), expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    for symptom in subject.symptoms(Sign.MODEL_UNAVAILABLE):
        yield error(
            title=f"{symptom.details['model']} did not load: {shorten(symptom.details['reason'], 200)}",
            explanation="Requests for it fail, and with strict readiness the whole server reports not ready.",
            fix="Correct what the reason names, then load the model again or restart the server. The log has the "
            "lines before it.",
            evidence=[symptom],
        )
